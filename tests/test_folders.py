import os

from torchcompat.folders import relative


def test_relative_path_has_forward_slashes_and_survives_another_drive(tmp_path):
    assert relative(tmp_path / "a" / "b.py", tmp_path / "c") == "../a/b.py"
    assert relative("Q:/code/b.py", "R:/") == ("Q:/code/b.py" if os.name == "nt" else "../Q:/code/b.py")
