"""What `check` finds in the C++ and CUDA files of an extension."""

import json

import pytest

from torchcompat.catalog import BREAKS
from torchcompat.catalog.rules import CppPattern
from torchcompat.cli import main

KERNEL = """#include <THC/THC.h>
// AT_CHECK(a, "in a comment");
/* #include <THC/THCAtomics.cuh>
*/ void pool(const char *home = "http://x") { AT_CHECK(x.is_cuda(), "é");
  AT_DISPATCH_FLOATING_TYPES(
      x.type(), "pool", [&] {});
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "pool", [&] { TORCH_CHECK(x.type().is_cuda()); });
  AT_CHECK(y, "");  // torchcompat: ignore
}
"""


def found(capsys, path):
    main(["check", "--format", "json", str(path)])
    result = json.loads(capsys.readouterr().out)
    assert result["files"] == 1 and not result["unreadable"]
    return [(row["line"], row["id"]) for row in result["findings"]]


@pytest.mark.parametrize("data", [KERNEL.encode("utf-8-sig"), KERNEL.replace("\n", "\r\n").encode("latin-1")])
def test_old_macros_and_headers_are_found_outside_comments(tmp_path, capsys, data):
    (tmp_path / "pool.cu").write_bytes(data)
    expected = [(1, "thc-headers"), (4, "at-check"), (5, "at-dispatch-type")]
    assert found(capsys, tmp_path) == found(capsys, tmp_path / "pool.cu") == expected


def test_a_macro_that_the_file_brings_back_is_no_finding(tmp_path, capsys):
    (tmp_path / "pool.cpp").write_text("#ifndef AT_CHECK\n#define AT_CHECK TORCH_CHECK\n#endif\nAT_CHECK(x);\n")
    assert found(capsys, tmp_path) == []


@pytest.mark.parametrize(
    "name", [record.id for record in BREAKS.values() if any(isinstance(rule, CppPattern) for rule in record.rules)]
)
def test_each_record_is_found_in_its_old_code_and_not_in_its_new(tmp_path, capsys, name):
    for code, ids in ((BREAKS[name].before, {name}), (BREAKS[name].after, set())):
        (tmp_path / "pool.cpp").write_text(code)
        assert {name for _, name in found(capsys, tmp_path)} == ids
