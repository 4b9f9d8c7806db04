"""Making a run repeatable, recording its steps, and comparing two records."""

from typing import Any, Dict, Optional

from torchcompat._typing import WhenImported


def start(
    seed: Optional[int],
    path: Optional[str],
    steps: Optional[int],
    when_imported: WhenImported,
    header: Dict[str, Any],
    first: bool,
) -> None:
    """Do what `--seed`, `--trace` and `--steps` ask, in this process. `first` is true in the one the user started."""
    if path is not None or steps is not None:
        from torchcompat.trace import hooks, log, probe, writer

        header = {"seed": seed, "written_for": header.get("written_for"), "shims": sorted(header.get("shims", ()))}
        if path is not None and first:
            writer.begin(path, header)
        asked = probe.inherited()
        if asked:
            from torchcompat.trace import probing

            probing.install(asked, when_imported)
        hooks.install(log.Log(path, header, first), asked.steps if asked else steps, asked, when_imported)
    if seed is not None:
        from torchcompat.trace import seeding

        seeding.install(seed, when_imported)
