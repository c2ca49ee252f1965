"""Phrase-based translation: the translator, its training and its tuning."""
