"""The cases that stand for the breaks which people meet most, each with its id."""

SAMPLES = {
    "bce_shape": "bce-shapes",
    "collections_iterable": "collections-abc",
    "grid_sample_corners": "grid-corners",
    "int_div_index": "integer-division",
    "legacy_function": "legacy-function",
    "load_checkpoint": "torch-load",
    "loader_next": "loader-next",
    "mask_sum_overlap": "mask-arithmetic",
    "numpy_aliases": "numpy-aliases",
    "one_minus_mask": "mask-subtraction",
    "pil_antialias": "pillow-names",
    "rfft_lowpass": "fft-functions",
    "scheduler_step_first": "scheduler-numbering",
    "scipy_imresize": "scipy-misc",
    "six_collate": "torch-six",
    "symeig_upper": "symeig",
    "topk_view": "view-strides",
    "tv_scale": "torchvision-scale",
    "uint8_masked_fill": "byte-mask",
    "zero_grad_momentum": "zero-grad",
}
