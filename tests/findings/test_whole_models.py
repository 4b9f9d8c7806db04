import pytest

from torchcompat.findings.search import Search
from torchcompat.source.reading import read

WHOLE = [
    "model = torch.load(path)",
    "with open(path, 'rb') as f:\n self.net = torch.load(f).to(device)",
    "best = torch.load(path)['model'].float()\nbest(x)",
    "state = torch.load(path)['model'].float().state_dict()",
]
NOT_WHOLE = [
    "model.load_state_dict(torch.load(path))",
    "model = torch.load(path)\nnet.load_state_dict(model)",
    "model = torch.load(path)\nepoch = model['epoch']",
    "features = torch.load(path).float().cuda()",
    "model = torch.load(path, weights_only=False)",
]


@pytest.mark.parametrize("code", WHOLE + NOT_WHOLE)
def test_a_whole_model_is_told_from_its_state(code, tmp_path):
    (tmp_path / "a.py").write_text(f"import torch\n{code}\ntorch.save(net, path)\n")
    assert bool(Search(read(tmp_path / "a.py"), {"own-checkpoints"}).findings()) == (code in WHOLE)
