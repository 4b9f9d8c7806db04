"""Who gets a stand-in, and what counts as the real package."""

from tests.runtime.projects import printed, write

SCRIPT = """
    import os, sys
    sys.path.insert(0, os.path.abspath("../installed"))

    try:
        import tensorflow
    except ImportError:
        print("fallback")
        tensorflow = "none"
    import tensorflow.compat.v1 as tf
    from tensorflow.compat.v1.summary import FileWriter
    import tensorboard_logger, probing
    print(tf.summary.FileWriter is FileWriter, tensorboard_logger.Logger.__name__, probing.found)

    for use in ("tf.Session", "from tensorflow import keras", "import tensorflow.contrib.slim"):
        try:
            exec(compile(use, __file__, "exec"))
        except Exception as error:
            print(error)
"""


def test_only_the_project_gets_one_and_only_in_place_of_what_cannot_work(zygote, tmp_path):
    installed = {
        "probing.py": "try:\n    import tensorflow\nexcept ImportError:\n    found = False",
        "tensorboard_logger/__init__.py": "raise TypeError('Descriptors cannot be created directly.')",
        "protobuf-5.0.dist-info/METADATA": "Name: protobuf\nVersion: 5.0",
    }
    write(tmp_path / "installed", installed)
    write(tmp_path / "project", {"main.py": SCRIPT})
    run = zygote.run("--written-for", "1.0", "main.py", cwd=tmp_path / "project")
    lacking = "torchcompat's stand-in for tensorflow has no tensorflow.{}; that needs the real package"
    refusals = [lacking.format(name) for name in ("compat.v1.Session", "keras", "contrib")]
    assert printed(run) == ["fallback", "True Logger False", *refusals]


def test_the_projects_own_package_is_real_and_a_folder_of_logs_is_not(zygote, tmp_path):
    script = "import tensorboard_logger, tensorflow\nprint(tensorboard_logger.OWN, tensorflow.__version__)"
    write(tmp_path, {"main.py": script, "tensorboard_logger/__init__.py": "OWN = 1", "tensorflow/run/log.txt": ""})
    assert printed(zygote.run("--written-for", "1.0", "main.py", cwd=tmp_path)) == ["1 1.15.0"]
