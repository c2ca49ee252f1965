"""A word aligner."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from ssmt import _core
from ssmt.alignment import training
from ssmt.alignment.guide import with_guide
from ssmt.alignment.linking import Alignment, FeatureFunction, Linking, core_links
from ssmt.alignment.pair_problems import PairProblems
from ssmt.alignment.sides_check import check_direction, parallel_batches
from ssmt.alignment.training import LABELLED_METHODS, AlignerOptions, options_from
from ssmt.alignment.untokenized import SAMPLE_PAIRS, check_spaced, check_tokenized
from ssmt.data.corpus import Batch, Corpus, streamed
from ssmt.data.corpus import Pairs as Pairs
from ssmt.data.dictionary import Dictionary
from ssmt.data.forced_links import LinkRows, with_forced_links
from ssmt.data.tokenizers import RAW, WHITESPACE, keeping_tokens
from ssmt.errors import InputError
from ssmt.formats.links import Link
from ssmt.runtime import cluster
from ssmt.runtime.arguments import batched
from ssmt.runtime.files import StrPath
from ssmt.runtime.jobs import Job
from ssmt.runtime.model_file import Model

if TYPE_CHECKING:
    from distributed import Client

    from ssmt.alignment.encoder import Encoder
    from ssmt.data.gold import GoldCorpus

_BATCH = training.BATCH
# Batches with extra features are small, since those take memory for every source and target word of a pair.
# In smaller ones, an encoder would find too few sentences of one length to run together.
_BATCH_WITH_EXTRAS = 256
# A list is checked for swapped sides if it has this many pairs.
_FEWEST_CHECKED = 100

T = TypeVar("T")


class _Task(NamedTuple):
    """A batch to align, its forced links, and the number of pairs before it."""

    batch: Batch
    forced: list[list[Link]]
    first: int


class Aligner(Model[_core.Aligner]):
    """Made by `train` or `load`. A pair gets the same links whatever is aligned with it."""

    _core_type = _core.Aligner
    _named_encoder: str | None = None

    @classmethod
    def train(
        cls,
        corpus: Pairs,
        *,
        labelled: "GoldCorpus | None" = None,
        method: str | None = None,
        raw: bool | None = None,
        noisy: bool = AlignerOptions.noisy,
        dictionary: Dictionary | None = None,
        forced: LinkRows | None = None,
        sample: int | None = None,
        memory: int | None = None,
        max_length: int = AlignerOptions.max_length,
        seed: int = AlignerOptions.seed,
        threads: int | None = None,
        alpha: float | None = None,
        gamma: float | Literal["auto"] | None = None,
        l2: float | None = None,
        optimizer: str | None = None,
        unlabelled: int | None = None,
        lexical_pairs: int | None = None,
        cluster_pairs: int | None = None,
        encoder: str | None = None,
        features: FeatureFunction | None = None,
        mixture_weight: float | None = None,
    ) -> "Aligner":
        """Trains an aligner by EM. `AlignerOptions` explains the keywords from `method` to `threads`.

        `encoder` is a multilingual encoder's name on Hugging Face, or its folder. It then guides the links.

        With `labelled` pairs, the model learns to link as they do. The method is then `bitg` (the default,
        whose keywords `ItgOptions` explains), `mixture` (with `mixture_weight`) or `emd`.
        """
        keywords = _given(locals())
        if labelled is None:
            return cls._train_unlabelled(Corpus.of(corpus), keywords)
        from ssmt.alignment.labelled.training import train

        aligner = cls(train(Corpus.of(corpus), labelled, keywords))
        aligner._named_encoder = encoder
        return aligner

    @classmethod
    def _train_unlabelled(cls, corpus: Corpus, keywords: dict[str, Any]) -> "Aligner":
        name = keywords.pop("encoder", None)
        training.refuse_other_methods_options(keywords.get("method", AlignerOptions.method), keywords)
        options = options_from(AlignerOptions, keywords)
        _check_forced_tokens(corpus, options)
        if name is None:
            return cls(training.train(corpus, options))
        if options.method != AlignerOptions.method:
            raise InputError(f"an encoder works with the methods joint and bitg, not with {options.method}")
        from ssmt.alignment.extra_features import load_encoder

        # Only aligning runs the encoder, but a wrong name is refused before the work of training.
        encoder = load_encoder(name)
        aligner = cls(with_guide(training.train(corpus, options), encoder.name))
        aligner._encoder = encoder
        return aligner

    @classmethod
    def load(cls, path: StrPath, *, encoder: str | None = None, threads: int | None = None) -> "Aligner":
        """Opens a saved aligner. One that was trained with an encoder looks for it on this machine alone.

        `encoder` names it instead, as a folder or as a name on Hugging Face, which may then be downloaded.
        """
        aligner = super().load(path, threads=threads)
        if encoder is not None and not aligner._saved_encoder:
            raise InputError(f"{os.fspath(path)}: this aligner was trained without an encoder; leave it out")
        aligner._named_encoder = encoder
        return aligner

    def update(
        self,
        corpus: Pairs,
        *,
        method: str | None = None,
        raw: bool | None = None,
        dictionary: Dictionary | None = None,
        forced: LinkRows | None = None,
        sample: int | None = None,
        memory: int | None = None,
        max_length: int | None = None,
        seed: int = AlignerOptions.seed,
        threads: int | None = None,
    ) -> "Aligner":
        """A new model with the counts of `corpus` added. `raw` and `max_length` default to this model's."""
        keywords = self._settings | _given(locals())
        if self.info()["method"] in LABELLED_METHODS:
            raise InputError("a model that learned from labelled pairs cannot be updated; train it again")
        if method not in (None, self._settings["method"]):
            raise InputError(f"an update keeps the model's method, which is {self._settings['method']}")
        corpus, options = Corpus.of(corpus), options_from(AlignerOptions, keywords)
        _check_forced_tokens(corpus, options)
        with Job(threads) as job:
            first = next(corpus.batches(SAMPLE_PAIRS), Batch([], []))
            if raw is None and not options.raw:
                check_spaced(first, corpus.name)
            self._check_direction(job, first, Linking(raw=raw), corpus.name)
        updated = Aligner(training.train(corpus, options, self.core).with_guide(self.core.guide))
        updated._named_encoder = self._named_encoder
        return updated

    def align(
        self,
        pairs: Pairs,
        *,
        select: str | None = None,
        threshold: float | None = None,
        raw: bool | None = None,
        features: FeatureFunction | None = None,
        forced: LinkRows | None = None,
        threads: int | None = None,
        client: "Client | None" = None,
    ) -> list[Alignment]:
        """One alignment for each pair. `Linking` explains the keywords from `select` to `features`.

        `forced` gives each pair the links that it must have. With a Dask `client`, its workers align.
        """
        linking = Linking(select=select, threshold=threshold, raw=raw, features=features)
        return list(self._alignments(pairs, linking, forced, threads, client))

    def stream(
        self,
        pairs: Pairs,
        *,
        select: str | None = None,
        threshold: float | None = None,
        raw: bool | None = None,
        features: FeatureFunction | None = None,
        forced: LinkRows | None = None,
        threads: int | None = None,
        client: "Client | None" = None,
    ) -> Iterator[Alignment]:
        """Like `align`, but yields the alignments one by one, so any number takes constant memory."""
        linking = Linking(select=select, threshold=threshold, raw=raw, features=features)
        return self._alignments(pairs, linking, forced, threads, client)

    def pharaoh(
        self,
        pairs: Pairs,
        *,
        select: str | None = None,
        threshold: float | None = None,
        raw: bool | None = None,
        features: FeatureFunction | None = None,
        forced: LinkRows | None = None,
        threads: int | None = None,
        client: "Client | None" = None,
    ) -> Iterator[str]:
        """Like `stream`, but gives only each pair's links, as a line of `i-j`. It is the fastest way."""
        linking = Linking(select=select, threshold=threshold, raw=raw, features=features)
        with Job(threads) as job:
            for _, text in self._align_batches(job, _pharaoh, pairs, linking, forced, client):
                yield from text.splitlines()

    def aligned_batches(
        self, job: _core.Job, pairs: Pairs, linking: Linking, forced: LinkRows | None = None
    ) -> Iterator[tuple[Batch, _core.AlignedBatch]]:
        """Each batch with its links, which stay in the core, for other parts of ssmt to use."""
        return self._align_batches(job, lambda aligned, _: aligned, pairs, linking, forced, None)

    def _alignments(
        self,
        pairs: Pairs,
        linking: Linking,
        forced: LinkRows | None,
        threads: int | None,
        client: "Client | None",
    ) -> Iterator[Alignment]:
        tokenizer = self._tokenizer(linking)
        with Job(threads) as job:
            for batch, rows in self._align_batches(job, _rows, pairs, linking, forced, client):
                for source, target, row in zip(batch.sources, batch.targets, rows, strict=True):
                    yield Alignment(source, target, tokenizer, *row)

    def _align_batches(
        self,
        job: _core.Job,
        convert: Callable[[_core.AlignedBatch, _core.Job], T],
        pairs: Pairs,
        linking: Linking,
        forced: LinkRows | None,
        client: "Client | None",
    ) -> Iterator[tuple[Batch, T]]:
        """Aligns each batch, here or on a cluster, and yields it with `convert` of its links."""
        # The settings are converted first, so that bad ones are refused even if there are no pairs.
        work = partial(self._run_task, convert, linking, linking.core_settings(is_itg=bool(self._itg_notes)))
        tasks = self._tasks(job, pairs, linking, forced)
        local = ((task, work(task, job=job)) for task in tasks)
        problems = PairProblems(self._settings["max_length"])
        for task, (result, found) in local if client is None else cluster.mapped(client, work, tasks):
            problems.add_batch(len(task.batch.sources), found)
            yield task.batch, result
        problems.warn(pairs)

    def _tasks(
        self, job: _core.Job, pairs: Pairs, linking: Linking, forced: LinkRows | None
    ) -> Iterator[_Task]:
        size, first = _BATCH_WITH_EXTRAS if self._has_extras(linking) else _BATCH, 0
        for batch, rows in with_forced_links(
            _batches(pairs, size, linking), forced, self._tokenizer(linking)
        ):
            if not first:
                name = pairs.name if isinstance(pairs, Corpus) else "the pairs"
                if linking.raw is None and linking.tokenizer is None and not self._settings["raw"]:
                    check_tokenized(batch, name)
                # A list may be one pair of a server's many, for which this would take longer than aligning.
                if not linking.noisy and (isinstance(pairs, Corpus) or len(batch.sources) >= _FEWEST_CHECKED):
                    self._check_direction(job, batch, linking, name)
            yield _Task(batch, rows, first)
            first += len(batch.sources)

    def _check_direction(self, job: _core.Job, batch: Batch, linking: Linking, name: str) -> None:
        # Scores come from the model of EM alone, so no encoder or feature function need run.
        core, tokenizer = self.core.with_guide(None), self._tokenizer(linking)
        settings = Linking().core_settings(is_itg=False)

        def score(sample: Batch) -> list[float | None]:
            return core.align(job, (sample, (0, [])), tokenizer, settings, None).scores()

        check_direction(batch, score, name)

    def _run_task(
        self,
        convert: Callable[[_core.AlignedBatch, _core.Job], T],
        linking: Linking,
        settings: str,
        task: _Task,
        job: _core.Job | None = None,
        threads: int | None = None,
    ) -> tuple[T, list[list[int]]]:
        """Also lists the pairs that are empty, too long or oddly spaced. A Dask worker passes no `job`."""
        batch, tokenizer = keeping_tokens(task.batch, self._tokenizer(linking))
        with Job(threads) if job is None else nullcontext(job) as job:
            extras: tuple[int, list[bytes]] = 0, []
            if self._has_extras(linking):
                from ssmt.alignment.extra_features import ExtraFeatures

                features = ExtraFeatures(self._encoder, linking.features, job.threads)
                extras = features.of(batch, tokenizer, self._settings["max_length"])
            forced = (core_links(task.forced), task.first) if task.forced else None
            aligned = self.core.align(job, (batch, extras), tokenizer, settings, forced)
            return convert(aligned, job), [*aligned.skipped(), aligned.unusual_spaces]

    def info(self) -> dict[str, Any]:
        """The model's settings and sizes."""
        source_words, target_words = self.core.vocabulary_sizes
        sizes = {"pairs": self.core.pairs, "source_words": source_words, "target_words": target_words}
        encoder = {"encoder": self._saved_encoder} if self._saved_encoder else {}
        return {"kind": "aligner", **self._settings, **encoder, **self._itg_notes, **sizes}

    @property
    def weights(self) -> dict[str, float]:
        """The weight of each feature of a block ITG. It is empty for other models."""
        return dict(self.core.itg_weights)

    @cached_property
    def _itg_notes(self) -> dict[str, Any]:
        """What a block ITG recorded of its training. It is empty for other models."""
        return dict(json.loads(self.core.itg_notes or "{}"))

    def _has_extras(self, linking: Linking) -> bool:
        if (linking.features is not None) != self._itg_notes.get("own_features", False):
            raise InputError("give `features` when aligning if, and only if, the model was trained with them")
        return linking.features is not None or bool(self._saved_encoder)

    @cached_property
    def _saved_encoder(self) -> str | None:
        name = json.loads(self.core.guide)["encoder"] if self.core.guide else self._itg_notes.get("encoder")
        return str(name) if name else None

    @cached_property
    def _encoder(self) -> "Encoder | None":
        from ssmt.alignment.extra_features import load_encoder

        if (name := self._named_encoder or self._saved_encoder) is None:
            return None
        # The file may be a stranger's, so the name in it is no reason to download anything.
        return load_encoder(name, download=bool(self._named_encoder), mutual_choice=self.core.guide is None)

    @cached_property
    def _settings(self) -> dict[str, Any]:
        settings: dict[str, Any] = json.loads(self.core.settings)
        return settings | {"raw": settings["tokenizer"] != WHITESPACE}

    def _tokenizer(self, linking: Linking) -> str:
        if linking.raw is None or bool(linking.raw) == self._settings["raw"]:
            return linking.tokenizer or self.core.tokenizer
        return RAW if linking.raw else WHITESPACE


def _given(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if value is not None}


def _check_forced_tokens(corpus: Corpus, options: AlignerOptions) -> None:
    if options.raw and options.forced is not None and corpus.has_tokens:
        raise InputError("raw=True would split the tokens that the forced links index; give raw=False")


def _rows(aligned: _core.AlignedBatch, _: _core.Job) -> list[tuple[list[Link], list[float], float | None]]:
    return aligned.rows()


def _pharaoh(aligned: _core.AlignedBatch, job: _core.Job) -> str:
    return aligned.pharaoh(job, by_target=False)


def _batches(pairs: Pairs, size: int, linking: Linking) -> Iterator[Batch]:
    if isinstance(pairs, Corpus):
        return parallel_batches(pairs, size, noisy=linking.noisy)
    return map(Batch.of, batched(streamed(pairs), size))
