"""Turns the measures of pairs into the classifier's features, which are all of about unit size."""

import numpy
from numpy.typing import NDArray

from ssmt import _core
from ssmt.corpora.filtering.aligners import Measures

Floats = NDArray[numpy.float64]

# These features come first, so that the classifier can give them weights before it has seen any pair.
LEADING_FEATURES = ("constant", "score", "length ratio")
# This many characters are added to each side's length, since the ratio of short sides says little.
_LENGTH_SMOOTHING = 4
# Evidence grows with the root of a pair's tokens. It is 1 at the first length, and stops at the second.
_USUAL_TOKENS, _MOST_TOKENS = 36, 144
# Scores are modelled apart below this quantile of the corpus's, where the wrong pairs are.
_LOW_SCORES = 0.3


class Features:
    """Lengths and scores are taken relative to those of the `usual` pairs."""

    def __init__(self, usual: Measures, *, with_numbers: bool) -> None:
        self._with_numbers = with_numbers
        usual = usual if len(usual) else numpy.zeros((1, *usual.shape[1:]), usual.dtype)
        self._ratio = numpy.median(_length_ratio(usual))
        self._low_score = numpy.quantile(_column(usual, "score")[0], _LOW_SCORES)

    def of(self, measures: Measures) -> Floats:
        """A row for each pair. Extreme values are clipped, so that no one feature decides."""

        def column(name: str) -> Floats:
            return _column(measures, name)

        def exceeds_other_side(name: str) -> Floats:
            return numpy.where(column(name) > column(name)[::-1], 2.0, 0.0)

        score = column("score")[0].clip(-3, 6)
        size = numpy.sqrt(column("tokens").sum(axis=0).clip(max=_MOST_TOKENS) / _USUAL_TOKENS)
        ratio = 3 * (_length_ratio(measures) - self._ratio).clip(-1.5, 1.5) * size
        of_pair = [
            numpy.ones(len(measures)),
            score * size,
            ratio,
            abs(ratio),
            score,
            numpy.minimum(score - self._low_score, 0) * size,
            size,
            numpy.log1p(column("own_names").min(axis=0)),
            numpy.log1p(column("unmatched_marks")[0]),
        ]
        of_each_side = [
            3 * column("linked"),
            2 * column("linked_at_start"),
            2 * column("linked_at_end"),
            numpy.log1p(column("longest_gap")),
            numpy.log1p(column("unmatched_numbers")) * self._with_numbers,
            numpy.log1p(column("own_names")),
            exceeds_other_side("final_mark"),
            exceeds_other_side("inner_stops"),
        ]
        return numpy.vstack([*of_pair, *of_each_side]).T


def _column(measures: Measures, name: str) -> Floats:
    """A row for the source and one for the target."""
    return measures[:, :, _core.PAIR_MEASURES.index(name)].T.astype(float)


def _length_ratio(measures: Measures) -> Floats:
    source, target = numpy.log(_column(measures, "characters") + _LENGTH_SMOOTHING)
    return numpy.asarray(target - source)
