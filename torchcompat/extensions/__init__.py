"""Finding a project's compiled extensions, and building them with its own `setup.py`."""
