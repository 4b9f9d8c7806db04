"""Which projects are shown to be for Python 2 alone."""

import pytest

from torchcompat.errors import UsageError
from torchcompat.settings import resolve

SAYS_TWO = {"README.md": "Requirements: Python 2.7"}
CALLED = "def train():\n    return xrange(3)\n"


def is_python2(repo, files, start="main.py", **options):
    return "python2-division" in resolve(repo.write(files).folder / start, **options).shims


@pytest.mark.parametrize(
    "files",
    [
        SAYS_TWO,
        {"README.md": "### Dependencies\npython 2.7\n\nPytorch 0.3.1, CUDA 8.0"},
        {"README.md": "Python 2.7 and Pytorch 0.3.0, OpenCV 3.2, h5py 3.1"},
        {"README.md": "Tested with Python2 (Python 3 is not supported)."},
        {"README.md": "    python2 main.py --epochs 3"},
        {"environment.yml": "dependencies:\n- python=2.7.15\n"},
        {"setup.cfg": "[torchcompat]\npython = 2\n", "README.md": "Python 3.6"},
        {"main.py": "#!/usr/bin/env python2\n"},
        {"net.py": "def show():\n    print 'done'\n"},
        {"net.py": "\ufeffimport os\r\nprint 'done'\r\n"},
        {"net.py": "print 'done'", "README.md": "Python 2.7 or 3.6", "demo.py": "f'{1}'"},
        {"net.py": "if 1:\n\tx = 1\n        y = 2\n"},
        {"net.py": "import cPickle as pickle"},
        {"net.py": CALLED + "if __name__ == '__main__':\n    train()"},
        {"net.py": "class Net:\n    def __init__(self):\n        {}.iteritems()\n", "main.py": "import net\nnet.Net()"},
        {"train.py": "print 'epoch'"},
        {**SAYS_TWO, "net.py": "print('a', list(range(3)), x[1] / 2, 2. * 1 / 2, 1 / 2., n1 / 2)  # list(d.keys())"},
        {**SAYS_TWO, "net.py": "from __future__ import division\nhalf = 1 / 2"},
        {**SAYS_TWO, "net.py": CALLED + "names = list(d.keys())"},
    ],
    ids=str,
)
def test_shown(repo, files):
    assert is_python2(repo, files)
    assert "for Python 2" in repo.settings().origin


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"README.md": "Python 2.7 or 3.6"},
        {"README.md": "python 2.7/3.5"},
        {"README.md": "Python 2.7+"},
        {"README.md": "The COCO metrics need Python 2.7. The original code used Python 2."},
        {"README.md": "    python2 make_lists.py"},
        {"README.md": "Python >= 2.7"},
        {"README.md": "Python 2.7\n\nIt also runs on Python 3."},
        {"README.md": "Python 2 is not supported"},
        {"README.md": "python 2d_model.py, or python 2.train.py"},
        {"README.md": "The evaluation script needs Python 2.7\nTrain with `python3 main.py`"},
        {**SAYS_TWO, "environment.yml": "dependencies:\n- python=3.6\n"},
        {**SAYS_TWO, "setup.cfg": "[torchcompat]\npython = 3\n"},
        {**SAYS_TWO, "requirements.txt": "torch==1.7.1"},
        {**SAYS_TWO, "demo.py": "print(1, end='')"},
        {**SAYS_TWO, "net.py": "class A:\n    def f(self):\n        super().f()"},
        {**SAYS_TWO, "net.py": "sizes = list(map(int, words))  # was xrange(3)"},
        {**SAYS_TWO, "net.py": "root = x ** (1 / 3)"},
        {"main.py": "#!/usr/bin/env python2\nnames = list(self.table.keys())"},
        {"readme.log": "Python 2.7"},
        {"net.py": "print 'a slip'", "main.py": "import net\nx: int = 1"},
        {"net.py": CALLED},
        {"net.py": CALLED + "if PY2:\n    train()"},
        {"net.py": "try:\n    import cPickle\nexcept ImportError:\n    import pickle"},
        {"net.py": "from six.moves import xrange\nimport six\nxrange(3), six.iteritems({})"},
        {"net.py": "# print 'x'\n'''print x'''\nprint('a', 1)"},
        {"old_tool.py": "print 'unused'"},
    ],
    ids=str,
)
def test_not_shown(repo, files):
    assert not is_python2(repo, files)
    assert not is_python2(repo, {}, start="")


def test_a_port_in_the_history_outranks_the_readme(repo):
    repo.write({**SAYS_TWO, "old_tool.py": "print 'unused'"}).commit("2018-03-01")
    repo.write({"old_tool.py": "print('unused')"}).commit("2018-03-02")
    assert is_python2(repo, {})
    repo.write({"net.py": "if 1:\n\tprint 'accuracy', right / total"}).commit("2018-03-03")
    repo.write({"net.py": "if 1:\n\tprint('accuracy', right / total)"}).commit("2018-03-04")
    assert not is_python2(repo, {})
    assert "says so, but its history shows a port" in repo.settings().origin


def test_a_torch_without_a_build_for_python_2_outranks_the_readme_but_not_the_code(repo):
    repo.write(SAYS_TWO).commit("2021-04-01")
    assert not is_python2(repo, {})
    assert "that torch has no build for it" in repo.settings().origin
    assert is_python2(repo, {"net.py": "print 'done'"})


def test_a_doubt_is_said_and_the_user_decides(repo):
    assert not is_python2(repo, {**SAYS_TWO, "demo.py": "\nf'{1}'"})
    assert "demo.py:2 needs Python 3" in repo.settings().origin
    assert is_python2(repo, {}, with_ids=["python2"])
    assert not is_python2(repo, {"demo.py": ""}, without_ids=["python2"])
    with pytest.raises(UsageError, match=r"setup\.cfg:2: python is 2 or 3"):
        is_python2(repo, {"setup.cfg": "[torchcompat]\npython = two\n"})
