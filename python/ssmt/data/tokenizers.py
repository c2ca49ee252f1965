"""The tokenisers, which go by the names that models store."""

from ssmt import _core
from ssmt.data.corpus import Batch, Corpus
from ssmt.formats.token_line import TokenLine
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
    if isinstance(text, TokenLine):
        return text.tokens
    if tokenizer == WHITESPACE:
        return text.split()
    return [text[start:end] for start, end in _core.token_offsets(text, tokenizer, is_target=is_target)]


def token_offsets(text: str, tokenizer: str, *, is_target: bool = False) -> list[tuple[int, int]]:
    """The start and end of each of `tokens`."""
    return _core.token_offsets(
        text, WHITESPACE if isinstance(text, TokenLine) else tokenizer, is_target=is_target
    )


def keeping_tokens(batch: Batch, tokenizer: str) -> tuple[Batch, str]:
    """A batch and a tokeniser with which the core finds the same tokens as `tokens` does."""
    if tokenizer == WHITESPACE or TokenLine not in map(type, batch.sources + batch.targets):
        return batch, tokenizer
    sources: list[str] = [TokenLine.of(tokens(line, tokenizer)) for line in batch.sources]
    targets: list[str] = [TokenLine.of(tokens(line, tokenizer, is_target=True)) for line in batch.targets]
    return Batch(sources, targets, batch.weights), WHITESPACE
