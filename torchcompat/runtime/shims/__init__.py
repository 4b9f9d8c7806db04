"""The catalog's rules at work: a file for each way in which a shim reaches the code."""
