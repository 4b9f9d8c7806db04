"""Files that no longer load."""

from torchcompat.catalog import conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Member, Wrapped

_LEGACY = "torchcompat.legacy"

RECORDS = (
    Break(
        id="python2-checkpoints",
        kind=Kind.LOUD,
        library="Python",
        since="3.0",
        summary="`torch.load` cannot decode the bytes in a checkpoint from Python 2",
        explanation="Python 2 pickled raw bytes, such as the contents of numpy arrays, as text. They are not UTF-8, so "
        "Python 3 fails to decode them. Latin-1 keeps every byte.",
        before="state = torch.load(path)",
        after='state = torch.load(path, encoding="latin1")',
        rules=(Wrapped("torch.load", f"{_LEGACY}.checkpoints:load_python2"),),
        errors=(r"UnicodeDecodeError: '(ascii|utf-8)' codec can't decode byte",),
        measured=False,
    ),
    # Before the loaders below, so that it sees their refusals.
    Break(
        id="trust-pickles",
        kind=Kind.OPTIONAL,
        library="Python",
        since="0",
        summary="a file holds objects whose loading can run code",
        explanation="`torch.load`, `numpy.load` and `yaml.load` used to call any function that a file named. Whole "
        "models and instances of a project's classes need that, and so does an attack. With --trust-pickles the "
        "project's calls load as they did; use it only on files that you would run as programs.",
        before="model = torch.load(path)",
        after="model = torch.load(path, weights_only=False)",
        rules=(
            Wrapped("torch.load", f"{_LEGACY}.checkpoints:load_trusted"),
            Wrapped("numpy.load", f"{_LEGACY}.array_files:load_trusted"),
            Wrapped("yaml.load", f"{_LEGACY}.yaml_files:load_trusted"),
            Wrapped("yaml.load_all", f"{_LEGACY}.yaml_files:load_trusted"),
        ),
        errors=(r"holds more than plain data",),
    ),
    Break(
        id="torch-load",
        kind=Kind.LOUD,
        library="torch",
        since="2.6",
        summary="`torch.load` refuses numpy values, namespaces and old file formats",
        explanation="`weights_only` became the default, and allows little but tensors and dictionaries. The newest "
        "releases also refuse every file saved before 1.6. The shim reads plain data in any format through an "
        "allow-list, and leaves the rest to --trust-pickles.",
        before="state = torch.load(path)",
        after="state = torch.load(path, weights_only=False)  # only for a file that you trust",
        rules=(Wrapped("torch.load", f"{_LEGACY}.checkpoints:load", when=conditions.loads_more_than_weights),),
        errors=(r"Weights only load failed", r"Cannot use ``weights_only=True`` with"),
    ),
    Break(
        id="numpy-load",
        kind=Kind.LOUD,
        library="numpy",
        since="1.16.3",
        summary="`numpy.load` refuses object arrays and pickles",
        explanation="`allow_pickle` became False by default, which stops saved dictionaries, ragged arrays and pickled "
        "caches. The shim reads plain data through an allow-list, and leaves the rest to --trust-pickles.",
        before="images = np.load(path)",
        after="images = np.load(path, allow_pickle=True)  # only for a file that you trust",
        rules=(Wrapped("numpy.load", f"{_LEGACY}.array_files:load", when=conditions.loads_objects),),
        errors=(r"when allow_pickle=False", r"This file contains pickled \(object\) data"),
    ),
    Break(
        id="yaml-load",
        kind=Kind.LOUD,
        library="PyYAML",
        since="5.2",
        summary="`yaml.load` refuses Python objects, and from 6.0 needs a `Loader`",
        explanation="The default loader built any Python object that a file described, and was withdrawn. The shim "
        "reads plain data, with tuples, namespaces and numpy values, and leaves the rest to --trust-pickles.",
        before="config = yaml.load(file)",
        after="config = yaml.load(file, Loader=yaml.FullLoader)",
        rules=(
            Wrapped("yaml.load", f"{_LEGACY}.yaml_files:load", when=conditions.lacking("Loader", 1)),
            Wrapped("yaml.load_all", f"{_LEGACY}.yaml_files:load", when=conditions.lacking("Loader", 1)),
        ),
        errors=(
            r"load(_all)?\(\) missing 1 required positional argument: 'Loader'",
            r"could not determine a constructor for the tag 'tag:yaml\.org,2002:python/",
        ),
    ),
    Break(
        id="pickled-modules",
        kind=Kind.LOUD,
        library="torch",
        since="1.1",
        summary="a whole model saved by an older torch lacks its layers' newer attributes",
        explanation="Unpickling runs no constructor, so a layer has only the attributes that it was saved with, while "
        "today's methods read newer ones. The shim adds them, set to do what the layer did then. Loading a whole "
        "model can run code, so from torch 2.6 it also needs --trust-pickles.",
        before="model = torch.load(path)",
        after="model = Net()\nmodel.load_state_dict(torch.load(path_of_its_state_dict))",
        rules=(Member("torch.nn.Module.__setstate__", f"{_LEGACY}.saved_modules:restore"),),
        errors=(
            r"object has no attribute '(divisor_override|_flat_weights(_names)?|recompute_scale_factor|approximate"
            r"|batch_first|norm_first|label_smoothing|log_target|zero_infinity|include_last_offset"
            r"|padding_mode|padding_idx|proj_size|_reversed_padding_repeated_twice)'",
            r"recompute_scale_factor is not meaningful with an explicit size",
        ),
    ),
)
