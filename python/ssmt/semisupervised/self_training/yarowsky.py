"""MT-Yarowsky (Sarkar and Haffari 2006): self-training of a translator on source text."""

import logging
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ssmt.alignment.aligner import Aligner, Pairs
from ssmt.data.dev_set import DevSet
from ssmt.data.forced_links import LinkRows
from ssmt.data.sides import SOURCE
from ssmt.errors import InputError, warn
from ssmt.runtime.arguments import DEFAULT_SEED, share, whole_number
from ssmt.semisupervised.history import MOST_ROUNDS, History, Round, run_rounds
from ssmt.semisupervised.monolingual import MonolingualText
from ssmt.semisupervised.self_training.nbest_lists import NbestLists, Sample, total_variation
from ssmt.semisupervised.self_training.scoring import Score, length_normalized
from ssmt.semisupervised.self_training.selection import ImportanceSampling, Select
from ssmt.semisupervised.self_training.updating import Retraining, Update
from ssmt.translation.decoding import nbest_length
from ssmt.translation.translator import Translator

if TYPE_CHECKING:
    from distributed import Client

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SelfTraining:
    """The loop's text, steps and settings. The defaults are the paper's."""

    text: MonolingualText
    dev: DevSet | None
    update: Update
    label: Callable[..., NbestLists] = NbestLists
    score: Score = length_normalized
    select: Select = ImportanceSampling()  # noqa: RUF009 (it is frozen)
    n: int = 21
    scale: float = 1.0
    tolerance: float = 0.1
    max_rounds: int = 5
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        nbest_length(self.n)
        whole_number("the number of rounds", self.max_rounds, 1, MOST_ROUNDS)
        share("the tolerance", self.tolerance)
        if not 0 <= self.scale < math.inf:
            raise InputError(f"the scale must be a finite number, 0 or more, not {self.scale}")
        if not self.text.rows(SOURCE):
            raise InputError("the source text is empty; give sentences to adapt to")

    def start(self) -> History:
        if (bleu := self._dev_bleu(self.text.model)) is None:
            return History.starting("change of the n-best lists", None)
        _log.info("before adapting: dev BLEU %.2f", bleu)
        return History.starting("dev BLEU", bleu)

    def next_round(self, history: History) -> Round | None:
        if (number := len(history.entries)) > self.max_rounds:
            return None
        # Label the text with the last round's model, and stop if the labels have converged.
        lists = self.label(self.text, history.latest or self.text.model, self.n, scale=self.scale)
        labels = lists.keys, lists.log_probabilities
        change = total_variation(labels, history.state, len(lists.firsts)) if history.state else 1.0
        if change < self.tolerance:
            _log.info("converged: the n-best lists changed by %.3f", change)
            return None
        # Score and select. Each round has its own random numbers, so that a resumed run draws the same.
        generator = np.random.default_rng([self.seed % 2**64, number])
        sample = Sample(lists, self.select(lists, self.score(lists), generator))
        if not sample:
            warn(f"round {number} selected no translation, so it learns nothing")
        # Update the first model rather than the last, so that earlier samples are forgotten.
        model = self.update(self.text.model, sample)

        bleu, taken = self._dev_bleu(model), f"{len(sample)} pairs sampled"
        kept = bleu is None or history.is_beaten_by(bleu)
        verdict = "" if bleu is None else f", dev BLEU {bleu:.2f}, {'kept' if kept else 'dropped'}"
        _log.info("round %d: %s, the n-best lists changed by %.3f%s", number, taken, change, verdict)
        return Round(
            number, model, sample, change, bleu, kept, taken, change if bleu is None else bleu, labels
        )

    def _dev_bleu(self, model: Translator) -> float | None:
        return model.dev_bleu(self.dev, threads=self.text.threads) if self.dev else None


def self_train(
    model: Translator,
    unlabelled: Iterable[str],
    *,
    update: Update,
    label: Callable[..., NbestLists] = NbestLists,
    score: Score = SelfTraining.score,
    select: Select = SelfTraining.select,
    n: int = SelfTraining.n,
    scale: float = SelfTraining.scale,
    tolerance: float = SelfTraining.tolerance,
    max_rounds: int = SelfTraining.max_rounds,
    seed: int = DEFAULT_SEED,
    dev: DevSet | Pairs | None = None,
    on_round: Callable[[Round], object] | None = None,
    threads: int | None = None,
    client: "Client | None" = None,
) -> Translator:
    """Labels, scores, selects and updates, until the n-best lists of `unlabelled` stop changing.

    Returns the last round's model or, given `dev`, the best one there, which may be `model` itself.
    """
    text, dev_set = (
        MonolingualText(model, unlabelled, (), threads, client),
        None if dev is None else DevSet.of(dev),
    )
    loop = SelfTraining(text, dev_set, update, label, score, select, n, scale, tolerance, max_rounds, seed)
    return run_rounds(loop, loop.start(), on_round).best or model


def mt_yarowsky(
    model: Translator,
    labelled: Pairs,
    unlabelled: Iterable[str],
    *,
    aligner: str | Aligner | None = None,
    alignments: LinkRows | None = None,
    k: int | None = None,
    score: Score = SelfTraining.score,
    n: int = SelfTraining.n,
    scale: float = SelfTraining.scale,
    tolerance: float = SelfTraining.tolerance,
    max_rounds: int = SelfTraining.max_rounds,
    seed: int = DEFAULT_SEED,
    dev: DevSet | Pairs | None = None,
    on_round: Callable[[Round], object] | None = None,
    threads: int | None = None,
    client: "Client | None" = None,
) -> Translator:
    """The algorithm as published: `model`, trained on `labelled`, is retrained on that and a sample.

    Each round draws `k` pairs (default: one for each sentence) from the n-best lists of `unlabelled`.
    """
    text, dev_set = (
        MonolingualText(model, unlabelled, (), threads, client),
        None if dev is None else DevSet.of(dev),
    )
    steps = Retraining(labelled, aligner, alignments), NbestLists, score, ImportanceSampling(k)
    loop = SelfTraining(text, dev_set, *steps, n, scale, tolerance, max_rounds, seed)
    return run_rounds(loop, loop.start(), on_round).best or model
