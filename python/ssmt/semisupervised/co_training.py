"""Co-training across source languages (Callison-Burch 2002).

Sentences that are parallel in several source languages, but have no translation, are translated from each.
The translation that the languages agree on most then teaches all of them.
"""

import logging
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from ssmt import _core
from ssmt.alignment.aligner import Pairs
from ssmt.data.dev_set import DevSet
from ssmt.errors import InputError
from ssmt.runtime.arguments import batched, lines_argument, share, whole_number
from ssmt.runtime.jobs import Job
from ssmt.semisupervised.history import MOST_ROUNDS
from ssmt.semisupervised.self_training.updating import Retraining
from ssmt.translation.decoding import Translation
from ssmt.translation.translator import Translator

_NBEST = 5
_BATCH = 2_000
# Each word that a translation had to copy divides its vote by e to this power.
_COPY_PENALTY = 0.7
_MOST_HELD_OUT = 500
_HELD_OUT_SHARE = 10
# Without a dev set, the BLEU between the languages' translations must rise by this much. Less is noise.
_LEAST_RISE = 2.0

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CoTrainingRound:
    """The models have learned from `pairs` agreed translations. `scores` are dev BLEU or the agreement."""

    number: int
    models: dict[str, Translator]
    pairs: int
    scores: dict[str, float]


def co_train(
    models: Mapping[str, Translator],
    labelled: Mapping[str, Pairs | Retraining],
    unlabelled: Mapping[str, Iterable[str]],
    *,
    dev: Mapping[str, DevSet | Pairs] | None = None,
    kept_share: float = 0.8,
    max_rounds: int = 6,
    on_round: Callable[[CoTrainingRound], object] | None = None,
    threads: int | None = None,
) -> dict[str, Translator]:
    """Each mapping has the same source languages as keys. The models translate into one language.

    `labelled` is what each was trained on, as a `Retraining` if that needs a saved aligner or given links.
    The lines of `unlabelled` are translations of one another.
    A round retrains on the `kept_share` of them with the most agreement. A new model is kept if its BLEU on
    `dev` rises or, without that, if the models agree more on held-out lines. It stops when none is kept.
    """
    share("the kept share", kept_share)
    whole_number("the number of rounds", max_rounds, 1, MOST_ROUNDS)
    rows = _parallel_rows(models, labelled, unlabelled, dev or models)
    updates = {
        name: own if isinstance(own, Retraining) else Retraining(own) for name, own in labelled.items()
    }
    dev_sets = {language: DevSet.of(pairs) for language, pairs in (dev or {}).items()}
    held_out: list[tuple[str, ...]] = []
    if not dev_sets:
        step = max(_HELD_OUT_SHARE, len(rows) // _MOST_HELD_OUT)
        held_out = rows[::step]
        del rows[::step]

    def evaluate(models: Mapping[str, Translator]) -> dict[str, float]:
        if dev_sets:
            return {name: model.dev_bleu(dev_sets[name], threads=threads) for name, model in models.items()}
        return dict.fromkeys(models, 100 * _agreement(list(models.values()), held_out, threads))

    best, best_scores = dict(models), evaluate(models)
    for number in range(1, max_rounds + 1):
        labels = [
            label for batch in batched(rows, _BATCH) for label in _agreed(list(best.values()), batch, threads)
        ]
        order = sorted(range(len(rows)), key=lambda row: -labels[row][1])
        chosen = sorted(order[: round(kept_share * len(rows))])
        trained = {
            language: updates[language].retrained(
                model, [(rows[row][view], labels[row][0]) for row in chosen], threads
            )
            for view, (language, model) in enumerate(models.items())
        }
        scores = evaluate(trained)
        measure = "dev BLEU" if dev_sets else "agreement"
        _log.info("round %d: %d pairs, %s %.2f", number, len(chosen), measure, fmean(scores.values()))
        if on_round:
            on_round(CoTrainingRound(number, trained, len(chosen), scores))
        rise = 0 if dev_sets else _LEAST_RISE
        better = [language for language in models if scores[language] > best_scores[language] + rise]
        if not better:
            break
        for language in better:
            best[language], best_scores[language] = trained[language], scores[language]
    return best


def _parallel_rows(
    models: Mapping[str, Translator],
    labelled: Mapping[str, object],
    unlabelled: Mapping[str, Iterable[str]],
    dev: Mapping[str, object],
) -> list[tuple[str, ...]]:
    """The sentences that every language has, in the order of the models."""
    if len(models) < 2 or any(set(mapping) != set(models) for mapping in (labelled, unlabelled, dev)):
        raise InputError("co-training needs two or more source languages, and the same ones in each argument")
    if len({model.core.tokenized for model in models.values()}) > 1:
        raise InputError("some models take tokenised text and some raw; train them all alike")
    columns = {language: list(lines_argument("unlabelled", unlabelled[language])) for language in models}
    if len({len(lines) for lines in columns.values()}) > 1:
        counts = ", ".join(f"{len(lines)} in {language}" for language, lines in columns.items())
        raise InputError(f"the unlabelled lines must be parallel, but there are {counts}")
    rows = [row for row in zip(*columns.values(), strict=True) if all(map(str.strip, row))]
    if len(rows) < 2:
        raise InputError("co-training needs at least two unlabelled sentences that every language has")
    return rows


def _votes(translations: Sequence[Translation]) -> list[tuple[str, float]]:
    odds = [math.exp(found.score - translations[0].score) for found in translations]
    penalties = (
        math.exp(-_COPY_PENALTY * min(found.features[_core.UNKNOWN_WORD_PENALTY], 100))
        for found in translations
    )
    return [
        (found.text, t * o / sum(odds)) for found, t, o in zip(translations, penalties, odds, strict=True)
    ]


def _agreed(
    models: Sequence[Translator], rows: Sequence[Sequence[str]], threads: int | None
) -> list[tuple[str, float]]:
    """For each row, the consensus of all the models' n-best lists, and how far they agree with it."""
    views = [
        model.nbest([row[view] for row in rows], _NBEST, threads=threads) for view, model in enumerate(models)
    ]
    lists = []
    for translations in zip(*views, strict=True):
        votes = [vote for found in translations for vote in _votes(found)]
        total = sum(weight for _, weight in votes)
        lists.append([(text, weight / total) for text, weight in votes])
    with Job(threads) as job:
        scores = models[0].core.consensus(job, lists)
    best = (
        max(zip(votes, row, strict=True), key=lambda pair: pair[1])
        for votes, row in zip(lists, scores, strict=True)
    )
    return [(text, score) for (text, _), score in best]


def _agreement(models: Sequence[Translator], rows: Sequence[Sequence[str]], threads: int | None) -> float:
    """The mean BLEU, from 0 to 1, of each model's translation against those of all."""
    views = [
        model.translate([row[view] for row in rows], threads=threads) for view, model in enumerate(models)
    ]
    lists = [[(text, 1 / len(models)) for text in texts] for texts in zip(*views, strict=True)]
    with Job(threads) as job:
        return fmean(map(fmean, models[0].core.consensus(job, lists)))
