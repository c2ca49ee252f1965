"""The tokenisers, which go by the names that models store."""

from ssmt import _core
from ssmt.data.corpus import Corpus

WHITESPACE = "whitespace"
# This is the tokeniser for raw text when there is no corpus to learn from.
RAW = "unicode-2"


def tokenizer_for(corpus: Corpus, *, raw: bool) -> str:
    """The tokeniser of a new model of `corpus`."""
    return RAW if raw else WHITESPACE


def tokens(text: str, tokenizer: str, *, is_target: bool = False) -> list[str]:
    """The tokens that links index."""
    if tokenizer == WHITESPACE:
        return text.split()
    return [text[start:end] for start, end in _core.token_offsets(text, tokenizer, is_target=is_target)]
