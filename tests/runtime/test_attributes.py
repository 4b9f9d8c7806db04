"""Rules for a library's classes reach the project alone, and cost other classes nothing."""

import ast

import pytest

from tests.runtime.projects import printed, write
from torchcompat import versions
from torchcompat.runtime.helpers import Helpers
from torchcompat.runtime.journal import Journal
from torchcompat.source.project import Project


def test_a_property_that_is_gone_stays_gone_for_libraries(zygote, tmp_path):
    script = """
        import sys, h5py
        sys.path.append("site")
        import library

        with h5py.File("data.h5", "w") as store:
            store["one"] = 1
            print(store["one"].value, getattr(store["one"], "val" + "ue"))
            print(library.has_value(store["one"]) == h5py.__version__.startswith("2"))
    """
    write(tmp_path, {"app/main.py": script, "site/library.py": "has_value = lambda data: hasattr(data, 'value')"})
    assert printed(zygote.run("--written-for", "1.0", "app/main.py", cwd=tmp_path)) == ["1 1", "True"]


def test_an_attribute_of_that_name_is_not_even_rewritten(tmp_path):
    project = Project([str(tmp_path)])
    compiler = Helpers(["h5py-value"], project, Journal(str(tmp_path), project)).compiler
    assert ast.dump(compiler.rewrite(ast.parse("mode.value"))) == ast.dump(ast.parse("mode.value"))


@pytest.mark.slow
@pytest.mark.parametrize(("version", "found"), [("1.0", "method"), ("2.1", "Series")])
def test_a_column_is_shadowed_only_by_a_method_that_the_code_knew(version, found, zygote, tmp_path):
    if not versions.at_least("pandas", "2.0"):
        pytest.skip("it needs a pandas without DataFrame.append")
    write(tmp_path, {"main.py": "import pandas\nprint(type(pandas.DataFrame({'append': [1]}).append).__name__)"})
    assert printed(zygote.run("--written-for", version, "main.py", cwd=tmp_path)) == [found]
