"""Names that left torch."""

RECORDS = ()
