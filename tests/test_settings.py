import pytest

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.errors import UsageError
from torchcompat.settings import resolve

LOUD = {record.id for record in BREAKS.values() if record.kind is Kind.LOUD}


@pytest.fixture
def settle(tmp_path):
    def settle(files, *arguments, **options):
        for name, text in {".git": "", "src/main.py": "import torch\n", **files}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return resolve(tmp_path / "src/main.py", *arguments, **options)

    return settle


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
    assert settle({"requirements.txt": "Pillow==6.2"}, "2.16").shims <= LOUD


@pytest.mark.parametrize(
    ("version", "on", "off"),
    [
        (None, {"scalar-index", "mask-subtraction", "torch-six", "numpy-aliases", "class-targets"}, set()),
        ("0.4", {"scalar-index", "arange-fraction"}, {"arange-float", "reduction-number"}),
        ("0.4.0", {"arange-float"}, {"reduction-number"}),
        ("0.4.1", {"scalar-index", "integer-division"}, {"arange-float", "arange-fraction"}),
        ("1.0", {"mask-subtraction", "loader-internals"}, {"scalar-index"}),
        ("1.13", {"torch-six", "numpy-aliases", "collections-abc"}, {"mask-subtraction"}),
        ("2.16", {"class-targets"}, {"torch-six", "numpy-aliases", "torch-load"}),
    ],
)
def test_an_error_is_replaced_only_for_code_that_may_be_older(settle, version, on, off):
    assert settle({}, version).shims & (on | off) == on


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
        "[x]\nbroken\n[torchcompat]\nWritten_For: '2.16'  # why\nwith =\n  zero-grad,\n  cpu\nwithout = class-targets\n"
    )
    current = settle({}, "2.16").shims
    assert settle({"setup.cfg": section}).shims == current - {"class-targets"} | {"zero-grad", "cpu"}
    flagged = settle({}, "2.16", ["class-targets", "trust-pickles"], ["zero-grad", "cpu"])
    assert flagged.shims == current | {"trust-pickles"}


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


@pytest.mark.parametrize(
    ("readme", "is_on"),
    [
        ("PyTorch 0.4", True),
        ("PyTorch 0.4.0", True),
        ("PyTorch 0.4.1", False),
        ("PyTorch 0.4 or 1.0", True),
        ("PyTorch 0.4.1 or 1.0", False),
        ("PyTorch 1.1 or earlier", True),
        ("PyTorch 1.7 or earlier", False),
        ("PyTorch 0.4 or later", False),
    ],
)
def test_a_guard_is_on_in_case_of_doubt_if_what_it_guards_is(settle, monkeypatch, readme, is_on):
    guard = BREAKS["integer-division"]._replace(id="guard", since="0.4.1", guards=("integer-division",))
    monkeypatch.setitem(BREAKS, "guard", guard)
    assert ("guard" in settle({"README.md": readme}).shims) == is_on


def test_shims_that_split_the_span_are_undecided(settle):
    found = settle({"README.md": "Tested on PyTorch 1.0 and 1.4"}, None, ["adam-epsilon"], ["grid-corners"])
    assert {"integer-division", "adam-epsilon"} <= found.shims
    assert {"batchnorm-init", "scheduler-numbering", "scheduler-chained"} <= found.undecided
    assert not found.undecided & {"upsample-corners", "grid-corners", *found.shims}
