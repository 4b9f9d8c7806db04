import json
from pathlib import Path

import pytest

from torchcompat.versions import at_least


def test_one_joined_forward_pass_gives_two_ranks_the_gradients_of_one_process(zygote, tmp_path):
    run = zygote.python(Path(__file__).with_name("two_ranks.py"), cwd=tmp_path)
    results = [json.loads(file.read_text()) for file in tmp_path.glob("rank*.json")]
    assert len(results) == 2, run.stderr
    for result in results:
        if at_least("torch", "1.2"):  # earlier releases had no such check on the CPU
            assert "Expected to mark a variable ready only once" in result["error"]
        assert result["joined"] == pytest.approx(result["one process"], abs=1e-6)
