"""What a run says before it starts."""

import pytest

from tests.runtime.projects import write
from torchcompat.runtime import announcing, journal
from torchcompat.runtime.planning import Options, make_plan

ASKS = "torch.cuda.is_available()"


@pytest.fixture
def announced(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(journal, "create", str)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")

    def announced(main, written_for="1.0", cpu=False, **modules):
        write(tmp_path, {f"{name}.py": f"import torch\n{text}\n" for name, text in {"main": main, **modules}.items()})
        make_plan(tmp_path / "main.py", Options(written_for, cpu=cpu))
        return capsys.readouterr().err.splitlines()[1:]

    return announced


@pytest.mark.parametrize(
    ("code", "flag"),
    [
        ("net.cuda()", "cpu"),
        ("x.to('cuda:0')", "cpu"),
        ("torch.zeros(1, device='cuda')", "cpu"),
        ("if __name__ == '__main__': torch.cuda.set_device(0)", "cpu"),
        ("def train(): torch.cuda.FloatTensor(2)\ntrain()", "cpu"),
        ("if args.mode == 'train': net.cuda()", "cpu"),
        ("def train():\n if done: return\n net.cuda()\ntrain()", "cpu"),
        (f"assert {ASKS}\nnet.cuda()", "as-gpu"),
        (f"if not {ASKS}: log('no'); sys.exit(1)\nnet.cuda()", "as-gpu"),
        (f"if not {ASKS}: raise OSError", "as-gpu"),
        (f"if not {ASKS}: print('slow')", None),
        (f"if args.cuda: assert {ASKS}", None),
        (f"if {ASKS}: net.cuda()", None),
        (f"torch.device('cuda' if {ASKS} else 'cpu')", None),
        ("x = x.cuda() if use_gpu else x", None),
        ("def move(x):\n if args.cpu: return x\n return x.cuda()\nmove(x)", None),
        ("if args.distributed: torch.cuda.set_device(rank)", None),
        ("if args.mode != 'cpu': net.cuda()", None),
        (f"fast = {ASKS}\nif fast: net.cuda()", None),
        ("def unused(): net.cuda()", None),
        ("# net.cuda()", None),
    ],
)
def test_the_flag_that_a_script_needs_without_a_gpu(announced, code, flag):
    assert [line.rpartition("; add --")[2] for line in announced(code)] == [flag] * bool(flag)


def test_a_flag_is_named_once_with_its_place_and_only_where_it_is_needed(announced, monkeypatch):
    assert announced("import model", model="net.cuda()") == [
        "torchcompat: model.py:2 uses a GPU, and this machine has none; add --cpu"
    ]
    assert announced("import model", cpu=True) == []
    assert announced("import demo", demo="if __name__ == '__main__': net.cuda()") == []
    assert announced(f"assert {ASKS}", cpu=True)[0].endswith("add --as-gpu")
    monkeypatch.setattr(announcing, "has_gpu", lambda: True)
    assert announced("import model") == []


@pytest.mark.parametrize(
    ("commands", "places"),
    [
        ("python init.py -c $1\npython train.py -c $1", ["train.py:3 stops"]),
        ('python -u "$HERE/init.py"  # and then train.py\n#python train.py', ["init.py:1 uses"]),
        ("python absent.py", []),
    ],
)
def test_the_flag_that_the_scripts_of_a_shell_script_need(announced, tmp_path, capsys, commands, places):
    train = f"import torch\nif __name__ == '__main__':\n    assert {ASKS}"
    write(tmp_path, {"init.py": "net.cuda()", "train.py": train, "all.sh": commands})
    make_plan(tmp_path / "all.sh", Options("1.0"))
    assert [" ".join(line.split()[1:3]) for line in capsys.readouterr().err.splitlines()[1:]] == places


def test_a_script_that_is_not_imported_is_not_warned_of(announced):
    other = "net = torch.load(path)\nnet.eval().cuda()\noptimizer.zero_grad()"
    assert announced("", None, demo=other) == []
    said = "\n".join(announced("import demo", None))
    assert "zero-grad (demo.py:4)" in said and "add --cpu" in said


def test_tf32_is_named_only_where_a_gpu_is_used(announced, monkeypatch):
    assert announced("model.to(device)", None) == []
    monkeypatch.setattr(announcing, "has_gpu", lambda: True)
    assert "tf32 (main.py:2)" in announced("model.to(device)", None)[1]
    assert announced("model.to(device)", None, cpu=True) == []
