"""From translated documents to sentence pairs: splitting, sentence alignment and mining."""
