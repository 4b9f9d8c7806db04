"""Python and its standard library."""

RECORDS = ()
