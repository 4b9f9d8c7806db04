"""A repo whose later commits are for a later torch than it names."""

import pytest

from tests.dating.test_weighing import NEEDS, README, silent
from tests.fixing.support import needs_python_38
from torchcompat.cli import main
from torchcompat.errors import UsageError
from torchcompat.settings import resolve
from torchcompat.versions import at_least

OLD = """import torch
model = torch.nn.Linear(2, 2)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
scheduler = torch.optim.lr_scheduler.StepLR(optimizer, 2)
def train():
    optimizer.zero_grad()
def share(part, whole):
    return part.float() / whole
for epoch in range(3):
    scheduler.step()
    train()
hits = torch.tensor([1, 1, 1, 0]).sum()
right = torch.tensor([1, 1, 1, 0]).sum().float()
print(right / 4)
print(share(hits, 4))
"""
PORTS = {
    "a division": ("print(right / 4)", "print(hits / 4)"),
    "its operand": (".sum().float()", ".sum()"),
    "the scheduler's step": ("    scheduler.step()\n    train()", "    loss = train()\n    scheduler.step()"),
}
HIDDEN_PORT = OLD.replace("part.float()", "part")


@pytest.fixture
def pinned(repo):
    return repo.write({README: "Requires PyTorch 1.0", "main.py": OLD}).commit("2019-02-01")


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize("port", PORTS)
def test_a_port_is_not_corrected_twice(pinned, port, is_committed):
    pinned.write({"main.py": OLD.replace(*PORTS[port])})
    if is_committed:
        pinned.commit("2024-03-01")
    with pytest.raises(UsageError, match=r"(?s)main.py:\d+ was .* long after torch 1.0.*--written-for"):
        pinned.settings()
    assert resolve(pinned.folder / "main.py", "2.2").written_for == "2.2"


def test_every_command_stops_but_requirements(pinned, monkeypatch):
    ported = OLD.replace(*PORTS["a division"])
    monkeypatch.chdir(pinned.write({"main.py": ported}).commit("2024-03-01").folder)
    assert [main(words) for words in (["run", "main.py"], ["check"], ["fix"], ["requirements"])] == [2, 2, 2, 0]
    assert (pinned.folder / "main.py").read_text() == ported


@pytest.mark.parametrize(
    ("files", "day"),
    [
        ({"main.py": f"# A licence\n{OLD}print('done' + '.', 1 / 2)\n"}, "2024-03-01"),
        ({"main.py": OLD.replace("(optimizer, 2)", "(\n    optimizer, 30\n)")}, "2024-03-01"),
        (
            {"main.py": OLD.replace("    scheduler.step()", "    print(epoch)\n    log()\n    scheduler.step()")},
            "2024-03-01",
        ),
        ({"main.py": OLD + "torch.load(path, weights_only=False)\n"}, "2025-03-01"),
        ({"export.py": OLD}, "2024-03-01"),
        ({"main.py": OLD.replace(*PORTS["a division"])}, "2019-11-01"),
        ({"main.py": OLD + "optimizer.zero_grad()\n"}, "2022-03-01"),  # which changed only in 2023
    ],
)
def test_a_commit_that_is_no_port_changes_nothing(pinned, files, day):
    before = pinned.settings()
    found = pinned.write(files).commit(day).settings()
    assert (found.origin, found.shims) == (before.origin, before.shims)


def test_a_file_that_was_only_moved_is_no_port(pinned):
    pinned.git("mv", "main.py", "train.py")
    assert pinned.commit("2024-03-01").settings("train.py").written_for == "1.0"


def test_code_that_was_published_late_is_no_port(repo):
    repo.write({NEEDS: "torch==1.0"}).commit("2024-01-01")
    assert "integer-division" in repo.write({"main.py": OLD}).commit("2024-03-01").settings().shims


def test_a_port_that_names_no_version_keeps_todays_behaviour(repo):
    repo.write({"main.py": OLD}).commit("2019-02-01").write({"main.py": OLD.replace(*PORTS["a division"])})
    assert not silent(repo.commit("2024-03-01").settings()) & {"integer-division", "scheduler-numbering", "zero-grad"}


@pytest.mark.slow
def test_a_port_that_the_source_does_not_show_stops_the_run(pinned, zygote):
    found = pinned.write({"main.py": HIDDEN_PORT}).commit("2024-03-01").settings()
    assert found.late_lines[str(found.root / "main.py")]["integer-division"] == [8]
    done = zygote.run("main.py", cwd=pinned.folder)
    if at_least("torch", "1.6"):
        assert done.returncode == 2 and "main.py:8 was written long after torch 1.0" in done.stderr
    else:  # where no shim acts
        assert done.returncode == 0


def test_a_late_line_on_which_no_shim_acts_does_not_stop_the_run(pinned, zygote):
    pinned.write({"main.py": OLD + "def half(seconds):\n    return seconds / 2\nprint(half(3))\n"}).commit("2024-03-01")
    done = zygote.run("main.py", cwd=pinned.folder)
    assert done.returncode == 0 and done.stdout.endswith("1.5\n")


@needs_python_38
class TestFix:
    @pytest.mark.parametrize("files", [{}, {README: "Requires PyTorch 1.0"}, {NEEDS: "Pillow==9.0"}])
    def test_its_commit_keeps_the_version_and_is_no_port(self, repo, files):
        before = repo.write({"main.py": OLD, **files}).commit("2019-02-01").settings()
        main(["fix", str(repo.folder)])
        found = repo.commit().settings()
        assert (found.origin, found.shims) == ("written for torch 1.0 (setup.cfg:2)", before.shims)
        (repo.folder / "setup.cfg").unlink()
        assert repo.commit().settings().written_for == "1.0"

    @pytest.mark.parametrize(("year", "version"), [(2019, "1.0"), (2022, "1.10")])
    def test_a_download_keeps_its_version(self, repo, year, version):
        main(["fix", str(repo.write({"main.py": OLD}).downloaded(year, 2, 1).folder)])
        assert "old(optimizer)" in (repo.folder / "main.py").read_text() and repo.settings().written_for == version

    def test_it_records_no_version_over_a_doubt(self, pinned):
        main(["fix", str(pinned.write({"main.py": HIDDEN_PORT}).commit("2024-03-01").folder)])
        assert pinned.commit().settings().late_lines

    def test_it_records_no_version_over_an_inner_project(self, pinned):
        main(["fix", str(pinned.write({f"new/{NEEDS}": "torch==1.4", "new/main.py": "import torch"}).folder)])
        assert pinned.settings("new/main.py").written_for == "1.4"
