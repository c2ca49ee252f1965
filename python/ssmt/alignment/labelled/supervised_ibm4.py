"""What the mixture and EMD share: EM over the corpus, and a model's error on labelled pairs."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ssmt import _core
from ssmt.alignment import training
from ssmt.alignment.linking import Linking
from ssmt.alignment.training import AlignerOptions
from ssmt.data.corpus import Batch, Corpus
from ssmt.data.gold import GoldCorpus
from ssmt.data.tokenizers import WHITESPACE
from ssmt.errors import InputError
from ssmt.formats.links import GoldLinks, Link
from ssmt.runtime.jobs import Job

# Settings are chosen on at most this many labelled pairs. More would be slower, and hardly change them.
MOST_SCORED_PAIRS = 400
# These thresholds are tried, each with the error that it must save. A freer choice would overfit.
_THRESHOLDS = {_core.DEFAULT_LINK_THRESHOLD: 0.0, 0.4: 0.01, 0.6: 0.01}
# A sigmoid of this width smooths the threshold, since plain AER on a few pairs is flat between steps.
_SOFTNESS = 0.01
# Links are collected from this posterior up, which is well below every threshold that is tried.
_PLAUSIBLE = Linking(threshold=0.3).core_settings(is_itg=False)


class Ibm4Training:
    """Runs EM on the corpus and the labelled pairs' text. It never sees their links, so errors are fair."""

    def __init__(self, corpus: Corpus, labelled: GoldCorpus, options: AlignerOptions) -> None:
        self._corpus = labelled.added_to(corpus)
        self._options = replace(options, method="ibm4")

    def ibm4(self) -> _core.Aligner:
        return training.train(self._corpus, self._options)

    def step(self, model: _core.Aligner) -> _core.Aligner:
        """One pass of EM from `model`. The result keeps the model's way of scoring."""
        return training.train(self._corpus, self._options, _core.without_counts(model))


def shuffled(labelled: GoldCorpus, options: AlignerOptions) -> GoldCorpus:
    """The usable labelled pairs, in random order. Any other would count as having no links."""
    usable = [
        index
        for index, (pair, gold) in enumerate(labelled)
        if gold.sure and all(len(side.split()) <= options.max_length for side in pair)
    ]
    if len(usable) < 2:
        raise InputError(
            "at least 2 labelled pairs need a sure link (i-j) and no side over --max-length, "
            f"so that one can be held out; found {len(usable)}"
        )
    random.Random(options.seed).shuffle(usable)
    return labelled.subset(usable)


def with_scoring(
    model: _core.Aligner, scoring: dict[str, Any], threshold: float = _core.DEFAULT_LINK_THRESHOLD
) -> _core.Aligner:
    """The model's tables, scored as a mixture (`weight`) or as a log-linear model (`weights` and `round`)."""
    return _core.with_scoring(model, json.dumps(scoring | {"threshold": threshold}))


def credit(link: Link, gold: GoldLinks) -> int:
    """What finding a link takes off the numerator of AER: two for a sure link, one for a possible one."""
    return (link in gold.sure) + (link in gold.possible)


@dataclass(frozen=True)
class ScoredLinks:
    """The links that a model finds plausible in labelled pairs, with the posterior and `credit` of each."""

    posteriors: NDArray[np.float64]
    credits: NDArray[np.float64]
    sure_links: int

    @classmethod
    def of(cls, model: _core.Aligner, labelled: GoldCorpus, threads: int | None) -> "ScoredLinks":
        with Job(threads) as job:
            rows = model.align(job, (Batch.of(labelled.pairs), (0, [])), WHITESPACE, _PLAUSIBLE, None).rows()
        found = zip(rows, labelled.links, strict=True)
        credits = [credit(link, gold) for (links, _, _), gold in found for link in links]
        posteriors = [posterior for _, row, _ in rows for posterior in row]
        sure_links = sum(len(gold.sure) for gold in labelled.links)
        return cls(np.array(posteriors, float), np.array(credits, float), sure_links)

    @classmethod
    def joined(cls, parts: Sequence["ScoredLinks"]) -> "ScoredLinks":
        posteriors = np.concatenate([part.posteriors for part in parts])
        credits = np.concatenate([part.credits for part in parts])
        return cls(posteriors, credits, sum(part.sure_links for part in parts))

    def error(self, threshold: float) -> float:
        """The smoothed AER, in which a link near the threshold is partly kept."""
        kept = 1 / (1 + np.exp((threshold - self.posteriors) / _SOFTNESS))
        return float(1 - (kept * self.credits).sum() / (kept.sum() + self.sure_links))

    def best_threshold(self) -> float:
        return min(_THRESHOLDS, key=lambda threshold: self.error(threshold) + _THRESHOLDS[threshold])

    def least_error(self) -> float:
        return self.error(self.best_threshold())
