"""Running a project with the shims on."""

# The builtin that rewritten code calls, so that no module's namespace gains a name. The trailing
# underscores keep classes from mangling it.
HELPERS = "__torchcompat__"
# The global that gives a file of Python 2 its old meaning, and by which an import knows who asks.
PYTHON2_GLOBAL = "__python2__"
