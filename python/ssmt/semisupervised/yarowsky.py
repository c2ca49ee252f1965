"""MT-Yarowsky (Sarkar and Haffari 2006): self-training of a translator on source text."""

import logging
import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ssmt.arguments import DEFAULT_SEED, batched, lines_argument, whole_number
from ssmt.corpus import Corpus
from ssmt.dev_set import DevSet
from ssmt.errors import InputError
from ssmt.translator import Translation, Translator

# Full n-best entries are large, so only this many sentences have them at a time.
_BATCH = 2_000

_log = logging.getLogger(__name__)


class Label(NamedTuple):
    """A candidate translation e of a sentence f, with log π(e|f)."""

    text: str
    length: int
    log_probability: float


@dataclass(frozen=True)
class Round:
    """`model` was trained on L and `sample`. `change` is how far the labelling moved, from 0 to 1."""

    number: int
    model: Translator
    sample: list[tuple[str, str]]
    change: float
    dev_bleu: float | None


def mt_yarowsky(
    model: Translator,
    labelled: Corpus | Iterable[tuple[str, str]],
    unlabelled: Iterable[str],
    *,
    n: int = 21,
    k: int | None = None,
    scale: float = 1.0,
    tolerance: float = 0.1,
    max_rounds: int = 5,
    dev: DevSet | Iterable[tuple[str, str]] | None = None,
    on_round: Callable[[Round], object] | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
) -> Translator:
    """Self-trains `model`, which was trained on `labelled` (L), on the sentences `unlabelled` (U).

    Each round samples `k` pairs (default: as many as U has sentences) from the `n`-best lists of U.
    Returns the last round's model or, given `dev`, the best one there, which may be `model` itself.
    """
    labelled = Corpus.of(labelled)
    sentences = [line for line in lines_argument("the source text", unlabelled) if line.strip()]
    if not sentences:
        raise InputError("the source text is empty; give sentences to adapt to")
    if not 0 <= scale < math.inf:
        raise InputError(f"the scale must be a finite number, 0 or more, not {scale}")
    if not 0 <= tolerance <= 1:
        raise InputError(f"the tolerance must be from 0 to 1, not {tolerance}")
    k = whole_number("the sample size", len(sentences) if k is None else k, 1, 10**8)
    whole_number("the number of rounds", max_rounds, 1, 10_000)
    dev = None if dev is None else DevSet.of(dev)
    len(labelled)  # Reads files to the end, so that a fault in them is raised before any decoding.
    generator = random.Random(seed)

    best, best_round = model, 0
    best_bleu = model.dev_bleu(dev, threads=threads) if dev else None
    if best_bleu is not None:
        _log.info("before adapting: dev BLEU %.2f", best_bleu)
    previous: list[list[Label]] = [[] for _ in sentences]
    for number in range(1, max_rounds + 1):
        # Labelling step.
        labelling = label(model, sentences, n, scale, threads)
        change = distance(labelling, previous)
        if change < tolerance:
            _log.info("converged: the labelling moved by %.3f", change)
            break
        previous = labelling
        sample = importance_sample(sentences, labelling, k, generator)

        # Training step. T starts again from L, so earlier samples are forgotten.
        model = model.retrain(labelled + Corpus(sample), threads=threads)

        bleu = model.dev_bleu(dev, threads=threads) if dev else None
        if bleu is None or best_bleu is None or bleu > best_bleu:
            best, best_round, best_bleu = model, number, bleu
        score = "" if bleu is None else f", dev BLEU {bleu:.2f}"
        _log.info("round %d: %d pairs sampled, the labelling moved by %.3f%s", number, k, change, score)
        if on_round:
            on_round(Round(number, model, sample, change, bleu))
    if dev:
        _log.info("best on the dev set: %s", f"round {best_round}" if best_round else "the model as it was")
    return best


def label(
    model: Translator, sentences: Sequence[str], n: int, scale: float, threads: int | None
) -> list[list[Label]]:
    batches = (model.nbest(batch, n, threads=threads) for batch in batched(sentences, _BATCH))
    return [softmax(translations, scale) for batch in batches for translations in batch]


def softmax(translations: Sequence[Translation], scale: float) -> list[Label]:
    """π(e|f) over one n-best list, which is in order of score."""
    scores = [scale * (found.score - translations[0].score) for found in translations]
    log_total = math.log(sum(map(math.exp, scores)))
    return [Label(e.text, e.length, score - log_total) for e, score in zip(translations, scores, strict=True)]


def importance_sample(
    sentences: Sequence[str], labelling: Sequence[Sequence[Label]], k: int, generator: random.Random
) -> list[tuple[str, str]]:
    """Draws with replacement from all sentences' candidates, in proportion to π(e|f) ^ (1 / |e|)."""
    pool = [(f, e) for f, labels in zip(sentences, labelling, strict=True) for e in labels]
    weights = [math.exp(e.log_probability / max(e.length, 1)) for _, e in pool]
    return [(f, e.text) for f, e in generator.choices(pool, weights, k=k)]


def distance(labelling: Sequence[Sequence[Label]], other: Sequence[Sequence[Label]]) -> float:
    """The total variation distance between two labellings, as a mean over sentences."""
    shared = 0.0
    for labels, other_labels in zip(labelling, other, strict=True):
        before = {e.text: e.log_probability for e in other_labels}
        shared += sum(math.exp(min(e.log_probability, before.get(e.text, -math.inf))) for e in labels)
    return max(0.0, 1 - shared / len(labelling))
