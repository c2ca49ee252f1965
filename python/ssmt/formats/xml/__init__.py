"""Corpora in TMX and XLIFF."""
