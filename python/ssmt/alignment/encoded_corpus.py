"""Trains an aligner and links its own corpus from the word ids, so that the text is read only once."""

from collections.abc import Callable

from ssmt.alignment.aligner import Aligner
from ssmt.alignment.linking import Linking
from ssmt.alignment.pair_problems import PairProblems
from ssmt.alignment.training import AlignerOptions, encode_and_train
from ssmt.alignment.untokenized import SAMPLE_PAIRS, check_tokenized
from ssmt.data.corpus import Batch, Corpus
from ssmt.runtime.jobs import Job


class EncodedCorpus:
    """`options` must have no `sample` or `forced` links, and `corpus` no lists of tokens."""

    def __init__(self, corpus: Corpus, options: AlignerOptions) -> None:
        self._corpus, self._options = corpus, options
        self._data, core = encode_and_train(corpus, options)
        self.aligner = Aligner(core)

    def write_pharaoh(self, write: Callable[[bytes], object], linking: Linking) -> None:
        """Writes the lines of `Aligner.pharaoh`, with its warnings."""
        settings, problems = linking.core_settings(is_itg=False), PairProblems(self._options.max_length)
        if self._options.raw is None:
            check_tokenized(next(self._corpus.batches(SAMPLE_PAIRS), Batch([], [])), self._corpus.name)

        def take(lines: bytes, pairs: int, found: list[list[int]]) -> None:
            write(lines)
            problems.add_batch(pairs, found)

        with Job(self._options.threads) as job:
            self._data.pharaoh(job, self.aligner.core, settings, take)
        problems.warn(self._corpus)
