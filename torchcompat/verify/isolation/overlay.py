"""A view of the whole file system in which every change goes to a scratch folder (Linux).

The folder `changes` becomes the root. Each real folder is mounted in it as an overlay whose upper layer is its own
mount point, so when the process has ended, `changes` holds what it wrote, under the real paths. In a user namespace the
kernel refuses an overlay on a folder with a mount below it, so such a folder is rebuilt entry by entry.
"""

import contextlib
import itertools
import os
import re
import shutil
import stat
import tempfile
from pathlib import Path
from typing import Iterator, List, Optional, Sequence

from torchcompat.verify.isolation.copying import STAMPS, children, stamp
from torchcompat.verify.isolation.linux import call

_CLONE_NEWNS, _CLONE_NEWUSER = 0x20000, 0x10000000
_MS_RDONLY, _MS_REMOUNT, _MS_BIND, _MS_REC, _MS_PRIVATE = 0x1, 0x20, 0x1000, 0x4000, 0x40000
_LOCKED_FLAGS = 0x2 | 0x4 | 0x8  # nosuid, nodev and noexec, which a user namespace may not drop
_KERNEL_FOLDERS = (Path("/proc"), Path("/sys"), Path("/dev"))
_SHARED_MEMORY = Path("/dev/shm")
_LARGEST_COPY, _MOST_COPIED = 20_000_000, 200_000_000  # bytes
_MOST_VISITED = 20_000


def enter(scratch: Path, changes: Path, shared: Path, used: Sequence[Path]) -> None:
    """Move this process into the view. Only writes to `shared` pass through it.

    `changes` and `shared` are folders in `scratch`. `used` are those that the run is likely to write to, the project's
    first.
    """
    view = _View(changes, used)
    try:
        call("unshare", _CLONE_NEWNS)
        # With `volatile`, unmounting does not wait for the disk. It came with Linux 5.10.
        options = ["redirect_dir=on,metacopy=off,volatile", "redirect_dir=on"]
    except PermissionError:
        view.adopt_foreign_files()
        _enter_user_namespace()
        options = ["userxattr,volatile"]
    _mount(None, Path("/"), None, _MS_REC | _MS_PRIVATE)
    view.mirror(Path("/"), options, Path(tempfile.mkdtemp(dir=scratch, prefix="work")))
    if _SHARED_MEMORY.is_dir():  # it must stay a tmpfs, and people keep data there
        _mount("tmpfs", view.place(_SHARED_MEMORY), "tmpfs")
        view.rebuild(_SHARED_MEMORY, options, Path(tempfile.mkdtemp(dir=view.place(_SHARED_MEMORY), prefix=".")))
    (scratch / STAMPS).write_text("\n".join(view.stamps))
    _mount("tmpfs", view.place(scratch), "tmpfs")  # hides the other runs
    view.place(shared).mkdir()
    _mount(str(shared), view.place(shared), None, _MS_BIND)
    os.chroot(changes)
    if os.statvfs(used[0]).f_flag & os.ST_RDONLY:
        raise OSError(0, f"an overlay cannot be mounted on {used[0]}")


def _enter_user_namespace() -> None:
    user, group = os.geteuid(), os.getegid()
    call("unshare", _CLONE_NEWUSER | _CLONE_NEWNS)
    for name, text in (("setgroups", "deny"), ("uid_map", f"{user} {user} 1"), ("gid_map", f"{group} {group} 1")):
        Path("/proc/self", name).write_text(text)


