import sys

import pytest

from torchcompat import explaining
from torchcompat.runtime import journal
from torchcompat.runtime.planning import Options, make_plan

WARP = "import cv2\ncv2.warpAffine(image, matrix, size)"


@pytest.mark.parametrize(
    ("source", "installed", "without", "is_warned"),
    [
        (WARP, "5.0.0.93", [], True),
        (WARP, "4.14.0.94", [], False),
        (WARP, "5.0.0.93", ["opencv-warps"], False),
        (f"{WARP}  # torchcompat: ignore", "5.0.0.93", [], False),
        ("import cv2\ncv2.resize(image, size)", "5.0.0.93", [], False),
    ],
)
def test_run_warns_of_a_release_beyond_the_bound(tmp_path, monkeypatch, capsys, source, installed, without, is_warned):
    metadata = tmp_path / "site" / f"opencv_python_headless-{installed}.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text(f"Name: opencv-python-headless\nVersion: {installed}\n")
    monkeypatch.syspath_prepend(metadata.parent)
    monkeypatch.delitem(sys.modules, "cv2", raising=False)
    monkeypatch.setattr(journal, "create", str)
    (tmp_path / "main.py").write_text(source)
    make_plan(tmp_path / "main.py", Options("1.0", without=without))
    printed = capsys.readouterr().err
    assert ("5.0.0 is too new for main.py:2" in printed) == is_warned
    assert ('pip install "opencv-python-headless<5"' in printed) == is_warned


@pytest.mark.parametrize(
    ("module", "said"),
    [
        ("cv2", "distribution opencv-python"),
        ("sklearn", "distribution scikit-learn"),
        ("apex", "NVIDIA"),
        ("pkg_resources", 'pip install "setuptools<82"'),
    ],
)
def test_a_missing_module_is_named_by_its_distribution(module, said):
    assert said in explaining.explain(f"ModuleNotFoundError: No module named '{module}'")


@pytest.mark.parametrize("module", ["mystery", "sklearn.mystery"])
def test_no_distribution_is_guessed(module):
    assert explaining.explain(f"ModuleNotFoundError: No module named '{module}'") == ""
