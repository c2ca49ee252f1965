"""From a corpus to an aligner."""

import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import compress, islice
from typing import Any, TypeVar

from ssmt import _core
from ssmt.alignment.linking import LONGEST_SENTENCE, core_links
from ssmt.alignment.memory_budget import SMALLEST_BUDGET, MemoryBudget
from ssmt.alignment.sides_check import parallel_batches
from ssmt.alignment.untokenized import SAMPLE_PAIRS, check_spaced
from ssmt.data.corpus import Batch, Corpus
from ssmt.data.dictionary import Dictionary, weighted_terms
from ssmt.data.forced_links import ForcedBatch, LinkRows, with_forced_links
from ssmt.data.tokenizers import WHITESPACE, tokenizer_for
from ssmt.errors import InputError
from ssmt.runtime.arguments import DEFAULT_SEED, one_of, whole_number
from ssmt.runtime.jobs import Job

# These are the methods that need labelled pairs, each with the keywords that it alone takes. They stand here
# with the next two settings so that the command line can list them without loading NumPy.
_ITG_TRAINING = ("alpha", "gamma", "l2", "optimizer", "unlabelled")
_ITG_FEATURES = ("lexical_pairs", "cluster_pairs", "encoder", "features")
METHOD_OPTIONS = {"bitg": _ITG_TRAINING + _ITG_FEATURES, "mixture": ("mixture_weight",), "emd": ()}
OPTIMIZERS = ("lbfgs", "gradient-descent")
# A block ITG draws this many unlabelled pairs, since more add little to self-training.
UNLABELLED_PAIRS = 1_000
# In each list of choices, the first is the default.
LABELLED_METHODS = tuple(METHOD_OPTIONS)
METHODS = tuple(method for method in _core.ALIGNER_METHODS if method not in LABELLED_METHODS)

# The core gets this many pairs at a time: enough for all threads, and little memory.
BATCH = 16_384

Options = TypeVar("Options")


@dataclass(frozen=True, kw_only=True)
class AlignerOptions:
    """The keywords of `Aligner.train` that every method takes.

    `raw` tokenises the text first. False splits it at white space, as None does, but without a check that it
    is tokenised. `noisy` turns the refusal of shifted sides into a warning. `forced` gives each pair the
    links that it must have. `sample` trains on that many pairs, drawn with `seed`. `memory` is a budget in
    MB. Pairs with a side of more than `max_length` tokens get no links.
    """

    method: str = METHODS[0]
    raw: bool | None = None
    noisy: bool = False
    dictionary: Dictionary | None = None
    forced: LinkRows | None = None
    sample: int | None = None
    memory: int | None = None
    max_length: int = _core.DEFAULT_MAX_LENGTH
    seed: int = DEFAULT_SEED
    threads: int | None = None

    def __post_init__(self) -> None:
        if self.method in LABELLED_METHODS:
            raise InputError(f"the method {self.method} needs labelled pairs; give them with --labelled")
        one_of("the method", self.method, METHODS)
        whole_number("the longest sentence", self.max_length, 1, LONGEST_SENTENCE)
        if self.sample is not None:
            whole_number("the sample", self.sample, 1, 10**12)
        if self.memory is not None:
            whole_number("the memory budget, in MB,", self.memory, SMALLEST_BUDGET, 10**9)


def options_from(kind: type[Options], keywords: Mapping[str, Any]) -> Options:
    """An instance of the dataclass `kind`, from those of `keywords` that are its fields."""
    return kind(**{name: keywords[name] for name in kind.__annotations__ if name in keywords})


def refuse_other_methods_options(method: str, keywords: Mapping[str, Any]) -> None:
    for other, names in METHOD_OPTIONS.items():
        if other != method and (foreign := [name.replace("_", " ") for name in names if name in keywords]):
            raise InputError(f"{foreign[0]} is an option of the method {other}, not of {method}")


def train(corpus: Corpus, options: AlignerOptions, start: _core.Aligner | None = None) -> _core.Aligner:
    return encode_and_train(corpus, options, start)[1]


def encode_and_train(
    corpus: Corpus, options: AlignerOptions, start: _core.Aligner | None = None
) -> tuple[_core.AlignerData, _core.Aligner]:
    if start is not None and bool(options.raw) == (start.tokenizer != WHITESPACE):
        tokenizer = start.tokenizer
    else:
        tokenizer = tokenizer_for(corpus, raw=bool(options.raw))
    if options.raw is None:
        check_spaced(next(corpus.batches(SAMPLE_PAIRS), Batch([], [])), corpus.name)
    budget = MemoryBudget(options.memory, options.method)
    checked = parallel_batches(corpus, BATCH, noisy=options.noisy)
    batches = with_forced_links(
        budget.measuring(checked, tokenizer, options.max_length), options.forced, tokenizer
    )
    if options.sample is not None and options.sample < len(corpus):
        batches = _sampled(batches, drawn(len(corpus), options.sample, options.seed))
    forced = _core.Links()
    data = _core.AlignerData(options.method, tokenizer, options.max_length, budget.corpus_bytes)
    with Job(options.threads) as job:
        for entries in weighted_terms(options.dictionary).batches(BATCH):
            data.add_dictionary(job, entries)
        for batch, rows in batches:
            data.add_pairs(job, batch)
            core_links(rows, forced)
        return data, data.train(job, forced, start, budget.model_bytes(corpus, job.threads))


def drawn(pairs: int, wanted: int, seed: int) -> Iterator[bool]:
    """Whether each pair in turn is in the sample, in constant memory (Knuth's selection sampling)."""
    generator = random.Random(seed)
    for left in range(pairs, 0, -1):
        chosen = generator.random() * left < wanted
        wanted -= chosen
        yield chosen


def _sampled(batches: Iterable[ForcedBatch], in_sample: Iterator[bool]) -> Iterator[ForcedBatch]:
    for (sources, targets, weights), rows in batches:
        chosen = list(islice(in_sample, len(sources)))
        kept_weights = weights and list(compress(weights, chosen))
        kept = Batch(list(compress(sources, chosen)), list(compress(targets, chosen)), kept_weights)
        yield kept, list(compress(rows, chosen))
