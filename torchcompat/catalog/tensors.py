"""Making, indexing and viewing tensors."""

RECORDS = ()
