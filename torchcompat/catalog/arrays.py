"""numpy."""

RECORDS = ()
