"""Optimizers and their schedulers."""

RECORDS = ()
