"""The pipeline from a corpus to a translator: links, phrases, language models, weights."""

import json
import logging
import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ssmt import _core
from ssmt.data.corpus import Corpus
from ssmt.data.dev_set import DevSet
from ssmt.data.tokenizers import tokenizer_for
from ssmt.errors import InputError, LinkError, warn
from ssmt.runtime.arguments import DEFAULT_SEED, batched, lines_argument, one_of, whole_number
from ssmt.runtime.jobs import Job
from ssmt.translation.memory_budget import table_bytes
from ssmt.translation.tuning import tune
from ssmt.translation.word_links import LinkSource

_BATCH = 16_384
# Without a dev set, one pair in this many is held out for tuning, within the two bounds below.
_HELD_OUT_SHARE = 10
_MOST_HELD_OUT = 1_000
_FEWEST_HELD_OUT = 100
# Neighbouring sentences share wording. Holding them out in runs keeps them as new as later text will be.
_HELD_OUT_RUN = 10
_LONGEST_HELD_OUT_CHARACTERS = 1_000

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrainingOptions:
    """The checked settings of `Translator.train`."""

    tokenized: bool
    tune: bool
    optimizer: str = _core.TUNING_OPTIMIZERS[0]
    order: int = 5
    phrase_length: int = 5
    distortion_limit: int = 6
    memory: int | None = None
    seed: int = DEFAULT_SEED
    threads: int | None = None

    def __post_init__(self) -> None:
        one_of("the optimizer", self.optimizer, _core.TUNING_OPTIMIZERS)
        whole_number("the language model's order", self.order, 1, _core.HIGHEST_ORDER)
        whole_number("the phrase length", self.phrase_length, 1, _core.LONGEST_PHRASE)
        whole_number("the distortion limit", self.distortion_limit, 0, _core.LONGEST_JUMP)
        if self.memory is not None:
            whole_number("the memory budget, in MB,", self.memory, 1, 10**9)

    def core_settings(self, table_room: int | None) -> str:
        settings = {name: getattr(self, name) for name in ("order", "phrase_length", "distortion_limit")}
        return json.dumps(settings | {"table_bytes": table_room})


def train(
    corpus: Corpus,
    dev: DevSet | None,
    target_text: Iterable[str],
    dictionary: Corpus,
    source: LinkSource,
    options: TrainingOptions,
) -> _core.Translator:
    data = _core.TrainingData(tokenizer_for(corpus, raw=not options.tokenized))
    with Job(options.threads) as job:
        tunable = _add_pairs(job, data, corpus)
        for lines in batched(lines_argument("target_text", target_text), _BATCH):
            data.add_target_text(job, lines)
        for entries in dictionary.batches(_BATCH):
            data.add_dictionary(job, entries)
        room = None
        if options.memory is not None:
            tuned_words = _tuned_words(data, len(corpus), dev) if options.tune else 0
            twice = options.tune and dev is None
            room = table_bytes(
                options.memory, data, tuned_words, options.phrase_length, options.order, twice=twice
            )
        links = source.links(job, data, corpus, Corpus([]))

    def estimate(held_out: list[int]) -> _core.Translator:
        with _blaming_links(source), Job(options.threads) as job:
            return data.train(job, links, held_out, options.core_settings(room))

    tuned = None
    if options.tune and dev is None and (held_out := _choose_held_out(tunable, options.seed)):
        _log.info("setting %d pairs aside to tune on", len(held_out))
        chosen = set(held_out)
        dev = DevSet.of([pair for index, pair in enumerate(corpus) if index in chosen])
        tuned = tune(estimate(held_out), dev, options.optimizer, options.seed, options.threads)
    model = estimate([])
    _warn_of_fixed_discounts(model)
    if options.tune and dev is not None and tuned is None:
        tuned = tune(model, dev, options.optimizer, options.seed, options.threads)
    notes = {
        "pairs": len(corpus),
        "aligner": source.name,
        "dev_bleu": round(tuned.bleu, 2) if tuned else None,
    }
    return model.revised(tuned.weights if tuned else model.weights, json.dumps(notes))


def retrain(
    model: _core.Translator, corpus: Corpus, extra: Corpus, source: LinkSource, threads: int | None
) -> _core.Translator:
    data = _core.TrainingData.extending(model)
    with Job(threads) as job:
        _add_pairs(job, data, corpus + extra)
        links = source.links(job, data, corpus, extra)
        with _blaming_links(source):
            return data.retrain(job, model, links)


@contextmanager
def _blaming_links(source: LinkSource) -> Iterator[None]:
    """Links that the user gave can point outside their sentences, and the command then names their file."""
    try:
        yield
    except InputError as error:
        raise (error if source.given is None else LinkError(str(error))) from None


def _add_pairs(job: _core.Job, data: _core.TrainingData, corpus: Corpus) -> list[int]:
    """Returns the indexes of the pairs that could be tuned on."""
    tunable: list[int] = []
    first = usable = 0
    for batch in corpus.batches(_BATCH):
        data.add_pairs(job, batch)
        sources, targets, weights = batch
        for index, (source, target) in enumerate(zip(sources, targets, strict=True)):
            if source.strip() and target.strip() and (weights is None or weights[index]):
                usable += 1
                if len(source) <= _LONGEST_HELD_OUT_CHARACTERS:
                    tunable.append(first + index)
        first += len(sources)
    if not usable:
        raise InputError(f"{corpus.name}: no pair has text on both sides; there is nothing to train on")
    return tunable


def _tuned_words(data: _core.TrainingData, pairs: int, dev: DevSet | None) -> int:
    if dev is None:
        return data.sizes[0] * min(_MOST_HELD_OUT, pairs // _HELD_OUT_SHARE) // (2 * pairs)
    return sum(len(line.split()) for line in dev.sources)


def _choose_held_out(tunable: list[int], seed: int) -> list[int]:
    wanted = min(_MOST_HELD_OUT, len(tunable) // _HELD_OUT_SHARE)
    if wanted < _FEWEST_HELD_OUT:
        warn(
            f"{len(tunable):,} pairs are too few to tune on, so the model has default weights; "
            f"tuning needs {_FEWEST_HELD_OUT * _HELD_OUT_SHARE:,} pairs or a dev set",
        )
        return []
    runs = random.Random(seed).sample(range(len(tunable) // _HELD_OUT_RUN), wanted // _HELD_OUT_RUN)
    return [tunable[run * _HELD_OUT_RUN + step] for run in sorted(runs) for step in range(_HELD_OUT_RUN)]


def _warn_of_fixed_discounts(model: _core.Translator) -> None:
    for name, _, orders in model.language_models:
        if orders:
            text = "the corpus" if name == "lm" else "the target text"
            warn(
                f"{text} is too small or too repetitive to estimate the language model's discounts "
                f"at order {', '.join(map(str, orders))}; fixed ones are used",
            )
