"""Reaching the project however it is started: as a script, under a command or a tool, or in a notebook."""
