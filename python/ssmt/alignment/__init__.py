"""Word alignment: the aligner and its training."""
