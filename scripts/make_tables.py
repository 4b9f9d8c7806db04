"""Write the generated pages of docs/ from the catalog and the sweep's results: `python -m scripts.make_tables`."""

import json
import re
from pathlib import Path

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.explaining import when

CHECKOUT = Path(__file__).resolve().parent.parent
NOTICE = "<!-- Do not edit: `python -m scripts.make_tables` writes this page from {}. -->"
OUTCOME = "{passed} passed, {failed} failed, {skipped} skipped"
HEADINGS = {
    Kind.SILENT: ("Silent", "Another result and no error. Emulated for code that was written before the change."),
    Kind.LOUD: (
        "Loud",
        "An error, and the old result can be given back. Emulated unless the code is known to be later.",
    ),
    Kind.OPTIONAL: ("On request", "Emulated when the flag of that name is given."),
    Kind.EXPLAINED: ("Explained", "Found by `check` or `explain`, and never hidden."),
}


def table(*rows):
    rows = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join("| " + " | ".join(str(cell).replace("|", r"\|") for cell in row) + " |" for row in rows)


def breaks():
    parts = [
        NOTICE.format("torchcompat/catalog"),
        "# The breaks",
        "`torchcompat explain ID` shows the code before and after. *Not measured* means that no release with the old\n"
        "behaviour could be run, or that it needs a GPU.",
    ]
    for kind, (heading, meaning) in HEADINGS.items():
        rows = [(f"`{record.id}`", when(record), record.summary) for record in BREAKS.values() if record.kind is kind]
        parts += [f"## {heading}", meaning, table(("Id", "Since", "What changed"), *rows)]
    return "\n\n".join(parts) + "\n"


def under_wine():
    for arguments, result in json.loads((CHECKOUT / "matrix" / "windows.json").read_text()).items():
        outcome = "; ".join(filter(None, [OUTCOME.format(**result), result.get("note")]))
        yield result["torch"], result["python"], result["commit"], f"`{arguments}`", outcome


def releases():
    results = json.loads((CHECKOUT / "matrix" / "results.json").read_text())
    rows = []
    for release, pinned in re.findall(r"torch(\S+): torch==(\S+)", (CHECKOUT / "tox.ini").read_text()):
        result = results.get(release, {"problem": "not run"})
        outcome = result.get("problem") or OUTCOME.format(**result)
        rows.append((pinned, *(result.get(key, "") for key in ("python", "commit", "tests")), outcome))
    parts = [
        NOTICE.format("matrix/results.json and matrix/windows.json"),
        "# Results by release",
        "From [`matrix/sweep.py`](matrix.md#every-release), on Linux x86-64 without a GPU. *all* is the whole test\n"
        "suite; *cases* is every record's cases and the check of removed names; *torch* leaves out the records of\n"
        "libraries other than torch and torchvision. A test is skipped where it needs a GPU, or a later torch or\n"
        "Python. The commit is the last that had changed the package.",
        table(("torch", "Python", "Commit", "Tests", "Result"), *rows),
        "## Windows",
        "From [`matrix/wine.py`](wine.md), under Wine 8. Only these parts of the suite were run.",
        table(("torch", "Python", "Commit", "Arguments of pytest", "Result"), *under_wine()),
    ]
    return "\n\n".join(parts) + "\n"


PAGES = {CHECKOUT / "docs/breaks.md": breaks, CHECKOUT / "docs/contributing/releases.md": releases}

if __name__ == "__main__":
    for path, make in PAGES.items():
        path.write_text(make(), "utf-8")
