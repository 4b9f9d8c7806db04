"""Refusing every write outside some folders, which needs no privilege (Linux 5.13 and later)."""

import ctypes
import errno
import os
import struct
from typing import Sequence

from torchcompat.verify.isolation.linux import call, prctl

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # on every architecture
_ASK_VERSION = _PATH_BENEATH = 1
_WRITE_FILE, _REMOVE_AND_MAKE, _REFER, _TRUNCATE = 0x2, 0x1FF0, 0x2000, 0x4000
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2
_TRUNCATE_CALL = {"x86_64": 76, "aarch64": 45, "ppc64le": 92}


def restrict(writable: Sequence[str]) -> None:
    """From now on this process and its children can change only what lies in these folders, and devices."""
    version = call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    rights = _WRITE_FILE | _REMOVE_AND_MAKE | _REFER * (version >= 2) | _TRUNCATE * (version >= 3)
    ruleset = call("syscall", _CREATE_RULESET, struct.pack("Q", rights), 8, 0)
    for folder, allowed in {"/dev": _WRITE_FILE, **dict.fromkeys(filter(os.path.isdir, writable), rights)}.items():
        descriptor = os.open(folder, os.O_PATH)
        call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", allowed, descriptor), 0)
        os.close(descriptor)
    prctl(_PR_SET_NO_NEW_PRIVS, 1)
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
    if version < 3:  # before Linux 6.2 a file can be truncated by its path
        refuse_call(_TRUNCATE_CALL[os.uname().machine], errno.EACCES)


def refuse_call(number: int, error: int) -> None:
    """Make a system call fail from now on, with a seccomp filter."""
    load_number, skip_unless_equal, give = 0x20, 0x15, 0x06
    fail, allow = 0x50000 | error, 0x7FFF0000
    steps = [(load_number, 0, 0, 0), (skip_unless_equal, 0, 1, number), (give, 0, 0, fail), (give, 0, 0, allow)]
    program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    prctl(_PR_SET_NO_NEW_PRIVS, 1)
    prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, struct.pack("HP", len(steps), ctypes.addressof(program)))
