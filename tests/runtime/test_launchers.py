"""Tools that run the project's files for themselves, and what is said of those that can't be reached."""

import json
import py_compile
import sys

import pytest

from tests.runtime.projects import OLD, OLD_FUNCTION, RUN, call, printed, write

TOOLS = {
    "pdb": ["-c", "continue"],
    "cProfile": ["-o", "profile"],
    "coverage": ["run"],
    "trace": ["--count", "--no-report", "--file", "counts"],
    "IPython": ["--HistoryManager.enabled=False", "--no-term-title"],
}


@pytest.mark.parametrize("tool", ["pdb", "cProfile"])
def test_debugger_and_profiler_get_the_shims(tool, tmp_path):
    write(tmp_path, {"main.py": OLD_FUNCTION + "print('old', old())"})
    assert "old 1" in printed(call([*OLD, "-m", tool, *TOOLS[tool], "main.py"], tmp_path, input="quit\n"))


@pytest.mark.parametrize("tool", ["coverage", "trace", "IPython"])
def test_main_file_and_imports_get_the_shims_under_a_tool(tool, three, tmp_path, own_settings):
    if tool == "trace":  # or it would follow every line of torch's import
        write(tmp_path, {"main.py": "import sys; sys.settrace(None)\n" + (tmp_path / "main.py").read_text()})
    run = call([*RUN, "-m", tool, *TOOLS[tool], "main.py"], tmp_path)
    assert "3 3" in printed(run)
    assert "without the shims" not in run.stderr


def test_test_files_get_pytests_assertions_and_the_shims(three, tmp_path):
    tests = f"""
        import helper

        def test_old():
            assert ({three}, helper.three) == (3, 3)

        def test_message():
            a = 7
            assert [a - 1] == [a // 2]
    """
    write(tmp_path, {"test_it.py": tests})
    run = call([*RUN, "-m", "pytest", "-q", "-p", "no:cacheprovider"], tmp_path)
    assert "1 failed, 1 passed" in run.stdout
    assert "assert [6] == [3]" in run.stdout
    assert "torchcompat" not in run.stdout
    assert "without the shims" not in run.stderr
    assert not list(tmp_path.rglob("*.pyc"))


def test_compile_gives_a_whole_file_the_shims_and_is_otherwise_itself(tmp_path):
    script = """
        from __future__ import annotations
        import ast, marshal, pickle, py_compile

        exec(compile(open("old.py").read(), "old.py", "exec"))
        exec(compile("def f(x: undefined): pass", "old.py", "exec"))
        stored = open(py_compile.compile("new.py", "new.pyc"), "rb").read()
        print(old(), f.__annotations__, type(ast.parse(open("new.py").read(), "new.py")).__name__)
        print(b"torchcompat" in stored, pickle.loads(pickle.dumps(compile)) is compile)
    """
    write(tmp_path, {"main.py": script, "old.py": OLD_FUNCTION, "new.py": "f = lambda x: x[0] / x.view(-1)"})
    assert printed(call([*OLD, "main.py"], tmp_path)) == ["1 {'x': 'undefined'} Module", "False True"]


def test_summary_names_the_files_that_ran_without_the_shims(tmp_path):
    launcher = """
        import ast, sys
        del sys.argv[0]
        exec(compile(ast.parse(open(sys.argv[0]).read()), sys.argv[0], "exec"))
    """
    write(tmp_path, {"site/launcher.py": launcher, "app/main.py": "import frozen, fine", "app/fine.py": "", "x.py": ""})
    py_compile.compile(str(tmp_path / "x.py"), str(tmp_path / "app/frozen.pyc"))
    run = call([*OLD, "--report", "../r.json", "-m", "launcher", "main.py"], tmp_path / "app", [tmp_path / "site"])
    assert run.stderr.endswith("ran without the shims, and may give today's results: frozen.pyc, main.py\n")
    assert json.loads((tmp_path / "r.json").read_text())["unreached"] == ["frozen.pyc", "main.py"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "named"), [(["-c", "import torch"], "python -c"), (["../elsewhere/x.py"], "(see --root)")]
)
def test_summary_names_a_script_that_uses_torch_and_is_no_file_of_the_project(arguments, named, tmp_path):
    parent = f"import subprocess\nsubprocess.check_call({[sys.executable, *arguments]})"
    write(tmp_path, {"app/main.py": parent, "elsewhere/x.py": "import torch"})
    assert named in call([*OLD, "main.py"], tmp_path / "app").stderr


def test_hook_of_pytest_before_5_needs_no_exec_module(tmp_path):
    """The package below has only the shape of that hook. The real pytest 3.2 cannot be installed beside ours."""
    hook = """
        def rewrite_asserts(mod, module_path=None, config=None): pass

        class AssertionRewritingHook:
            config, modules = None, {"test_a": (compile("", "app/test_a.py", "exec"), None)}

            def load_module(self, name):
                exec(self.modules.pop(name)[0], {})
    """
    main = "from _pytest.assertion import rewrite\nrewrite.AssertionRewritingHook().load_module('test_a')"
    files = {"site/_pytest/__init__.py": "", "site/_pytest/assertion/rewrite.py": hook, "app/main.py": main}
    write(tmp_path, {**files, "app/test_a.py": "print((lambda async=3: async)())"})
    assert printed(call([*OLD, "app/main.py"], tmp_path, [tmp_path / "site"])) == ["3"]
