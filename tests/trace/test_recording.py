import json
import math
import signal
from pathlib import Path
from textwrap import dedent

import pytest

from torchcompat.cli import main
from torchcompat.errors import UsageError
from torchcompat.trace import writer
from torchcompat.trace.reader import EventKind, Update, read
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


def norms(sketches):
    return {sketch.name: sketch.numbers[0] for sketch in sketches}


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
    header, start, step, end = map(json.loads, (tmp_path / "run.jsonl").read_text().splitlines())
    start["versions"]["torch"] = "2.16.0"
    old = header, {**start, "versions": {"torch": "1.0.1"}}, {**step, "rates": [0.5]}, end
    for name, records in (("old", old), ("new", (header, start, step, end))):
        (tmp_path / name).write_text("\n".join(map(json.dumps, records)))
    assert main(["diff", str(tmp_path / "old"), str(tmp_path / "new")]) == 1
    assert "Likely cause:\n  scheduler-numbering: " in capsys.readouterr().out


def test_a_step(run):
    _, (step,) = run("step()")
    assert (step.losses, step.batch_count, norms(step.weights)) == ([25], 0, {"w": 5})
    assert step.update == Update(0, [0.25], gradient_norm=10, update_norm=2.5, parameter_norm=2.5, moved_idle=0)
    assert (norms(step.gradients), norms(step.parameters)) == ({"w": 10}, {"w": 2.5})


def test_gradients_are_taken_before_clipping(run):
    _, (step,) = run("w.pow(2).sum().backward(); torch.nn.utils.clip_grad_norm_([w], 1); sgd.step()")
    assert (norms(step.gradients), step.update.gradient_norm) == ({"w": 10}, pytest.approx(1))


def test_a_step_without_an_optimizer(zygote, tmp_path):
    (tmp_path / "main.py").write_text(
        dedent("""
            import torch
            w = torch.tensor([3.0, 4.0], requires_grad=True)
            while True:
                w.sum().backward()  # gradients that only accumulate make no step
                w.pow(2).sum().backward()
                w.data /= 2
        """)
    )
    assert zygote.run("--trace", "run.jsonl", "--steps", 2, "main.py", cwd=tmp_path).returncode == 0
    steps = read(str(tmp_path / "run.jsonl")).steps
    assert [(step.losses, norms(step.parameters)) for step in steps] == [
        ([7, 25], {"w": 2.5}),
        ([3.5, 6.25], {"w": 1.25}),
    ]


def test_only_outermost_passes_count_and_buffers_are_named(run, tmp_path):
    run("""
        net = torch.nn.Sequential(torch.nn.Linear(2, 2), torch.nn.BatchNorm1d(2))
        net(torch.rand(3, 2))
        net.eval()(torch.rand(3, 2))
    """)
    trace = read(str(tmp_path / "run.jsonl"))
    assert [(each.model, each.is_training) for each in trace.passes] == [("Sequential", True), ("Sequential", False)]
    assert "Sequential.1.running_var" in norms(trace.rest.buffers)
    assert trace.ending == "finished"


def test_nothing_odd_raises_in_the_loop(run):
    _, (scheduled, resized, *_) = run("""
        class Odd(torch.optim.Optimizer):
            def step(self):
                w.data = torch.ones(len(w) + 1) if self.defaults["lr"] is None else w.data - 1
        Odd([w], {"lr": lambda: 1 / 0}).step()
        Odd([w], {"lr": None}).step()

        class Unreadable(dict):
            def __iter__(self):
                raise RuntimeError
        class Loader:
            batches = [Unreadable(), torch.ones(2).half()]
            if hasattr(torch, "quantize_per_tensor"):
                batches.append(torch.quantize_per_tensor(torch.ones(2), 0.5, 0, torch.quint8))
            def __iter__(self):
                return self
            def __next__(self):
                return self.batches.pop()
        sgd = torch.optim.SGD([w], lr=1)
        while Loader.batches:
            next(Loader())

        class Deep(torch.nn.Module):
            def forward(self, depth):
                return self(depth - 1) if depth else w
        Deep()(205)  # Python 3.12.1 itself stops at 213
    """)
    assert (scheduled.update.rates, resized.parameters[0].shape) == ([], (3,))


@pytest.mark.slow
@pytest.mark.skipif(not at_least("torch", "2.1"), reason="torch.compile and torch.func are later")
def test_compiled_and_mapped_models(run, tmp_path):
    run(
        """
        net = torch.nn.Sequential(torch.nn.Linear(2, 2))
        torch.compile(net, backend="eager", fullgraph=True)(w)
        torch.compile(lambda x: net(x) + 1, backend="eager", fullgraph=True)(w)
        torch.vmap(net)(torch.rand(3, 2))
        step()
    """,
        "--written-for",
        "2.16",
    )
    trace = read(str(tmp_path / "run.jsonl"))
    assert (len(trace.passes), trace.unrecorded, trace.steps[0].losses) == (1, [], [25])


def test_a_model_under_checkpoint_is_a_pass(run, tmp_path):
    """torch 2 runs it in a frame of the compiler, though nothing is compiled."""
    run("""
        from torch.utils.checkpoint import checkpoint
        checkpoint(torch.nn.Linear(2, 2), w)
        step()
    """)
    assert len(read(str(tmp_path / "run.jsonl")).passes) == 1


def test_a_step_is_one_copy_to_the_host(run):
    done, _ = run("""
        copies, tolist = [], torch.Tensor.tolist
        torch.Tensor.tolist = lambda self: copies.append(self.is_floating_point()) or tolist(self)
        net = torch.nn.Linear(2, 2)
        for _ in range(3):
            net(w), net(w), step()
        print(sum(copies))
    """)
    assert done.stdout == "3\n"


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
    assert (warm.update.rates, warm.update.gradient_norm) == ([0.125], 10)
    assert (closed.update.optimizer, closed.losses) == (1, [4.375])
    assert closed.update.gradient_norm == pytest.approx(math.sqrt(2))
    assert sparse.update.gradient_norm == 3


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
    assert len({step.of(EventKind.BATCH)[0].sketches[0] for step in steps}) == 1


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


def test_a_loader_is_seen_from_its_first_batch_in_a_run_without_an_optimizer(zygote, tmp_path):
    (tmp_path / "main.py").write_text(
        dedent("""
            import torch
            class Loader:
                def __iter__(self):
                    return self
                def __next__(self):
                    return torch.ones(2)
            torch.nn.Linear(2, 2)(next(Loader()))
        """)
    )
    zygote.run("--trace", "run.jsonl", "main.py", cwd=tmp_path)
    assert read(str(tmp_path / "run.jsonl")).rest.batch_count == 1


def test_a_gradient_penalty_is_a_pass_with_or_without_shims_around_it(run, tmp_path):
    run("torch.autograd.grad(w.pow(2).sum(), w)")
    (penalty,) = read(str(tmp_path / "run.jsonl")).passes
    assert (penalty.model, norms(penalty.sketches)) == ("autograd.grad", {"[0]": 10})
