"""pip used to run a plain `setup.py` in the environment itself, beside torch. This module must not import torch."""

import functools
from pathlib import Path
from typing import Any

from torchcompat import effects


def build_beside_torch(sdist: Any) -> None:
    original = sdist.SourceDistribution.prepare_distribution_metadata

    @functools.wraps(original)
    def prepare(self: Any, installer: Any, isolation: Any, *args: Any, **kwargs: Any) -> Any:
        folder = Path(self.req.unpacked_source_directory)
        script, off = folder / "setup.py", "off" if isinstance(isolation, str) else False  # a flag in earlier pips
        is_plain = script.is_file() and not (folder / "pyproject.toml").exists()
        if isolation != off and is_plain and b"cpp_extension" in script.read_bytes():
            effects.note("extension-flags")
            isolation = off
        return original(self, installer, isolation, *args, **kwargs)

    sdist.SourceDistribution.prepare_distribution_metadata = prepare
