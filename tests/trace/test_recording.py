import json
import math
import signal
from pathlib import Path
from textwrap import dedent

import pytest

from torchcompat.cli import main
from torchcompat.errors import UsageError
from torchcompat.trace import writer
from torchcompat.trace.reader import read
from torchcompat.versions import at_least

FIXTURES = Path(__file__).parent / "fixtures"
ONE_WEIGHT = """
import os, sys, torch
w = torch.nn.Parameter(torch.tensor([3.0, 4.0]))
sgd = torch.optim.SGD([w], lr=0.25)
def step():
    sgd.zero_grad()
    w.pow(2).sum().backward()
    sgd.step()
"""


@pytest.fixture
def run(zygote, tmp_path):
    def run(source, *flags):
        (tmp_path / "main.py").write_text(ONE_WEIGHT + dedent(source))
        done = zygote.run("--written-for", "1.0", "--trace", "run.jsonl", *flags, "main.py", cwd=tmp_path)
        assert "Traceback" not in done.stderr, done.stderr
        return done, read(str(tmp_path / "run.jsonl")).steps

    return run


def train(zygote, folder, *flags):
    done = zygote.run("--written-for", "1.0", "--seed", 7, *flags, FIXTURES / "train.py", cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_this_torch_repeats_the_run_of_torch_1_0_and_tracing_changes_no_number(zygote, tmp_path):
    assert train(zygote, tmp_path, "--trace", "run.jsonl") == train(zygote, tmp_path)
    assert main(["diff", str(FIXTURES / "format-1.jsonl"), str(tmp_path / "run.jsonl"), "--rtol", "2e-5"]) == 0


@pytest.mark.parametrize(
    ("shim", "since", "where"),
    [
        ("zero-grad", "2.0", "step 3, first in the update"),
        ("scheduler-numbering", "1.1", "step 5, first in the rate"),
        ("shuffle-order", "1.7", "step 1, first in the data"),
    ],
)
def test_diff_names_the_shim_that_is_off(zygote, tmp_path, capsys, shim, since, where):
    train(zygote, tmp_path, "--trace", "run.jsonl", "--without", shim)
    code = main(["diff", str(FIXTURES / "format-1.jsonl"), str(tmp_path / "run.jsonl")])
    printed = capsys.readouterr().out
    assert code == at_least("torch", since)
    if code:
        assert where in printed
        assert f"Likely cause:\n  {shim}: " in printed
        assert f"`--with {shim}`" in printed


def test_causes_are_narrowed_to_what_the_source_uses(run, tmp_path, capsys):
    run("torch.optim.lr_scheduler.StepLR(sgd, 9); step()", "--written-for", "2.16")
    header, start, optimizer, step = map(json.loads, (tmp_path / "run.jsonl").read_text().splitlines())
    start["versions"]["torch"] = "2.16.0"
    old = header, {**start, "versions": {"torch": "1.0.1"}}, optimizer, {**step, "rates": [0.5]}
    for name, records in (("old", old), ("new", (header, start, optimizer, step))):
        (tmp_path / name).write_text("\n".join(map(json.dumps, records)))
    assert main(["diff", str(tmp_path / "old"), str(tmp_path / "new")]) == 1
    assert "Likely cause:\n  scheduler-numbering: " in capsys.readouterr().out


def test_a_step(run):
    _, (step,) = run("step()")
    assert (step.losses, step.rates, step.batches) == ([25], [0.25], [])
    assert (step.weights[0].numbers[0], step.gradient_norm, step.update_norm, step.parameter_norm) == (5, 10, 2.5, 2.5)


def test_closures_subclasses_and_sparse_gradients(run):
    _, (warm, closed, sparse) = run("""
        class WarmingUp(torch.optim.SGD):
            def step(self):
                self.param_groups[0]["lr"] = 0.125
                super().step()
                self.param_groups[0]["lr"] = 1
        sgd = WarmingUp([w], lr=1, weight_decay=1)
        step()

        def closure():
            w.grad = None
            w.sum().backward()
        torch.optim.SGD([w], lr=1).step(closure=closure)

        table = torch.nn.Embedding(5, 1, sparse=True)
        table(torch.tensor([1, 1, 1])).sum().backward()
        torch.optim.SGD(table.parameters(), lr=1).step()
    """)
    assert (warm.rates, warm.gradient_norm) == ([0.125], 10)
    assert (closed.optimizer, closed.losses, closed.gradient_norm) == (1, [4.375], pytest.approx(math.sqrt(2)))
    assert sparse.gradient_norm == 3


def test_each_kind_of_loader_is_fingerprinted_once(run):
    _, steps = run("""
        from torchcompat.dataloader import DataLoader
        rows = [1.0, 2.0]

        class DataLoaderIter:  # as in a vendored copy
            def __iter__(self):
                return self
            def __next__(self):
                return torch.tensor(rows)
            next = __next__

        class PrefetchLoader:
            def __iter__(self):
                return self
            def __next__(self):
                return DataLoaderIter().next()

        sgd = torch.optim.SGD([w], lr=0.25)
        for loader in torch.utils.data.DataLoader(rows, 2), DataLoader(rows, 2), DataLoaderIter(), PrefetchLoader():
            next(iter(loader))
            step()
    """)
    assert [step.batch_count for step in steps] == [1] * 4
    assert all(step.batches == steps[0].batches for step in steps)


def test_steps_stops_cleanly(run):
    done, steps = run("try:\n    while True: step()\nfinally:\n    print('tidied')", "--steps", 3)
    assert (done.returncode, done.stdout, len(steps)) == (0, "tidied\n", 3)


def test_steps_stops_a_loop_that_swallows_everything(run):
    done, steps = run("while True:\n    try: step()\n    except: pass", "--steps", 3)
    assert (done.returncode, len(steps)) == (0, 3)


def test_a_killed_run_leaves_its_steps(run):
    done, steps = run("step(); step(); os.kill(os.getpid(), 9)")
    assert (done.returncode, len(steps)) == (-signal.SIGKILL, 2)


def test_nan_is_strict_json(run, tmp_path):
    _, (step,) = run("w.data[0] = float('nan'); step()")
    assert math.isnan(step.losses[0])
    for line in (tmp_path / "run.jsonl").read_text().splitlines():
        json.loads(line, parse_constant=pytest.fail)


def test_each_process_has_a_file_and_a_new_run_clears_them(run, tmp_path):
    run("""
        for count, rank in enumerate("100", 1):
            if not os.fork():
                os.environ["RANK"] = rank
                for _ in range(count):
                    step()
                os._exit(0)
            os.wait()
    """)
    lengths = {path.name: len(read(str(path)).steps) for path in tmp_path.glob("*.jsonl")}
    assert lengths == {"run.rank1.jsonl": 1, "run.jsonl": 2, "run.process2.jsonl": 3}
    assert run("")[1] == []
    assert [path.name for path in tmp_path.glob("*.jsonl")] == ["run.jsonl"]


def test_only_a_trace_is_overwritten(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(UsageError, match="is not a trace"):
        writer.begin(str(tmp_path / "config.json"), {})
    assert (tmp_path / "config.json").read_text() == "{}"
