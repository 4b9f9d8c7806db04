"""What `check` finds, and leaves alone, in code for the libraries round torch."""

import pytest

from tests.findings.support import found

TABLE = "import pandas as pd\ntable = pd.read_csv(path)\n"

LIKELY = [
    ("set-order", "ids = {name: i for i, name in enumerate(set(labels))}"),
    ("set-order", "classes = list(set(labels))\nids = dict(zip(classes, range(len(classes))))"),
    ("set-order", "classes = set(labels)\nrows = {c: np.identity(3)[i] for i, c in enumerate(classes)}"),
    ("set-order", "words = {w for line in lines for w in line}\nfor i, w in enumerate(words):\n    ids[w] = i"),
    ("set-order", "classes = list(set(labels))\ntarget = classes.index(label)"),
    ("exec-locals", "def f(name):\n    exec('x = ' + name)\n    return eval('x')"),
    ("python2-names", "import cPickle as pickle"),
    ("python2-names", "from itertools import izip"),
    ("numpy-slice-list", "crop = x[[slice(None)] * 2]"),
    ("pandas-copy-on-write", TABLE + "table['x'][0] = 1"),
    ("pandas-copy-on-write", TABLE + "table.iloc[0]['x'] = 1"),
    ("pandas-copy-on-write", TABLE + "table.x.fillna(0, inplace=True)"),
    ("pandas-signatures", TABLE + "table.drop('x', 1)"),
    ("librosa-signatures", "from librosa.filters import mel as basis\nbasis(rate, 1024)"),
    ("sklearn-0-22-defaults", "from sklearn.metrics.cluster import normalized_mutual_info_score as nmi\nnmi(a, b)"),
]
INNOCENT = [
    "ids = {name: i for i, name in enumerate(sorted(set(labels)))}",
    "classes = list(set(labels))\nclasses.sort()\nids = dict(zip(classes, range(9)))",
    "ids = {n: i for i, n in enumerate(set(int(n) for n in names))}",
    "for i, name in enumerate(set(labels)):\n    print(i, name)",
    "def f(name):\n    scope = {}\n    exec('x = ' + name, scope)\n    return locals()",
    "try:\n    import cPickle as pickle\nexcept ImportError:\n    import pickle",
    "from . import Queue",
    "import pandas\ngrid[i][j] = 1\nrows.append(1)",
    TABLE + "table.loc[0, 'x'] = 1\ntable.fillna(0, inplace=True)\ntable.drop('x', axis=1)",
    TABLE + "total = logits.sum(1) + logits.max(1)[0]",
    "import librosa\nlibrosa.filters.mel(sr=rate, n_fft=1024)",
]


@pytest.mark.parametrize(("shim", "code"), LIKELY)
def test_finds_what_the_source_makes_likely(shim, code):
    assert shim in found(code)


@pytest.mark.parametrize("code", INNOCENT)
def test_does_not_cry_wolf(code):
    assert found(code) == []
