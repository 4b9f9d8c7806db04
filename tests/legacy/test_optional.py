"""A library's shims cost a project that does not use it no import."""

from tests.runtime.projects import write
from torchcompat.libraries import LIBRARIES

SCRIPT = """
    import sys

    before = set(sys.modules)

    class Own:
        def __getattr__(self, name):
            return lambda *args: name

    own = Own()
    print(own.rectangle(1), own.load(), own.resize(1), own.append(1), own.imread(), own.mode(), own.from_dcm())
    table = {}
    table[0] = [float("1"), "%d" % 2, table == []]
    print(table, sorted({name.partition(".")[0] for name in set(sys.modules) - before} & set(sys.argv[1:])))
"""


def test_names_that_libraries_also_have_import_nothing(zygote, tmp_path):
    write(tmp_path, {"main.py": SCRIPT})
    modules = [row.module for row in LIBRARIES.values()]
    run = zygote.run("--written-for", "1.0", "main.py", *modules, cwd=tmp_path)
    assert run.stdout == "rectangle load resize append imread mode from_dcm\n{0: [1.0, '2', False]} []\n", run.stderr
    assert "no shim took effect" in run.stderr
