"""The pipeline from a corpus to a translator: links, phrases, language models, weights."""

import json
import logging
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from ssmt import _core
from ssmt.data.corpus import Corpus
from ssmt.data.dev_set import DevSet
from ssmt.data.entities import unescaped, unescaped_dev_set
from ssmt.data.parallelism import checked_as_parallel
from ssmt.data.sides import SOURCE, TARGET
from ssmt.data.tokenizers import tokenizer_for
from ssmt.data.typography import Typography
from ssmt.errors import InputError, LinkError, warn
from ssmt.runtime.arguments import DEFAULT_SEED, batched, lines_argument, one_of, whole_number
from ssmt.runtime.jobs import Job
from ssmt.runtime.memory import checked_budget
from ssmt.translation.held_out import tuning_split, tuning_words
from ssmt.translation.language_check import check_dev_set, check_monolingual
from ssmt.translation.memory_budget import memory_needs
from ssmt.translation.training_text import prepared
from ssmt.translation.tuning import Tuned, tune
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
            memory_needs(self.order).check_so_far(checked_budget(self.memory))


class Training:
    """A corpus that has been read, checked and aligned, from which models can be estimated.

    `tuning_set` is None if there is nothing to tune on, and `held_out` is what a model must not see to be
    tuned on it.
    """

    def __init__(
        self,
        corpus: Corpus,
        dev: DevSet | None,
        target_text: Iterable[str],
        dictionary: Corpus,
        links_from: LinkSource,
        options: TrainingOptions,
    ) -> None:
        self._typography = Typography()
        if not options.tokenized:
            dev = dev and unescaped_dev_set(dev)
            corpus, self._typography = prepared(corpus, dev)
        self.corpus, self.dictionary, self.links_from, self.options = corpus, dictionary, links_from, options
        candidates = self._read(self.prepared_text(lines_argument("target_text", target_text)))
        tuned_words = tuning_words(self._data, len(corpus), dev) if options.tune else 0
        memory_needs(options.order, self._data.sizes, tuned_words).check(options.memory)
        self.tuning_set, self.held_out = None, list[int]()
        if options.tune:
            self.tuning_set, self.held_out = tuning_split(
                self._data, corpus, candidates, dev, options.seed, options.threads
            )
        self._has_own_dev = dev is not None and self.tuning_set is dev
        settings = {name: getattr(options, name) for name in ("order", "phrase_length", "distortion_limit")}
        self._settings = json.dumps(settings | {"has_styles": self._has_own_dev})
        with Job(options.threads) as job:
            self._links = links_from.links(job, self._data, corpus, Corpus([]))

    def prepared_text(self, target_text: Iterable[str]) -> Iterable[str]:
        return target_text if self.options.tokenized else map(self._typography, map(unescaped, target_text))

    def _read(self, target_text: Iterable[str]) -> Sequence[int]:
        """Returns the indexes of the pairs that may be held out."""
        corpus, options = self.corpus, self.options
        # Characters translate better than words in scripts without spaces, but a saved aligner knows words.
        tokenizer = tokenizer_for(
            corpus, raw=not options.tokenized, by_characters=not self.links_from.needs_words
        )
        self._data, self._text_sample = _core.TrainingData(tokenizer), list[str]()
        with Job(options.threads) as job:
            usable, short = _add_pairs(job, self._data, corpus, self._check_memory)
            repeats = set(self._data.merge_repeats(job, len(corpus)))
            overlong, self._out_of_vocabulary_rate = self._data.overlong_and_singletons(job)
            for lines in batched(target_text, _BATCH):
                self._data.add_target_text(job, lines)
                self._check_memory()
                self._text_sample += lines[:: 1 + len(lines) // _SAMPLE_LINES_PER_BATCH]
            for entries in self.dictionary.batches(_BATCH):
                self._data.add_dictionary(job, entries)
        overlong = [index for index in overlong if index not in repeats and self.links_from.is_method]
        if overlong:
            warn(
                f"{len(overlong):,} of the pairs have a side of over {_core.DEFAULT_MAX_LENGTH:,} tokens, "
                f"and give no phrases (the first: {corpus.place(overlong[0])}); split them into sentences"
            )
        self._left_out = {
            "empty or of weight 0": len(corpus) - usable,
            "repeated": len(repeats),
            "too long": len(overlong),
        }
        return array("q", (index for index in short if index not in repeats))

    def _check_memory(self) -> None:
        memory_needs(self.options.order, self._data.sizes).check_so_far(self.options.memory)

    def _estimate(self, held_out: list[int]) -> _core.Translator:
        with _blaming_links(self.links_from), Job(self.options.threads) as job:
            return self._data.train(job, self._links, held_out, self._settings)

    def first_model(self, source_text: Sequence[str] = ()) -> _core.Translator:
        """An untuned model without the held-out pairs. The other texts' languages are checked by it."""
        model, dev = self._estimate(self.held_out), self.tuning_set
        check_monolingual(model, source_text, SOURCE)
        check_monolingual(model, self._text_sample, TARGET)
        if dev is not None:
            if self._has_own_dev:
                check_dev_set(model, dev.sources, dev.references)
            self._out_of_vocabulary_rate = 1 - model.coverage(SOURCE, dev.sources)[1]
        return model

    def whole_model(self) -> _core.Translator:
        return self._estimate([])

    def tune(self, model: _core.Translator, *, again: bool = False) -> Tuned:
        assert self.tuning_set is not None
        options = self.options
        return tune(model, self.tuning_set, options.optimizer, options.seed, options.threads, again=again)

    def with_synthetic_pairs(
        self, model: _core.Translator, synthetic: Corpus, *, holding_out: bool
    ) -> _core.Translator:
        """`model` with the phrases of the corpus and of pairs whose sources are machine translations."""
        held_out = self.held_out if holding_out else []
        with Job(self.options.threads) as job:
            data, links = _extended(job, model, self.corpus, synthetic, self.links_from)
            return data.with_synthetic_pairs(job, model, links, held_out, len(self.corpus))

    def finished(self, model: _core.Translator, tuned: Tuned | None) -> _core.Translator:
        """The model with its weights and notes. This also logs the summary."""
        _warn_of_fixed_discounts(model)
        pairs, rate = len(self.corpus), self._out_of_vocabulary_rate
        _log_summary(pairs, self._left_out, tuned.bleu if tuned else None, len(self.tuning_set or ()), rate)
        notes: dict[str, object] = {
            "pairs": pairs,
            "aligner": self.links_from.name,
            "dev_bleu": tuned and round(tuned.bleu, 2),
        }
        notes |= {} if self.options.tokenized else {"typography": asdict(self._typography)}
        return model.revised(tuned.weights if tuned else model.weights, json.dumps(notes))


def train(training: Training) -> _core.Translator:
    model = training.first_model()
    tuned = training.tune(model) if training.tuning_set else None
    if training.held_out:
        del model  # Two large models would not fit in the memory that one does.
        model = training.whole_model()
    return training.finished(model, tuned)


def retrain(
    model: _core.Translator, corpus: Corpus, extra: Corpus, source: LinkSource, threads: int | None
) -> _core.Translator:
    if not model.tokenized:
        recorded = json.loads(model.notes).get("typography")
        corpus, _ = prepared(corpus, Typography.recorded(recorded) if recorded else None)
    with Job(threads) as job:
        data, links = _extended(job, model, corpus, extra, source)
        with _blaming_links(source):
            return data.retrain(job, model, links)


def _extended(
    job: _core.Job, model: _core.Translator, corpus: Corpus, extra: Corpus, source: LinkSource
) -> tuple[_core.TrainingData, _core.Links]:
    """The corpus and further pairs in the model's word ids, and their links."""
    data = _core.TrainingData.extending(model)
    _add_pairs(job, data, corpus)
    # A sample repeats a pair to give it more weight, so only the corpus's repeats are merged.
    for batch in extra.batches(_BATCH):
        data.add_pairs(job, batch)
    data.merge_repeats(job, len(corpus))
    return data, source.links(job, data, corpus, extra)


@contextmanager
def _blaming_links(source: LinkSource) -> Iterator[None]:
    """Links that the user gave can point outside their sentences, and the command then names their file."""
    try:
        yield
    except InputError as error:
        raise (error if source.given is None else LinkError(str(error))) from None


def _add_pairs(
    job: _core.Job, data: _core.TrainingData, corpus: Corpus, after_batch: Callable[[], None] = lambda: None
) -> tuple[int, Sequence[int]]:
    """Returns the number of pairs that can be used, and the indexes of those short enough to tune on."""
    short = array("q")
    first = usable = 0
    for batch in checked_as_parallel(corpus.batches(_BATCH), corpus.place):
        data.add_pairs(job, batch)
        after_batch()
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
