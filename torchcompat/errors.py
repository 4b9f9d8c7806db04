"""Errors of our own."""


class UsageError(ValueError):
    """A wrong option, setting or path. The command prints it in one line and exits with code 2."""
