"""What the rest of a project does that an edit to one file could break. A word in a comment counts too, to be safe."""

import re
from pathlib import Path
from typing import Dict, Optional, Set

from torchcompat.source.code import module_name, text_in
from torchcompat.source.project import python_files

_STAR = re.compile(r"\bfrom[\s\\]+([\w.]+)[\s\\]+import[\s\\]*\*")
_MEMBER = re.compile(r"(?m)^[ \t]+def (\w+)|\bself\.(\w+) *=(?!=)")
_PATCH = re.compile(r"\b(?!self\.)(\w+\.\w+) *=(?!=)")
_SCRIPTING = re.compile(r"(?<![@\w.])(?:torch\.)?jit\.script\(")


class Neighbours:
    def __init__(self, root: Path) -> None:
        self.members: Set[str] = set()  # the methods and fields of the project's own classes
        self.patched: Set[str] = set()  # what it assigns to in other objects, such as "np.float"
        self.scripting: Optional[Path] = None  # a file that hands something to TorchScript
        self._starred: Set[str] = set()
        self._importers: Dict[Path, Set[str]] = {}  # the words of each file that has a star import
        for path in python_files([root]):
            text = text_in(path)
            self.members.update(map("".join, _MEMBER.findall(text)))
            self.patched.update(_PATCH.findall(text))
            self.scripting = self.scripting or (path if _SCRIPTING.search(text) else None)
            modules = _STAR.findall(text)
            if modules:
                self._starred.update(module.rpartition(".")[2] or path.parent.name for module in modules)
                words = set(re.findall(r"\w+", text))
                self._importers[path.resolve()] = words - {"Old"} if "torchcompat.old" in text else words

    def names_in_importers(self, path: Path) -> Optional[Set[str]]:
        """If a star import takes this file's names, those that it could overwrite there. Else None."""
        path = path.resolve()
        if module_name(path) not in self._starred:
            return None
        return {word for other, words in self._importers.items() if other != path for word in words}
