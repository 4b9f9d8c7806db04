"""What a process holds after many epochs. Linux only."""

import multiprocessing
import os
import threading
from pathlib import Path


def run_epochs(loader, count):
    """Every other epoch is dropped after its first batch."""
    for epoch in range(count):
        for _ in loader:
            if epoch % 2:
                break


def held():
    maps = Path("/proc/self/maps").read_text()
    return {
        "descriptors": len(os.listdir("/proc/self/fd")),
        "threads": threading.active_count(),
        "processes": len(multiprocessing.active_children()),
        "shared files": maps.count("/dev/shm/") + maps.count("/memfd:"),
    }


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
