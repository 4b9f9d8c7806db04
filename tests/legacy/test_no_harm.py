"""The shims for other libraries leave alone whatever works today. Their old results are in matrix/cases."""

import json

PROGRAM = """
import copy, io, json, math, random
import numpy as np, torch, yaml
from PIL import Image
from skimage import filters
from torchvision import transforms

def show(call):
    try:
        print(repr(call()))
    except Exception as error:
        print(type(error).__name__)

class Impostor:
    def resize(self, size): return size
    def tostring(self): return "own"
    def ptp(self): return "own"
    def seed(self, value): return value
    def sample(self, population): return population

impostor = Impostor()
show(lambda: (impostor.resize(2), impostor.tostring(), impostor.ptp(), impostor.seed([1]), impostor.sample({1})))
for seed in (3, -3, 0.5, "a", b"a"):
    random.seed(seed)
    items = list(range(5))
    random.shuffle(items)
    show(lambda: (items, random.sample(items, 2), random.randint(1, 9), random.Random(seed).randrange(0, 99, 3)))
show(lambda: random.seed([1]))
show(lambda: random.randint("a", 2))
show(lambda: (math.factorial(4), json.loads("[1]")))
show(lambda: math.factorial(2.5))
show(lambda: (np.array([[1, 2]], "f4", ndmin=3), np.linspace(0, 1, np.int8(3)), np.stack(np.eye(2), axis=1)))
show(lambda: (np.histogram([1, 2], 2, density=True), np.reshape([1, 2], (2, 1)), np.fromstring("1 2", sep=" ")))
show(lambda: np.array([[1], [2, 3]], dtype=int))
show(lambda: yaml.load("a: 1", Loader=yaml.BaseLoader))
show(lambda: filters.gaussian(np.eye(2), 1))
image = Image.fromarray(np.arange(16, dtype=np.uint8).reshape(4, 4))
show(lambda: (image.resize((3, 2)).tobytes(), transforms.RandomRotation((9, 9))(image.convert("RGB")).tobytes()))
show(lambda: transforms.Normalize((0.5,), (2,))(torch.ones(3, 1, 1)))
layers = torch.nn.Sequential(torch.nn.LSTM(1, 1), torch.nn.Conv2d(1, 1, 1), torch.nn.Upsample(2), torch.nn.AvgPool2d(1))
show(lambda: [sorted(vars(layer)) for layer in copy.deepcopy(layers)])
file = io.BytesIO()
torch.save({"w": torch.ones(1)}, file)
file.seek(0)
show(lambda: torch.load(file))
"""


def test_working_calls_are_unchanged(zygote, tmp_path):
    (tmp_path / "main.py").write_text(PROGRAM)
    plain = zygote.python("main.py", cwd=tmp_path)
    assert plain.returncode == 0, plain.stderr
    run = zygote.run("--written-for", "2.16", "--report", "report.json", "main.py", cwd=tmp_path)
    assert run.stdout == plain.stdout
    assert json.loads((tmp_path / "report.json").read_text())["effects"] == []
