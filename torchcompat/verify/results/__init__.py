"""Comparing the results that people read: what a script prints, and the files that it writes."""
