"""A word aligner."""

import json
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ssmt import _core
from ssmt.alignment import training as aligner_training
from ssmt.alignment.linking import Alignment, Linking, core_links
from ssmt.alignment.training import LABELLED_METHODS, AlignerOptions
from ssmt.data.corpus import Batch, Corpus
from ssmt.data.forced_links import LinkRows, with_forced
from ssmt.errors import InputError, SsmtWarning
from ssmt.formats.links import Link
from ssmt.runtime import cluster
from ssmt.runtime.arguments import batched
from ssmt.runtime.jobs import Job
from ssmt.runtime.model_file import Model

if TYPE_CHECKING:
    from distributed import Client

    from ssmt.alignment.encoder import Encoder
    from ssmt.alignment.extra_features import ExtraFeatures
    from ssmt.data.gold import GoldCorpus

_BATCH = 16_384
# Extra features take memory for every source and target word of a pair, and an encoder is slow.
_BATCH_WITH_EXTRAS = 128

Pairs = Corpus | Iterable[tuple[str, str]]
T = TypeVar("T")


class _Part(NamedTuple):
    """A batch, its forced links, and the number of pairs before it."""

    batch: Batch
    forced: list[list[Link]]
    first: int


class Aligner(Model[_core.Aligner]):
    """Made by `train` or `load`. A pair gets the same links whatever is aligned with it."""

    _core_type = _core.Aligner

    @classmethod
    def train(cls, corpus: Pairs, *, labelled: "GoldCorpus | None" = None, **options: Any) -> "Aligner":
        """Text is taken as tokenised unless `raw` is set. `options` are the fields of `AlignerOptions`.

        With `labelled` pairs, the model learns to link as they do. The method is then `bitg`, which also
        takes the fields of `ItgOptions`, or `mixture` (with `mixture_weight`) or `emd`.
        """
        if labelled is None:
            return cls(aligner_training.train(Corpus.of(corpus), AlignerOptions(**options)))
        from ssmt.alignment.labelled.training import train

        return cls(train(Corpus.of(corpus), labelled, **options))

    def update(self, corpus: Pairs, **options: Any) -> "Aligner":
        """A new model that adds the counts of `corpus` to this one's, without the earlier text."""
        if self.info()["method"] in LABELLED_METHODS:
            raise InputError("a model that learned from labelled pairs cannot be updated; train it again")
        checked = AlignerOptions(**(self._settings | options))
        if checked.method != self._settings["method"]:
            raise InputError(f"an update keeps the model's method, which is {self._settings['method']}")
        return Aligner(aligner_training.train(Corpus.of(corpus), checked, self.core))

    def align(self, pairs: Pairs, **options: Any) -> list[Alignment]:
        """One alignment for each pair. `options` are those of `stream`."""
        return list(self.stream(pairs, **options))

    def stream(
        self,
        pairs: Pairs,
        *,
        forced: LinkRows | None = None,
        threads: int | None = None,
        client: "Client | None" = None,
        **options: Any,
    ) -> Iterator[Alignment]:
        """Aligns any number of pairs in constant memory. `options` are the fields of `Linking`.

        With a Dask `client`, its workers align.
        """
        linking = Linking(**options)
        raw = self._is_raw(linking)
        for batch, rows in self._finished(_rows, pairs, linking, forced, threads, client):
            for source, target, row in zip(batch.sources, batch.targets, rows, strict=True):
                yield Alignment(source, target, raw, *row)

    def pharaoh(
        self,
        pairs: Pairs,
        *,
        forced: LinkRows | None = None,
        threads: int | None = None,
        client: "Client | None" = None,
        **options: Any,
    ) -> Iterator[str]:
        """Like `stream`, but gives only each pair's links, as a line of `i-j`. It is the fastest way."""
        for _, text in self._finished(_pharaoh, pairs, Linking(**options), forced, threads, client):
            yield from text.splitlines()

    def aligned_batches(
        self, job: _core.Job, pairs: Pairs, linking: Linking, forced: LinkRows | None = None
    ) -> Iterator[tuple[Batch, _core.AlignedBatch]]:
        """The loop under every way of aligning here. It ends by warning of the pairs that need a look."""
        remarks = _Remarks(pairs, self._settings["max_length"])
        for part in self._parts(pairs, linking, forced):
            aligned = self._aligned(job, linking, part)
            remarks.note(part.first, *_remarkable(aligned))
            yield part.batch, aligned
        remarks.warn()

    def _finished(
        self,
        finish: Callable[[_core.AlignedBatch, _core.Job], T],
        pairs: Pairs,
        linking: Linking,
        forced: LinkRows | None,
        threads: int | None,
        client: "Client | None",
    ) -> Iterator[tuple[Batch, T]]:
        if client is None:
            with Job(threads) as job:
                for batch, aligned in self.aligned_batches(job, pairs, linking, forced):
                    yield batch, finish(aligned, job)
            return
        remarks = _Remarks(pairs, self._settings["max_length"])
        work = partial(self._finished_part, finish, linking)
        for part, (result, remarkable) in cluster.mapped(client, work, self._parts(pairs, linking, forced)):
            remarks.note(part.first, *remarkable)
            yield part.batch, result
        remarks.warn()

    def _finished_part(
        self,
        finish: Callable[[_core.AlignedBatch, _core.Job], T],
        linking: Linking,
        part: _Part,
        threads: int,
    ) -> tuple[T, list[list[int]]]:
        with Job(threads) as job:
            aligned = self._aligned(job, linking, part)
            return finish(aligned, job), _remarkable(aligned)

    def _parts(self, pairs: Pairs, linking: Linking, forced: LinkRows | None) -> Iterator[_Part]:
        # Bad settings are refused even if there are no pairs.
        linking.core_settings(is_itg=bool(self._itg_notes))
        size, first = _BATCH_WITH_EXTRAS if self._has_extras(linking) else _BATCH, 0
        for batch, rows in with_forced(_batches(pairs, size), forced, self._is_raw(linking)):
            yield _Part(batch, rows, first)
            first += len(batch.sources)

    def _aligned(self, job: _core.Job, linking: Linking, part: _Part) -> _core.AlignedBatch:
        settings, raw = linking.core_settings(is_itg=bool(self._itg_notes)), self._is_raw(linking)
        extras = self._extra_features(linking, job.threads)
        text = part.batch, extras.of(part.batch, raw=raw) if extras else (0, [])
        forced = (core_links(part.forced), part.first) if part.forced else None
        return self.core.align(job, text, raw, settings, forced)

    def info(self) -> dict[str, Any]:
        """The model's settings and sizes."""
        source_words, target_words = self.core.vocabulary_sizes
        sizes = {"pairs": self.core.pairs, "source_words": source_words, "target_words": target_words}
        return {"kind": "aligner", **self._settings, **self._itg_notes, **sizes}

    @property
    def weights(self) -> dict[str, float]:
        """Of a block ITG's features. Other models have none."""
        return dict(self.core.itg_weights)

    @cached_property
    def _itg_notes(self) -> dict[str, Any]:
        return dict(json.loads(self.core.itg_notes or "{}"))

    def _has_extras(self, linking: Linking) -> bool:
        if (linking.features is not None) != self._itg_notes.get("own_features", False):
            raise InputError("give `features` when aligning if, and only if, the model was trained with them")
        return linking.features is not None or bool(self._itg_notes.get("encoder"))

    def _extra_features(self, linking: Linking, threads: int) -> "ExtraFeatures | None":
        if not self._has_extras(linking):
            return None
        from ssmt.alignment.extra_features import ExtraFeatures

        return ExtraFeatures(self._encoder, linking.features, threads)

    @cached_property
    def _encoder(self) -> "Encoder | None":
        from ssmt.alignment.extra_features import load_encoder

        return load_encoder(name) if (name := self._itg_notes["encoder"]) else None

    @cached_property
    def _settings(self) -> dict[str, Any]:
        settings: dict[str, Any] = json.loads(self.core.settings)
        settings["raw"] = settings.pop("tokenizer") != "whitespace"
        return settings

    def _is_raw(self, linking: Linking) -> bool:
        return bool(self._settings["raw"] if linking.raw is None else linking.raw)


