"""What the free names of the records' `after` snippets stand for."""

# The snippets that cannot be run here, and why.
NOT_RUN = {
    "at-check": "C++",
    "at-dispatch-type": "C++",
    "async-keyword": "needs a GPU",
    "cuda-default-shuffle": "needs a GPU",
    "tf32": "needs a GPU",
    "librosa-resampling": "needs resampy, as it says",
}
# Where a function or class that a snippet does not define is looked for.
MODULES = """
    skimage.filters skimage.measure skimage.morphology skimage.segmentation skimage.util skimage.metrics skimage.draw
    torch.nn.utils.rnn torch.utils.data torch.optim torch.optim.lr_scheduler torch.distributions
    torchvision.transforms torchvision.transforms.functional torchvision.utils torchvision.ops
"""
IMPORTS = """
import argparse, collections, configparser, copy, importlib.util, inspect, io, json, math, os, packaging.version
import scipy.ndimage, scipy.sparse, skimage.io, sklearn.metrics
import random, time, torchcompat.dataloader, torchcompat.tensors, unittest
from networkx.readwrite import json_graph
from scipy import linalg, stats
from scipy.integrate import simpson
from scipy.interpolate import RectBivariateSpline
from scipy.linalg import eigh
from scipy.spatial import distance
from PIL import ImageDraw, ImageFont
from skimage import measure
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.manifold import TSNE
from sklearn.metrics import normalized_mutual_info_score, roc_auc_score
from sklearn.model_selection import PredefinedSplit
from sklearn.multiclass import OneVsRestClassifier
from sklearn.utils.class_weight import compute_class_weight
from torchvision.datasets import ImageFolder
from torchvision.models import resnet

class Reverse(torch.autograd.Function):
    forward = staticmethod(lambda context, input, gain: input.clone())

def with_digits():
    os.makedirs("data/MNIST/raw")
    for name in ("train-images-idx3", "train-labels-idx1", "t10k-images-idx3", "t10k-labels-idx1"):
        with open(f"data/MNIST/raw/{name}-ubyte", "wb") as file:
            file.write(bytes([0, 0, 8, int(name[-1]), *[0, 0, 0, 1] * int(name[-1]), 0]))
    return torchvision.datasets

def stored(**contents):
    file = h5py.File(io.BytesIO(), "w")
    file.update(contents)
    return file
"""
# For a snippet that is part of a constructor: the base of its class.
BASES = {
    "convnd-padding-mode": "nn.modules.conv._ConvNd",
    "optimizer-without-init": "torch.optim.Optimizer",
    "sampler-init": "Sampler",
}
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
    "22050": "rate",
    "512": "n_fft",
    "8": "n_mels x1 y1 x2 y2 channels",
    "1": "i gain",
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
    "torch.rand(4, 4) + 1": "labelled unlabelled mean features area targets weight",
    "np.ones((4, 4))": "adjacency covariance product laplacian costs array z",
    "np.arange(4.0)": "thresholds accuracy first second counts expected new_x new_y",
    "np.arange(3)": "votes candidates answers matches",
    "np.arange(512.0).reshape(8, 8, 8) / 512": "volume",
    "np.ones((3, 4))": "boxes u v",
    "0.5": "variance deviation",
    "4": "classes inputs outputs",
    "[torch.ones(1)]": "losses",
    "[np.zeros((4, 4), np.uint8)] * 2": "frames",
    "pd.DataFrame({'epoch': [1, 1], 'label': [0, 1], 'x': [0.5, None], 'text': ['a!', 'b']})": "table",
    "nx.path_graph(4)": "graph",
    "plt.figure()": "figure",
    "stored(low=np.ones(2), names=['a', 'b'])": "store",
    "nn.InstanceNorm2d(4)": "norm",
}
_PICTURE = {"image": "Image.new('RGB', (256, 256))"}
_PICTURE_FILE = {"path": "Image.new('L', (2, 2)).save('picture.png') or 'picture.png'"}
_TEXT_FILE = {"path": "np.savetxt('saved.txt', [1, 2]) or 'saved.txt'"}
_ARRAYS = {"a": "np.ones((8, 8, 3))", "b": "np.ones((8, 8, 3))"}
_CONVOLUTION = {"self": "nn.Conv2d(4, 4, 1)", "x": "torch.ones(1, 4, 2, 2)", "weight": "torch.ones(4, 4, 1, 1)"}
_TRANSPOSED = {"self": "nn.ConvTranspose2d(4, 4, 3, 2)", "x": "torch.ones(1, 4, 2, 2)", "output_size": "(6, 6)"}
_ONE_PIXEL = {"x": "torch.ones(2, 4, 1, 1)"}
_MASK = {"mask": "np.eye(8, dtype=bool)"}
_COLOURS = {"image": "np.ones((8, 8, 3))"}
_POINTS = {"features": "np.random.rand(40, 2)"}
_LABELS = {"labels": "[0, 1, 1]", "clusters": "[1, 0, 0]", "scores": "[0.2, 0.4, 0.9]"}
# The records whose snippets mean something else by a name.
OTHER_SAMPLES = {
    **{f"opencv-{sign}-angle": {"outline": "np.array([[0, 0], [4, 3], [1, 7]])"} for sign in ("negative", "positive")},
    "adagrad-state": {"optimizer": "Adagrad([torch.ones(1)])", "state": "Adagrad([torch.ones(1)]).state_dict()"},
    "allclose-shapes": {"batch": "torch.ones(2, 3)", "row": "torch.ones(3)"},
    "apex": {"batch": "torch.ones(4)", "model": "lambda batch: nn.Linear(4, 1)(batch).sum()"},
    "array-index": {"adjacency": "torch.zeros(3, 3)", "edges": "np.array([[0, 1], [1, 2]])"},
    "assigned-dtype": {"chosen": "torch.arange(4) > 1", "box": "torch.ones(5)"},
    "attention-byte-mask": {"attention": "nn.MultiheadAttention(4, 2)", "is_padding": "torch.zeros(4).byte()"},
    "bce-number-weight": {"target": "torch.rand(4, 4)"},
    "bce-shapes": {"labels": "torch.ones(16)"},
    "clamp-in-place": {"grid": "torch.ones(4)", "rows": "torch.arange(4)"},
    "configparser-names": {"file": "io.StringIO('[a]')"},
    "conv-forward": _CONVOLUTION,
    "conv-forward-bias": _CONVOLUTION,
    "conv-output-padding": _TRANSPOSED,
    "conv-output-rank": _TRANSPOSED,
    "convnd-padding-mode": {
        **dict.fromkeys(["kernel", "stride", "padding", "dilation"], "(1, 1)"),
        "groups": "1",
        "bias": "True",
    },
    "cosine-loss-shapes": {"n": "4"},
    "cuda-to-numpy": {"losses": "[]"},
    "dotted-module-name": {"self": "nn.Module()"},
    "dropout-parameter": {
        "self": "argparse.Namespace(rnn=nn.Module(), raw=nn.Parameter(torch.ones(2)), training=False)"
    },
    "dropout3d-batch": {"self": "nn.Module()"},
    "exec-locals": {"name": "'nn.ReLU'"},
    "fractions-gcd": {"a": "4", "b": "6"},
    "gym-api": {"env": "gym.make('CartPole-v1', disable_env_checker=True)", "action": "0"},
    "h5py-file-mode": {"path": "'saved.h5'"},
    "imageio-conversion": {"path": "'picture.png'", "picture": "np.eye(4)"},
    "imageio-defaults": {"path": "'frames.gif'"},
    "imageio-keywords": _PICTURE_FILE,
    "imp-module": {"path": "copy.__file__"},
    "instancenorm-checkpoint": {"model": "nn.InstanceNorm2d(2)"},
    "instancenorm-one-pixel": _ONE_PIXEL,
    "instancenorm-one-pixel-batch": _ONE_PIXEL,
    "integer-constructor": {"box": "[1.5, 2.5]"},
    "kl-div-zeros": {"target": "torch.rand(4, 4)"},
    "librosa-names": {"path": "'saved.wav'", "wave": "np.zeros(8)"},
    "librosa-padding": {"wave": "np.ones(2048)"},
    "librosa-resampling": {"path": "scipy.io.wavfile.write('saved.wav', 8000, np.zeros(800)) or 'saved.wav'"},
    "loss-attributes": {"self": "nn.MSELoss()", "losses": "torch.ones(2)"},
    "lua-torch": {"model": "torch.save(nn.Linear(4, 4).state_dict(), 'vgg.pth') or nn.Linear(4, 4)"},
    "mask-ranking": {"tokens": "torch.ones(2, 2)"},
    "mask-shape": {"losses": "torch.ones(4, 1)", "positive": "torch.eye(2) > 0"},
    "matplotlib-tostring-rgb": {"figure": "plt.figure().canvas.draw() or plt.gcf()"},
    "multilabel-reduction": {"target": "torch.rand(4, 4)"},
    "networkx-node-link": {"data": "{'nodes': [{'id': 1}], 'links': []}"},
    "nll-layout": {"scores": "torch.rand(1, 2, 2, 3)", "target": "torch.ones(1, 2, 2).long()"},
    "normal-negative-std": {"state": "torch.ones(4)"},
    "numpy-array-as-number": {"file": "np.ones(1).tofile('saved.bin') or 'saved.bin'"},
    "numpy-bytes": _PICTURE,
    "numpy-empty-truth": {"matches": "np.ones(0)"},
    "numpy-list-index": {"table": "np.eye(2)", "rows": "[0, 1]", "columns": "[1, 0]"},
    "numpy-list-of-items": {"boxes": "np.ones((2, 3))", "x": "1", "y": "1", "scores": "np.ones(2)"},
    "numpy-load": {"path": "np.save('saved', 1) or 'saved.npy'"},
    "numpy-loose-indices": {"overlapping": "[1.0]"},
    "numpy-of-vectors": {"values": "torch.ones(2, 1)"},
    "numpy-slice-list": {"bounds": "[(0, 2), (1, 3)]"},
    "numpy-text-delimiter": _TEXT_FILE,
    "opencv-5-shapes": {"edges": "np.eye(99, dtype=np.uint8) * 255", "step": "np.pi / 180"},
    "opencv-contours": {
        "mask": "np.eye(4, dtype=np.uint8)",
        "mode": "cv2.RETR_LIST",
        "method": "cv2.CHAIN_APPROX_NONE",
    },
    "opencv-float-points": {**_COLOURS, "colour": "(1, 0, 0)"},
    "opencv-indices": {"boxes": "[[0, 0, 2, 2]]", "scores": "[0.9]"},
    "opencv-warps": {"image": "np.ones((4, 4))", "matrix": "np.eye(2, 3)"},
    "optimizer-state-copy": {"snapshot": "optimizer.state_dict()"},
    "overlapping-write": {"frames": "torch.ones(3, 2)"},
    "own-arrays": {"path": "'saved.npy'", "Sample": "argparse.Namespace"},
    "pandas-2-methods": {"log": "pd.DataFrame()", "row": "{'a': 1}"},
    "pandas-3-methods": {"table": "pd.DataFrame([['a']])"},
    "pandas-strings": _TEXT_FILE,
    "pickled-modules": {"Net": "nn.ReLU", "path_of_its_state_dict": "torch.save({}, 'saved.pt') or 'saved.pt'"},
    "pillow-grey-rounding": _PICTURE,
    "pillow-names": _PICTURE,
    "pillow-png-depth": _PICTURE_FILE,
    "pillow-png-integers": {"depth": "np.ones((2, 2), int)", "path": "'depth.png'"},
    "pillow-rectangle-corners": {"draw": "ImageDraw.Draw(Image.new('L', (9, 9)))"},
    "pillow-resize-filter": {"labels": _PICTURE["image"]},
    "pillow-resize-order": _PICTURE,
    "pillow-text-size": {"font": "ImageFont.load_default()", "label": "'text'"},
    "plateau-is-better": {"scheduler": "ReduceLROnPlateau(SGD([torch.ones(1)], 0.1))"},
    "pool-small-input": {"x": "torch.ones(1, 1, 1, 1)"},
    "python2-division": {"size": "3"},
    "random-sample-set": {"images": "dict.fromkeys(range(9))"},
    "reinforce": {"probs": "torch.rand(4, 4, requires_grad=True)", "action": "torch.ones(4, 1).long()"},
    "replica-parameters": {"self": "nn.ModuleDict({'embedding': nn.Embedding(1, 1)})"},
    "scatter-scalar": {"labels": "torch.ones(4, 1).long()", "confidence": "torch.tensor(0.9)"},
    "scheduler-resume-epoch": {"epoch": "0"},
    "scipy-chisquare-sums": {"expected": "np.ones(4)"},
    "scipy-interp2d": {"x": "np.arange(4)", "y": "np.arange(4)"},
    "scipy-kstest-args": {"mean": "0"},
    "scipy-rotation-dcm": {"rotation": "scipy.spatial.transform.Rotation.identity()"},
    "scipy-sparse-attributes": {"adjacency": "scipy.sparse.eye(2)"},
    "sequence-index": {"labels": "np.ones(2, np.uint8)"},
    "skimage-circle": {"x": "2", "y": "2"},
    "skimage-compare": _ARRAYS,
    "skimage-data-range": {"a": "np.ones((8, 8))", "b": "np.ones((8, 8))"},
    "skimage-defaults": _COLOURS,
    "skimage-gaussian-channels": _COLOURS,
    "skimage-label-neighbors": _MASK,
    "skimage-multichannel": {"a": "np.ones((8, 8, 3), np.uint8)", "b": "np.ones((8, 8, 3), np.uint8)"},
    "skimage-resize-defaults": {"image": "np.ones((8, 8))", "resize": "__import__('skimage').transform.resize"},
    "skimage-resize-method": {**_MASK, "resize": "skimage.transform.resize"},
    "skimage-signatures": {**_MASK, "disk": "skimage.morphology.disk"},
    "skimage-ssim-window": {"a": "np.ones((12, 12))", "b": "np.ones((12, 12))"},
    "skimage-small-objects": _MASK,
    "sklearn-0-22-defaults": _LABELS,
    "sklearn-auc-one-class": _LABELS,
    "sklearn-kmeans-starts": _POINTS,
    "sklearn-matrix": {"features": "scipy.sparse.eye(2)", "scaler": "sklearn.preprocessing.StandardScaler()"},
    "sklearn-signatures": _LABELS,
    "sklearn-stratified-folds": {"PredefinedSplit": "np.save('folds', [0, 1]) or PredefinedSplit"},
    "sklearn-tsne-defaults": _POINTS,
    "sparse-grad-data": {
        "table": "(lambda table: table(torch.tensor(0)).backward() or table)(nn.Embedding(1, 1, sparse=True))"
    },
    "step-before-backward": {
        "discriminator": "nn.Sequential(nn.Linear(1, 1), nn.Linear(1, 1))",
        "fake": "torch.ones(1, requires_grad=True)",
        "real": "torch.ones(1)",
        "criterion": "nn.MSELoss()",
        "d_loss": "discriminator(fake).sum()",
        "d_optimizer": "SGD(discriminator.parameters(), 0.1)",
    },
    "torchtext-field": {"examples": "['a']", "pad_and_number": "list"},
    "torchvision-affine-center": _PICTURE,
    "torchvision-crop-order": _PICTURE,
    "torchvision-empty-class": {"root": "os.makedirs('pictures/none', exist_ok=True) or 'pictures'"},
    "torchvision-float-image": {"depth": "torch.ones(1, 2, 2)"},
    "torchvision-gamma": _PICTURE,
    "torchvision-jitter-params": {"frames": "[Image.new('RGB', (2, 2))]"},
    "torchvision-jitter-probe": {"ranges": "[(0.5, 1)]"},
    "torchvision-processed-mnist": {"datasets": "with_digits()"},
    "torchvision-shear": _PICTURE,
    "torchvision-train-data": {"dataset": "argparse.Namespace(data=[])"},
    "train-mode": {"args": "argparse.Namespace(is_training=1)"},
    "unittest-aliases": {"self": "unittest.TestCase()", "batch": "[0] * 4"},
    "weight-decay-grad": {"model": "nn.Identity()"},
}
