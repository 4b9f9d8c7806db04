"""Which distribution provides which module. A name that is not listed is never guessed: a stranger may own it."""

import re
from typing import Dict, Optional

# Distributions that are imported under their own name, with "_" for "-".
_SAME_NAME = """
    addict aiohttp anndata appdirs astropy audioread av bitsandbytes black blobfile bokeh boto3 botocore bottle
    cachetools catboost certifi cffi chardet click cloudpickle colorama coloredlogs colorlog comet-ml configobj
    coremltools coverage cvxopt cvxpy cycler dask datasets decorator deepspeed dill docopt dominate easydict
    editdistance einops emoji evaluate fastapi fastdtw filelock fire flake8 flask flask-cors ftfy future fvcore gdown
    geopandas gradio graphviz h5py hdf5storage humanize hyperopt hypothesis imageio imageio-ffmpeg imagesize
    importlib-metadata imutils inflect iopath ipdb ipykernel ipywidgets jax jinja2 joblib jsonlines jsonpickle
    jsonschema jupyter keras lap librosa lightgbm llvmlite loguru lxml matplotlib ml-collections mlflow mock
    more-itertools mpi4py mpmath msgpack mujoco multiprocess munch munkres natsort networkx ninja nose notebook numba
    numexpr numpy onnx onnxruntime open3d openai openpyxl opt-einsum optuna overrides packaging pandas paramiko pip
    plotly plyfile portalocker prefetch-generator prettytable psutil ptflops py3nvml pyarrow pyclipper pycocotools
    pydantic pydot pydub pygame pyglet pygments pynvml pyparsing pyquaternion pytest pytz pyworld rasterio rawpy ray
    redis regex requests resampy rich sacred safetensors scanpy scipy seaborn sentencepiece setproctitle setuptools
    shapely simplejson six soundfile sqlalchemy statsmodels streamlit submitit sympy tables tabulate tensorboard
    tensorflow tensorly termcolor terminaltables texttable thop tifffile tiktoken toml tomli toolz torch torchaudio
    torchfile torchinfo torchsummary torchvision torchviz tornado tqdm transforms3d trimesh triton typeguard typer
    typing-extensions tyro ujson unidecode urllib3 uvicorn visdom wandb webdataset wget wheel xarray xgboost xlrd xlwt
    xmltodict xxhash yacs yapf zarr
"""
# The same, for those that come in the release of the project's time. They shape its results and have no shims, or like
# huggingface-hub must fit a framework that does.
_DATED = """
    accelerate albumentations allennlp catalyst dgl diffusers efficientnet-pytorch entmax fairscale fairseq fastai
    filterpy gensim gym gymnasium higher huggingface-hub imgaug jieba jiwer kornia learn2learn lightning lmdb lpips
    mir-eval mmcv mmdet monai moviepy nibabel nltk ogb omegaconf peft pesq pretrainedmodels pretty-midi pydicom pymatgen
    pystoi pytorch-lightning pytorch-msssim pytorch-pretrained-bert pytorch-transformers rdkit rouge-score sacrebleu
    sacremoses segmentation-models-pytorch sentence-transformers seqeval spacy stable-baselines3 subword-nmt test-tube
    timm tokenizers torch-geometric torch-optimizer torchdiffeq torchmeta torchmetrics torchnet torchtext transformers
"""
_DATED_OTHER_NAME = "hydra=hydra-core ignite=pytorch-ignite medpy=MedPy mmseg=mmsegmentation pyro=pyro-ppl"
_OTHER_NAME = """
    absl=absl-py attr=attrs attrs=attrs Bio=biopython bs4=beautifulsoup4 colour_demosaicing=colour-demosaicing
    community=python-louvain configargparse=ConfigArgParse cpuinfo=py-cpuinfo cv2=opencv-python Cython=Cython
    cython=Cython dateutil=python-dateutil distutils=setuptools dotenv=python-dotenv faiss=faiss-cpu
    ffmpeg=ffmpeg-python gin=gin-config git=GitPython google.protobuf=protobuf GPUtil=GPUtil grpc=grpcio
    igraph=igraph imblearn=imbalanced-learn imghdr=standard-imghdr IPython=ipython
    Levenshtein=Levenshtein mcubes=PyMCubes mpl_toolkits=matplotlib netCDF4=netCDF4 nrrd=pynrrd
    open_clip=open-clip-torch OpenGL=PyOpenGL past=future PIL=Pillow pkg_resources=setuptools png=pypng
    progress=progress progressbar=progressbar2 pylab=matplotlib PyQt5=PyQt5 pywt=PyWavelets
    pyximport=Cython ruamel.yaml=ruamel.yaml serial=pyserial SimpleITK=SimpleITK skimage=scikit-image
    sklearn=scikit-learn skopt=scikit-optimize skvideo=scikit-video tensorboard_logger=tensorboard-logger
    tensorboardX=tensorboardX torch.utils.tensorboard=tensorboard umap=umap-learn
    functorch=torch torchdata=torchdata torch_fidelity=torch-fidelity yaml=PyYAML zmq=pyzmq
"""
# What projects declare, for conda or in error, in place of the distribution's name.
_ALIASES = """
    pytorch=torch pytorch-cpu=torch pytorch-gpu=torch torchvision-cpu=torchvision matplotlib-base=matplotlib
    numpy-base=numpy opencv=opencv-python opencv3=opencv-python py-opencv=opencv-python cv2=opencv-python
    opencv-python-headless=opencv-python opencv-contrib-python=opencv-python
    opencv-contrib-python-headless=opencv-python
    pil=Pillow pillow-simd=Pillow sklearn=scikit-learn skimage=scikit-image yaml=PyYAML pytables=tables
    tensorflow-gpu=tensorflow tensorflow-cpu=tensorflow tb-nightly=tensorboard faiss-gpu=faiss-cpu faiss=faiss-cpu
    pysoundfile=soundfile python-graphviz=graphviz rdkit-pypi=rdkit mmcv-full=mmcv pyg=torch-geometric
"""
PYTHON_2_MODULES = """
    BaseHTTPServer ConfigParser Cookie HTMLParser Queue SocketServer StringIO Tkinter UserDict __builtin__ cPickle
    cStringIO commands copy_reg httplib sets thread urllib2 urlparse xmlrpclib
""".split()  # noqa: SIM905
# Parts of Python that were once installed apart, and that would now hide the real ones; and what tools put in lists.
NEVER_INSTALLED = """
    argparse asyncio configparser dataclasses enum34 functools32 futures logging pathlib pip pkg-resources python
    subprocess32 torchcompat torchcompat-legacy typing uuid
""".split()  # noqa: SIM905

