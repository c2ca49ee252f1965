"""The tokenisers, which go by the names that models store."""

from ssmt import _core
from ssmt.data.corpus import Corpus
from ssmt.runtime.jobs import Job

WHITESPACE = "whitespace"
# This is the tokeniser for raw text when there is no corpus to learn from.
RAW = "unicode-2"
# This many pairs show how a corpus is written, and the rest of it need not be read.
_SAMPLE_PAIRS = 16_384


def tokenizer_for(corpus: Corpus, *, raw: bool, by_characters: bool = False) -> str:
    """The tokeniser of a new model of `corpus`. Text without spaces gives words, unless `by_characters`."""
    if not raw:
        return WHITESPACE
    sample = next(corpus.batches(_SAMPLE_PAIRS), None)
    with Job(1) as job:
        return RAW if sample is None else _core.learn_tokenizer(job, sample, by_characters)


def tokens(text: str, tokenizer: str, *, is_target: bool = False) -> list[str]:
    """The tokens that links index."""
    if tokenizer == WHITESPACE:
        return text.split()
    return [text[start:end] for start, end in _core.token_offsets(text, tokenizer, is_target=is_target)]
