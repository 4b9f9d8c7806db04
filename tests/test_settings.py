import pytest

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.errors import UsageError
from torchcompat.settings import resolve

LOUD = {record.id for record in BREAKS.values() if record.kind is Kind.LOUD}
SCHEDULED = "import torch\nplan = torch.optim.lr_scheduler.StepLR(optimizer, 2)\nplan.step()\n"


@pytest.fixture
def settle(tmp_path):
    def settle(files, *arguments, **options):
        for name, text in {".git": "", "src/main.py": "import torch\n", **files}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return resolve(tmp_path / "src/main.py", *arguments, **options)

    return settle


@pytest.mark.parametrize(
    ("files", "version", "origin"),
    [
        (
            {"requirements.txt": "six\ntorch==0.4.1", "README.md": "PyTorch_0.4.0"},
            "0.4.1",
            "0.4.1 (requirements.txt:2)",
        ),
        ({"requirements.txt": "torch==1.7.1", "README": "torch 1.0"}, "1.7.1", ":1), though README:1 says 1.0"),
        ({"requirements.txt": "torch==1.7.1", "src/README.md": "PyTorch 1.0"}, "1.0", "(src/README.md:1)"),
        ({"src/requirements.txt": "torch==1.0.1", "README": "torch 2.16"}, "1.0.1", "(src/requirements.txt:1)"),
        ({"setup.py": "'torch==1.1'", "Dockerfile": "RUN pip install torch==1.2"}, "1.1", "(setup.py:1), though"),
        ({"tox.ini": "[torchcompat]\nwritten-for = 1.2", "src/requirements.txt": "torch==1.0"}, "1.2", "(tox.ini:2)"),
        ({"requirements.txt": "torch>=1.0", "README.md": "PyTorch 1.4"}, "1.4", "(README.md:1)"),
        ({"requirements.txt": "torch>=1.7", "README.md": "PyTorch 0.4"}, "1.7", "a lower bound, requirements.txt:1"),
        ({"requirements.txt": "torch>=1.0", "README.md": "PyTorch 1.4+"}, "1.4", "a lower bound, README.md:1"),
        ({"requirements.txt": "torch<2"}, "1.13", "an upper bound"),
        ({"README.md": "For PyTorch 0.4\nconda install pytorch=0.4.1"}, "0.4.1", "(README.md:2)"),
        ({"README.md": "PyTorch 1.0 or 1.1"}, "1.0", "(README.md:1)"),
        ({"README.md": "PyTorch 1.0 or 1.1", "src/main.py": SCHEDULED}, None, "differ on scheduler-"),
        ({"README.md": "A model in PyTorch"}, None, "names no version"),
    ],
)
def test_evidence(settle, files, version, origin):
    settings = settle(files)
    assert settings.written_for == version
    assert origin in settings.origin
    assert ("though" in settings.origin) == ("though" in origin)
    assert (settings.shims == LOUD) == (version is None)


@pytest.mark.parametrize(
    ("source", "version"),
    [
        ("x = torch.functional.split(y)  # not torch.compile\n'''import timm'''\nmodel_list[int(i)]", "1.0"),
        ("for row in dict[key]: list[int(row)] = torch.funcs", "1.0"),
        ("mask = mask.bool()", "1.2"),
        ("model = torch.compile(model)", None),
        ("with torch.cuda.amp.autocast(): pass", None),
        ("from accelerate import Accelerator", None),
        ("def f(sizes: list[int]): pass", None),
        ("def f(size: int | None): pass", None),
        ("if (n := 1): pass", None),
    ],
)
def test_a_lower_bound_is_held_against_the_source(settle, source, version):
    settings = settle({"requirements.txt": "torch>=1.0", "lib/a.py": f"import torch\n{source}"})
    assert settings.written_for == version
    assert ("lib/a.py:2" in settings.origin) == (version != "1.0")


def test_a_lower_bound_is_held_against_other_requirements(settle):
    settings = settle({"requirements.txt": "torch>=1.0\nnumpy>=1.24"})
    assert settings.written_for is None
    assert "requirements.txt:2" in settings.origin


@pytest.mark.parametrize(
    ("version", "on", "off"),
    [
        ("1.0.1", {"scheduler-numbering", "zero-grad", "pillow-resize-filter"}, {"scheduler-chained"}),
        ("v1.1.0+cpu", {"scheduler-chained", "zero-grad"}, {"scheduler-numbering"}),
        ("1.13", {"zero-grad"}, {"scheduler-chained", "pillow-resize-filter"}),
    ],
)
def test_silent_shims_follow_the_version(settle, version, on, off):
    shims = settle({"requirements.txt": "torch==0.4.1"}, version).shims
    assert shims & (on | off) == on
    assert {BREAKS[name].kind for name in shims - LOUD} == {Kind.SILENT}


def test_nothing_silent_for_the_newest(settle):
    assert settle({"requirements.txt": "Pillow==6.2"}, "2.16").shims == LOUD


@pytest.mark.parametrize(
    ("pin", "version", "is_on"),
    [
        ("Pillow==8.0", "1.0", False),
        ("pillow>=7.0", "1.0", False),
        ("pillow>=4", "1.0", True),
        ("pillow>=4", "1.7", False),
        ("Pillow==6.2.2", "1.7", True),
        ("Pillow<7", "1.7", True),
        ("Pillow<9", "1.7", False),
    ],
)
def test_pins_outrank_the_time(settle, pin, version, is_on):
    assert ("pillow-resize-filter" in settle({"requirements.txt": pin}, version).shims) == is_on


def test_flags_outrank_the_section(settle):
    section = (
        "[x]\nbroken\n[torchcompat]\nWritten_For: '2.16'  # why\nwith =\n  zero-grad,\n  cpu\nwithout = loader-next\n"
    )
    assert settle({"setup.cfg": section}).shims == LOUD - {"loader-next"} | {"zero-grad", "cpu"}
    assert settle({}, "2.16", ["loader-next", "trust-pickles"], ["zero-grad", "cpu"]).shims == LOUD | {"trust-pickles"}


@pytest.mark.parametrize(
    ("section", "arguments", "message"),
    [
        ("", ["banana"], "--written-for: 'banana' is not a torch release"),
        ("", ["1.14"], "not a torch release"),
        ("", ["1"], "not a torch release"),
        ("", [""], "not a torch release"),
        ("", ["2.99"], "not a torch release"),
        ("", [None, ["zero_grad"]], "--with: there is no shim 'zero_grad'; did you mean zero-grad"),
        ("", [None, ["zero-grad"], ["zero-grad"]], "on by --with and off by --without"),
        ("written-for = 3.7", [], "setup.cfg:2: '3.7' is not"),
        ("without = nothing", [], "setup.cfg:2: there is no shim"),
        ("writen-for = 1.0", [], "setup.cfg:2: .* takes written-for"),
        ("with = cpu\nwith = zero-grad", [], "setup.cfg:3: with is already set"),
        ("with = trust-pickles", [], "setup.cfg:2: a project cannot trust its own pickles"),
    ],
)
def test_wrong_settings(settle, section, arguments, message):
    with pytest.raises(UsageError, match=message) as error:
        settle({"setup.cfg": f"[torchcompat]\n{section}"}, *arguments)
    assert "\n" not in str(error.value)


def test_what_is_only_explained_cannot_be_turned_on(settle):
    explained = next(record.id for record in BREAKS.values() if record.kind is Kind.EXPLAINED)
    with pytest.raises(UsageError, match="cannot be emulated"):
        settle({}, None, [explained])
