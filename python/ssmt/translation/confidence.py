"""How good a translation probably is: an estimate of its chrF, from 0 to 1, without a reference."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from ssmt import _core
from ssmt.runtime.jobs import Job

CANDIDATES = 10


class Evidence(NamedTuple):
    """`agreement` is the BLEU of a translation against its n-best list. The others are per output token."""

    agreement: float
    untranslated: float
    log_phrase_probability: float


# Least squares on dev sets of four domains: `python bench/confidence.py --fit`.
_BASE = 0.433
_WEIGHTS = Evidence(agreement=0.318, untranslated=-0.421, log_phrase_probability=0.078)
# Stands in for each of a phrase's two log probabilities, where an imported table has other scores.
_USUAL_LOG_PROBABILITY = -1.0


def confidences(
    core: _core.Translator,
    lines: Sequence[str],
    lists: Sequence[Sequence[Any]],
    threads: int | None,
) -> list[float]:
    """Of the first translation in each line's list. Nothing can be wrong with that of a blank line."""

    def estimate(found: Evidence) -> float:
        total = _BASE + sum(weight * value for weight, value in zip(_WEIGHTS, found, strict=True))
        return round(min(1.0, max(0.0, total)), 3)

    rows = zip(lines, evidence(core, lines, lists, threads), strict=True)
    return [estimate(found) if line.strip() else 1.0 for line, found in rows]


def evidence(
    core: _core.Translator,
    lines: Sequence[str],
    lists: Sequence[Sequence[Any]],
    threads: int | None,
) -> list[Evidence]:
    with Job(threads) as job:
        agreements = _core.consensus(job, core, list(map(_with_posteriors, lists)))
        unknowns = _core.unknown_tokens(job, core, lines)
    names = [f"{core.tables[0][0]}.{direction}" for direction in ("direct", "inverse")]
    found = []
    for unknown, (best, *_), (agreement, *_) in zip(unknowns, lists, agreements, strict=True):
        length = max(1, best.length)
        phrases = sum(best.features.get(name, _USUAL_LOG_PROBABILITY * length) for name in names)
        found.append(Evidence(agreement, _untranslated(unknown, best) / length, phrases / length))
    return found


def _with_posteriors(translations: Sequence[Any]) -> list[tuple[str, float]]:
    odds = [math.exp(one.score - translations[0].score) for one in translations]
    total = sum(odds)
    return [(one.text, own / total) for one, own in zip(translations, odds, strict=True)]


def _untranslated(unknown: list[tuple[int, str]], best: Any) -> float:
    """The copied words, less the numbers and names, which are right as they are."""
    # The capital of a first word is no sign of a name.
    words = sum(token[0].isalpha() and (not at or token == token.lower()) for at, token in unknown)
    # A glossary or a longer phrase may have translated some.
    return min(best.features["copied"], words)
