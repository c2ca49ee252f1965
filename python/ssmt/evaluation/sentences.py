"""Scores of sentence alignments, as Sennrich and Volk (2010) define them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ssmt.errors import InputError
from ssmt.formats.beads import Indexes


@dataclass(frozen=True)
class SentenceScores:
    """In percent. A bead is strictly right if it equals a gold one, and laxly if it shares a pair with one.

    Precision is over all beads, and recall over the gold ones that have both sides.
    """

    f1: float
    precision: float
    recall: float
    lax_f1: float
    lax_precision: float
    lax_recall: float

    def as_dict(self) -> dict[str, float]:
        return asdict(self)

    def __str__(self) -> str:
        return (
            f"strict F1 {self.f1:.2f}  precision {self.precision:.2f}  recall {self.recall:.2f}\n"
            f"lax F1 {self.lax_f1:.2f}  precision {self.lax_precision:.2f}  recall {self.lax_recall:.2f}"
        )


def evaluate_sentences(found: Iterable[Iterable[Any]], gold: Iterable[Iterable[Any]]) -> SentenceScores:
    """Each has a list of beads for each document. A bead is a `Bead`, or its two lists of indexes."""
    outputs, references = ([_distinct(beads) for beads in documents] for documents in (found, gold))
    if len(outputs) != len(references):
        raise InputError(
            f"the beads are of {len(outputs)} documents but the gold beads of {len(references)}; "
            "give the same documents in the same order"
        )
    matches = [[{bead for bead in beads if all(bead)} for beads in side] for side in (references, outputs)]
    if not any(matches[0]):
        raise InputError("no gold bead has both sides, so there is nothing to score")
    precisions, recalls = _shares_right(outputs, references), _shares_right(*matches)
    strict, lax = (
        (2 * p * r / (p + r) if p + r else 0.0, p, r) for p, r in zip(precisions, recalls, strict=True)
    )
    return SentenceScores(*strict, *lax)


def _distinct(beads: Iterable[Any]) -> set[Indexes]:
    try:
        sides = [bead[-2:] if hasattr(bead, "source_indexes") else bead for bead in beads]
        return {(tuple(sorted(source)), tuple(sorted(target))) for source, target in sides} - {((), ())}
    except (TypeError, ValueError):
        raise InputError(
            "give a list of beads for each document, such as [[([0], [0, 1])]] for one"
        ) from None


def _shares_right(judged: Sequence[set[Indexes]], references: Sequence[set[Indexes]]) -> tuple[float, float]:
    """The percentages that are strictly and laxly right."""
    strict = lax = 0
    for beads, reference in zip(judged, references, strict=True):
        targets_of: dict[int, list[set[int]]] = {}
        for source, target in reference:
            targets = set(target)
            for index in source:
                targets_of.setdefault(index, []).append(targets)
        strict += len(beads & reference)
        lax += sum(
            any(targets.intersection(target) for index in source for targets in targets_of.get(index, []))
            for source, target in beads - reference
        )
    total = max(sum(map(len, judged)), 1)
    return 100 * strict / total, 100 * (strict + lax) / total
