"""Notices text that is to be split at white space, although nobody has tokenised it."""

import logging
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice, pairwise

from ssmt import _core
from ssmt.data.corpus import Batch, Corpus, streamed
from ssmt.data.corpus import Pairs as Pairs
from ssmt.data.sides import SOURCE, TARGET
from ssmt.data.tokenizers import RAW
from ssmt.errors import InputError, warn
from ssmt.formats.lines import excerpt
from ssmt.formats.token_line import TokenLine

_SIDES = ("source", "target")
# The sample is the start of the corpus: this many lines, each cut to this many characters.
SAMPLE_PAIRS = 200
_SAMPLE_CHARACTERS = 1_000
# Text has no spaces if the tokeniser finds this many words in each of its tokens. Two segmenters of one
# language differ far less.
_WORDS_PER_TOKEN = 2.5
# Tokenised text has some abbreviations and slips, so fewer marks than this in a line do not show raw text.
_MARKS_PER_LINE = 0.05
# Unicode's names for the marks that end a word, in any script, contain one of these.
_MARK_NAMES = ("COMMA", "FULL STOP", "QUESTION MARK", "EXCLAMATION MARK", "COLON", "DANDA")

_log = logging.getLogger(__name__)


def check_tokenized(batch: Batch, name: str) -> None:
    """Refuses text without spaces, and warns of other raw text, whose links are of some use."""
    check_spaced(batch, name)
    for side, lines in enumerate(_sample(batch)):
        if example := _word_with_mark(lines):
            warn(
                f"{name}: the {_SIDES[side]} is not tokenised, so {excerpt(example)} counts as one word; "
                "give --raw to tokenise the text, or --tokenized to split it at white space all the same"
            )
            return


def check_spaced(batch: Batch, name: str) -> None:
    for side, lines in enumerate(_sample(batch)):
        if _lacks_spaces(lines):
            raise InputError(
                f"{name}: the {_SIDES[side]} has no spaces between its words; give --raw to find the words, "
                "or --tokenized to split it at white space all the same"
            )


def is_untokenized(corpus: Corpus, sides: Sequence[int] = (SOURCE, TARGET)) -> bool:
    sample = _sample(next(corpus.batches(SAMPLE_PAIRS), Batch([], [])))
    return any(_lacks_spaces(sample[side]) or _word_with_mark(sample[side]) for side in sides)


def decide_raw(
    pairs: Pairs, raw: bool | None, sides: Sequence[int] = (SOURCE, TARGET)
) -> tuple[Pairs, bool | None]:
    """For work whose result does not index tokens: `raw`, or if it is None and the text is raw, True.

    The pairs come back too, since the start of an iterator has been read.
    """
    pairs = streamed(pairs)
    if raw is not None:
        return pairs, raw
    if isinstance(pairs, Corpus):
        start = pairs
    else:
        first = list(islice(pairs, SAMPLE_PAIRS))
        start, pairs = Corpus(first), chain(first, pairs)
    if not is_untokenized(start, sides):
        return pairs, None
    _log.info("the text is not tokenised, so it is read as with --raw; --tokenized splits it at white space")
    return pairs, True


def _sample(batch: Batch) -> list[list[str]]:
    """Lists of tokens are left out: they are tokenised, whatever they look like."""
    sides = (batch.sources[:SAMPLE_PAIRS], batch.targets[:SAMPLE_PAIRS])
    return [
        [line[:_SAMPLE_CHARACTERS] for line in lines if not isinstance(line, TokenLine)] for lines in sides
    ]


def _lacks_spaces(lines: list[str]) -> bool:
    """Counts the places at which the tokeniser parts two letters, which it does only in such scripts."""
    tokens = sum(len(line.split()) for line in lines)
    breaks = sum(
        end == start and _is_letter(line[end - 1]) and _is_letter(line[end])
        for line in lines
        if not line.isascii()
        for (_, end), (start, _) in pairwise(_core.token_offsets(line, RAW))
    )
    return breaks > 1 and tokens + breaks >= _WORDS_PER_TOKEN * tokens


def _word_with_mark(lines: list[str]) -> str | None:
    """A token such as "Europe,", if the text joins more punctuation marks to words than it sets apart."""
    # Subwords belong to another program's vocabulary, whatever punctuation they hold.
    if any("\u2581" in line or "@@ " in line for line in lines):
        return None
    marked = [token for line in lines for token in _marked_tokens(line.split())]
    # A tokeniser may have written a character as an entity, which ends in a semicolon.
    joined = [token for token in marked if any(map(_is_letter, token)) and "&" not in token]
    apart = sum(all(map(_is_mark, token)) for token in marked)
    return joined[0] if len(joined) > max(apart, _MARKS_PER_LINE * len(lines)) else None


def _marked_tokens(tokens: list[str]) -> Iterator[str]:
    """The tokens that end in a mark. A full stop inside a line may be part of an abbreviation."""
    yield from (token for token in tokens[:-1] if token[-1] != "." and _is_mark(token[-1]))
    yield from (token for token in tokens[-1:] if _is_mark(token[-1]))


@cache
def _is_mark(character: str) -> bool:
    """Wide marks are left out. Their scripts have no spaces, so any that the text has are a segmenter's."""
    name = unicodedata.name(character, "")
    is_wide = unicodedata.east_asian_width(character) in ("W", "F")
    return (
        unicodedata.category(character) == "Po" and not is_wide and any(part in name for part in _MARK_NAMES)
    )


def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM"
