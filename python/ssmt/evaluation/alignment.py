"""Alignment error rate, precision, recall and F."""

import operator
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from ssmt.errors import InputError
from ssmt.formats.links import GoldLinks, Link

if TYPE_CHECKING:
    from ssmt.data.gold import GoldCorpus


@dataclass(frozen=True)
class AlignmentScores:
    """In percent. Precision is against the possible links and recall against the sure ones."""

    aer: float
    precision: float
    recall: float
    f: float

    def as_dict(self) -> dict[str, float]:
        return asdict(self)

    def __str__(self) -> str:
        return f"AER {self.aer:.2f}  precision {self.precision:.2f}  recall {self.recall:.2f}  F {self.f:.2f}"


class _HasLinks(Protocol):
    @property
    def links(self) -> Iterable[Link]: ...


_Row: TypeAlias = Iterable[Link] | _HasLinks


def evaluate_alignment(
    links: Iterable[_Row], gold: "Iterable[GoldLinks | _Row] | GoldCorpus"
) -> AlignmentScores:
    """Scores the links of each sentence pair, with counts summed over all the pairs.

    A pair's links are an `Alignment` or a list of (i, j). Gold links that are given so are all sure.
    """
    found = [_links_of(f"links[{index}]", row) for index, row in enumerate(links)]
    return _scores(
        found,
        [
            row if isinstance(row, GoldLinks) else GoldLinks(_links_of(f"gold[{index}]", row))
            for index, row in enumerate(getattr(gold, "links", gold))
        ],
    )


def _links_of(name: str, row: Any) -> frozenset[Link]:
    try:
        return frozenset((operator.index(i), operator.index(j)) for i, j in getattr(row, "links", row))
    except (TypeError, ValueError):
        raise InputError(
            f"{name} is {row!r:.60}; give each sentence pair an Alignment, or a list of links such as (0, 1)"
        ) from None


def _scores(found: list[frozenset[Link]], gold: list[GoldLinks]) -> AlignmentScores:
    if len(found) != len(gold):
        raise InputError(
            f"the links have {len(found)} lines but the gold links have {len(gold)}; "
            "give one line for each sentence pair in both (blank lines count, even at the end)"
        )
    sure = sum(len(pair.sure) for pair in gold)
    if not sure:
        raise InputError("the gold links have no sure link, so recall is undefined; write sure links as i-j")
    proposed = sum(map(len, found))
    sure_hits = sum(len(ours & pair.sure) for ours, pair in zip(found, gold, strict=True))
    possible_hits = sum(len(ours & pair.possible) for ours, pair in zip(found, gold, strict=True))
    precision = 100 * possible_hits / proposed if proposed else 0.0
    recall = 100 * sure_hits / sure
    return AlignmentScores(
        aer=100 - 100 * (sure_hits + possible_hits) / (proposed + sure),
        precision=precision,
        recall=recall,
        f=2 * precision * recall / (precision + recall) if recall else 0.0,
    )
