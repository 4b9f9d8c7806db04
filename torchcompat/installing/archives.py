"""Reading an old release's wheel or source archive, and packing it again without its outdated pins."""

import base64
import csv
import hashlib
import io
import re
import tarfile
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Collection, Dict, Iterable, Iterator, List

from packaging.requirements import InvalidRequirement, Requirement

from torchcompat.installing.index import Release
from torchcompat.installing.installer import Failure
from torchcompat.old_libraries import RELEASED

Files = Dict[str, bytes]

_REQUIRES = r"(?m)^Requires-Dist: *(.*?)\r?\n"
_PURE_WHEEL = b"Wheel-Version: 1.0\nGenerator: torchcompat\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def unpacked(archive: Path) -> Files:
    """In memory. A source archive's top folder is left off."""
    try:
        if archive.name.endswith(".tar.gz"):
            with tarfile.open(archive) as tar:
                opened = ((member.name, tar.extractfile(member)) for member in tar if member.isfile())
                files = {name: file.read() for name, file in opened if file}
        else:
            with zipfile.ZipFile(archive) as packed:
                files = {name: packed.read(name) for name in packed.namelist() if not name.endswith("/")}
    except (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile) as error:
        raise Failure(f"{archive.name} cannot be unpacked: {error}") from None
    if any(re.search(r"(^|[/\\])\.\.[/\\]|^[/\\]|^\w:", name) for name in files):
        raise Failure(f"{archive.name} has a file outside its own folder")
    return files if archive.suffix == ".whl" else {name.partition("/")[2]: data for name, data in files.items()}


def requirements(files: Files, extras: Iterable[str] = ()) -> List[Requirement]:
    """What the release asks for on this machine. Nothing of it is run."""
    metadata = _text(files, r"[^/]+\.dist-info/METADATA|PKG-INFO").replace("\r\n", "\n").partition("\n\n")[0]
    texts = re.findall(_REQUIRES, metadata + "\n") or _in_requires_txt(_text(files, r".*\.egg-info/requires\.txt"))
    found = []
    for text in texts:
        with suppress(InvalidRequirement, KeyError, ValueError):
            asked = Requirement(re.sub(r"([<>]=?[\d.]+)\.\*", r"\1", text))  # `>=1.7.*` was once allowed
            if not asked.url and (not asked.marker or any(asked.marker.evaluate({"extra": e}) for e in ("", *extras))):
                found.append(asked)
    return found


def python_part(source: Files, release: Release) -> Files:
    """A wheel's files from a source archive whose setup.py no longer runs: its packages, with nothing compiled."""
    listing = next((name for name in sorted(source, key=len) if name.endswith(".egg-info/top_level.txt")), "")
    home = listing[: listing.rfind("/", 0, listing.rfind("/")) + 1]  # "" or "src/"
    tops = set(source.get(listing, b"").decode().split()) - {"test", "tests", "docs", "examples"}
    inside = {name[len(home) :]: data for name, data in source.items() if name.startswith(home)}
    files = {name: data for name, data in inside.items() if re.sub(r"/.*|\.py$", "", name) in tops}
    info = f"{_stem(release)}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {release.name}\nVersion: {release.version}\n"
    return {**files, f"{info}/METADATA": metadata.encode(), f"{info}/WHEEL": _PURE_WHEEL} if files else {}


def pack(files: Files, release: Release, needs: Collection[str], folder: Path) -> Path:
    """A wheel that asks for `needs` without versions, so that pip and pkg_resources find no conflict later."""
    info = next(name for name in files if re.fullmatch(r"[^/]+\.dist-info/METADATA", name)).partition("/")[0]
    head, _, body = _text(files, re.escape(f"{info}/METADATA")).replace("\r\n", "\n").partition("\n\n")
    head = re.sub(r"(?m)^Requires-(Dist|Python):.*\n", "", head.rstrip("\n") + "\n")
    head += "".join(f"Requires-Dist: {name}\n" for name in needs)
    files = {name: data for name, data in files.items() if not name.startswith(f"{info}/RECORD")}
    files.update({f"{info}/METADATA": f"{head}\n{body}".encode(), f"{info}/{RELEASED}": release.day.encode()})
    if needs:  # transformers checks its pins as it is imported, from a table of strings such as "tokenizers==0.9.4"
        pin = r"""(["'])({})(?:[<>=!]=?[\w.*]+,?)+\1""".format("|".join(map(re.escape, needs))).encode()
        tables = [name for name in files if name.endswith("dependency_versions_table.py")]
        files.update({name: re.sub(pin, rb"\1\2\1", files[name]) for name in tables})
    record = io.StringIO()
    rows = [(name, _digest(data), len(data)) for name, data in files.items()]
    csv.writer(record, lineterminator="\n").writerows([*rows, (f"{info}/RECORD", "", "")])
    tags = [tag.split("-") for tag in re.findall(r"Tag: *(\S+)", _text(files, re.escape(f"{info}/WHEEL")))]
    folder.mkdir(exist_ok=True)
    wheel = folder / "-".join([_stem(release), *(".".join(sorted(set(part))) for part in zip(*tags))])
    wheel = wheel.with_name(f"{wheel.name}.whl")
    with zipfile.ZipFile(wheel, "w") as packed:
        for name, data in {**files, f"{info}/RECORD": record.getvalue().encode()}.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if data.startswith((b"#!", b"\x7fELF")) else 0o100644) << 16
            packed.writestr(entry, data)
    return wheel


def _stem(release: Release) -> str:
    return f"{release.name.replace('-', '_')}-{release.version}"


def _digest(data: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def _text(files: Files, pattern: str) -> str:
    name = min((name for name in files if re.fullmatch(pattern, name)), key=len, default="")
    return files.get(name, b"").decode("utf-8", "replace")


def _in_requires_txt(text: str) -> Iterator[str]:
    """Its sections are headed `[extra:marker]`."""
    conditions: List[str] = []
    for line in filter(None, map(str.strip, text.splitlines())):
        if line.startswith("["):
            extra, _, marker = line.strip("[]").partition(":")
            conditions = [f"extra == '{extra}'"] * bool(extra) + [f"({marker})"] * bool(marker)
        else:
            yield f"{line}; {' and '.join(conditions)}" if conditions else line
