import pytest

from torchcompat.verify.results import lines

FACTS = {"torch": ("1.0.1.post2", "2.16.0+cu130"), "CUDA": ("9.0", "13.0")}


def parsed(text):
    """A line that begins with @ is a library's."""
    return lines.parse((line.lstrip("@"), not line.startswith("@")) for line in text.splitlines())


def compare(reference, today, *again, drift=1e-6):
    return lines.compare(parsed(reference), parsed(today), list(map(parsed, again or [reference])), drift, FACTS)


@pytest.mark.parametrize(
    ("reference", "today"),
    [
        ("acc tensor(0)", "acc tensor(0.9400)"),
        ("acc 0", "acc 0.1"),
        ("accuracy 1.0", "accuracy 0.9"),
        ("accuracy 0.91", "accuracy 0.90"),
        ("Accuracy: 9412/10000 (94%)", "Accuracy: 9413/10000 (94%)"),
        ("[Epoch 1] lr 1.00e-3", "[Epoch 2] lr 1.00e-3"),
        ("PSNR 20.187", "PSNR 20.169"),
        ("PSNR20.187dB", "PSNR20.169dB"),
        ("loss 0.5", "loss nan"),
        ("prediction: car", "prediction: ship"),
        ("@prediction by the model: car", "@prediction by the model: ship"),
        ("1 cat 0.5\n2 dog 0.3", "1 dog 0.5\n2 cat 0.3"),
        ("item 7\nitem 3", "item 3\nitem 7"),
        ("cat\ndog", "dog\ncat"),
        ("sentiment: 12.0", "sentiment: 99.5"),
        ("membership: 12.0", "membership: 99.5"),
        ("12.0 H", "99.5 H"),
        ("time to converge 12.0", "time to converge 99.5"),
        ("10:11:12 loss 0.5", "11:12:13 loss 0.7"),
        ("loss 0.5\nnew best", "loss 0.5"),
        ("loss 0.5", "skipped\nloss 0.5"),
        ("@Downloaded\nloss 0.5", "loss 0.7"),
        ("@AP = 0.312", "@AP = 0.212"),
        ("tensor([[1., 2.],\n   [3., 4.]])", "tensor([[1., 2.], [3., 5.]])"),
        ("the answer is yes .", "the answer is yes ?"),
        ("CUDA 9.0 score 3.0", "CUDA 13.0 score 13.0"),
    ],
)
def test_other_results(reference, today):
    assert compare(reference, today).difference


@pytest.mark.parametrize(
    ("reference", "today"),
    [
        ("loss 0.1234", "loss 0.1235"),
        ("loss 0.12345670163631439", "loss 0.12345681"),
        ("tensor([1, 0], dtype=torch.uint8)", "tensor([True, False])"),
        ("tensor(0.5, grad_fn=<AddBackward>)", "tensor(0.5,\n       grad_fn=<AddBackward0>)"),
        ("tensor([0.0123, 1.0000])", "tensor([1.2346e-02,\n        1.0000e+00])"),
        ("[0.25]", "[np.float64(0.25)]"),
        ("-0.000", "0.000"),
        ("2019-01-02 10:11:12,345 loss 0.5", "2019-01-02 11:12:13,456 loss 0.5"),
        ("[train.py:12] done", "[train.py:10] done"),
        ("<Net object at 0x7f00aa10bb20>", "<Net object at 0x7f11cc10dd20>"),
        ("<PIL.Image.Image image size=5x3 at 0x7EFC2F7BAF90>", "<PIL.Image.Image image size=5x3>"),
        ("torch 1.0.1.post2, CUDA 9.0", "torch 2.16.0+cu130, CUDA 13.0"),
        ("@Files already downloaded\nloss 0.5", "loss 0.5\n@Gym is unmaintained"),
        ("+---+\n| 1 |", "+-----+\n|  1  |"),
    ],
)
def test_other_spellings(reference, today):
    assert not compare(reference, today).difference


def test_tolerance_follows_the_drift():
    assert compare("PSNR 20.187", "PSNR 20.169", drift=4e-15).difference
    assert not compare("PSNR 20.187", "PSNR 20.169", drift=1e-3).difference
    assert not compare("loss 0.500", "loss 0.520", "loss 0.510").difference
    assert compare("loss 0.500", "loss 0.700", "loss 0.510").difference


@pytest.mark.parametrize(
    ("reference", "today", "again"),
    [
        ("ms/batch 0 | loss {}", "ms/batch 75 | loss {}", "ms/batch 9000 | loss {}"),
        ("took 5s, loss {}", "took 1m 2s, loss {}", "took 1h 1m 16s, loss {}"),
        ("in tmpa8x loss {}", "in tmpq_1 loss {}", "in tmp77b loss {}"),
        ("loss {}", "still running\nloss {}", "still running\nloss {}"),
    ],
)
def test_what_varies_in_the_reference_is_left_out_and_shown_but_not_the_rest_of_its_line(reference, today, again):
    same = compare(reference.format(0.5), today.format(0.5), again.format(0.5))
    assert (same.difference, len(same.left_out)) == (None, 1)
    assert compare(reference.format(0.5), today.format(0.7), again.format(0.5)).difference


def test_a_line_whose_only_decimal_is_a_duration_is_no_last_result():
    texts = (f"loss 0.5 in {seconds} s\nepoch 2, total time {seconds}" for seconds in (3.43, 2.19, 3674.8))
    assert [ours.text for ours, _ in compare(*texts).measured] == ["loss 0.5 in 3.43 s"]
