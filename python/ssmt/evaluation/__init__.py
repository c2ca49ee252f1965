"""Scores of translations and of word links."""
