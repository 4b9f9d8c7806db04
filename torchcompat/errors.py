"""Errors of our own."""


class UsageError(ValueError):
    """A wrong option, setting or path. The command prints it in one line and exits with code 2."""


def ported_message(break_id: str, place: str, written_for: object) -> str:
    return (
        f"{place} was written long after torch {written_for}, and {break_id} would change it. If the project was "
        f"ported, that would correct it twice.\n  Give --written-for with the torch that it runs on now, or "
        f"--written-for {written_for} if it was not ported."
    )


class Refusal(Exception):
    """We decline what the old library would have done. No handler was written for that, so it stops the run."""
