"""MT-Yarowsky on Moses and on ssmt. U is the first test sentences, and k is their number."""

import moses
import numpy as np
import ours
from data import Bitext, TranslationSet
from programs import THREADS, Workspace
from report import OURS, Figure, Report
from scipy.special import log_softmax
from scores import bleu
from ssmt import Translation, Translator
from ssmt.arguments import DEFAULT_SEED
from ssmt.semisupervised import mt_yarowsky

_NBEST = 21
_ROUND = "A full round"


def _importance_sample(sentences: list[str], lists: list[list[Translation]]) -> list[tuple[str, str]]:
    """The paper's sample, from a peer's n-best lists."""
    pool = [(f, e) for f, row in zip(sentences, lists, strict=True) for e in row]
    posteriors = np.concatenate([log_softmax([e.score for e in row]) for row in lists])
    weights = np.exp(posteriors / [max(e.length, 1) for _, e in pool])
    drawn = np.random.default_rng(DEFAULT_SEED).choice(len(pool), len(sentences), p=weights / weights.sum())
    return [(pool[at][0], pool[at][1].text) for at in drawn]


class SelfTraining:
    def __init__(self, report: Report, text: TranslationSet, sentences: int) -> None:
        self._report = report
        self._text = text
        self._unlabelled = text.test.sources[:sentences]
        self._case = f"MT-Yarowsky, L = {len(text.train):,}, U = {len(self._unlabelled):,}"

    def measure_moses(self, space: Workspace, system: moses.Moses) -> None:
        """One round, which replaces the phrases of the tuned `system`."""

        def score(number: int) -> None:
            system.translate("test.src", "output", moses.WIDE_POP_LIMIT)
            self._add_scores("Moses", number, list(space.read("output")))

        score(0)
        space.write("unlabelled", self._unlabelled)
        usage = system.translate("unlabelled", "output", moses.NARROW_POP_LIMIT, _NBEST)
        sample = _importance_sample(self._unlabelled, list(system.nbest_lists()))
        space.write_bitexts(
            extended=self._text.train + Bitext([f for f, _ in sample], [e for _, e in sample])
        )
        usage += system.train_phrases("extended")
        self._report.add_time(self._case, _ROUND, "Moses", [usage])
        score(1)

    def measure_ours(self, space: Workspace, model: str, repeats: int, rounds: int) -> None:
        """The time of one round from the tuned `model`, then BLEU after each of `rounds`."""

        def score(number: int, translator: Translator) -> None:
            self._add_scores(OURS, number, translator.translate(self._text.test.sources, threads=THREADS))

        space.write("unlabelled", self._unlabelled)
        samples = len(self._unlabelled)
        runs = [ours.yarowsky_round(space, model, "unlabelled", _NBEST, samples) for _ in range(repeats)]
        self._report.add_time(self._case, _ROUND, OURS, runs)
        baseline = Translator.load(space.folder / model, threads=THREADS)
        score(0, baseline)
        mt_yarowsky(
            baseline,
            zip(self._text.train.sources, self._text.train.targets, strict=True),
            self._unlabelled,
            n=_NBEST,
            k=samples,
            # Every round is wanted, even after the labelling has converged.
            tolerance=0,
            max_rounds=rounds,
            on_round=lambda finished: score(finished.number, finished.model),
            threads=THREADS,
        )

    def _add_scores(self, system: str, number: int, output: list[str]) -> None:
        stage = f"round {number}" if number else "baseline"
        for part, lines in (("U", len(self._unlabelled)), ("the whole test set", len(output))):
            score = bleu(output[:lines], self._text.test.targets[:lines])
            self._report.add(Figure(self._case, f"BLEU on {part}, {stage}", system, score))
