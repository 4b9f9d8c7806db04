"""Division, masks and type promotion."""

RECORDS = ()
