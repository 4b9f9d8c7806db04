"""What to pass for a parameter, as source. `{t}` is a tensor of the kind and shape being tried, `{s}` that shape.

Every size is 4, so that most arguments fit each other whatever the function. What does not fit, the old release
refuses, and the call is dropped.
"""

import ast

SHAPES = ("4, 4", "4, 4, 4, 4", "4, 4, 4", "4", "4, 4, 4, 4, 4")
ODD_SHAPES = ("", "1", "0", "40", "3, 4", "4, 1", "0, 4", "2, 4, 7", "2, 4, 7, 5", "2, 4, 1, 1")
KINDS = ("floats", "units", "definite", "longs", "masks", "doubles", "strided", "ties", "edges", "ints", "octets")
KINDS_WITH_GRADIENTS = ("floats", "units", "definite", "ties")
# For one operand among others.
STRANGERS = ("longs({s})", "masks({s})", "floats({s})", "doubles({s})", "floats()", "longs()", "floats(1)", "floats(4)")

_TENSOR = ["{t}", "{k}(4)", "{k}(4, 4)", "{k}(4, 4, 4)"]
_BY_TYPE = {
    "Tensor": _TENSOR,
    "TensorList": ["[{t}, {t}]", "[{k}(4), {k}(4)]", "[{t}, {k}(0)]", "[{t}, masks({s})]", "[flags({s}), masks({s})]"],
    "Scalar": ["2", "0.5", "-1.5", "0", "1"],
    "double": ["0.5", "2.0", "0.0", "1.0"],
    "int64_t": ["1", "2", "0", "-1", "4"],
    "IntList": ["(4, 4)", "(2,)", "(0, 1)", "(2, 2)", "(2, 8)", "(2, 2, 2)", "1", "()"],
    "bool": ["True", "False"],
    "ScalarType": ["torch.float64", "torch.int64", "torch.uint8", "torch.float32"],
    "Generator": ["torch.manual_seed(5)"],
}
_BY_TYPE["IntArrayRef"] = _BY_TYPE["IntList"]

