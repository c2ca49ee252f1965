"""From a corpus to an aligner."""

import json
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress, islice

from ssmt import _core
from ssmt.alignment.linking import core_links
from ssmt.data.corpus import Batch, Corpus
from ssmt.data.dictionary import Dictionary, weighted_terms
from ssmt.data.forced_links import ForcedBatch, LinkRows, with_forced
from ssmt.errors import InputError
from ssmt.runtime.arguments import DEFAULT_SEED, one_of, whole_number
from ssmt.runtime.jobs import Job

METHODS = ("joint", "ibm1", "ibm2", "hmm", "ibm4")
LABELLED_METHODS = ("bitg", "mixture", "emd")

_BATCH = 16_384
_MB = 1_000_000
# Past this, the corpus goes to a temporary file, which costs next to no time.
_CORPUS_BYTES = 256 * _MB
# The interpreter, a batch of text and the threads' buffers.
_FIXED_BYTES = 80 * _MB
_CORPUS_SHARE = 10


@dataclass(frozen=True, kw_only=True)
class AlignerOptions:
    """The keyword options of `Aligner.train`.

    `raw` tokenises the text first. `forced` gives each pair the links that it must have. `sample` trains on
    that many pairs, drawn with `seed`. `memory` is a budget in MB. Pairs with a side of more than
    `max_length` tokens get no links.
    """

    method: str = "joint"
    raw: bool = False
    dictionary: Dictionary | None = None
    forced: LinkRows | None = None
    sample: int | None = None
    memory: int | None = None
    max_length: int = 4096
    seed: int = DEFAULT_SEED
    threads: int | None = None

    def __post_init__(self) -> None:
        if self.method in LABELLED_METHODS:
            raise InputError(
                f"the method {self.method} learns from labelled pairs; give them with --labelled"
            )
        one_of("the method", self.method, METHODS)
        whole_number("the longest sentence", self.max_length, 1, 20_000)
        if self.sample is not None:
            whole_number("the sample", self.sample, 1, 10**12)
        if self.memory is not None:
            whole_number("the memory budget, in MB,", self.memory, 2 * _FIXED_BYTES // _MB, 10**9)

    def core_settings(self) -> str:
        tokenizer = "unicode-1" if self.raw else "whitespace"
        return json.dumps({"method": self.method, "tokenizer": tokenizer, "max_length": self.max_length})


def train(corpus: Corpus, options: AlignerOptions, start: _core.Aligner | None = None) -> _core.Aligner:
    corpus_bytes, model_bytes = _CORPUS_BYTES, None
    if options.memory is not None:
        corpus_bytes = min(corpus_bytes, options.memory * _MB // _CORPUS_SHARE)
        model_bytes = options.memory * _MB - _FIXED_BYTES - corpus_bytes
    batches = with_forced(corpus.batches(_BATCH), options.forced, options.raw)
    if options.sample is not None and options.sample < len(corpus):
        batches = _sampled(batches, drawn(len(corpus), options.sample, options.seed))
    forced = _core.Links()
    data = _core.AlignerData(options.core_settings(), corpus_bytes)
    with Job(options.threads) as job:
        for entries in weighted_terms(options.dictionary or ()).batches(_BATCH):
            data.add_dictionary(job, entries)
        for batch, rows in batches:
            data.add_pairs(job, batch)
            core_links(rows, forced)
        return data.train(job, forced, start, model_bytes)


def drawn(pairs: int, wanted: int, seed: int) -> Iterator[bool]:
    """Whether each pair in turn is in the sample, in constant memory (Knuth's selection sampling)."""
    generator = random.Random(seed)
    for left in range(pairs, 0, -1):
        chosen = generator.random() * left < wanted
        wanted -= chosen
        yield chosen


def _sampled(batches: Iterable[ForcedBatch], lots: Iterator[bool]) -> Iterator[ForcedBatch]:
    for (sources, targets, weights), rows in batches:
        chosen = list(islice(lots, len(sources)))
        kept_weights = weights and list(compress(weights, chosen))
        kept = Batch(list(compress(sources, chosen)), list(compress(targets, chosen)), kept_weights)
        yield kept, list(compress(rows, chosen))
