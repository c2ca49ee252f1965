"""Filling in PO and XLIFF files."""
