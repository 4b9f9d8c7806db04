"""Layers, losses and autograd."""

RECORDS = ()
