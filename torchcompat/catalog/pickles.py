"""Files that no longer load."""

RECORDS = ()
