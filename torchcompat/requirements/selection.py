"""What to do about each of a project's needs. `requirements` prints this, and `setup` acts on it."""

import platform
import re
import sys
from pathlib import Path
from typing import Iterator, List, NamedTuple, Optional, Tuple

from torchcompat import bounds, distributions, settings
from torchcompat.catalog import BREAKS
from torchcompat.libraries import LIBRARIES
from torchcompat.requirements.needs import Need, Survey
from torchcompat.versions import release

_RECENT = "2.5"  # the first torch for Python 3.13: the pins of a project that is no older still install
# Pure Python, whose old releases install with all that they ask for.
_PIN_IS_KEPT = ("efficientnet-pytorch", "timm")
# Large, and for a cluster or a service: an import inside a function or an `if` is for those who ask for it.
_ON_REQUEST = ("comet-ml", "deepspeed", "mlflow", "mpi4py", "ray", "tensorflow")
_TENSORFLOW_1 = (
    r"\b(?:tf|tensorflow)\.(?:Session|placeholder|contrib|get_variable|Summary|summary\.FileWriter|app|gfile"
    r"|train\.summary_iterator)\b"
)
_WITHOUT_TENSORFLOW_1 = (
    "is used as TensorFlow 1, which has no release for today's Python. `run` has a stand-in for its summaries; for the "
    "rest install tensorflow, and write `import tensorflow.compat.v1 as tf` and `tf.disable_v2_behavior()`"
)
# Each use of TensorFlow, and those that the stand-in serves.
_TENSORFLOW = r"\b(?:tf|tensorflow)(?:\.compat\.v1)?\.(?!compat\.v1\b)([\w.]+)|\bfrom +tensorflow\b|\bkeras\b"
_SUMMARIES = r"(summary\.)?(Summary|Event|FileWriter)\b|HistogramProto|train\.SummaryWriter|disable_[ev]|__version__"
_WINDOWS = r"\bcv2?\.(?:imshow|namedWindow|waitKey|destroyAllWindows)\b"


class Choice(NamedTuple):
    name: str
    extras: str  # such as "[fast]"
    versions: str  # such as "<5", for an installer that resolves all by itself
    note: str
    need: Need
    is_dated: bool = False  # whether `setup` takes the release of the project's time
    is_bounded: bool = False  # whether `versions` comes from the catalog


