"""Code that expects a GPU."""

RECORDS = ()
