"""Corpora in rows and columns: TSV, CSV and JSON Lines."""
