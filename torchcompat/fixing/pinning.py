"""The requirement that installs this very torchcompat, for a project whose fixed code imports it."""

import json
import re
from pathlib import Path
from typing import Any, Dict
from urllib.parse import urlsplit
from urllib.request import url2pathname

from torchcompat import __version__, old_libraries
from torchcompat.folders import OWN_PACKAGE
from torchcompat.source import git

_NAME = "torchcompat-legacy"


def requirement() -> str:
    installed = old_libraries.installed().get(_NAME)
    origin: Dict[str, Any] = json.loads((installed and installed.read("direct_url.json")) or "{}")  # PEP 610
    if "vcs_info" in origin:
        return f"{_NAME} @ {origin['vcs_info']['vcs']}+{origin['url']}@{origin['vcs_info']['commit_id']}"
    clone = Path(url2pathname(urlsplit(origin["url"]).path)) if origin else Path(OWN_PACKAGE[1]).parent
    commit = (clone / ".git").exists() and git.ask(clone, "rev-parse", "HEAD").decode().strip()
    if commit:
        remote = git.ask(clone, "config", "remote.origin.url").decode().strip()
        return f"{_NAME} @ git+{_for_pip(remote) or clone.as_uri()}@{commit}"
    return f"{_NAME} @ {origin['url']}" if origin else f"{_NAME}=={__version__}"


def _for_pip(remote: str) -> str:
    """With a scheme, and without a password or token. Empty for a path."""
    remote = re.sub(r"^(\w+@[\w.-]+):", r"ssh://\1/", remote)
    return re.sub(r"^(https?://)[^/]*@", r"\1", remote) if "://" in remote else ""
