"""What models learn from: corpora, dev sets, dictionaries and gold links."""
