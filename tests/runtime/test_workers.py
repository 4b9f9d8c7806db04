import pytest

from tests.runtime.projects import printed, write
from torchcompat import versions


@pytest.mark.slow
@pytest.mark.skipif(not versions.at_least("torch", "1.9"), reason="workers did not seed numpy")
def test_spawned_workers_are_not_said_to_inherit_numpys_state(zygote, tmp_path):
    script = """
        import numpy.random, torch.utils.data

        if __name__ == "__main__":
            print(len(list(torch.utils.data.DataLoader([1, 2], num_workers=1, multiprocessing_context="spawn"))))
    """
    write(tmp_path, {"main.py": script})
    run = zygote.run("--written-for", "1.4", "main.py", cwd=tmp_path)
    assert printed(run) == ["2"]
    assert "worker-numpy-seed" not in run.stderr
    assert "without the shims" not in run.stderr  # though the worker is a `python -c`
