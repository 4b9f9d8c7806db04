import pytest

from torchcompat.verify.printed import compare


def differs(reference, today, nudged=None):
    return bool(compare(reference, today, [nudged or reference], 1e-6).difference)


@pytest.mark.parametrize(
    ("reference", "today"),
    [
        ("acc tensor(0)", "acc tensor(0.9400)"),
        ("acc 0", "acc 0.1"),
        ("Accuracy: 9412/10000 (94%)", "Accuracy: 9413/10000 (94%)"),
        ("[Epoch 1] lr 1.00e-3", "[Epoch 2] lr 1.00e-3"),
        ("psnr 21.273 (3.1s)", "psnr 21.373 (3.1s)"),
        ("loss 0.5", "loss nan"),
    ],
)
def test_other_numbers(reference, today):
    assert differs(reference, today)


@pytest.mark.parametrize(
    ("reference", "today"),
    [
        ("loss 0.1234", "loss 0.1235"),
        ("tensor([1, 0], dtype=torch.uint8)", "tensor([True, False])"),
        ("[0.25]", "[np.float64(0.25)]"),
        ("2019-01-02 10:11:12,345 loss 0.5", "2026-03-04 11:12:13,456 loss 0.5"),
        ("Time 0.31 loss 0.5, 12 img/s", "Time 0.11 loss 0.5, 30 img/s"),
        ("worker 1: 3\nworker 2: 4", "worker 2: 4\nworker 1: 3"),
    ],
)
def test_other_spellings_and_clocks(reference, today):
    assert not differs(reference, today)


def test_what_a_nudge_moves_is_no_evidence():
    assert not differs("loss 0.500", "loss 0.520", nudged="loss 0.510")
    assert differs("loss 0.500", "loss 0.700", nudged="loss 0.510")
