"""Breaks that are explained and never hidden."""

RECORDS = ()
