"""The stand-in for `append` orders columns as the pandas of the project's time did."""

import pytest

from torchcompat import versions

PROGRAM = """
import pandas as pd

table = pd.DataFrame({"b": [1.0, 2.0], "a": [0.5, 1.5]})
for start in (table, pd.DataFrame()):
    for other in (table, table[["a", "b"]], table.assign(c=1.0), {"z": 1.0, "a": 2.0, "c": 3.0}, [{"a": 1.0}]):
        print("".join(start.append(other, ignore_index=True)))
print("".join(table.append(table[["a", "b"]], sort=False)))
"""
# As printed by pandas 0.25.3, 1.1.5 and 1.5.3.
COLUMNS = {
    "1.0": "ba ab abc bacz ba ba ab bac acz a ba",
    "1.7": "ba ba bac bacz ba ba ab bac acz a ba",
    "1.13": "ba ba bac bazc ba ba ab bac zac a ba",
}


@pytest.mark.slow
@pytest.mark.skipif(not versions.at_least("pandas", "2.0"), reason="pandas 1 has its own append")
@pytest.mark.parametrize("written_for", COLUMNS)
def test_append_orders_the_columns_as_then(written_for, zygote, tmp_path):
    (tmp_path / "main.py").write_text(PROGRAM)
    run = zygote.run("--written-for", written_for, "main.py", cwd=tmp_path)
    assert run.stdout.split() == COLUMNS[written_for].split(), run.stderr
