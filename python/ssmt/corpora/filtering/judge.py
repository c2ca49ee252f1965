"""Learns from a sample of a corpus, and then gives each pair a probability and its likeliest fault."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any

import numpy
from numpy.typing import NDArray

from ssmt import _core
from ssmt.alignment.aligner import Aligner
from ssmt.alignment.training import BATCH
from ssmt.corpora.filtering.aligners import FoldAligners, refuse_if_reversed
from ssmt.corpora.filtering.classifier import NoiseClassifier
from ssmt.corpora.filtering.features import Floats
from ssmt.corpora.filtering.reasons import Verdict
from ssmt.corpora.filtering.sampling import SampledPair, as_batch, composed, subsample
from ssmt.corpora.filtering.synthetic import NOISES
from ssmt.data.corpus import Batch, Corpus
from ssmt.errors import warn

# The fault that each column of log odds is for. The core checks the first three.
_CHECKED = ("language", "swapped", "numbers")
_FAULTS = (*_CHECKED, *(noise.reason for noise in NOISES))
_LANGUAGES, _NUMBERS = slice(0, 2), slice(2, 3)
# Languages and number words are learned from this many pairs, which is plenty.
_LANGUAGE_PAIRS = 4_000
# Languages and aligners that are learned from fewer pairs than this do not hold for other pairs.
_FEWEST_TRAINED = 30
# These are the log odds that a pair is wrong if a number differs. Some such pairs only convert a unit.
_CHANGED_NUMBER = 2.5
# A side in another language also aligns badly. The log ratio of that, times this weight and within this
# bound, is added to the odds of the languages. It is weak evidence, since related languages share many words.
_ALIGNMENT_WEIGHT, _MOST_FROM_ALIGNMENT = 0.4, 2.5
# Misaligned sides often differ in length too. So that reason has this weight against truncation, which names
# over nine in ten of either fault rightly.
_MISALIGNED_WEIGHT = 1.5


class Judge:
    def __init__(self, job: _core.Job, sample: Sequence[SampledPair], allowed: list[str]) -> None:
        self._job, self._allowed = job, allowed
        self._checks = _core.PairChecks(job, as_batch(subsample(sample, _LANGUAGE_PAIRS)))
        self._unchecked = [*allowed, *(_CHECKED[_LANGUAGES] if len(sample) < _FEWEST_TRAINED else ())]
        self._classifiers: list[NoiseClassifier] = []

    def learn_links(
        self, sample: Sequence[SampledPair], aligner: Aligner | None, name: str, training: Mapping[str, Any]
    ) -> None:
        """Trains a classifier for aligners of the sample, and one for the user's `aligner`.

        A pair must pass both, since the user's may have been trained on this corpus's wrong pairs.
        """
        is_faulty = self._checked(as_batch(sample)) >= 0
        changed_numbers = (
            None if "numbers" in self._allowed else is_faulty[:, _NUMBERS].sum() / max(len(sample), 1)
        )
        sample = list(compress(sample, is_faulty.sum(axis=1) == 0))
        aligners = []
        if aligner is not None and sample:
            refuse_if_reversed(self._job, aligner, as_batch(sample), training["raw"], name)
            aligners.append(FoldAligners([aligner], training["raw"], self._checks))
        if len(sample) >= _FEWEST_TRAINED:
            aligners.append(FoldAligners.train(sample, training, self._checks))
        elif aligner is None and sample:
            warn(
                f"{name}: too few pairs to learn the languages, or which pairs are misaligned; "
                "give more, or an aligner of other text as --model"
            )
        self._classifiers = [
            NoiseClassifier(self._job, one, sample, changed_numbers, training["seed"]) for one in aligners
        ]

    def verdicts(self, corpus: Corpus) -> Iterator[Verdict]:
        seen = _core.SeenPairs()
        for batch in corpus.batches(BATCH):
            faults, keys = _core.check_rules(self._job, batch, self._allowed)
            if "duplicate" not in self._allowed:
                faults = seen.mark_duplicates(faults, keys)
            is_open = [fault is None for fault in faults]
            sources, targets = (
                list(map(composed, compress(lines, is_open))) for lines in (batch.sources, batch.targets)
            )
            found = _verdicts(self._log_odds(Batch(sources, targets), list(compress(keys, is_open))))
            yield from (Verdict(0.0, fault) if fault else next(found) for fault in faults)

    def _log_odds(self, batch: Batch, keys: Sequence[int]) -> Floats:
        """For each pair, the log odds of each of the `_FAULTS` against a clean pair."""
        checked, pairs = self._checked(batch), list(zip(batch.sources, batch.targets, strict=True))
        noises = numpy.full((len(pairs), len(NOISES)), -numpy.inf)
        for classifier in self._classifiers:
            ratios = classifier.log_ratios(self._job, pairs, keys)
            noises = numpy.maximum(noises, ratios + classifier.log_priors)
        if self._classifiers:
            evidence = (_ALIGNMENT_WEIGHT * ratios[:, :1]).clip(-_MOST_FROM_ALIGNMENT, _MOST_FROM_ALIGNMENT)
            checked[:, _LANGUAGES] += evidence
        odds = numpy.hstack([checked, noises])
        odds[:, numpy.isin(_FAULTS, self._allowed)] = -numpy.inf
        return odds

    def _checked(self, batch: Batch) -> Floats:
        odds = numpy.array(self._checks.check(self._job, batch), float).reshape(-1, len(_CHECKED))
        odds[:, _NUMBERS] = numpy.where(odds[:, _NUMBERS], _CHANGED_NUMBER, -numpy.inf)
        odds[:, numpy.isin(_CHECKED, self._unchecked)] = -numpy.inf
        return odds


def _verdicts(log_odds: Floats) -> Iterator[Verdict]:
    scores = 1 / (1 + numpy.exp(log_odds.clip(max=50)).sum(axis=1))
    for score, fault in zip(scores.tolist(), _reasons(log_odds).tolist(), strict=True):
        # Only a pair that could not be aligned has no odds.
        if math.isnan(score):
            yield Verdict(0.0, "too-long")
        else:
            yield Verdict(score, _FAULTS[fault] if score < 0.5 else None)


def _reasons(log_odds: Floats) -> NDArray[numpy.intp]:
    """The column of each pair's likeliest fault."""
    weights = [_MISALIGNED_WEIGHT if fault == "misaligned" else 1 for fault in _FAULTS]
    reasons: NDArray[numpy.intp] = (log_odds * weights).argmax(axis=1)
    # A changed number or another language also makes a pair look misaligned, and is the more useful reason.
    for group in (_NUMBERS, _LANGUAGES):
        has_fault = (log_odds[:, group] > 0).any(axis=1)
        reasons[has_fault] = group.start + log_odds[has_fault, group].argmax(axis=1)
    return reasons
