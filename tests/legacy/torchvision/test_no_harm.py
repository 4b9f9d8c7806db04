"""What torchvision's shims must leave alone. Their old results are in matrix/cases."""

import textwrap

import pytest

from tests.runtime.projects import printed, write
from torchcompat import versions

PRELUDE = """
import os, pickle, random
import numpy as np, torch
from PIL import Image
from torchvision import datasets, transforms, utils
from torchvision.transforms import functional

def show(call):
    try:
        result = call()
        print(result.tobytes() if isinstance(result, Image.Image) else result)
    except Exception as error:
        print(type(error).__name__)

image = Image.fromarray(np.arange(108, dtype="u1").reshape(6, 6, 3))
tensor = functional.to_tensor(image)
random.seed(0)
torch.manual_seed(0)
"""

needs_todays_arguments = pytest.mark.skipif(not versions.at_least("torchvision", "0.14"), reason="they came later")


@pytest.fixture
def is_unchanged(zygote, tmp_path):
    def compare(script, *flags):
        write(tmp_path, {"app/main.py": PRELUDE + textwrap.dedent(script)})
        ours = printed(zygote.run(*flags, "app/main.py", cwd=tmp_path))
        assert ours == printed(zygote.python("app/main.py", cwd=tmp_path))
        return ours

    return compare


@needs_todays_arguments
def test_patched_transforms_can_be_scripted_and_pickled(is_unchanged):
    script = """
        show(lambda: torch.jit._script.script(transforms.Resize([2], antialias=True))(tensor))
        show(lambda: pickle.loads(pickle.dumps(functional.resize)) is functional.resize)
    """
    assert not [line for line in is_unchanged(script, "--written-for", "1.0") if line.endswith("Error")]


@needs_todays_arguments
def test_todays_code_is_unchanged(is_unchanged):
    script = """
        order, *factors = chosen = transforms.ColorJitter.get_params((0.5, 1), None, (1, 2), None)
        show(lambda: (chosen, isinstance(chosen, tuple), type(pickle.loads(pickle.dumps(chosen)))))
        show(lambda: transforms.ColorJitter(0.4, 0.4)(image))
        utils.save_image(tensor, "picture", "PNG")
        show(lambda: Image.open("picture"))
        os.makedirs("nothing/here", exist_ok=True)
        show(lambda: datasets.ImageFolder("nothing"))

        class Split(datasets.CIFAR10):
            def __init__(self):
                self.train, self.data, self.targets = True, np.arange(4), [0, 1, 2, 3]
                self.train_data, self.train_labels = self.data[:2], self.targets[:2]
                self.train_data = self.train_data * 2

        show(lambda: vars(Split()))
    """
    assert is_unchanged(script)[-2] == "FileNotFoundError"


def test_transforms_behind_a_progress_bar_get_their_old_draws(zygote, tmp_path):
    library = """
        def progress(items):
            yield from items

        def first(items):
            return next(iter(items))
    """
    script = """
        import sys
        sys.path.append("site")
        import library
        for take in (next, lambda items: next(library.progress(items)), library.first):
            random.seed(0)
            state = random.getstate()
            take(map(transforms.RandomHorizontalFlip(), [image]))
            print(random.getstate() != state)
    """
    write(tmp_path, {"site/library.py": library, "app/main.py": PRELUDE + textwrap.dedent(script)})
    draws = printed(zygote.run("--written-for", "1.4", "app/main.py", cwd=tmp_path))
    assert draws == ["True", "True", str(not versions.at_least("torchvision", "0.7"))]
