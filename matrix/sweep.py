"""Run the tests on every minor release of torch, one environment at a time, and keep the results.

    python matrix/sweep.py [--again] [--keep] [--tests torch|cases|all] [RELEASE...]

Stop it whenever you like: the next call goes on from the first release that has not passed on this source.
Needs tox on PATH.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

CHECKOUT = Path(__file__).resolve().parent.parent
RESULTS = CHECKOUT / "matrix" / "results.json"
CASES = ["tests/test_cases.py", "tests/test_names.py"]
SCOPES = {"torch": [*CASES, "-m", "not other_library"], "cases": CASES, "all": []}  # each holds the one before it
VERSIONS = "import sys, torch; print(torch.__version__.split('+')[0], '{}.{}'.format(*sys.version_info))"


def tox(*arguments, **options):
    return subprocess.run(["tox", *arguments], cwd=CHECKOUT, text=True, **options)


def environments():
    listed = tox("config", "-m", "releases", "-k", "env_dir", stdout=subprocess.PIPE, check=True).stdout
    folders = [Path(line.partition(" = ")[2]) for line in listed.splitlines() if line.startswith("env_dir")]
    return {folder.name[len("torch") :]: folder for folder in folders}


def try_release(folder, scope):
    python = folder / "bin" / "python"
    # No cache: uv's would keep every wheel that deleting the environment is meant to free.
    if tox("run", "-e", folder.name, "--notest", env={**os.environ, "UV_NO_CACHE": "1"}).returncode:
        return {"problem": "could not be installed"}
    versions = subprocess.run([python, "-c", VERSIONS], stdout=subprocess.PIPE, text=True)
    if versions.returncode:
        return {"problem": "torch could not be imported"}
    subprocess.run([python, "matrix/names.py"], cwd=CHECKOUT, check=True)
    with tempfile.TemporaryDirectory() as scratch:
        junit = Path(scratch, "junit.xml")
        tests = ["-q", f"--junitxml={junit}", *SCOPES[scope]]
        code = tox("run", "-e", folder.name, "--skip-pkg-install", "--", *tests).returncode
        counts = ElementTree.parse(junit).find("testsuite").attrib if junit.exists() else {}
    failed, skipped = int(counts.get("failures", 0)) + int(counts.get("errors", 0)), int(counts.get("skipped", 0))
    if code and not failed:
        return {"problem": "the tests did not finish"}
    torch, python_version = versions.stdout.split()
    tally = {"passed": int(counts["tests"]) - failed - skipped, "failed": failed, "skipped": skipped}
    return {"torch": torch, "python": python_version, "commit": source_commit(), "tests": scope, **tally}


def source_commit():
    """The last commit that changed the package, with a "+" if it has been edited since."""
    last, edits = (
        subprocess.check_output(["git", *command, "--", "torchcompat"], cwd=CHECKOUT, text=True).strip()
        for command in (["log", "-1", "--format=%h"], ["status", "--porcelain"])
    )
    return last + "+" * bool(edits)


def read_results():
    return json.loads(RESULTS.read_text()) if RESULTS.exists() else {}


def save(release, result):
    results = {**read_results(), release: result}
    rows = [f'  "{name}": {json.dumps(results[name])}' for name in sorted(results, key=as_numbers)]
    draft = RESULTS.with_suffix(".tmp")
    draft.write_text("{\n" + ",\n".join(rows) + "\n}\n")
    draft.replace(RESULTS)
    # At once, or the next release's tests would find the table stale.
    subprocess.run([sys.executable, "-m", "scripts.make_tables"], cwd=CHECKOUT, check=True)


def as_numbers(release):
    return [int(number) for number in release.split(".")]


def has_passed(release, scope):
    """On this source, with at least these tests."""
    result, order = read_results().get(release, {}), list(SCOPES)
    is_current = result.get("commit") == source_commit() and order.index(result["tests"]) >= order.index(scope)
    return is_current and not result["failed"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("releases", nargs="*", metavar="RELEASE", help="such as 1.7 (default: all)")
    parser.add_argument("--again", action="store_true", help="also run what has passed")
    parser.add_argument("--keep", action="store_true", help="keep the environments, which take 2 to 6 GB each")
    parser.add_argument("--tests", choices=SCOPES, default="all", help="torch's cases, all cases, or the whole suite")
    options = parser.parse_args()
    folders = environments()
    for unknown in set(options.releases) - set(folders):
        parser.error(f"tox.ini has no environment for {unknown}")
    releases = options.releases or sorted(folders, key=as_numbers)
    for release in releases:
        if options.again or not has_passed(release, options.tests):
            was_there = folders[release].exists()
            try:
                save(release, try_release(folders[release], options.tests))
            finally:
                if not options.keep and not was_there:
                    shutil.rmtree(folders[release], ignore_errors=True)
    return 0 if all(has_passed(release, options.tests) for release in releases) else 1


if __name__ == "__main__":
    sys.exit(main())
