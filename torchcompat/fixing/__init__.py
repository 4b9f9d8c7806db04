"""Editing a project so that plain Python gives the old results."""
