"""Tells translations from misaligned and truncated pairs, with no labels.

For each kind of synthetic noise, logistic regression gives the likelihood ratio of that noise to clean pairs.
The corpus is a mixture of clean pairs and of these kinds, so rounds of training alternate with estimates of
their shares, and of which pairs are clean. Bayes' rule then gives odds that suit this corpus.
"""

import random
from collections.abc import Sequence

import numpy

from ssmt import _core
from ssmt.corpora.filtering.aligners import FoldAligners, Measures
from ssmt.corpora.filtering.features import LEADING_FEATURES, Features, Floats
from ssmt.corpora.filtering.regression import fit_log_ratio, product
from ssmt.corpora.filtering.sampling import SampledPair, subsample
from ssmt.corpora.filtering.synthetic import MISMATCHES, NEAR_MISSES, NOISES, spoiled
from ssmt.data.sides import SOURCE

# The classifier learns from this many of the corpus's pairs, and from this many of each kind of noise.
_REAL_EXAMPLES, _WRONG_EXAMPLES = 3_000, 1_000
_ROUNDS = 4
# A fit to fewer pairs than this would learn their wrong ones as clean. The prior weights and this share of
# each kind of noise are used instead.
_FEWEST_FITTED, _PRIOR_SHARE = 30, 0.015
# A pair counts as clean in training as if noise were this many times as common as it is. A wrong pair among
# the clean ones does more harm than a clean one that is left out.
_SUSPICION = 2.0
# No pair counts as clean whose length ratio is further from the usual than this many median deviations,
# and this much more.
_MOST_DEVIATIONS, _RATIO_SLACK = 6, 0.5
# Each kind of noise has at least this share, and all together at most this.
_LEAST_SHARE, _MOST_NOISE = 0.002, 0.9
# The shares are estimated as if the corpus had this many more clean pairs, in this many steps.
_PRIOR_PAIRS, _SHARE_STEPS = 10, 30


class NoiseClassifier:
    def __init__(
        self,
        job: _core.Job,
        aligners: FoldAligners,
        sample: Sequence[SampledPair],
        changed_numbers: float | None,
        seed: int,
    ) -> None:
        """`changed_numbers` is the share of the corpus's pairs that have that fault, or None to allow it."""
        self._aligners = aligners
        generator, judged = random.Random(seed), subsample(sample, _REAL_EXAMPLES)
        pairs, keys = [(pair.source, pair.target) for pair in judged], [pair.key for pair in judged]
        real = _aligned(aligners.measure(job, pairs, keys))
        wrong = [
            _aligned(aligners.measure(job, *spoiled(sample, noise, _WRONG_EXAMPLES, generator)))
            for noise in NOISES
        ]
        self._features = Features(real, with_numbers=changed_numbers is not None)
        self._weights, shares = fit_mixture(
            self._features.of(real), list(map(self._features.of, wrong)), changed_numbers or 0
        )
        self.log_priors = numpy.log(shares / (1 - shares.sum()))

    def log_ratios(self, job: _core.Job, pairs: Sequence[tuple[str, str]], keys: Sequence[int]) -> Floats:
        """Each pair's log likelihood ratio for each of the `NOISES`, or NaN if it is too long to align."""
        return product(self._features.of(self._aligners.measure(job, pairs, keys)), self._weights)


def _aligned(measures: Measures) -> Measures:
    return measures[~numpy.isnan(measures).any(axis=(1, 2))]


def fit_mixture(real: Floats, wrong: list[Floats], changed_numbers: float) -> tuple[Floats, Floats]:
    """A column of weights for each kind of noise, and each kind's share of the `real` pairs."""
    priors = _prior_weights(real.shape[1])
    if len(real) < _FEWEST_FITTED:
        return priors.T, numpy.full(len(wrong), _PRIOR_SHARE)
    # Wrong pairs that are worse than any synthetic one would be learned as a kind of clean pair.
    ratios = abs(real[:, LEADING_FEATURES.index("length ratio")])
    is_plausible = ratios <= _MOST_DEVIATIONS * numpy.median(ratios) + _RATIO_SLACK
    columns, clean = list(numpy.zeros_like(priors)), is_plausible.astype(numpy.float64)
    for number in range(_ROUNDS):
        columns = [fit_log_ratio(real, clean, *kind) for kind in zip(wrong, priors, columns, strict=True)]
        weights = numpy.column_stack(columns)
        ratios = product(real, weights)
        shares = _shares(ratios, [product(rows, weights) for rows in wrong], changed_numbers)
        noisy = _SUSPICION * product(numpy.exp(ratios.clip(max=50)), shares)
        # The first round's ratios are to the whole corpus, and later ones to its clean pairs.
        clean = 1 / (1 + noisy / (1 - shares.sum())) if number else (1 - noisy).clip(min=0)
        clean *= is_plausible
    return weights, shares


def _prior_weights(width: int) -> Floats:
    """These decide for a handful of pairs: a misaligned pair scores low, and a truncated side is short."""
    weights = numpy.zeros((len(NOISES), width))
    for row, noise in zip(weights, NOISES, strict=True):
        is_misaligned = noise.reason == "misaligned"
        row[: len(LEADING_FEATURES)] = (
            (3, -5, 0) if is_misaligned else (-3, 0, 2 if noise.short_side == SOURCE else -2)
        )
    return weights


def _shares(real: Floats, wrong: list[Floats], changed_numbers: float) -> Floats:
    """Each kind's share, from the log ratios of the real pairs and of the synthetic ones.

    Hardly any clean pair looks worse than the median example of a noise. So the real pairs that do are
    counted, and EM finds the shares that explain those counts, since a pair may look like several kinds.
    """
    medians = numpy.array(
        [numpy.median(rows[:, kind]) if len(rows) else numpy.inf for kind, rows in enumerate(wrong)]
    )
    observed = (real > medians).sum(axis=0) / (len(real) + _PRIOR_PAIRS)
    rates = numpy.array([((rows >= medians).sum(axis=0) + 0.01) / (len(rows) + 1) for rows in wrong])
    shares = numpy.ones(len(wrong))
    for _ in range(_SHARE_STEPS):
        shares = shares * (rates @ (observed / (shares @ rates + 1e-9))) / rates.sum(axis=1)
    # Free translations look like near misses, and in a phrase book many synthetic ones are right. So near
    # misses are taken to be no commoner than the plainer faults that come with them.
    mismatches, near_misses = ([NOISES.index(noise) for noise in kind] for kind in (MISMATCHES, NEAR_MISSES))
    shares[near_misses] = shares[near_misses].clip(max=shares[mismatches].mean() + changed_numbers)
    shares += _LEAST_SHARE
    return shares / max(1, shares.sum() / _MOST_NOISE)
