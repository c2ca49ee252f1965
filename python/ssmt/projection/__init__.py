"""Carrying labels over from a text to its translation."""
