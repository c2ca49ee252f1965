"""Tools that run a model over a corpus: filtering, lexicon extraction and domain selection."""
