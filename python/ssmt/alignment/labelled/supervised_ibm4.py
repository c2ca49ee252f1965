"""What the mixture and EMD share: EM over the corpus, and a model's error on labelled pairs."""

import json
import random
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ssmt import _core
from ssmt.alignment import training as aligner_training
from ssmt.alignment.linking import Linking
from ssmt.alignment.training import AlignerOptions
from ssmt.data.corpus import Batch, Corpus
from ssmt.data.gold import GoldCorpus
from ssmt.errors import InputError
from ssmt.runtime.jobs import Job

# More pairs would slow the search for a few numbers down, and hardly change them.
MOST_SCORED_PAIRS = 400
# Each with the error that it must save to be chosen. A freer choice fits the noise in a hundred pairs.
_THRESHOLDS = {0.5: 0.0, 0.4: 0.01, 0.6: 0.01}
_SOFTNESS = 0.01
_ALL_THAT_COUNT = Linking(threshold=0.3).core_settings(is_itg=False)


class Em:
    """The labelled pairs join the corpus without their links, so that their errors are like any pair's."""

    def __init__(self, corpus: Corpus, labelled: GoldCorpus, options: AlignerOptions) -> None:
        self._corpus = labelled.added_to(corpus)
        self._options = replace(options, method="ibm4")

    def ibm4(self) -> _core.Aligner:
        return aligner_training.train(self._corpus, self._options)

    def step(self, model: _core.Aligner) -> _core.Aligner:
        """The tables that the links of `model` give, scored as it scores its own."""
        return aligner_training.train(self._corpus, self._options, _core.without_counts(model))


def shuffled(labelled: GoldCorpus, options: AlignerOptions) -> GoldCorpus:
    """The pairs that can be learnt from, in random order. Any other would count as all unlinked."""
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


def choosing(model: _core.Aligner, **chosen: Any) -> _core.Aligner:
    return _core.choosing(model, json.dumps({"threshold": 0.5} | chosen))


@dataclass(frozen=True)
class Proposals:
    """The links that a model considers in labelled pairs."""

    posteriors: NDArray[np.float64]
    # Two for a sure link, one for a possible one.
    credits: NDArray[np.float64]
    sure_links: int

    @classmethod
    def of(cls, model: _core.Aligner, labelled: GoldCorpus, threads: int | None) -> "Proposals":
        with Job(threads) as job:
            rows = model.align(job, (Batch.of(labelled.pairs), (0, [])), False, _ALL_THAT_COUNT, None).rows()
        credits = [
            (link in gold.sure) + (link in gold.possible)
            for (links, _, _), gold in zip(rows, labelled.links, strict=True)
            for link in links
        ]
        posteriors = [posterior for _, row, _ in rows for posterior in row]
        sure_links = sum(len(gold.sure) for gold in labelled.links)
        return cls(np.array(posteriors, float), np.array(credits, float), sure_links)

    @classmethod
    def joined(cls, parts: Iterable["Proposals"]) -> "Proposals":
        posteriors, credits, sure_links = zip(
            *((part.posteriors, part.credits, part.sure_links) for part in parts), strict=True
        )
        return cls(np.concatenate(posteriors), np.concatenate(credits), sum(sure_links))

    def error(self, threshold: float) -> float:
        """AER, in which a link near the threshold is partly kept: a few pairs' plain AER is all steps."""
        kept = 1 / (1 + np.exp((threshold - self.posteriors) / _SOFTNESS))
        return float(1 - (kept * self.credits).sum() / (kept.sum() + self.sure_links))

    def best_threshold(self) -> float:
        return min(_THRESHOLDS, key=lambda threshold: self.error(threshold) + _THRESHOLDS[threshold])

    def least_error(self) -> float:
        return self.error(self.best_threshold())
