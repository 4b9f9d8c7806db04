"""Writing a project's version into its settings, since the edits and their commit hide the code's age."""

import os
from pathlib import Path
from typing import Dict, Optional

from torchcompat import settings
from torchcompat.dating.declared import claims
from torchcompat.settings.section import read_section
from torchcompat.source.project import python_files
from torchcompat.source.text import folders_up


def entries_to_record(folder: Path, written_for: Optional[str]) -> Dict[str, str]:
    """The section that makes later commands settle on what this one did. Empty if that would hide a doubt."""
    folder = Path(os.path.realpath(folder))
    found = settings.resolve(folder, written_for)
    version = found.written_for
    is_open = found.undecided or not found.span.likely
    if not version or found.late_lines or (is_open and not found.is_by_file_times):
        return {}
    if not written_for and _has_other_versions(folder, version):
        return {}
    # A named version trusts every pin and turns on what needs proof, which a dated one does not.
    named = settings.resolve(folder, version).shims
    inherited = {key: entry.value for key, entry in read_section(folder, found.root).items()}
    entries = {"written-for": version}
    for key, ids in (("with", found.shims - named), ("without", named - found.shims - found.undecided)):
        entries[key] = ", ".join([*inherited.get(key, "").replace(",", " ").split(), *sorted(ids)])
    return {key: value for key, value in entries.items() if value}


def _has_other_versions(folder: Path, version: str) -> bool:
    """Whether a notebook or an inner project is dated otherwise. The section would overrule that."""
    files = list(python_files([folder]))
    inner = {parent for path in files for parent in folders_up(path, folder)[:-1]}
    starts = [path for path in files if path.suffix == ".ipynb"] + [one for one in inner if claims(one, one, ["torch"])]
    return any(settings.resolve(start, allow_ports=True).written_for != version for start in starts)
