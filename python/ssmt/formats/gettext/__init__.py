"""Corpora in gettext catalogues."""
