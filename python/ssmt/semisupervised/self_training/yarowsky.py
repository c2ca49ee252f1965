"""MT-Yarowsky (Sarkar and Haffari 2006): self-training of a translator on source text."""

import logging
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ssmt.data.corpus import Corpus
from ssmt.data.dev_set import DevSet
from ssmt.errors import InputError
from ssmt.runtime.arguments import DEFAULT_SEED, share, whole_number
from ssmt.semisupervised.history import Journal, Round
from ssmt.semisupervised.monolingual import SOURCE, Texts
from ssmt.semisupervised.self_training.nbest_lists import Labelling, Sample, distance
from ssmt.semisupervised.self_training.scoring import Score, length_normalized
from ssmt.semisupervised.self_training.selection import ImportanceSampling, Select
from ssmt.semisupervised.self_training.updating import Retraining, Update
from ssmt.translation.translator import Translator, nbest_length

if TYPE_CHECKING:
    from distributed import Client

MOST_ROUNDS = 10_000

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class SelfTraining:
    """The parts and settings of the loop. The defaults are the paper's."""

    update: Update
    label: Callable[..., Labelling] = Labelling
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

    def sample(self, labelling: Labelling, number: int = 1) -> Sample:
        """Scores and selects. Each round has random numbers of its own, so a resumed run draws the same."""
        generator = np.random.default_rng([self.seed % 2**64, number])
        chosen = self.select(labelling, self.score(labelling), generator)
        return Sample(labelling, np.bincount(chosen, minlength=len(labelling)))

    def run(self, texts: Texts, dev: DevSet | None, journal: Journal) -> None:
        """Leaves the result in the journal."""
        if not texts.rows(SOURCE):
            raise InputError("the source text is empty; give sentences to adapt to")

        def dev_bleu(model: Translator) -> float | None:
            return model.dev_bleu(dev, threads=texts.threads) if dev else None

        journal.begin("dev BLEU" if dev else "change of the labelling", lambda: dev_bleu(texts.model))
        if dev:
            _log.info("before adapting: dev BLEU %.2f", journal.entries[0].value)
        for number in range(len(journal.entries), self.max_rounds + 1):
            labelling = self.label(texts, journal.latest or texts.model, self.n, scale=self.scale)
            marks = labelling.keys, labelling.log_probabilities
            change = distance(marks, journal.arrays, len(labelling.firsts)) if journal.arrays else 1.0
            if change < self.tolerance:
                _log.info("converged: the labelling moved by %.3f", change)
                break
            sample = self.sample(labelling, number)
            # The update starts again from the first model, so earlier samples are forgotten.
            model = self.update(texts.model, sample)

            bleu = dev_bleu(model)
            kept = bleu is None or bleu > (journal.best_entry.value or 0)
            taken, score = f"{len(sample)} pairs sampled", "" if bleu is None else f", dev BLEU {bleu:.2f}"
            _log.info("round %d: %s, the labelling moved by %.3f%s", number, taken, change, score)
            done = Round(number, model, sample, change, bleu, kept)
            journal.record(done, taken, change if bleu is None else bleu, *marks)
        if dev and journal.best:
            _log.info("best on the dev set: round %d", journal.best_entry.number)


def self_train(
    model: Translator,
    unlabelled: Iterable[str],
    *,
    dev: DevSet | Iterable[tuple[str, str]] | None = None,
    on_round: Callable[[Round], object] | None = None,
    threads: int | None = None,
    client: "Client | None" = None,
    **parts: Any,
) -> Translator:
    """Labels, scores, selects and updates, until the labelling of `unlabelled` no longer moves.

    `parts` are the fields of `SelfTraining`, of which `update` must be given. Returns the last round's model
    or, given `dev`, the best one there, which may be `model` itself.
    """
    journal = Journal(on_round)
    loop = SelfTraining(**parts)
    loop.run(Texts(model, unlabelled, (), threads, client), None if dev is None else DevSet.of(dev), journal)
    return journal.best or model


def mt_yarowsky(
    model: Translator,
    labelled: Corpus | Iterable[tuple[str, str]],
    unlabelled: Iterable[str],
    *,
    k: int | None = None,
    **options: Any,
) -> Translator:
    """The algorithm as published: `model`, trained on `labelled` (L), is retrained on L and a sample.

    Each round draws `k` pairs (default: one for each sentence) from the n-best lists of `unlabelled`.
    `options` are those of `self_train`.
    """
    parts: dict[str, Any] = {"select": ImportanceSampling(k), "update": Retraining(labelled)}
    return self_train(model, unlabelled, **(parts | options))
