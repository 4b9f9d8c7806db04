"""Making, indexing and viewing tensors."""

from torchcompat.catalog import conditions, dtypes
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import AddArgument, Member, Method, Rename, Syntax, Template, Wrapped

_VIEWS = "torchcompat.legacy.views"
_INDEXING = "torchcompat.legacy.indexing"
_MASK_SHAPES = "torchcompat.legacy.mask_shapes"
_STREAMS = "torchcompat.legacy.streams"
_TIES = "torchcompat.legacy.ties"

RECORDS = (
    Break(
        id="async-keyword",
        kind=Kind.LOUD,
        library="Python",
        since="3.7",
        summary="async= is a syntax error",
        explanation="async became a keyword of the language, and torch renamed its argument to non_blocking.",
        before="target = target.cuda(async=True)",
        after="target = target.cuda(non_blocking=True)",
        rules=(Syntax("async="),),
        measured=False,
        errors=(r"\basync\s*=[\s\S]{0,400}SyntaxError",),
    ),
    Break(
        id="full-dtype",
        kind=Kind.SILENT,
        library="torch",
        since="1.6",
        summary="torch.full(size, 1) is an integer tensor, where it was float",
        explanation=(
            "The dtype was the default float type whatever the fill value. It now follows the value, so a GAN's "
            "labels are integers, which BCELoss refuses and which lose the fraction of a later fill_(0.9)."
        ),
        before="label = torch.full((n,), 1)",
        after="label = torch.full((n,), 1, dtype=torch.float)",
        rules=(Wrapped("torch.full", "torchcompat.legacy.promotion:full", when=dtypes.fills_with_an_integer),),
        errors=(r"Providing a bool or integral fill value without setting", r"Found dtype Long but expected Float"),
    ),
    Break(
        id="linspace-steps",
        kind=Kind.LOUD,
        library="torch",
        since="1.11",
        summary="torch.linspace and logspace need the number of steps",
        explanation="It used to default to 100.",
        before="thresholds = torch.linspace(0, 1)",
        after="thresholds = torch.linspace(0, 1, steps=100)",
        rules=tuple(
            Wrapped(
                f"torch.{name}",
                "torchcompat.legacy.spacing:with_100_steps",
                when=conditions.lacking("steps", 2),
                edit=AddArgument("steps=100"),
            )
            for name in ("linspace", "logspace")
        ),
        errors=(
            r"l(in|og)space\(\) missing 1 required positional argument",
            r"l(in|og)space\(\) received an invalid combination of arguments",
        ),
    ),
    Break(
        id="scalar-index",
        kind=Kind.LOUD,
        library="torch",
        since="1.0",
        summary="loss.data[0] raises, because a loss has no dimensions",
        explanation="Up to torch 0.3 a loss or a sum had one dimension, and indexing it gave a Python number.",
        before="total += loss.data[0]",
        after="total += loss.item()",
        rules=(
            Syntax(
                "data[0]",
                f"{_INDEXING}:scalar_as_list",
                when=dtypes.indexes_a_scalar,
                edit=Template("{}.item()", when=dtypes.is_data_of_scalar),
            ),
            Syntax("numpy()[0]", f"{_INDEXING}:scalar_as_vector", when=lambda site: site.subject.rank == 0),
        ),
        errors=(r"invalid index of a 0-dim tensor", r"too many indices for array: array is 0-dimensional"),
        measured=False,
    ),
    Break(
        id="mask-shape",
        kind=Kind.LOUD,
        library="torch",
        since="0.4",
        summary="a mask must have its tensor's shape, and not just as many elements",
        explanation=(
            "Up to torch 0.3 both were read as flat lists if their shapes did not fit. Detectors mine hard negatives "
            "this way. Reading through such a mask, as in x[mask], is not emulated."
        ),
        before="losses[positive] = 0",
        after="losses[positive.view_as(losses)] = 0",
        rules=(
            Syntax("x[mask]=", f"{_MASK_SHAPES}:assignable"),
            Wrapped("torch.masked_select", f"{_MASK_SHAPES}:with_fitted_mask"),
            *(
                Method(f"torch.Tensor.masked_{name}", f"{_MASK_SHAPES}:with_fitted_mask")
                for name in ("fill", "fill_", "scatter", "scatter_", "select")
            ),
        ),
        errors=(r"The shape of the mask \[.*\] at index \d+\s*does not match the shape of the indexed tensor",),
        measured=False,
    ),
    Break(
        id="data-resize",
        kind=Kind.SILENT,
        library="torch",
        since="1.1",
        summary="v.data.resize_(...) no longer resizes v",
        explanation=(
            "v.data was v without its history, so resizing one resized the other; old training loops refill their "
            "input buffers this way. Some releases raise, and later ones leave v at its old size."
        ),
        before="image.data.resize_(batch.size()).copy_(batch)",
        after="with torch.no_grad():\n    image.resize_(batch.size()).copy_(batch)",
        rules=(Syntax("data.resize_", f"{_VIEWS}:share_shape_with_data", when=conditions.is_used),),
        errors=(r"is not allowed on (a )?Tensor created from \.data or \.detach\(\)",),
    ),
    Break(
        id="view-strides",
        kind=Kind.LOUD,
        library="torch",
        since="1.7",
        summary="view() fails on a result that used to be contiguous",
        explanation=(
            "Comparisons and many other operations returned contiguous tensors. They now keep their input's layout, "
            "so the usual top-k accuracy code cannot view its transposed result. A copy has the same values, but does "
            "not pass writes on to its source; run warns if that happens."
        ),
        before="correct[:k].view(-1)",
        after="correct[:k].reshape(-1)",
        rules=tuple(
            Method(
                f"torch.Tensor.{name}",
                f"{_VIEWS}:view_or_copy",
                when=dtypes.views_a_transpose,
                edit=Rename(name.replace("view", "reshape"), when=dtypes.is_only_read),
            )
            for name in ("view", "view_as")
        ),
        errors=(r"view size is not compatible with input tensor's size and stride",),
    ),
    Break(
        id="row-edit",
        kind=Kind.LOUD,
        library="torch",
        since="1.7",
        summary="rows got by iterating or unpacking a tensor may not be edited in place",
        explanation=(
            "Iteration indexed the tensor row by row. It now makes all rows in one operation, and autograd forbids "
            "editing those. Indexing gives the old gradients, and torchcompat.tensors.split_batch gives parts that "
            "are safe to edit."
        ),
        before="for row in y:\n    row *= 2",
        after="for i in range(len(y)):\n    y[i] *= 2",
        rules=(
            Syntax("for", f"{_VIEWS}:iterate_rows", when=dtypes.edits_its_rows),
            Syntax("unpack", f"{_VIEWS}:unpack_rows", when=dtypes.edits_its_rows),
        ),
        errors=(r"Output \d+ of (Unbind|Select|AsStrided)(Backward\d*)? is a view and (is being|its base)",),
    ),
    Break(
        id="packed-sequence-fields",
        kind=Kind.LOUD,
        library="torch",
        since="1.1",
        summary="a PackedSequence no longer unpacks into two values",
        explanation="It gained two fields, which record the order of a batch that was not sorted by length.",
        before="data, sizes = packed",
        after="data, sizes = packed.data, packed.batch_sizes",
        rules=(Syntax("unpack", f"{_INDEXING}:packed_as_pair", when=dtypes.unpacks_packed_as_pair),),
        errors=(r"(?i)(pack|batch_sizes)[\s\S]{0,300}too many values to unpack \(expected 2",),
    ),
    Break(
        id="max-ties",
        kind=Kind.SILENT,
        library="torch",
        since="1.6",
        summary="max(dim) and min(dim) pick the first of equal values, where the CPU picked the last",
        explanation=(
            "This moves the index, and the gradient with it, whenever values tie: in masks, after a ReLU, or in a "
            "log of scores. On a GPU the choice was never defined, and is left alone."
        ),
        before="index = scores.max(0)[1]",
        after="index = len(scores) - 1 - scores.flip(0).max(0)[1]",
        rules=(
            *(
                rule(f"{owner}.{name}", f"{_TIES}:pick_last", when=dtypes.ranks_whole_numbers)
                for name in ("max", "min")
                for rule, owner in ((Wrapped, "torch"), (Method, "torch.Tensor"))
            ),
        ),
    ),
    Break(
        id="argmax-ties",
        kind=Kind.SILENT,
        library="torch",
        since="1.7",
        summary="argmax and argmin pick the first of equal values, where the CPU picked the last",
        explanation="The change of max-ties reached these two a release later. On a GPU the choice was never defined.",
        before="index = scores.argmax(0)",
        after="index = len(scores) - 1 - scores.flip(0).argmax(0)",
        rules=(
            *(
                rule(f"{owner}.{name}", f"{_TIES}:pick_last_index", when=dtypes.ranks_whole_numbers)
                for name in ("argmax", "argmin")
                for rule, owner in ((Wrapped, "torch"), (Method, "torch.Tensor"))
            ),
        ),
    ),
    Break(
        id="multinomial-stream",
        kind=Kind.SILENT,
        library="torch",
        since="1.6",
        summary="multinomial picks other samples for the same seed",
        explanation=(
            "Sampling without replacement, or a single sample, uses another algorithm. The distribution is the same, "
            "but a seeded run draws other values here and in every later call."
        ),
        before="torch.manual_seed(1)\nword = torch.multinomial(weights, 1)",
        after="torch.manual_seed(1)\nword = torch.multinomial(weights, 1)  # the same distribution, another sample",
        rules=(
            Wrapped("torch.multinomial", f"{_STREAMS}:multinomial", when=conditions.is_used),
            Method(
                "torch.Tensor.multinomial",
                f"{_STREAMS}:multinomial",
                when=lambda site: site.call and not site.mentions(site.node, "rng", "random"),
            ),
            Member("torch.distributions.Categorical.sample", f"{_STREAMS}:sample_category", when=conditions.is_called),
        ),
    ),
    Break(
        id="random-range",
        kind=Kind.SILENT,
        library="torch",
        since="2.7",
        summary="random_(0, 2**31 - 1) and randint over a wide range give other numbers for the same seed",
        explanation=(
            "A range of 2**28 or more now takes 64 bits from the generator for each number, where it took 32. Old "
            "loaders draw their workers' seeds this way, so every later draw of a seeded run differs too."
        ),
        before="seed = torch.LongTensor(1).random_(0, 2**31 - 1)",
        after="seed = torch.LongTensor(1).random_(0, 2**31 - 1)  # as random as before, but another number",
        rules=(
            Method("torch.Tensor.random_", f"{_STREAMS}:random_", when=dtypes.draws_from_a_wide_range),
            Wrapped("torch.randint", f"{_STREAMS}:randint", when=dtypes.draws_from_a_wide_range),
            Wrapped("torch.randint_like", f"{_STREAMS}:randint", when=dtypes.draws_from_a_wide_range),
        ),
    ),
)
