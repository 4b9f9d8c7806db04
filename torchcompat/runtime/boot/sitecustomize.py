"""Turn the shims on in a Python that was started by a run. Any Python may read this, so its syntax is plain."""

import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))


def _turn_shims_on():
    # type: () -> None
    import importlib.util

    # By location: this Python may belong to another environment, or the package may be a bare checkout.
    location = os.path.join(os.path.dirname(os.path.dirname(HERE)), "__init__.py")
    spec = importlib.util.spec_from_file_location("torchcompat", location)
    assert spec and spec.loader
    package = sys.modules["torchcompat"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)

    from torchcompat import _gc

    with _gc.starting():
        from torchcompat.runtime import activation, plan

        activation.activate(plan.inherited())


sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HERE]

if "TORCHCOMPAT_PLAN" in os.environ and sys.version_info < (3, 7):
    sys.stderr.write("torchcompat: " + sys.executable + " is older than Python 3.7, and runs without the shims\n")
elif "TORCHCOMPAT_PLAN" in os.environ:
    try:
        _turn_shims_on()
    except Exception:
        # `site` would print a line and carry on, and the script would give today's numbers.
        sys.excepthook(*sys.exc_info())
        sys.stderr.write("torchcompat: could not turn the shims on\n")
        os._exit(1)

# The `sitecustomize` that this one hides must still run. If there is none, `site` expects the ImportError.
_this = sys.modules.pop("sitecustomize")
__import__("sitecustomize")