class _View:
    def __init__(self, changes: Path, used: Sequence[Path]) -> None:
        self._changes = changes
        self._used = [path for path in used if os.path.isdir(path)]  # asking also triggers an automount
        mounts = _mount_points()
        self._above_mounts = {folder for mount in mounts for folder in mount.parents}
        self._known = {path for end in (*mounts, *self._used) for path in (end, *end.parents)}
        self._copied = 0
        self.stamps: List[str] = []

    def place(self, path: Path) -> Path:
        return self._changes.joinpath(*path.parts[1:])

    def adopt_foreign_files(self) -> None:
        """An overlay can't copy up what has another owner or group, since the namespace has no id for those."""
        ids = os.geteuid(), os.getegid()
        for folder in self._used:
            self.place(folder).mkdir(parents=True, exist_ok=True)
        for path in itertools.islice(_breadth_first([self._used[0], self._used[0].parent, *self._used]), _MOST_VISITED):
            with contextlib.suppress(OSError):
                status = path.lstat()
                if (status.st_uid, status.st_gid) != ids and os.access(path, os.W_OK):
                    if stat.S_ISDIR(status.st_mode):
                        self.place(path).mkdir(parents=True, exist_ok=True)
                    elif stat.S_ISREG(status.st_mode):
                        self._copy(path, status)

    def mirror(self, path: Path, options: List[str], work: Path) -> None:
        try:
            status = path.lstat()
        except OSError:  # it has just been deleted, or is another user's FUSE mount
            return
        place = self.place(path)
        if stat.S_ISLNK(status.st_mode):
            place.symlink_to(os.readlink(path))
        elif stat.S_ISREG(status.st_mode) and not self._copy(path, status):
            place.touch()
            self.stamps.append(stamp(place))
            _bind_read_only(path, place)
        elif stat.S_ISDIR(status.st_mode):
            place.mkdir(exist_ok=True)
            if path in _KERNEL_FOLDERS:
                _mount(str(path), place, None, _MS_BIND | _MS_REC)
            elif path in self._above_mounts:
                self.rebuild(path, options, work)
            elif not any(_overlay(path, place, work, each) for each in options):
                _bind_read_only(path, place)

    def rebuild(self, folder: Path, options: List[str], work: Path) -> None:
        # A folder that can't be listed may still lead to a mount or to the project.
        known = (path for path in self._known if path.parent == folder)
        for path in sorted({*children(folder), *known} - {folder}):
            self.mirror(path, options, work)

    def _copy(self, path: Path, status: os.stat_result) -> bool:
        if status.st_size > _LARGEST_COPY or self._copied > _MOST_COPIED:
            return False
        self._copied += status.st_size
        try:
            self.place(path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, self.place(path))
        except (FileNotFoundError, PermissionError):
            return False
        self.stamps.append(stamp(self.place(path)))
        return True


def _overlay(lower: Path, place: Path, work: Path, options: str) -> bool:
    """Layers are named by descriptor, since a path may hold the commas and colons that separate options."""
    layers = {"lowerdir": lower, "upperdir": place, "workdir": Path(tempfile.mkdtemp(dir=work))}
    with contextlib.suppress(OSError), contextlib.ExitStack() as opened:
        for name, folder in layers.items():
            descriptor = os.open(folder, os.O_PATH)
            opened.callback(os.close, descriptor)
            options += f",{name}=/proc/self/fd/{descriptor}"
        _mount("overlay", place, "overlay", 0, options)
        return True
    return False


def _bind_read_only(path: Path, place: Path) -> None:
    try:
        _mount(str(path), place, None, _MS_BIND)
    except OSError:  # then it stays empty
        return
    _mount(None, place, None, _MS_BIND | _MS_REMOUNT | _MS_RDONLY | os.statvfs(place).f_flag & _LOCKED_FLAGS)


def _mount(source: Optional[str], place: Path, kind: Optional[str], flags: int = 0, options: str = "") -> None:
    call("mount", source, str(place), kind, flags, options or None)


def _mount_points() -> List[Path]:
    points = (line.split()[4] for line in Path("/proc/self/mountinfo").read_bytes().splitlines())
    unescaped = (re.sub(rb"\\(\d{3})", lambda code: bytes([int(code[1], 8)]), point) for point in points)
    return [Path(os.fsdecode(point)) for point in unescaped]


def _breadth_first(folders: List[Path]) -> Iterator[Path]:
    queue = list(dict.fromkeys(folders))
    for folder in queue:  # it grows meanwhile
        for path in children(folder)[: _MOST_VISITED // 10]:
            if path not in _KERNEL_FOLDERS and path != _SHARED_MEMORY and not path.name.startswith("torchcompat-"):
                yield path
                if not os.path.islink(path) and os.path.isdir(path) and path not in folders:
                    queue.append(path)
