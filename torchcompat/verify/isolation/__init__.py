"""Keeping a run from the user's files, and from outliving `verify`."""