_DATA = (
    "[[1, 2], [3, 4]] | [1.5, 2] | [True, False] | 3 | array('float64', 3) | array('bool', 3) | {t} | [{k}(), {k}()]"
)
# Names, and their values between bars. The first table is for parameters of any type, the second for tensors, the
# third for those of Python functions.
_ANY = {
    "data": _DATA,
    "equation": "'ij,jk->ik' | 'ii' | 'ij,ij' | '...j->...'",
    "device": "'cpu'",
    "out": "{k}(0) | {t} | masks(0) | flags({s}) | ({k}(0), longs(0)) | ({k}(0), {k}(0))",
    "requires_grad": "True",
    "input_lengths target_lengths": "(4, 4, 4, 4) | (2, 1, 2, 1)",
    "n_fft": "4",
    "groups num_groups": "1 | 2",
    "callable": "lambda *values: values[0] + 1",
}
_TENSORS = {
    "index indices": "indices(4) | indices({s}) | indices(4, 4) | indices() | indices(2) | indices(4, 1)",
    "mask condition": "masks({s}) | flags({s}) | masks(4) | octets({s})",
    "target targets": "indices(4) | units({s}) | signs(4) | signs({s}) | indices({s}) | indices(4, 4) | "
    "indices(4, 4, 4) | {t} | masks({s}).float() | units(4, 1) | signs(4, 1) | masks(4)",
    "offsets": "torch.tensor([0, 2])",
    "grid": "floats(4, 3, 3, 2) | floats(4, 2, 2, 2, 3)",
    "theta": "floats(4, 2, 3)",
    "running_mean running_var pos_weight bias window": "units(4)",
    "weight weights": "floats(4, 4) | units(4) | {t} | floats(4, 4, 4)",
    "LU_pivots": "torch.arange(1, 5).int().repeat(4, 1)",
    "repeats": "indices(4)",
    "std": "units({s})",
}
_PYTHON = {
    "input": "{t} | indices({s})",
    "input1 input2 x1 x2 x tensor other a b A anchor positive negative source src tgt memory query key log_input "
    "log_probs LU_data": "{t}",
    "tensors matrices operands": "{t}, {t} | {k}(4), {k}(4)",
    "value": "0.5 | {t} | 2",
    "dim": "1 | 0 | -1",
    "p": "0.25 | 1 | 2 | 0 | float('inf') | 3 | 'nuc'",
    "dtype": "torch.float64",
    "in_channels out_channels in_features out_features in1_features in2_features num_features num_channels input_size "
    "hidden_size num_embeddings embedding_dim embed_dim d_model n_classes normalized_shape num_parameters kdim vdim "
    "dim_feedforward": "4",
    "num_heads nhead num_layers upscale_factor norm_type num_chunks divisor_override": "2",
    "num_encoder_layers num_decoder_layers hop_length padding_idx ignore_index": "1 | -1",
    "cutoffs": "[2]",
    "div_value": "1.0",
    "kernel_size": "2 | 3 | (2, 3) | (3,) | 1",
    "stride dilation": "2 | (1, 2) | 3",
    "padding": "1 | (1, 2) | (1, 2, 0, 1) | 2",
    "pad": "(1, 2) | (1, 2, 0, 1) | (1, 1, 1, 1, 1, 1) | (-1, 1)",
    "size output_size": "3 | (3, 5) | (4, 4) | 7 | (4, 1, 3, 3) | 1 | (2, 3, 5)",
    "sizes split_size split_size_or_sections": "2 | [1, 3] | 16",
    "scale_factor": "2 | 0.5 | 1.7",
    "output_ratio threshold val sparsity max_norm min_value gamma tol": "0.5 | 0.1",
    "mode": "'nearest' | 'bilinear' | 'linear' | 'bicubic' | 'trilinear' | 'area' | 'reflect' | 'replicate' | "
    "'circular' | 'sum' | 'max' | 'fan_out' | 'triangular2' | 'exp_range' | 'L' | 'RGB'",
    "padding_mode pad_mode": "'border' | 'reflection' | 'circular' | 'reflect' | 'replicate' | 'edge' | 'symmetric'",
    "reduction": "'none' | 'sum' | 'batchmean' | 'elementwise_mean'",
    "size_average reduce align_corners recompute_scale_factor onesided": "False | True",
    "nonlinearity": "'relu' | 'tanh' | 'leaky_relu' | 'conv2d' | 'sigmoid'",
    "activation": "'gelu'",
    "hx": "floats(4, 4) | floats(1, 4, 4) | (floats(4, 4), floats(4, 4)) | (floats(1, 4, 4), floats(1, 4, 4))",
    "attn_mask src_mask tgt_mask": "floats(4, 4) | torch.eye(4) > 0 | torch.eye(4).byte()",
    "key_padding_mask src_key_padding_mask": "torch.eye(4) > 0 | torch.eye(4).byte()",
    "encoder_layer": "nn.TransformerEncoderLayer(4, 2, 4)",
    "decoder_layer": "nn.TransformerDecoderLayer(4, 2, 4)",
    "module": "nn.Linear(4, 4)",
    "per_sample_weights": "units({s})",
    "gradient": "{t} | floats(1)",
}
_OPTIMIZERS = {
    "lr max_lr": "0.1",
    "base_lr eta_min min_lr eps": "0.01",
    "momentum weight_decay dampening lr_decay initial_accumulator_value gamma factor": "0.5",
    "nesterov": "True, momentum=0.9",
    "betas": "(0.5, 0.9) | (0, 0.9)",
    "line_search_fn": "'strong_wolfe'",
    "T_max T_0 T_mult step_size step_size_up step_size_down patience cooldown max_iter history_size": "2 | 3",
    "total_steps": "20",
    "milestones": "[2, 4] | [0, 3, 3]",
    "lr_lambda": "lambda epoch: 0.9 ** epoch",
    "last_epoch": "-1",
    "threshold_mode": "'abs'",
    "anneal_strategy": "'linear'",
}
_DISTRIBUTIONS = {
    "loc logits": "{t}",
    "low": "-units({s})",
    "scale rate alpha concentration concentration0 concentration1 high cov_diag": "units({s}) + 1 | 2.0 | units({s})",
    "df df1 df2": "units({s}) + 5 | 6.0",
    "probs": "simplex({s}) | units({s}) | 0.3",
    "temperature": "torch.tensor(0.5)",
    "total_count": "5",
    "covariance_matrix precision_matrix": "definite(4, 4)",
    "scale_tril": "definite(4, 4).tril()",
    "cov_factor": "floats(4, 2)",
    "base_distribution": "distributions.Normal({t}, 1.0)",
    "mixture_distribution": "distributions.Categorical(simplex({s}))",
    "component_distribution": "distributions.Normal({t}, 1.0)",
    "reinterpreted_batch_ndims": "1",
    "transforms": "[distributions.ExpTransform()] | [distributions.SigmoidTransform()]",
    "exponent": "2.0",
}
_PICTURES = (
    "picture('RGB') | units(3, 11, 14) | picture('L') | array('uint8', 11, 14, 3) | octets(3, 11, 14) | "
    "array('float32', 11, 14, 1) | picture('RGBA') | picture('1') | picture('I') | picture('F') | units(1, 11, 14) | "
    "array('uint8', 11, 14) | floats(3, 11, 14)"
)
_VISION = {
    "img pic image tensor": _PICTURES,
    "size output_size": "6 | (5, 8) | 17 | 11",
    "i j top left": "2",
    "h w height width": "5 | 20",
    "degrees angle": "30 | 90",
    "shear": "10 | (5, 10)",
    "translate": "(0.2, 0.3) | (2, 1)",
    "scale": "1.2 | (0.5, 0.9)",
    "ratio sigma": "(0.5, 2.0)",
    "center": "(3, 4)",
    "mean std": "[0.5, 0.4, 0.3] | [0.5]",
    "brightness contrast saturation brightness_factor contrast_factor saturation_factor": "0.4 | 1.5",
    "hue hue_factor": "0.2",
    "interpolation resample": "Image.NEAREST | Image.BILINEAR | Image.BICUBIC | Image.LANCZOS",
    "fill fillcolor v": "7 | (1, 2, 3)",
    "p": "1.0 | 0.1",
    "value": "0.5 | 'random'",
    "num_output_channels kernel_size": "3",
    "lambd": "lambda image: image",
    "transforms": "[T.CenterCrop(5), T.Pad(1), T.Grayscale()]",
    "transformation_matrix": "floats(462, 462)",
    "mean_vector": "floats(462)",
    "startpoints": "[(0, 0), (13, 0), (13, 10), (0, 10)]",
    "endpoints": "[(1, 2), (12, 0), (11, 9), (0, 8)]",
    "range": "(0, 0.5)",
    "nrow": "2",
}


