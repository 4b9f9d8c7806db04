"""What the free names of the records' `after` snippets stand for."""

# Where a name that a snippet does not define is looked for.
MODULES = """
    torch.nn.utils.rnn torch.utils.data torch.optim torch.optim.lr_scheduler torch.distributions skimage.metrics
    skimage.draw torchvision.transforms torchvision.transforms.functional torchvision.utils torchvision.ops
"""
PLAIN_MODULES = """
    argparse collections configparser copy importlib.util inspect io json math packaging.version random time
    torchcompat.dataloader
"""
SAMPLES = {
    "torch.rand(4, 4)": "a b x y m p probs mask rows grey_pixels noisy_labels prediction output values returns matrix",
    "torch.rand(4, 4, requires_grad=True)": "logits scores log_probs",
    "torch.eye(4) * 2": "A",
    "torch.rand(2, 3, 8, 8)": "image images batch samples",
    "torch.rand(2, 8, 8, 2)": "grid",
    "torch.rand(2, 2, 3)": "theta",
    "torch.rand(4)": "weights reward",
    "torch.rand(3)": "row noise",
    "torch.rand(2048)": "wave",
    "torch.arange(4)": "labels target flat offsets index guess truth tokens correct",
    "torch.arange(4) > 1": "keep padding future",
    "torch.rand(1, requires_grad=True).sum()": "loss",
    "torch.nn.Linear(4, 4)": "model layer",
    "[torch.nn.Parameter(torch.ones(1))]": "parameters",
    "torch.optim.Adam(torch.nn.Linear(4, 4).parameters())": "optimizer",
    "torch.optim.lr_scheduler.StepLR(torch.optim.SGD([torch.ones(1)], 0.1), 1)": "scheduler",
    "torch.utils.data.TensorDataset(torch.ones(4), torch.ones(4))": "dataset data other",
    "torch.utils.data.DataLoader([(1, 2)])": "loader",
    "torch.nn.utils.rnn.pack_sequence([torch.ones(2)])": "packed",
    "torch.Generator()": "generator",
    "torch.nn.Identity()": "transform normalize",
    "argparse.ArgumentParser()": "parser",
    "np.ones((8, 8, 3), np.uint8)": "pixels corners depth",
    "np.ones(4)": "precision recall errors totals",
    "2": "n c count epoch height width length stride order base_seed worker seed step tau k angle scale PAD EOS radius",
    "0": "total",
    "0.1": "eps decay gamma shear",
    "(0.1, 0.2)": "brightness contrast saturation hue",
    "(4, 4)": "size shape sizes shift",
    "['a', 'b']": "names box",
    "'cpu'": "device",
    "torch.save(nn.Linear(4, 4).state_dict(), 'saved.png') or 'saved.png'": "path folder",
    "{}": "state layers",
    "io.StringIO('[]')": "file",
    "[torch.nn.Identity()]": "choices",
    "torch.tensor([2, 2, 1])": "lengths",
    "lambda *names: np.ones(2)": "function read train",
}
_PICTURE = {"image": "Image.new('RGB', (256, 256))"}
_ARRAYS = {"a": "np.ones((8, 8, 3))", "b": "np.ones((8, 8, 3))"}
# The records whose snippets mean something else by a name. "" is for a value that cannot be made here.
OTHER_SAMPLES = {
    "adagrad-state": {"optimizer": "Adagrad([torch.ones(1)])", "state": "Adagrad([torch.ones(1)]).state_dict()"},
    "bce-shapes": {"labels": "torch.ones(16)"},
    "clamp-in-place": {"grid": "torch.ones(4)", "rows": "torch.arange(4)"},
    "configparser-names": {"file": "io.StringIO('[a]')"},
    "cosine-loss-shapes": {"n": "4"},
    "fractions-gcd": {"a": "4", "b": "6"},
    "imp-module": {"path": "copy.__file__"},
    "instancenorm-checkpoint": {"model": "nn.InstanceNorm2d(2)"},
    "kl-div-zeros": {"target": "torch.rand(4, 4)"},
    "lua-torch": {"model": ""},
    "mask-ranking": {"tokens": "torch.ones(2, 2)"},
    "multilabel-reduction": {"target": "torch.rand(4, 4)"},
    "nll-layout": {"scores": "torch.rand(1, 2, 2, 3)", "target": "torch.ones(1, 2, 2).long()"},
    "numpy-bytes": _PICTURE,
    "numpy-load": {"path": "np.save('saved', 1) or 'saved.npy'"},
    "opencv-warps": {"image": "np.ones((4, 4))", "matrix": "np.eye(2, 3)"},
    "pillow-names": _PICTURE,
    "pillow-resize-filter": {"labels": _PICTURE["image"]},
    "plateau-is-better": {"scheduler": "ReduceLROnPlateau(SGD([torch.ones(1)], 0.1))"},
    "pool-small-input": {"x": "torch.ones(1, 1, 1, 1)"},
    "random-sample-set": {"images": "dict.fromkeys(range(9))"},
    "scheduler-resume-epoch": {"epoch": "0"},
    "skimage-circle": {"x": "2", "y": "2"},
    "skimage-compare": _ARRAYS,
    "skimage-data-range": {"a": "np.ones((8, 8))", "b": "np.ones((8, 8))"},
    "skimage-multichannel": {"a": "np.ones((8, 8, 3), np.uint8)", "b": "np.ones((8, 8, 3), np.uint8)"},
    "torchvision-affine-center": _PICTURE,
    "torchvision-float-image": {"depth": "torch.ones(1, 2, 2)"},
    "torchvision-gamma": _PICTURE,
    "torchvision-jitter-params": {"frames": "[Image.new('RGB', (2, 2))]"},
    "torchvision-shear": _PICTURE,
    "torchvision-train-data": {"dataset": "argparse.Namespace(data=[])"},
    "weight-decay-grad": {"model": "nn.Identity()"},
}
