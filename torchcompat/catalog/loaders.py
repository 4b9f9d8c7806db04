"""Data loaders and samplers."""

RECORDS = ()
