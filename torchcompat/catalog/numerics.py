"""Fourier transforms and linear algebra."""

RECORDS = ()
