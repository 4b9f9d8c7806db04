import pytest

from tests.runtime.projects import write


@pytest.fixture(
    params=[
        pytest.param("(lambda async=3: async)()", id="syntax"),  # needs no slow import
        pytest.param("(__import__('torch').tensor(7) / 2).item()", id="torch", marks=pytest.mark.slow),
    ]
)
def three(request, tmp_path):
    """An expression that was 3, and a project whose main.py prints it as computed there and in an import."""
    expression = request.param
    files = {"main.py": f"import helper\nprint({expression}, helper.three)\n", "helper.py": f"three = {expression}\n"}
    write(tmp_path, {**files, "requirements.txt": "torch==1.0.1\n"})
    return expression


@pytest.fixture
def own_settings(tmp_path_factory, monkeypatch):
    """Keeps IPython and Jupyter from the user's."""
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR"):
        monkeypatch.setenv(name, str(tmp_path_factory.mktemp("settings")))


@pytest.fixture
def run_old(zygote, tmp_path):
    def run(script, **modules):
        write(tmp_path / "app", {"main.py": script, **{f"{name}.py": text for name, text in modules.items()}})
        return zygote.run("--written-for", "1.0", "app/main.py", cwd=tmp_path)

    return run
