import json
import subprocess
import sys
from pathlib import Path

import pytest

from torchcompat.cli import main

RECORDED = Path(__file__).parents[1] / "trace/fixtures/format-1.jsonl"


@pytest.fixture
def diff(tmp_path, capsys):
    """Compares the recorded trace with a copy, whose steps `edit` may change in place."""

    def diff(edit, *flags, both=False):
        records = [json.loads(line) for line in RECORDED.read_text().splitlines()]
        edit({record["step"]: record for record in records if "step" in record}, records)
        copy = tmp_path / "copy.jsonl"
        copy.write_text("".join(json.dumps(record) + "\n" for record in records))
        code = main(["diff", str(copy if both else RECORDED), str(copy), *flags])
        printed = capsys.readouterr()
        return code, printed.out + printed.err

    return diff


def scaled(key, factors):
    def edit(steps, _):
        for number, factor in factors.items():
            value = steps[number][key]
            steps[number][key] = [item * factor for item in value] if isinstance(value, list) else value * factor

    return edit


def test_format_1_opens_without_torch():
    code = "import sys; from torchcompat.cli import main; print(main(sys.argv[1:]), 'torch' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, "diff", RECORDED, RECORDED], capture_output=True, text=True)
    assert "12 steps, on torch 1.0.1, written for 1.0, seed 7" in done.stdout
    assert done.stdout.endswith("0 False\n")


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda _, records: records[2]["weights"][1].update(norm=9), "diverge at step 1, first in the initial weights"),
        (lambda steps, _: steps[3]["batches"][0][0].update(projections=[0, 0]), "step 3, first in the data"),
        (lambda steps, _: steps[3]["batches"][0][1].update(checksum=0), "step 3, first in the data"),
        (lambda steps, _: steps[3].update(batches=[], batch_count=0), "1 against 0 batches"),
        (lambda steps, _: steps[3].update(optimizer=1), "optimizer 1 steps against optimizer 2"),
        (scaled("rates", {4: 0.5}), "diverge at step 4, first in the rate"),
        (scaled("losses", {5: 1.1}), "diverge at step 5, first in the loss"),
        (scaled("gradient_norm", {5: 1.1}), "diverge at step 5, first in the gradients"),
        (scaled("update_norm", {5: 1.1}), "diverge at step 5, first in the update"),
        (scaled("parameter_norm", {2: 1.0005, 6: 1.002}), "It passes the tolerance at step 6"),
        (scaled("parameter_norm", {n: 1 + 1e-7 * 4**n for n in range(1, 13)}), "drift beyond the tolerance at step 7"),
        (scaled("gradient_norm", {1: 1 + 1e-7, 5: 1.01}), "drift beyond the tolerance at step 5"),
        (scaled("gradient_norm", {1: 1.0002, 3: 1.003}), "drift beyond the tolerance at step 3"),
        (scaled("gradient_norm", {1: 1.01}), "diverge at step 1, first in the gradients"),
        (lambda _, records: records.pop(), "is shorter, and ends after step 11"),
        (lambda _, records: (records[0].update(seed=8), records[2]["weights"].pop()), "The seeds differ"),
    ],
)
def test_diverging(diff, edit, expected):
    code, printed = diff(edit)
    assert code == 1
    assert expected in printed


def test_tolerance(diff):
    assert diff(scaled("losses", {5: 1 + 1e-5}))[0] == 0
    assert diff(scaled("losses", {5: 1 + 1e-5}), "--rtol", "0")[0] == 1
    assert diff(scaled("losses", {5: 1.1}), "--rtol", "0.2")[0] == 0
    assert [diff(scaled("losses", {}), f"--rtol={wrong}")[0] for wrong in ("-1", "nan", "inf", "x")] == [2] * 4


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda steps, _: steps[5].update(losses=["nan"]), "at step 5: NaN or infinity in the loss"),
        (lambda steps, _: steps[5].update(gradient_norm="inf"), "NaN or infinity in the gradients"),
        (lambda _, records: records.__delitem__(slice(1, None)), "has no optimizer step"),
    ],
)
def test_what_is_not_even_the_same_as_itself(diff, edit, expected):
    code, printed = diff(edit, both=True)
    assert code == 1
    assert expected in printed


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda _, records: records.clear(), "the file is empty"),
        (lambda _, records: records.pop(0), "is not a trace"),
        (lambda _, records: records[0].update(version=3), "needs a later torchcompat"),
        (lambda _, records: records.insert(4, [1]), "copy.jsonl:5: this line of the trace is damaged"),
        (lambda steps, _: steps[2].update(losses=None), "damaged"),
        (lambda steps, records: records.remove(steps[4]), "step 5 follows step 3"),
    ],
)
def test_no_trace(diff, edit, expected):
    code, printed = diff(edit)
    assert (code, printed.count("\n")) == (2, 1)
    assert expected in printed


def test_bytes(tmp_path):
    def code(content):
        (tmp_path / "a").write_bytes(content)
        return main(["diff", str(RECORDED), str(tmp_path / "a")])

    whole = RECORDED.read_bytes()
    assert code(b"\xef\xbb\xbf" + whole.replace(b"\n", b"\r\n")) == 0
    assert code(whole[:-20]) == 1
    assert code(b"\x80\x02torch") == main(["diff", str(RECORDED), str(tmp_path / "absent")]) == 2


def test_plot(diff, tmp_path):
    assert diff(scaled("rates", {4: 0.5}), "--plot", str(tmp_path / "runs.svg"))[0] == 1
    assert "The runs diverge at step 4" in (tmp_path / "runs.svg").read_text("utf-8")
    assert diff(scaled("rates", {}), "--plot", str(tmp_path / "runs.what"))[0] == 2
