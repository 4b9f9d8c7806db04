"""The releases on the user's package index, with their days. pip cannot choose by date."""

import base64
import hashlib
import html
import json
import re
import ssl
import sys
from collections import defaultdict
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any, DefaultDict, Dict, List, Mapping, NamedTuple, Optional, Tuple
from urllib.error import HTTPError
from urllib.parse import unquote, urldefrag, urljoin, urlsplit
from urllib.request import Request, urlopen

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.tags import parse_tag, sys_tags
from packaging.version import InvalidVersion, Version

from torchcompat.distributions import normalised
from torchcompat.installing.installer import Failure

_DEFAULT = "https://pypi.org/simple"
_JSON = "application/vnd.pypi.simple.v1+json"
_TIMEOUT = 60  # seconds
_PYTHON = "{}.{}.{}".format(*sys.version_info)


class Release(NamedTuple):
    name: str
    version: Version
    day: str  # "2019-06-12", or "" if the index does not say
    file: Optional[
        Dict[str, Any]
    ]  # a wheel for this Python, or else the source of a release that has no compiled wheel

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


class Index:
    def __init__(self, configuration: Mapping[str, str], folder: Path) -> None:
        parts = urlsplit(configuration.get("index-url") or _DEFAULT)
        self._login, _, self._host = parts.netloc.rpartition("@")
        self._url = parts._replace(netloc=self._host).geturl().rstrip("/")
        self._certificates, self._folder = configuration.get("cert"), folder
        self._ranks = {tag: rank for rank, tag in enumerate(sys_tags())}
        self._releases: Dict[str, List[Release]] = {}

    def releases(self, name: str) -> List[Release]:
        """The oldest first."""
        name = normalised(name)
        if name not in self._releases:
            spelled = name.replace("-", "[-_.]+")
            files: DefaultDict[Version, List[Dict[str, Any]]] = defaultdict(list)
            for file in self._files(name):
                parts = re.fullmatch(rf"(?i){spelled}-([\w.!+]+?)(-[\w.-]+\.whl|\.tar\.gz|\.zip)", file["filename"])
                with suppress(InvalidVersion):
                    if parts:
                        files[Version(parts[1])].append(file)
            self._releases[name] = [self._release(name, version, files[version]) for version in sorted(files)]
        return self._releases[name]

    def download(self, release: Release) -> Path:
        assert release.file
        path: Path = self._folder / release.file["filename"]
        if not path.exists():
            data, _, _ = self._get(release.file["url"])
            digest = hashlib.sha256(data).hexdigest()
            if release.file["hashes"].get("sha256", digest) != digest:
                raise Failure(f"{path.name} is not the file that the index lists: its hash differs")
            path.write_bytes(data)
        return path

    def _release(self, name: str, version: Version, files: List[Dict[str, Any]]) -> Release:
        day = min(filter(None, (file.get("upload-time") for file in files)), default="")[:10]
        is_compiled = any(re.search(r"(?<!-any)\.whl$", file["filename"]) for file in files)
        ranked = [(self._rank(file["filename"], is_compiled), file) for file in files if _suits_this_python(file)]
        usable = [(rank, file) for rank, file in ranked if rank is not None]
        return Release(name, version, day, min(usable, key=lambda pair: pair[0])[1] if usable else None)

    def _rank(self, filename: str, is_compiled: bool) -> Optional[int]:
        if not filename.endswith(".whl"):
            return None if is_compiled else len(self._ranks)
        tags = parse_tag("-".join(filename[:-4].split("-")[-3:]))
        return min((self._ranks[tag] for tag in tags if tag in self._ranks), default=None)

    def _files(self, name: str) -> List[Dict[str, Any]]:
        data, kind, url = self._get(f"{self._url}/{name}/", f"{_JSON}, text/html;q=0.1", may_lack=True)
        if kind == _JSON:
            return [{**file, "url": urljoin(url, file["url"])} for file in json.loads(data)["files"]]
        links = (urldefrag(urljoin(url, html.unescape(link))) for link in re.findall(r'href="(.*?)"', data.decode()))
        return [
            {"filename": unquote(link.rpartition("/")[2]), "url": link, "hashes": dict([digest.partition("=")[::2]])}
            for link, digest in links
        ]

    def _get(self, url: str, accept: str = "*/*", may_lack: bool = False) -> Tuple[bytes, str, str]:
        """The body, its type, and the address that it came from."""
        request = Request(url, headers={"Accept": accept})
        if self._login and urlsplit(url).netloc == self._host:
            login = base64.b64encode(unquote(self._login).encode()).decode()
            request.add_unredirected_header("Authorization", f"Basic {login}")
        try:
            with urlopen(request, timeout=_TIMEOUT, context=ssl.create_default_context(cafile=self._certificates)) as r:
                return r.read(), r.headers.get_content_type(), r.geturl()
        except (OSError, HTTPException) as error:
            if may_lack and isinstance(error, HTTPError) and error.code == 404:
                return b"", "", url
            raise Failure(f"cannot read {url}: {error}") from None


def _suits_this_python(file: Mapping[str, Any]) -> bool:
    """An upper bound is passed over: the shims are for what a later Python broke."""
    try:
        bounds = SpecifierSet(file.get("requires-python") or "")
    except InvalidSpecifier:
        return True
    return all(bound.contains(_PYTHON) for bound in bounds if bound.operator[0] == ">")
