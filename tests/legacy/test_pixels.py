"""What the cases of changed pixels cannot show: pins, a missing decoder, and broken files."""

import io
import random

import numpy as np
import pytest
from PIL import Image

from tests.runtime.projects import needs_posix, printed, write
from torchcompat import settings, versions
from torchcompat.requirements.selection import Selection

needs_turbo = pytest.mark.skipif(not versions.at_least("Pillow", "9.0"), reason="this Pillow has the old decoder")


@pytest.mark.parametrize(
    ("written_for", "pin", "chosen"),
    [
        ("1.7", "", "opencv-negative-angle"),
        ("1.7", "opencv-python==4.5.1.48", "opencv-positive-angle"),
        ("1.9", "opencv-python==4.4.0.46", "opencv-negative-angle"),
        ("1.0", "torchvision==0.2.0", "opencv-negative-angle torchvision-array-scale"),
        ("0.3", "torchvision==0.2.1", "opencv-negative-angle"),
        ("2.10", "", ""),
    ],
)
def test_a_pin_outranks_the_age_of_the_torch(tmp_path, written_for, pin, chosen):
    write(tmp_path, {"requirements.txt": pin})
    shims = settings.resolve(tmp_path, written_for).shims
    assert sorted(shim for shim in shims if shim.endswith(("-angle", "-array-scale"))) == chosen.split()


def test_a_change_is_named_only_for_code_that_is_known_to_be_older(tmp_path):
    write(tmp_path, {"requirements.txt": ""})
    is_named = ["pillow-ellipse" in settings.resolve(tmp_path, version).named for version in ("1.0", "1.9", None)]
    assert is_named == [True, False, False]


@pytest.mark.parametrize(
    ("imported", "written_for", "pin", "is_wanted"),
    [
        ("torchvision", "1.10", "", True),
        ("PIL", "1.11", "", False),
        ("PIL", "1.11", "Pillow==8.4.0", True),
        ("numpy", "1.0", "", False),
    ],
)
def test_setup_installs_the_decoder(tmp_path, monkeypatch, imported, written_for, pin, is_wanted):
    monkeypatch.setattr("torchcompat.requirements.selection._has_wheels", lambda name: True)
    write(tmp_path, {"main.py": f"import {imported}", "requirements.txt": pin})
    assert ("jpeglib" in [choice.name for choice in Selection(tmp_path, written_for).wanted]) == is_wanted


@needs_turbo
@needs_posix
def test_the_summary_says_when_the_decoder_is_absent(zygote, tmp_path):
    script = """
        import sys, warnings
        from PIL import Image
        sys.modules["jpeglib"] = None
        warnings.simplefilter("ignore")
        print(Image.open("a.jpg").getpixel((0, 0)))
    """
    write(tmp_path, {"main.py": script})
    Image.new("RGB", (8, 8)).save(tmp_path / "a.jpg")
    run = zygote.run("--written-for", "1.0", "main.py", cwd=tmp_path)
    assert printed(run) == ["(0, 0, 0)"]
    assert "not as it was (main.py:5): JPEGs were decoded differently, since jpeglib is not installed" in run.stderr


def broken_files(count):
    """Most faults are in the header, where `jpeglib` would crash."""
    draws, file = random.Random(0), io.BytesIO()
    Image.fromarray(np.arange(768).reshape(16, 16, 3).astype(np.uint8)).save(file, "JPEG", optimize=True)
    sound = file.getvalue()
    yield sound.replace(b"\xff\xc0", b"\xff\xc3")  # lossless
    yield sound.replace(b"\xff\xc0", b"\xff\xd9\xff\xd8\xff\xc0")  # tables alone, and then an image
    yield sound.replace(b"\xff\xc0", b"\xff\xc1").replace(b"\x00\x3f\x00", b"\x00\x3e\x00")  # an odd size of block
    for _ in range(count):
        data = bytearray(sound)
        data[draws.randrange(len(data))] = draws.choice([0, 1, 255, draws.randrange(256)])
        yield data[: draws.choice([None, None, -30])]


@needs_turbo
@needs_posix
@pytest.mark.slow
def test_a_broken_file_loads_or_fails_as_it_does_today(zygote, tmp_path):
    script = """
        import glob
        from PIL import Image, ImageFile
        Image.MAX_IMAGE_PIXELS = 1000
        for ImageFile.LOAD_TRUNCATED_IMAGES in (False, True):
            for name in sorted(glob.glob("*.jpg")):
                try:
                    print(name, Image.open(name).convert("RGB").size)
                except Exception as error:
                    print(name, error)
    """
    write(tmp_path, {"main.py": script})
    for number, data in enumerate(broken_files(300)):
        (tmp_path / f"{number}.jpg").write_bytes(data)
    run = zygote.run("--written-for", "1.0", "main.py", cwd=tmp_path)
    assert printed(run) == printed(zygote.python("main.py", cwd=tmp_path))
    assert "pillow-jpeg" in run.stderr
