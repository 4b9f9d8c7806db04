"""Run the tests on a Windows Python with torch 1.13.1, under Wine.

    python matrix/wine.py [--record] [PYTEST ARGUMENTS...]

Needs wine (Debian's wine and wine64), micromamba and uv on PATH. The first call makes the environment, in
$TORCHCOMPAT_WINE_DIR or ~/.cache/torchcompat/wine. `--record` keeps the result for docs/contributing/releases.md.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
RESULTS = CHECKOUT / "matrix" / "windows.json"
HOME = Path(os.environ.get("TORCHCOMPAT_WINE_DIR") or Path.home() / ".cache/torchcompat/wine").resolve()
PREFIX = HOME / "python"
PACKAGES = PREFIX / "Lib/site-packages"
PYTHON, TORCH, STACK = "3.10", "1.13.1", "matrix/stacks/2022.txt"


def install_python():
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", PREFIX, "--platform", "win-64"]
    subprocess.run([*create, "--channel", "conda-forge", f"python={PYTHON}", "vc14_runtime"], check=True)
    # One folder on Windows, and two here.
    if (PREFIX / "lib").exists():
        shutil.copytree(PREFIX / "lib", PREFIX / "Lib", dirs_exist_ok=True)
        shutil.rmtree(PREFIX / "lib")


def install_packages():
    for_windows = ["--python-platform", "windows", "--python-version", PYTHON, "--only-binary", ":all:"]
    needs = ["packaging", "importlib-metadata", "fissix", "-r", "tests/requirements.txt"]
    wanted = [f"torch=={TORCH}", *needs, "-c", STACK]
    subprocess.run(["uv", "pip", "install", "--quiet", "--target", PACKAGES, *for_windows, *wanted], check=True)
    (PACKAGES / "torchcompat.pth").write_text(on_drive_z(CHECKOUT))


def on_drive_z(path):
    return "Z:" + str(path).replace("/", "\\")


def record(arguments, output):
    """A run replaces the earlier one with the same arguments."""
    last_line = output.decode(errors="replace").strip().splitlines()[-1]
    counts = {kind: int(count) for count, kind in re.findall(r"(\d+) (passed|failed|skipped|error)", last_line)}
    counts["failed"] = counts.get("failed", 0) + counts.pop("error", 0)
    commit = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], text=True).strip()
    results = json.loads(RESULTS.read_text())
    result = {"torch": TORCH, "python": PYTHON, "commit": commit, "passed": 0, "skipped": 0, **counts}
    if b"KeyboardInterrupt !!!" in output:
        result["note"] = "interrupted"
    results[" ".join(map(shlex.quote, arguments))] = result
    RESULTS.write_text(json.dumps(results, indent=2) + "\n")
    subprocess.run([sys.executable, "-m", "scripts.make_tables"], check=True)


def main(arguments):
    is_recorded = arguments[:1] == ["--record"]
    arguments = arguments[is_recorded:]
    for program in ("wine", "micromamba", "uv"):
        if not shutil.which(program):
            sys.exit(f"{program} is not on PATH")
    os.chdir(CHECKOUT)
    if not (PREFIX / "python.exe").exists():
        install_python()
    install_packages()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    environment.update(
        WINEPREFIX=str(HOME / "windows"),
        WINEPATH=";".join(map(on_drive_z, [PREFIX, PREFIX / "Library/bin"])),
        WINEDEBUG="-all",
        # No offer to download Mono and Gecko; and Microsoft's C++ runtime, since Wine's loses the text of some errors.
        WINEDLLOVERRIDES="mscoree,mshtml=;msvcp140,vcruntime140,vcruntime140_1=n",
        OMP_NUM_THREADS="1",
    )
    # Through pipes, since Python cannot start under Wine on every kind of standard stream.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    command = [
        "wine",
        PREFIX / "python.exe",
        "-u",
        "-m",
        "pytest",
        "-q",
        "--tb=short",
        "-p",
        "no:cacheprovider",
        *arguments,
    ]
    printed = b""
    with subprocess.Popen(command, env=environment, **pipes) as tests:
        for output in iter(tests.stdout.read1, b""):
            os.write(sys.stdout.fileno(), output)
            printed += output
    if is_recorded:
        record(arguments, printed)
    return tests.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
