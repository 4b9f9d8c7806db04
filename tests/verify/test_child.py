import json
import os
import subprocess
import sys

from torchcompat.runtime.plan import VARIABLE
from torchcompat.runtime.planning import Options, make_plan
from torchcompat.trace.reader import read
from torchcompat.verify import child


def test_it_needs_neither_this_package_nor_its_requirements(tmp_path):
    (tmp_path / "main.py").write_text("import sys\nprint(sys.argv[1:])")
    options = Options("1.0", seed=1, quiet=True, trace=str(tmp_path / "trace"), report=str(tmp_path / "report"))
    environment = {**os.environ, VARIABLE: json.dumps(make_plan(tmp_path, options)._asdict())}
    command = [sys.executable, "-I", "-S", child.__file__, "python", "main.py", "a"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("['a']\n", "")
    assert read(options.trace).ending == "finished"
