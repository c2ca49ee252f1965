"""The time of a round of MT-Yarowsky, on Moses and on ssmt. U is the first k test sentences."""

import moses
import numpy as np
import ours
from data import Bitext, TranslationSet
from programs import Workspace
from report import OURS, Report
from scipy.special import log_softmax
from ssmt import Translation
from ssmt.runtime.arguments import DEFAULT_SEED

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
        """Replaces the phrases of the tuned `system`."""
        space.write("unlabelled", self._unlabelled)
        usage = system.translate("unlabelled", "output", moses.NARROW_POP_LIMIT, _NBEST)
        sample = _importance_sample(self._unlabelled, list(system.nbest_lists()))
        space.write_bitexts(
            extended=self._text.train + Bitext([f for f, _ in sample], [e for _, e in sample])
        )
        usage += system.train_phrases("extended")
        self._report.add_time(self._case, _ROUND, "Moses", [usage])

    def measure_ours(self, space: Workspace, model: str, repeats: int) -> None:
        space.write("unlabelled", self._unlabelled)
        samples = len(self._unlabelled)
        runs = [ours.yarowsky_round(space, model, "unlabelled", _NBEST, samples) for _ in range(repeats)]
        self._report.add_time(self._case, _ROUND, OURS, runs)
