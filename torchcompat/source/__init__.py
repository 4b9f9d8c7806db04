"""Reading a project without running it."""
