"""Projects spans and tags from the source of each sentence pair to its target."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

from ssmt.alignment.aligner import Aligner, Pairs
from ssmt.data.forced_links import LinkRows
from ssmt.data.sides import SOURCE, TARGET
from ssmt.errors import InputError, warn
from ssmt.projection import schemes
from ssmt.projection.boundaries import ProjectedSpan, SoftLinks
from ssmt.projection.pairs import LinkedSides, paired, through_aligner, through_links
from ssmt.projection.spans import LabelledSpan, span_parts
from ssmt.projection.tag_numbers import TagNumbers, plain_rows
from ssmt.runtime.arguments import one_of, share

# Spans and tags with a lower confidence are dropped, since a missing label does less harm than a wrong one.
DEFAULT_MIN_CONFIDENCE = 0.3
# These sides decide whether text is raw. A tagged source has its tokens already, whatever they look like.
SPAN_SIDES, TAG_SIDES = (SOURCE, TARGET), (TARGET,)


class ProjectedTags(NamedTuple):
    """A tag for each target token. The confidence is None for a token to which no tag was projected."""

    tokens: list[str]
    tags: list[Any]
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
    `counts`. A side of a pair is a string, or a list of tokens, which are kept as they are.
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
        self, pairs: Pairs, spans: Iterable[Iterable[Sequence[Any]]], *, disjoint: bool = False
    ) -> Iterator[list[ProjectedSpan | LabelledSpan | None]]:
        """Yields, for each pair, where its spans lie in the target. A dropped span is None.

        (start, end, label) gives the same, and (start, end) gives (start, end, confidence). Offsets count the
        characters of a string, and the tokens of a list. With `disjoint` the results never overlap.
        """
        inside_words = 0
        for index, (pair, row) in enumerate(paired(self._linked(pairs, SPAN_SIDES), spans, "spans")):
            parts = [span_parts(f"spans[{index}]", span) for span in row]
            source = pair.sides[SOURCE]
            for start, end, _ in parts:
                if not 0 <= start < end <= len(source):
                    raise InputError(f"spans[{index}]: ({start}, {end}) is empty or outside the source text")
                inside_words += not pair.raw and source.cuts_word(start, end)
            sources = [pair.source_tokens(source.characters(start, end)) for start, end, _ in parts]
            places = self._place(SoftLinks(pair), sources, disjoint=disjoint)
            yield [
                place and _moved(pair.target_span(place.start, place.end), labels, place.confidence)
                for place, (_, _, labels) in zip(places, parts, strict=True)
            ]
        if inside_words:
            warn(
                f"{inside_words:,} of the spans start or end inside a token, and were widened to it; "
                "if the text is not tokenised, give --raw"
            )

    def tags(
        self,
        pairs: Pairs,
        tags: Iterable[Iterable[str] | Iterable[int]],
        *,
        scheme: str | None = None,
        names: Sequence[str] | Mapping[int, str] | None = None,
    ) -> Iterator[ProjectedTags]:
        """Projects `tags`, which has one tag for each token, or whitespace-separated word, of each source.

        `scheme` is the tagging scheme to write, one of `SCHEMES`. By default it is guessed from the tags.
        Integer tags give integers. `names` has their names; `TagNumbers` tells what happens without.
        """
        rows = plain_rows("tags", tags)
        if numbers := TagNumbers.of(rows, names, scheme):
            rows, scheme = numbers.named(rows), scheme or numbers.scheme
        scheme = one_of("the scheme", scheme or schemes.find_scheme(rows), schemes.SCHEMES)
        blank = schemes.OUTSIDE if any(schemes.OUTSIDE in row for row in rows) else schemes.UNTAGGED
        for index, (pair, row) in enumerate(paired(self._linked(pairs, TAG_SIDES), rows, "tags")):
            words = pair.sides[SOURCE].words
            if len(row) != len(words):
                raise InputError(f"tags[{index}] has {len(row)} tags for {len(words)} words; give one each")
            if scheme == schemes.PLAIN:
                result = self._plain_tags(pair, row, blank)
            else:
                result = self._span_tags(pair, schemes.decode(row), scheme)
            yield result._replace(tags=numbers.numbered(result.tags)) if numbers else result

    def _span_tags(self, pair: LinkedSides, spans: list[schemes.TaggedSpan], scheme: str) -> ProjectedTags:
        words = pair.sides[SOURCE].words
        sources = [pair.source_tokens((words[start][0], words[end - 1][1])) for start, end, _ in spans]
        confidences: list[float | None] = [None] * len(pair.target)
        kept = []
        for span, place in zip(spans, self._place(SoftLinks(pair), sources, disjoint=True), strict=True):
            if place:
                kept.append(span._replace(start=place.start, end=place.end))
                confidences[place.start : place.end] = [place.confidence] * (place.end - place.start)
        return ProjectedTags(pair.target, schemes.encode(kept, len(confidences), scheme), confidences)

    def _plain_tags(self, pair: LinkedSides, tags: list[str], blank: str) -> ProjectedTags:
        links = SoftLinks(pair)
        votes: list[dict[str, float]] = [{} for _ in pair.target]
        for word, tag in zip(pair.sides[SOURCE].words, tags, strict=True):
            for target, vote in links.link_probabilities(pair.source_tokens(word)).items():
                votes[target][tag] = votes[target].get(tag, 0.0) + vote
        result = ProjectedTags(pair.target, [blank] * len(votes), [None] * len(votes))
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

    def _linked(self, pairs: Pairs, sides: Sequence[int]) -> Iterator[LinkedSides]:
        if isinstance(self._links_from, Aligner):
            return through_aligner(self._links_from, pairs, self._raw, sides, self._threads)
        return through_links(self._links_from, pairs, raw=bool(self._raw))


def _moved(ends: tuple[int, int], labels: tuple[Any, ...], confidence: float) -> ProjectedSpan | LabelledSpan:
    if not labels:
        return ProjectedSpan(*ends, confidence)
    span = LabelledSpan((*ends, *labels))
    span.confidence = confidence
    return span