def _rows(aligned: _core.AlignedBatch, _: _core.Job) -> list[tuple[list[Link], list[float], float | None]]:
    return aligned.rows()


def _pharaoh(aligned: _core.AlignedBatch, job: _core.Job) -> str:
    return aligned.pharaoh(job)


def _remarkable(aligned: _core.AlignedBatch) -> list[list[int]]:
    return [*aligned.skipped(), aligned.unusual_spaces]


def _batches(pairs: Pairs, size: int) -> Iterator[Batch]:
    parts = [pairs] if isinstance(pairs, Corpus | str) else batched(pairs, size)
    return (batch for part in parts for batch in Corpus.of(part).batches(size))


class _Remarks:
    """Counts the pairs of each remarkable kind, and keeps the first few."""

    _SHOWN = 3

    def __init__(self, pairs: Pairs, max_length: int) -> None:
        self._pairs = pairs
        self._kinds = (
            "an empty side, and no links",
            f"a side of over {max_length:,} tokens, and no links (train with a higher --max-length)",
            "a no-break or other Unicode space, which separates tokens as any space does",
        )
        self._counts = [0] * len(self._kinds)
        self._firsts: list[list[int]] = [[] for _ in self._kinds]

    def note(self, first: int, *indexes_by_kind: list[int]) -> None:
        for kind, indexes in enumerate(indexes_by_kind):
            self._counts[kind] += len(indexes)
            self._firsts[kind] += [
                first + index for index in indexes[: self._SHOWN - len(self._firsts[kind])]
            ]

    def warn(self) -> None:
        for kind, count, firsts in zip(self._kinds, self._counts, self._firsts, strict=True):
            if count:
                places = "; ".join(map(self._place, firsts)) + ("; ..." if count > len(firsts) else "")
                subject = "1 pair has" if count == 1 else f"{count:,} pairs have"
                warnings.warn(f"{subject} {kind}: {places}", SsmtWarning, stacklevel=4)

    def _place(self, index: int) -> str:
        return self._pairs.place(index) if isinstance(self._pairs, Corpus) else f"pairs[{index}]"
