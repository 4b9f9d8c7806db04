"""Everyday errors of training loops."""

RECORDS = ()
