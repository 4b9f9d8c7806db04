"""The processor's maker, by which old torch chose some of its kernels."""

import contextlib
import platform
import sys


def is_intel() -> bool:
    if sys.platform == "linux":
        with contextlib.suppress(OSError), open("/proc/cpuinfo", errors="replace") as info:
            return "GenuineIntel" in info.read(1024)
    return platform.processor() == "i386" or "GenuineIntel" in platform.processor()  # macOS, Windows
