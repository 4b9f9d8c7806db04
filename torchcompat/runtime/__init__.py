"""Running a project with the shims on."""

# The builtin that rewritten code calls, so that no module's namespace gains a name. The trailing
# underscores keep classes from mangling it.
HELPERS = "__torchcompat__"
