"""Generated calls of everything public in an old release, compared with the newest under `torchcompat run`."""
