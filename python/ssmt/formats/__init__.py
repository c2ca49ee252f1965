"""The files that ssmt reads and writes, other than models."""
