"""Sentence pairs whose sides are strings or lists of tokens, with their links."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, tee, zip_longest
from operator import itemgetter
from typing import TypeVar

from ssmt.alignment.aligner import Aligner, Pairs
from ssmt.alignment.linking import SOFT_THRESHOLD, Alignment, Span
from ssmt.alignment.untokenized import SAMPLE_PAIRS, decide_raw
from ssmt.data.corpus import Corpus, streamed
from ssmt.data.sides import SOURCE, TARGET
from ssmt.data.tokenizers import RAW, WHITESPACE, token_offsets
from ssmt.errors import InputError, LinkError
from ssmt.formats.links import Link
from ssmt.formats.token_line import TokenLine

T = TypeVar("T")
U = TypeVar("U")


class Side:
    """`tokens` is None for a string. The `text` of a list is its `line` with the spaces inside its tokens."""

    def __init__(self, line: str) -> None:
        self.line = line
        self.tokens = line.tokens if isinstance(line, TokenLine) else None
        self.text = line if self.tokens is None else " ".join(token or "_" for token in self.tokens)

    def __len__(self) -> int:
        return len(self.text if self.tokens is None else self.tokens)

    @cached_property
    def words(self) -> list[Span]:
        """The offsets in `text` of the units that take a tag."""
        return token_offsets(self.line, WHITESPACE)

    def characters(self, start: int, end: int) -> Span:
        return (start, end) if self.tokens is None else (self.words[start][0], self.words[end - 1][1])

    def cuts_word(self, start: int, end: int) -> bool:
        inner = (at for at in (start, end) if self.tokens is None and 0 < at < len(self.text))
        return any(not any(map(str.isspace, self.text[at - 1 : at + 1])) for at in inner)


class LinkedSides:
    """Links from the aligner's `source` tokens to the `target` tokens, which are the caller's if it gave any.

    The alignment's own tokens may be parts of the caller's. `source` has their offsets.
    """

    def __init__(self, sides: list[Side], alignment: Alignment) -> None:
        self.sides, self.raw = sides, alignment.raw
        self.source, self._target_offsets = alignment.source_offsets, alignment.target_offsets
        self.links, self.probabilities = alignment.links, alignment.probabilities
        target = sides[TARGET]
        if target.tokens is None:
            self.target = [target.text[start:end] for start, end in self._target_offsets]
            return
        self.target = target.tokens
        merged: dict[Link, float] = {}
        for (source, part), posterior in zip(self.links, self.probabilities, strict=True):
            for token in _overlapping(target.words, self._target_offsets[part]):
                merged[source, token] = max(posterior, merged.get((source, token), 0.0))
        self.links, self.probabilities = list(merged), list(merged.values())

    def source_tokens(self, characters: Span) -> range:
        return _overlapping(self.source, characters)

    def target_span(self, start: int, end: int) -> Span:
        """A run of target tokens, in the units of the side that the caller gave."""
        if self.sides[TARGET].tokens is not None:
            return start, end
        return self._target_offsets[start][0], self._target_offsets[end - 1][1]


def through_aligner(
    aligner: Aligner, pairs: Pairs, raw: bool | None, deciding: Sequence[int], threads: int | None
) -> Iterator[LinkedSides]:
    """If `raw` is None, the strings on the `deciding` sides show whether the text needs tokenising."""
    rest = _sides(pairs)
    first = list(islice(rest, SAMPLE_PAIRS))
    deciding = [side for side in deciding if all(pair[side].tokens is None for pair in first)]
    _, raw = decide_raw([(source.text, target.text) for source, target in first], raw, deciding)
    raw = aligner.info()["raw"] if raw is None else raw

    def for_aligner(pair: list[Side]) -> tuple[str, str]:
        # An aligner of raw text knows only its own tokens, so it gets the text, and links parts of tokens.
        source, target = (side.text if raw else side.line for side in pair)
        return source, target

    ours, theirs = tee(chain(first, rest))
    given = pairs if isinstance(pairs, Corpus) and not pairs.has_tokens else map(for_aligner, theirs)
    del theirs
    # Refined links would draw a neighbouring particle or preposition into a name.
    alignments = aligner.stream(given, select="posterior", threshold=SOFT_THRESHOLD, raw=raw, threads=threads)
    for alignment, pair in zip(alignments, ours, strict=True):
        yield LinkedSides(pair, alignment)


def through_links(rows: Iterable[list[Link]], pairs: Pairs, *, raw: bool) -> Iterator[LinkedSides]:
    for number, (pair, links) in enumerate(paired(_sides(pairs), rows, "links", LinkError), 1):
        texts = pair[SOURCE].line, pair[TARGET].line
        alignment = Alignment(*texts, RAW if raw else WHITESPACE, links, [1.0] * len(links), None)
        sources, targets = len(alignment.source_offsets), len(alignment.target_offsets)
        for source, target in links:
            if not (0 <= source < sources and 0 <= target < targets):
                raise LinkError(
                    f"line {number} of the links has {source}-{target}, but its pair has {sources} and "
                    f"{targets} tokens; links count from 0, source first"
                )
        yield LinkedSides(pair, alignment)


def paired(
    pairs: Iterable[T], rows: Iterable[U], name: str, error: type[InputError] = InputError
) -> Iterator[tuple[T, U]]:
    for count, (pair, row) in enumerate(zip_longest(pairs, rows)):
        if pair is None or row is None:
            ended, other = ("pairs", name) if pair is None else (name, "pairs")
            raise error(f"the {ended} end after {count:,}, before the {other}; give each pair its {name}")
        yield pair, row


def _sides(pairs: Pairs) -> Iterator[list[Side]]:
    return (list(map(Side, pair)) for pair in streamed(pairs))


def _overlapping(offsets: list[Span], characters: Span) -> range:
    """The tokens that share a character with a span."""
    start, end = characters
    return range(
        bisect_right(offsets, start, key=itemgetter(1)), bisect_left(offsets, end, key=itemgetter(0))
    )
