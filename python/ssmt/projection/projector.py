"""Projects spans and tags from the source of each sentence pair to its target."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from operator import itemgetter
from typing import NamedTuple, TypeVar

from ssmt import _core
from ssmt.alignment.aligner import Aligner, Pairs
from ssmt.alignment.linking import SOFT_THRESHOLD, Alignment, Span
from ssmt.alignment.untokenized import decide_raw
from ssmt.data.corpus import streamed
from ssmt.data.forced_links import LinkRows
from ssmt.data.sides import SOURCE, TARGET
from ssmt.data.tokenizers import RAW, WHITESPACE
from ssmt.errors import InputError, LinkError, warn
from ssmt.formats.links import Link
from ssmt.projection import schemes
from ssmt.projection.boundaries import ProjectedSpan, SoftLinks
from ssmt.runtime.arguments import one_of, share

# Spans and tags with a lower confidence are dropped, since a missing label does less harm than a wrong one.
DEFAULT_MIN_CONFIDENCE = 0.3
UNTAGGED = "_"
# These sides decide whether text is raw. A tagged source has its tokens already, whatever they look like.
SPAN_SIDES, TAG_SIDES = (SOURCE, TARGET), (TARGET,)

T = TypeVar("T")
U = TypeVar("U")


class ProjectedTags(NamedTuple):
    """A tag for each target token. The confidence is None for a token to which no tag was projected."""

    tokens: list[str]
    tags: list[str]
    confidences: list[float | None]


@dataclass
class ProjectionCounts:
    """How many spans were projected or dropped so far, and how many target tokens got a plain tag."""

    projected: int = 0
    unlinked: int = 0
    unsure: int = 0
    overlapping: int = 0
    tagged_tokens: int = 0
    untagged_tokens: int = 0

    @property
    def dropped(self) -> int:
        return self.unlinked + self.unsure + self.overlapping

    def __str__(self) -> str:
        spans = (
            f"projected {self.projected:,} of {self.projected + self.dropped:,} spans; dropped "
            f"{self.unlinked:,} with no links, {self.unsure:,} unsure and {self.overlapping:,} overlapping"
        )
        tokens = self.tagged_tokens + self.untagged_tokens
        tags = f"tagged {self.tagged_tokens:,} of {tokens:,} tokens"
        return spans if not tokens else f"{spans}; {tags}" if self.projected + self.dropped else tags


class Projector:
    """Projects labels through an aligner's link posteriors, or through a given list of links for each pair.

    `raw` tokenises the text first. By default that is done if the text is raw or the aligner was trained so,
    and never with given links. Labels with a confidence under `min_confidence` are dropped, and counted in
    `counts`.
    """

    def __init__(
        self,
        through: Aligner | LinkRows,
        *,
        raw: bool | None = None,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
        threads: int | None = None,
    ) -> None:
        self._links_from = through if isinstance(through, Aligner) else [sorted(set(row)) for row in through]
        self._raw = raw
        self._min_confidence = share("the minimum confidence", min_confidence)
        self._threads = threads
        self.counts = ProjectionCounts()

    def spans(
        self, pairs: Pairs, spans: Iterable[Iterable[Span]], *, disjoint: bool = False
    ) -> Iterator[list[ProjectedSpan | None]]:
        """Yields, for each pair, where its character spans lie in the target. A dropped span is None.

        With `disjoint` the results never overlap.
        """
        inside_words = 0
        for index, (alignment, row) in enumerate(
            _paired(self._alignments(pairs, SPAN_SIDES), spans, "spans")
        ):
            sources = []
            for start, end in row:
                if not 0 <= start < end <= len(alignment.source_text):
                    raise InputError(f"spans[{index}]: ({start}, {end}) is empty or outside the source text")
                sources.append(_tokens_under(alignment, start, end))
                inside_words += not alignment.raw and _cuts_token(alignment.source_text, start, end)
            offsets = alignment.target_offsets
            yield [
                span and span._replace(start=offsets[span.start][0], end=offsets[span.end - 1][1])
                for span in self._place(SoftLinks(alignment), sources, disjoint=disjoint)
            ]
        if inside_words:
            warn(
                f"{inside_words:,} of the spans start or end inside a token, and were widened to it; "
                "if the text is not tokenised, give --raw"
            )

    def tags(
        self, pairs: Pairs, tags: Iterable[Sequence[str]], *, scheme: str | None = None
    ) -> Iterator[ProjectedTags]:
        """Projects `tags`, which has one tag for each whitespace-separated word of each source.

        `scheme` is the tagging scheme to write, one of `SCHEMES`. By default it is guessed from the tags.
        """
        rows = list(tags)
        scheme = one_of("the scheme", scheme or schemes.find_scheme(rows), schemes.SCHEMES)
        blank = schemes.OUTSIDE if any(schemes.OUTSIDE in row for row in rows) else UNTAGGED
        for index, (alignment, row) in enumerate(_paired(self._alignments(pairs, TAG_SIDES), rows, "tags")):
            words = _core.token_offsets(alignment.source_text, WHITESPACE)
            if len(row) != len(words):
                raise InputError(f"tags[{index}] has {len(row)} tags for {len(words)} words; give one each")
            if scheme == schemes.PLAIN:
                yield self._plain_tags(alignment, zip(words, row, strict=True), blank)
            else:
                yield self._span_tags(alignment, words, schemes.decode(row), scheme)

    def _span_tags(
        self, alignment: Alignment, words: list[Span], spans: list[schemes.TaggedSpan], scheme: str
    ) -> ProjectedTags:
        sources = [_tokens_under(alignment, words[start][0], words[end - 1][1]) for start, end, _ in spans]
        confidences: list[float | None] = [None] * len(alignment.target)
        kept = []
        for span, place in zip(spans, self._place(SoftLinks(alignment), sources, disjoint=True), strict=True):
            if place:
                kept.append(span._replace(start=place.start, end=place.end))
                confidences[place.start : place.end] = [place.confidence] * (place.end - place.start)
        return ProjectedTags(alignment.target, schemes.encode(kept, len(confidences), scheme), confidences)

    def _plain_tags(
        self, alignment: Alignment, words: Iterable[tuple[Span, str]], blank: str
    ) -> ProjectedTags:
        links = SoftLinks(alignment)
        votes: list[dict[str, float]] = [{} for _ in alignment.target]
        for (start, end), tag in words:
            for target, vote in links.link_probabilities(_tokens_under(alignment, start, end)).items():
                votes[target][tag] = votes[target].get(tag, 0.0) + vote
        result = ProjectedTags(alignment.target, [blank] * len(votes), [None] * len(votes))
        for target, tag_votes in enumerate(votes):
            tag, vote = max(tag_votes.items(), key=itemgetter(1), default=(blank, 0.0))
            confidence = vote / max(1.0, sum(tag_votes.values()))
            if tag_votes and confidence >= self._min_confidence:
                result.tags[target], result.confidences[target] = tag, confidence
                self.counts.tagged_tokens += 1
            else:
                self.counts.untagged_tokens += 1
        return result

    def _place(self, links: SoftLinks, sources: list[range], *, disjoint: bool) -> list[ProjectedSpan | None]:
        """Places the spans in order of confidence. With `disjoint`, later ones avoid the tokens taken."""
        places = [links.place(tokens) for tokens in sources]
        linked = [(index, place) for index, place in enumerate(places) if place]
        self.counts.unlinked += len(places) - len(linked)
        placed: list[ProjectedSpan | None] = [None] * len(places)
        taken: set[int] = set()
        for index, best in sorted(linked, key=lambda item: -item[1].confidence):
            place = links.place(sources[index], taken) if taken else best
            if best.confidence < self._min_confidence:
                self.counts.unsure += 1
            elif place is None or place.confidence < self._min_confidence:
                self.counts.overlapping += 1
            else:
                self.counts.projected += 1
                placed[index] = place
                if disjoint:
                    taken.update(range(place.start, place.end))
        return placed

    def _alignments(self, pairs: Pairs, sides: Sequence[int]) -> Iterator[Alignment]:
        if isinstance(self._links_from, Aligner):
            aligner = self._links_from
            pairs, raw = decide_raw(pairs, self._raw, sides)
            raw = aligner.info()["raw"] if raw is None else raw
            return aligner.stream(pairs, threshold=SOFT_THRESHOLD, raw=raw, threads=self._threads)
        numbered = enumerate(_paired(streamed(pairs), self._links_from, "links", LinkError), 1)
        return (self._from_given_links(number, pair, links) for number, (pair, links) in numbered)

    def _from_given_links(self, number: int, pair: tuple[str, str], links: list[Link]) -> Alignment:
        alignment = Alignment(*pair, RAW if self._raw else WHITESPACE, links, [1.0] * len(links), None)
        sources, targets = len(alignment.source), len(alignment.target)
        for source, target in links:
            if not (0 <= source < sources and 0 <= target < targets):
                raise LinkError(
                    f"line {number} of the links has {source}-{target}, but its pair has {sources} and "
                    f"{targets} tokens; links count from 0, source first"
                )
        return alignment


def _tokens_under(alignment: Alignment, start: int, end: int) -> range:
    """The source tokens that share a character with the span."""
    offsets = alignment.source_offsets
    return range(
        bisect_right(offsets, start, key=itemgetter(1)), bisect_left(offsets, end, key=itemgetter(0))
    )


def _cuts_token(text: str, start: int, end: int) -> bool:
    return any(0 < at < len(text) and not any(map(str.isspace, text[at - 1 : at + 1])) for at in (start, end))


def _paired(
    pairs: Iterable[T], rows: Iterable[U], name: str, error: type[InputError] = InputError
) -> Iterator[tuple[T, U]]:
    for count, (pair, row) in enumerate(zip_longest(pairs, rows)):
        if pair is None or row is None:
            ended, other = ("pairs", name) if pair is None else (name, "pairs")
            raise error(f"the {ended} end after {count:,}, before the {other}; give each pair its {name}")
        yield pair, row
