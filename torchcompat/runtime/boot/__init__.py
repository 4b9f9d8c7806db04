"""On PYTHONPATH during a run, for the sake of its `sitecustomize`."""
