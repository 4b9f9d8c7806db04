"""Everyday errors of training loops."""

from torchcompat.catalog import conditions, patterns
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Member, Operator, Wrapped

_CONVERSIONS = "torchcompat.legacy.conversions"

RECORDS = (
    Break(
        id="class-targets",
        kind=Kind.LOUD,
        library="torch",
        since="0",
        summary="cross_entropy and nll_loss refuse int32 and other narrow class targets",
        explanation=(
            "These losses want int64 class indices. Labels are often narrower: masks read from image files are "
            "uint8, and numpy's default integer on Windows was int32 until numpy 2. Widening them changes no value. "
            "torchcompat.tensors.class_indices does it by hand, and refuses labels that are not whole numbers."
        ),
        before="loss = F.cross_entropy(logits, labels)",
        after="loss = F.cross_entropy(logits, labels.long())",
        rules=(
            Wrapped(
                "torch.nn.functional.cross_entropy",
                f"{_CONVERSIONS}:with_long_target",
                when=conditions.has_narrow_target,
            ),
            Wrapped(
                "torch.nn.functional.nll_loss", f"{_CONVERSIONS}:with_long_target", when=conditions.has_narrow_target
            ),
            Member(
                "torch.nn.CrossEntropyLoss.forward",
                f"{_CONVERSIONS}:forward_with_long_target",
                when=conditions.where_applied(conditions.has_narrow_target),
            ),
            Member(
                "torch.nn.NLLLoss.forward",
                f"{_CONVERSIONS}:forward_with_long_target",
                when=conditions.where_applied(conditions.has_narrow_target),
            ),
        ),
        errors=(
            r"Expected object of scalar type Long but got scalar type (Int|Short|Char|Byte) for argument #2 'target'",
            r"expected scalar type Long but found (U?Int\d*|Short|Char|Byte)",
            r"expected target dtype to be Long or Byte, but got (U?Int\d*|Short|Char)",
            r"\"nll_loss\w*\" not implemented for '(U?Int\d*|Short|Char|Byte)'",
        ),
        measured=False,
    ),
    Break(
        id="array-plus-tensor",
        kind=Kind.LOUD,
        library="torch",
        since="1.0",
        summary="numpy_array += tensor raises a TypeError",
        explanation=(
            "numpy hands the operation over to the tensor, which does not take an array. It is reported to have "
            "worked on 0.4.1. The tensor's values are used, without their gradient, and the left side stays the same "
            "array. torchcompat.tensors.to_numpy converts by hand."
        ),
        before="totals += correct",
        after="totals += correct.detach().cpu().numpy()",
        rules=tuple(
            Operator(symbol, f"{_CONVERSIONS}:update_array", when=lambda site: site.left.array and site.right.tensor)
            for symbol in ("+=", "-=", "*=", "/=")
        ),
        errors=(
            r"(add|mul)\(\): argument 'other' \(position 1\) must be Tensor, not numpy\.ndarray",
            r"rsub\(\) received an invalid combination of arguments - got \(Tensor, numpy\.ndarray\)",
            r"unsupported operand type\(s\) for [-+*]=: 'numpy\.ndarray' and 'Tensor'",
            r"Concatenation operation is not implemented for NumPy arrays",
        ),
        measured=False,
    ),
    Break(
        id="ambiguous-truth",
        kind=Kind.EXPLAINED,
        library="torch",
        since="0",
        summary="a tensor with several elements is used as a condition",
        explanation=(
            "No release we know accepted this, so there is no old result to give back: only the author knows whether "
            "any or all was meant, or 'is not None'. torchcompat.tensors.safe_bool takes the choice as its mode. If "
            "the error comes from inside a loss, its class was called in place of an instance, as in "
            "nn.MSELoss(output, target)."
        ),
        before="if prediction == target:\n    ...",
        after="if (prediction == target).all():\n    ...",
        rules=patterns.TRUTH_TESTS,
        errors=(r"(bool|Boolean) value of Tensor with (more than one value|no values) is ambiguous",),
    ),
)