def _by_name(*tables):
    return {name: values.split(" | ") for table in tables for names, values in table.items() for name in names.split()}


_FOR_ANY, _FOR_TENSORS = _by_name(_ANY), _by_name(_TENSORS)
GENERAL = _by_name(_ANY, _TENSORS, _PYTHON)
OPTIMIZERS = _by_name(_PYTHON, _OPTIMIZERS)
DISTRIBUTIONS = _by_name(_DISTRIBUTIONS)
VISION = _by_name(_PYTHON, _VISION)


def candidates(parameter, table):
    if parameter.type:
        by_name = _FOR_TENSORS.get(parameter.name) if parameter.type == "Tensor" else None
        is_dimensions = parameter.name == "dim" and parameter.type.startswith("Int")
        by_type = ["1", "(0, 1)", "-1", "0"] if is_dimensions else _BY_TYPE.get(parameter.type, [])
        return _FOR_ANY.get(parameter.name) or by_name or by_type
    if parameter.default in ("True", "False") and parameter.name != "nesterov":
        return [str(parameter.default == "False")]
    return table.get(parameter.name) or _near(parameter.default)


def _near(default):
    try:
        value = ast.literal_eval(default)
    except (SyntaxError, ValueError):
        return []
    if type(value) is int:
        return [str(value + 1)]
    return [str(value / 2 if value > 0.01 else 0.25)] if type(value) is float else []
