"""The two sides of a corpus or a model, as indexes."""

SOURCE, TARGET = 0, 1
