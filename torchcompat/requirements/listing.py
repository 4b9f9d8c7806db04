"""The lines that `torchcompat requirements` prints, for `pip install -r`."""

import re
import sys
from pathlib import Path
from typing import Iterator, List

from torchcompat import bounds, distributions, settings
from torchcompat.libraries import LIBRARIES
from torchcompat.requirements.needs import Need, Survey
from torchcompat.source.text import printable
from torchcompat.versions import release

_RECENT = "2.5"  # the first torch for Python 3.13: the pins of a project that is no older still install
# Pure Python, whose old releases install today, and whose new ones build other models.
_PIN_IS_KEPT = ("efficientnet-pytorch", "timm")
# `run` does not cover these, and their old releases do not install.
_CHANGED_MUCH = (
    "albumentations",
    "gensim",
    "hydra-core",
    "pytorch-lightning",
    "spacy",
    "torch-geometric",
    "transformers",
)
_TENSORFLOW_1 = (
    r"\b(?:tf|tensorflow)\.(?:Session|placeholder|contrib|get_variable|Summary|summary\.FileWriter|app|gfile)\b"
)
_WITHOUT_TENSORFLOW_1 = (
    "is used as TensorFlow 1, which has no release for today's Python. For logging, torch.utils.tensorboard does the "
    "same; otherwise install tensorflow, and write `import tensorflow.compat.v1 as tf` and `tf.disable_v2_behavior()`"
)
_WINDOWS = r"\bcv2?\.(?:imshow|namedWindow|waitKey|destroyAllWindows)\b"
_COLUMN = 28


def listing(start: Path) -> List[str]:
    """Whatever comes from the project's own files is a parsed requirement, or stands in a comment."""
    return list(_Listing(start).lines())


