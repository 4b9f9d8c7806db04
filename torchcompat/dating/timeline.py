"""torch's releases, in order and by date."""

import functools
from typing import Optional

from torchcompat.libraries import LIBRARIES
from torchcompat.versions import NEWEST_TORCH, Release, release

RELEASES = (
    *(f"0.{minor}" for minor in range(1, 5)),
    *(f"1.{minor}" for minor in range(14)),
    *(f"2.{minor}" for minor in range(release(NEWEST_TORCH)[1] + 1)),
)
COMPANIONS = tuple(row.name for row in LIBRARIES.values() if row.dates_projects)

# From 1.0 on, the day of the first upload to PyPI. Of patch releases only 0.4.1 changed a behaviour.
_DAYS = """
0.1 2016-09-01    0.2 2017-08-06    0.3 2017-12-05    0.4.0 2018-04-24  0.4.1 2018-07-26
1.0 2018-12-07    1.1 2019-04-30    1.2 2019-08-08    1.3 2019-10-10    1.4 2020-01-15
1.5 2020-04-21    1.6 2020-07-28    1.7 2020-10-27    1.8 2021-03-04    1.9 2021-06-15
1.10 2021-10-21   1.11 2022-03-10   1.12 2022-06-28   1.13 2022-10-28   2.0 2023-03-15
2.1 2023-10-04    2.2 2024-01-30    2.3 2024-04-24    2.4 2024-07-24    2.5 2024-10-17
2.6 2025-01-29    2.7 2025-04-23    2.8 2025-08-06    2.9 2025-10-15    2.10 2026-01-21
2.11 2026-03-23   2.12 2026-05-13   2.13 2026-07-08   2.14 2026-09-02   2.15 2026-10-28
2.16 2026-12-17
"""
CAME_OUT = dict(zip(_DAYS.split()[::2], _DAYS.split()[1::2]))
# NVIDIA's images, by the first tag that had a build on the way to each release.
_IMAGES = """
0.4 18.04   0.4.1 18.08 1.0 18.11   1.1 19.03   1.2 19.07   1.3 19.10   1.4 19.11   1.5 20.03   1.6 20.06   1.7 20.08
1.8 20.11   1.9 21.03   1.10 21.07  1.11 21.11  1.12 22.03  1.13 22.06  2.0 22.12   2.1 23.04   2.2 23.11   2.3 24.02
2.4 24.05   2.5 24.08   2.6 24.11   2.7 25.02   2.8 25.05   2.9 25.09   2.10 25.11
"""
NEVER = "9000-01-01"
FIRST_COMPILED_TORCHVISION = "0.3"  # earlier ones are pure Python, and run on any torch


def is_torch_release(version: str) -> bool:
    """Whether torch has had such a release, or may well have by now."""
    major, minor, _ = release(version)
    return "." in version and (f"{major}.{minor}" in RELEASES or (major == 2 and minor < 100))


@functools.lru_cache(maxsize=None)
def position(version: str) -> int:
    """How many feature releases came before `version`."""
    return sum(release(known)[:2] < release(version)[:2] for known in RELEASES)


def gap(earlier: str, later: str) -> int:
    """By how many feature releases `later` is the later one."""
    return position(later) - position(earlier)


def last_of(version: str) -> Release:
    """The latest release that a version can mean: "0.4" can be 0.4.1, while "0.4.0" cannot."""
    return release(version if version.count(".") > 1 else f"{version}.99")


def before(version: str) -> str:
    """The last release that `< version` allows."""
    major, minor, patch = release(version)
    return f"{major}.{minor}.{patch - 1}" if patch else RELEASES[max(position(version) - 1, 0)]


def in_nvidia_image(tag: str) -> Optional[str]:
    """The torch in a tag such as "19.10"."""
    words = _IMAGES.split()
    reached = [version for version, first in zip(words[::2], words[1::2]) if first <= tag < "26"]
    return reached[-1] if reached else None


def torch_of_torchvision(version: str) -> Optional[str]:
    """The torch that a torchvision was compiled for, if any."""
    major, minor, patch = release(version)
    if major or release(version) < release(FIRST_COMPILED_TORCHVISION):
        return None
    later = minor - 3 + ((minor, patch) >= (4, 1))  # 0.4.0 was for 1.2, and 0.4.1 for 1.3
    return next(iter(RELEASES[position("1.1") + later :]), None)


def first_day(version: str) -> str:
    """The day on which a feature release came out."""
    days = (day for known, day in CAME_OUT.items() if release(known)[:2] >= release(version)[:2])
    return CAME_OUT.get(version) or next(days, NEVER)


def days_after(day: str, days: int) -> str:
    from datetime import date, timedelta

    return str(date.fromisoformat(day) + timedelta(days))


def newest_on(day: str) -> Optional[str]:
    """The newest torch on a day such as "2019-06-12". None if there was no torch, or if it may be today's."""
    released = [version for version, came_out in CAME_OUT.items() if came_out <= day]
    return released[-1] if 0 < len(released) < len(CAME_OUT) else None
