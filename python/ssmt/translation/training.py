"""The pipeline from a corpus to a translator: links, phrases, language models, weights."""

import json
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ssmt import _core
from ssmt.data.corpus import Corpus
from ssmt.data.dev_set import DevSet
from ssmt.data.entities import unescaped, unescaped_corpus, unescaped_dev_set
from ssmt.data.parallelism import checked_as_parallel
from ssmt.data.sides import SOURCE, TARGET
from ssmt.data.tokenizers import tokenizer_for
from ssmt.errors import InputError, LinkError, warn
from ssmt.runtime.arguments import DEFAULT_SEED, batched, lines_argument, one_of, whole_number
from ssmt.runtime.jobs import Job
from ssmt.translation.held_out import tuning_split, tuning_words
from ssmt.translation.language_check import check_dev_set, check_monolingual
from ssmt.translation.memory_budget import table_bytes
from ssmt.translation.tuning import tune
from ssmt.translation.word_links import LinkSource

_BATCH = 16_384
# This many lines of each batch of target text are kept, to check its language.
_SAMPLE_LINES_PER_BATCH = 300
# Longer pairs would slow tuning down, and are not held out.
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
    if not options.tokenized:
        corpus, dev = unescaped_corpus(corpus), dev and unescaped_dev_set(dev)
        target_text = map(unescaped, lines_argument("target_text", target_text))
    # Characters translate better than words in scripts without spaces, but a saved aligner knows words.
    tokenizer = tokenizer_for(corpus, raw=not options.tokenized, by_characters=not source.needs_words)
    data, text_sample = _core.TrainingData(tokenizer), list[str]()
    with Job(options.threads) as job:
        usable, short = _add_pairs(job, data, corpus)
        repeats = set(data.merge_repeats(job, len(corpus)))
        overlong, singletons = data.overlong_and_singletons(job)
        for lines in batched(lines_argument("target_text", target_text), _BATCH):
            data.add_target_text(job, lines)
            text_sample += lines[:: 1 + len(lines) // _SAMPLE_LINES_PER_BATCH]
        for entries in dictionary.batches(_BATCH):
            data.add_dictionary(job, entries)
    room = None
    if options.memory is not None:
        words = tuning_words(data, len(corpus), dev) if options.tune else 0
        twice = options.tune and dev is None
        room = table_bytes(options.memory, data, words, options.phrase_length, options.order, twice=twice)
    overlong = [index for index in overlong if index not in repeats and source.is_method]
    if overlong:
        warn(
            f"{len(overlong):,} of the pairs have a side of over {_core.DEFAULT_MAX_LENGTH:,} tokens, "
            f"and give no phrases (the first: {corpus.place(overlong[0])}); split them into sentences"
        )
    tuning_set, held_out = None, list[int]()
    if options.tune:
        candidates = [index for index in short if index not in repeats]
        tuning_set, held_out = tuning_split(data, corpus, candidates, dev, options.seed, options.threads)
    with Job(options.threads) as job:
        links = source.links(job, data, corpus, Corpus([]))

    def estimate(held_out: list[int]) -> _core.Translator:
        with _blaming_links(source), Job(options.threads) as job:
            return data.train(job, links, held_out, options.core_settings(room))

    model = estimate(held_out)
    check_monolingual(model, text_sample, TARGET)
    if dev is not None and tuning_set is dev:
        check_dev_set(model, dev.sources, dev.references)
    tuned = tune(model, tuning_set, options.optimizer, options.seed, options.threads) if tuning_set else None
    rate = 1 - model.coverage(SOURCE, tuning_set.sources)[1] if tuning_set else singletons
    if held_out:
        del model  # Two large models would not fit in the memory that one does.
        model = estimate([])
    _warn_of_fixed_discounts(model)

    left_out = {
        "empty or of weight 0": len(corpus) - usable,
        "repeated": len(repeats),
        "too long": len(overlong),
    }
    _log_summary(len(corpus), left_out, tuned.bleu if tuned else None, len(tuning_set or ()), rate)
    notes = {
        "pairs": len(corpus),
        "aligner": source.name,
        "dev_bleu": round(tuned.bleu, 2) if tuned else None,
    }
    return model.revised(tuned.weights if tuned else model.weights, json.dumps(notes))


def retrain(
    model: _core.Translator, corpus: Corpus, extra: Corpus, source: LinkSource, threads: int | None
) -> _core.Translator:
    if not model.tokenized:
        corpus = unescaped_corpus(corpus)
    data = _core.TrainingData.extending(model)
    with Job(threads) as job:
        _add_pairs(job, data, corpus)
        # A sample repeats a pair to give it more weight, so only the corpus's repeats are merged.
        for batch in extra.batches(_BATCH):
            data.add_pairs(job, batch)
        data.merge_repeats(job, len(corpus))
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


def _add_pairs(job: _core.Job, data: _core.TrainingData, corpus: Corpus) -> tuple[int, list[int]]:
    """Returns the number of pairs that can be used, and the indexes of those short enough to tune on."""
    short: list[int] = []
    first = usable = 0
    for batch in checked_as_parallel(corpus.batches(_BATCH), corpus.place):
        data.add_pairs(job, batch)
        sources, targets, weights = batch
        for index, (source, target) in enumerate(zip(sources, targets, strict=True)):
            if source.strip() and target.strip() and (weights is None or weights[index]):
                usable += 1
                if len(source) <= _LONGEST_HELD_OUT_CHARACTERS:
                    short.append(first + index)
        first += len(sources)
    if not usable:
        raise InputError(f"{corpus.name}: no pair has text on both sides; there is nothing to train on")
    return usable, short


def _log_summary(
    pairs: int, left_out: dict[str, int], bleu: float | None, held_out: int, rate: float
) -> None:
    """The few lines by which a person can judge the model."""
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items() if count)
    _log.info(f"pairs: {pairs - sum(left_out.values()):,} used of {pairs:,}; left out: {reasons or 'none'}")
    if bleu is None:
        _log.info("held-out BLEU: not measured, as the weights were not tuned")
        _log.info(f"out-of-vocabulary rate: about {rate:.1%} of the words in new text like the corpus")
    else:
        _log.info(f"held-out BLEU: {bleu:.1f}, on the {held_out:,} sentences that the weights were tuned on")
        _log.info(f"out-of-vocabulary rate: {rate:.1%} of the words in those sentences")


def _warn_of_fixed_discounts(model: _core.Translator) -> None:
    for name, _, orders in model.language_models:
        if orders:
            text = "the corpus" if name == "lm" else "the target text"
            warn(
                f"{text} is too small or too repetitive to estimate the language model's discounts "
                f"at order {', '.join(map(str, orders))}; fixed ones are used",
            )