class Selection:
    """Whatever comes from the project's own files is a parsed requirement, or is only text to show."""

    def __init__(self, start: Path, written_for: Optional[str] = None) -> None:
        self.settings = found = settings.resolve(start, written_for, allow_ports=True)
        self._is_recent = release(found.span.oldest) >= release(_RECENT)
        self.survey = survey = Survey(start)
        self._bounds = bounds.tightest(bounds.met(survey.code, survey.files, found.bounds))
        self.wanted: List[Choice] = []
        self.optional: List[Choice] = []
        self._lacking: List[str] = []
        self._compiled: List[str] = []  # the lacking that `setup` builds
        self._unknown: List[str] = []
        self._unused: List[str] = []
        for need in survey.needs:
            self._sort(need)
        if {need.distribution for need in survey.needs} & {"torch", "numpy"} == {"torch"}:
            self.wanted.append(_for_another("numpy", "torch uses it, but does not ask for it"))
        present = {choice.name for choice in self.wanted}
        for record in (BREAKS[shim] for shim in sorted(found.shims) if present.intersection(BREAKS[shim].needs[1:])):
            if record.needs[0] not in present and _has_wheels(record.needs[0]):
                self.wanted.append(_for_another(record.needs[0], f"for {record.id}: {record.summary}"))
        self.wanted += [_for_another(name, "to build extensions") for name in survey.build_tools if name not in present]
        imported = {module for need in survey.needs for module in need.modules}
        for name, place in survey.extensions.items():
            if name not in imported:
                self._add_extension(f"{name or 'An extension'} ({place})", place)

    def left_out(self, with_compiled: bool = True) -> Iterator[Tuple[str, List[str]]]:
        """Headings, and the lines of each."""
        unclear = (entry for entry in self.survey.entries if not (entry.requirement or entry.is_for_conda))
        skipped = [f"{entry.place}: {entry.text}" for entry in unclear]
        yield "These cannot be installed from a list.", self._lacking + self._compiled * with_compiled
        yield "Imported, but not known. Find out whose these are before you install them.", self._unknown
        yield "Options, URLs, paths and unclear lines are not passed on. Read them first.", skipped
        yield "In the author's environment, but not imported:", [" ".join(self._unused)] if self._unused else []
        yield "These could not be parsed, so some of what they need may be missing.", self.survey.unread

    def _sort(self, need: Need) -> None:
        name = need.modules[0] if need.modules else need.distribution
        need = need._replace(optional=need.optional or (need.distribution in _ON_REQUEST and not need.sure))
        need = need._replace(optional=need.optional and bool(need.modules))
        if need.optional and name in distributions.PYTHON_2_MODULES:
            return
        obstacle, is_frozen = self._obstacle(need), need.entry and need.entry.is_frozen
        where = f"({'optional, ' * need.optional}{need.place})"
        if name in self.survey.extensions and name not in distributions.UNAVAILABLE:
            self._add_extension(f"{name} {where}", self.survey.extensions[name])
        elif obstacle:
            if need.modules or not is_frozen:
                self._lacking.append(f"{name} {where} {obstacle}.")
        elif not need.distribution:
            self._unknown.append(f"{name} {where}")
        elif is_frozen and not need.modules:
            self._unused.append(need.distribution)
        else:
            (self.optional if need.optional and not need.declared else self.wanted).extend(self._choices(need))

    def _add_extension(self, subject: str, place: str) -> None:
        script = place.rpartition(":")[0]
        if (self.survey.root / script).parent in {each.parent for each in self.survey.build_scripts}:
            self._compiled.append(f"{subject} is compiled by the project. `torchcompat setup` builds it.")
        else:
            self._lacking.append(
                f"{subject} is compiled by the project. After the rest, run {script} as its README says."
            )

    def _obstacle(self, need: Need) -> str:
        # Not `apex` from PyPI, even if the project lists it.
        module = need.modules[0] if need.modules else distributions.normalised(need.distribution).replace("-", "_")
        if module in distributions.UNAVAILABLE:
            return distributions.UNAVAILABLE[module]
        if need.distribution == "tensorflow" and self._only_writes_summaries():
            return "is not needed: it only writes summaries, for which `run` has a stand-in"
        if need.distribution == "tensorflow" and (need.pin[:2] in ("0.", "1.") or self._uses(_TENSORFLOW_1)):
            return _WITHOUT_TENSORFLOW_1
        if module in distributions.PYTHON_2_MODULES:
            return "is Python 2's, and is not needed: see `torchcompat explain python2-names`"
        return ""

    def _choices(self, need: Need) -> Iterator[Choice]:
        name, asked = need.distribution, need.requirement
        extras = f"[{','.join(sorted(asked.extras))}]" if asked and asked.extras else ""
        versions = str(asked.specifier) if asked and "===" not in str(asked.specifier) else ""
        note = f"{'optional, ' * need.optional}{need.place}" if need.modules else f"declared at {need.place}"
        bound = self._bounds.get(name)
        if bound:
            versions, extras = bound.record.pins[0][len(name) :], ""
            note = f"{bound.record.id} at {bound.place}: {bound.record.summary}"
        elif versions and self._keeps_its_pin(need):
            note += "; as declared, since `run` does not cover it"
        else:
            versions = ""
        is_dated = (
            distributions.is_dated(name) if need.modules else distributions.normalised(name) in distributions.DATED
        )
        is_dated = is_dated and not self._is_recent and bool(self.settings.written_for or need.pin or bound)
        name = self._opencv(need) if name == "opencv-python" else name
        yield Choice(name, extras, versions, note, need, is_dated, bool(bound))
        for other in bound.record.pins[1:] if bound else ():
            yield _for_another(other, f"for {name}{versions}")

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

    def _only_writes_summaries(self) -> bool:
        code = self.survey.code
        files = (path for path in self.survey.files if re.search("tensorflow|keras", code.text(path)))
        uses = [use for path in files for use in re.findall(_TENSORFLOW, code.bare(path))]
        return bool(uses) and all(re.match(_SUMMARIES, use) for use in uses)

    def _uses(self, pattern: str) -> bool:
        code = self.survey.code
        files = (path for path in self.survey.files if re.search(pattern, code.text(path)))
        return any(re.search(pattern, code.bare(path)) and "compat.v1" not in code.bare(path) for path in files)


def _has_wheels(name: str) -> bool:
    """A package that only makes a shim exact is not worth a build that may fail. jpeglib's are of no use on Windows."""
    is_supported = sys.platform == "darwin" or (sys.platform, platform.machine()) == ("linux", "x86_64")
    return name != "jpeglib" or (is_supported and sys.version_info >= (3, 8))


def _for_another(name: str, note: str) -> Choice:
    return Choice(name, "", "", note, Need(name, (), False, ""))