class _Listing:
    def __init__(self, start: Path) -> None:
        found = settings.resolve(start, allow_ports=True)
        self._is_recent = release(found.span.oldest) >= release(_RECENT)
        self._survey = survey = Survey(start)
        self._bounds = bounds.tightest(bounds.met(survey.code, survey.files, found.bounds))

    def lines(self) -> Iterator[str]:
        survey = self._survey
        wanted: List[str] = []
        optional: List[str] = []
        lacking, unknown, unused = [], [], []
        for need in survey.needs:
            name = need.modules[0] if need.modules else need.distribution
            obstacle = self._obstacle(need)
            if need.optional and name in distributions.PYTHON_2_MODULES:
                continue
            if obstacle:
                if need.modules or not (need.entry and need.entry.is_frozen):
                    lacking.append(f"{name} ({'optional, ' * need.optional}{need.place}) {obstacle}.")
            elif not need.distribution:
                unknown.append(f"{name} ({'optional, ' * need.optional}{need.place})")
            elif need.entry and need.entry.is_frozen and not need.modules:
                unused.append(need.distribution)
            elif need.optional and not need.declared:
                optional += self._requirement(need)
            else:
                wanted += self._requirement(need)
        if {need.distribution for need in survey.needs} & {"torch", "numpy"} == {"torch"}:
            wanted.append(_line("numpy", "torch uses it, but does not ask for it"))
        imported = {module for need in survey.needs for module in need.modules}
        for name, place in survey.extensions.items():
            if name not in imported:
                lacking.append(f"{name or 'An extension'} ({place}) {self._to_build(place)}.")
        unclear = (entry for entry in survey.entries if not (entry.requirement or entry.is_for_conda))
        skipped = [f"{entry.place}: {entry.text}" for entry in unclear]

        yield "# What this project needs under `torchcompat run`, for `pip install -r`."
        yield "# Old pins are dropped, unless a comment gives the reason for one."
        yield from wanted
        yield from _section("Optional: the code goes on without these.", optional)
        yield from _section("These cannot be installed from a list.", lacking)
        yield from _section("Imported, but not known. Find out whose these are before you install them.", unknown)
        yield from _section("Options, URLs, paths and unclear lines are not passed on. Read them first.", skipped)
        yield from _section("In the author's environment, but not imported:", [" ".join(unused)] if unused else [])
        yield from _section("These could not be parsed, so some of what they need may be missing.", survey.unread)

    def _obstacle(self, need: Need) -> str:
        # Not `apex` from PyPI, even if the project lists it.
        module = need.modules[0] if need.modules else distributions.normalised(need.distribution).replace("-", "_")
        if module in distributions.UNAVAILABLE:
            return distributions.UNAVAILABLE[module]
        if module in self._survey.extensions:
            return self._to_build(self._survey.extensions[module])
        if need.distribution == "tensorflow" and (need.pin[:2] in ("0.", "1.") or self._uses(_TENSORFLOW_1)):
            return _WITHOUT_TENSORFLOW_1
        if module in distributions.PYTHON_2_MODULES:
            return "is Python 2's; see `torchcompat explain python2-syntax`"
        return ""

    def _to_build(self, place: str) -> str:
        return f"is compiled by the project. After the rest, run {place.rpartition(':')[0]} as its README says"

    def _requirement(self, need: Need) -> Iterator[str]:
        name, asked = need.distribution, need.requirement
        extras = f"[{','.join(sorted(asked.extras))}]" if asked and asked.extras else ""
        versions = str(asked.specifier) if asked and "===" not in str(asked.specifier) else ""
        notes = [f"{'optional, ' * need.optional}{need.place}" if need.modules else f"declared at {need.place}"]
        bound = self._bounds.get(name)
        if bound:
            versions, extras = bound.record.pins[0][len(name) :], ""
            notes = [f"{bound.record.id} at {bound.place}: {bound.record.summary}"]
        elif versions and self._keeps_its_pin(need):
            notes.append("as declared, since `run` does not cover it")
        else:
            if need.pin and need.modules and (name in _CHANGED_MUCH or not distributions.by_declared_name(name)):
                notes.append(f"written for {need.pin}, which may not install; `run` does not cover what changed")
            versions = ""
        yield _line(f"{self._opencv(need) if name == 'opencv-python' else name}{extras}{versions}", "; ".join(notes))
        for other in bound.record.pins[1:] if bound else ():
            yield _line(other, f"for {name}{versions}")

    def _keeps_its_pin(self, need: Need) -> bool:
        name, entry = need.distribution, need.entry
        # A local version, such as 1.0+cu117, is on no public index; torchaudio would hold torch back.
        if not entry or entry.is_for_conda or "+" in entry.text or name in LIBRARIES or name == "torchaudio":
            return False
        return self._is_recent or name in _PIN_IS_KEPT

    def _opencv(self, need: Need) -> str:
        """The build with windows does not even import without libGL, which servers seldom have."""
        from ctypes.util import find_library

        has_windows = self._uses(_WINDOWS) and (sys.platform != "linux" or find_library("GL"))
        is_contrib = need.entry and "contrib" in need.entry.text
        return f"opencv-{'contrib-' if is_contrib else ''}python{'' if has_windows else '-headless'}"

    def _uses(self, pattern: str) -> bool:
        code = self._survey.code
        files = (path for path in self._survey.files if re.search(pattern, code.text(path)))
        return any(re.search(pattern, code.bare(path)) and "compat.v1" not in code.bare(path) for path in files)


def _line(requirement: str, note: str) -> str:
    return f"{requirement:{_COLUMN}}  {_comment(note)}"


def _section(heading: str, items: List[str]) -> List[str]:
    return ["", _comment(heading), *(_comment(f"  {item}") for item in dict.fromkeys(items))] if items else []


def _comment(text: str) -> str:
    """One line of ASCII that cannot run on into the next."""
    return f"# {printable(text)}".encode("ascii", "backslashreplace").decode().rstrip("\\ ")
