"""The script that installs a Python from conda-forge, which has the old ones that uv no longer downloads."""

import asyncio
import os
import sys


async def install(version: str, draft: str, folder: str) -> None:
    """Into `draft`, to be moved to `folder`."""
    import rattler

    specifications = [f"python {version}.*", "python_abi * *_cp*"]  # the second rules out PyPy
    records = await rattler.solve(["conda-forge"], specifications, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, draft, show_progress=False, alternative_target_prefix=folder)


if __name__ == "__main__":
    asyncio.run(install(*sys.argv[1:]))
    os._exit(0)  # its threads can abort a Python that is shutting down
