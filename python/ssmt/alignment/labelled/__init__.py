"""Aligners that learn from labelled pairs beside the corpus: the block ITG, the mixture and EMD."""
