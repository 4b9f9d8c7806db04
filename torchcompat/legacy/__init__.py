"""Old behaviour as ordinary functions and classes, each file the twin of one in `catalog`.

Private: see `torchcompat.old`.
"""

from torchcompat.legacy import _moved  # noqa: F401 - stored pickles name the former paths