_BUILD = "is compiled against one torch, with CUDA's compiler"
_NOT_ON_PYPI = "is not on PyPI under this name; install it from its authors' repository, {}"
# What no line of a requirements file can bring, and what to do instead.
UNAVAILABLE = {
    "apex": "is NVIDIA's, and PyPI's `apex` is another thing. It is not needed: `run` has a stand-in",
    "baselines": "needs TensorFlow 1; stable-baselines3 has its wrappers",
    "caffe": "has no release for today's Python; it is usually needed only to convert weights",
    "caffe2": "was part of torch, and is gone; it is usually needed only to convert or export weights",
    "clip": _NOT_ON_PYPI.format("github.com/openai/CLIP"),
    "cupy": "has one distribution for each CUDA, such as cupy-cuda12x",
    "detectron2": f"{_BUILD}, from github.com/facebookresearch/detectron2",
    "flash_attn": f"{_BUILD}: `pip install --no-build-isolation flash-attn`, after the rest",
    "google.colab": "exists only in Colab; remove the import and what uses it",
    "horovod": f"{_BUILD} and MPI; torch.distributed does the same",
    "mujoco_py": "must be built against MuJoCo 2.1, with Cython<3; `mujoco` is its successor",
    "panopticapi": _NOT_ON_PYPI.format("github.com/cocodataset/panopticapi"),
    "pytorch3d": f"{_BUILD}, from github.com/facebookresearch/pytorch3d",
    "tensorboard_logger": "is not needed: it cannot be imported beside today's protobuf, and `run` has a stand-in",
    "theano": "does not work with today's Python and numpy; use the project's own old environment",
    "torch_scatter": "is not needed: `run` has a stand-in in plain torch",
    **{
        f"torch_{part}": f"{_BUILD}. `run` lets its import pass; if the project calls it, `pip install "
        f"--no-build-isolation torch-{part}` after the rest"
        for part in ("cluster", "sparse", "spline_conv")
    },
}


def normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _pairs(table: str) -> Dict[str, str]:
    return {name: distribution for name, _, distribution in (pair.partition("=") for pair in table.split())}


def _by_module(same_name: str, other_name: str) -> Dict[str, str]:
    return {**{name.replace("-", "_"): name for name in same_name.split()}, **_pairs(other_name)}


_DATED_BY_MODULE = _by_module(_DATED, _DATED_OTHER_NAME)
BY_MODULE = {**_by_module(_SAME_NAME, _OTHER_NAME), **_DATED_BY_MODULE}
DATED = frozenset(map(normalised, _DATED_BY_MODULE.values()))
_BY_NAME = {**{normalised(name): name for name in BY_MODULE.values()}, **_pairs(_ALIASES)}


def known_part(module: str) -> str:
    """The longest start of a dotted name that is listed here, or else its first word."""
    parts = module.split(".")
    starts = (".".join(parts[:length]) for length in range(len(parts), 0, -1))
    return next((start for start in starts if start in BY_MODULE or start in UNAVAILABLE), parts[0])


def by_declared_name(name: str) -> Optional[str]:
    return _BY_NAME.get(normalised(name))


def is_dated(name: str) -> bool:
    """Whether a library that the project imports should be of its time. One that is not known may shape results."""
    known = by_declared_name(name)
    return not known or normalised(known) in DATED


def explain_missing(error: str) -> str:
    """What to install, if the text of an error names a module that is known to be missing. Else ""."""
    for module in re.findall(r"No module named '?([\w.]+)", error)[-1:]:
        if module in UNAVAILABLE:
            return f"`{module}` {UNAVAILABLE[module]}."
        if module in BY_MODULE:
            return (
                f"`{module}` comes from the distribution {BY_MODULE[module]}, unless the project has a module of that "
                "name itself.\n`torchcompat setup` installs all that it needs, in the releases that suit it."
            )
    return ""
