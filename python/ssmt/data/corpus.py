"""Parallel text, from memory or streamed from files."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from numbers import Real
from typing import Any, TypeAlias

from ssmt.data.given_pairs import read_given
from ssmt.errors import InputError
from ssmt.formats.languages import contradicts
from ssmt.formats.pairs import (
    LARGEST_WEIGHT,
    Batch,
    Languages,
    PairReader,
    PairsInMemory,
    RewrittenPairs,
    SpooledPairs,
    SwappedPairs,
    WeightedPairs,
)
from ssmt.formats.token_line import TokenLine, as_text
from ssmt.runtime.files import StrPath, input_name

__all__ = ["Batch", "Corpus", "Pairs", "streamed"]

# This is (source, target) pairs whose sides are strings or lists of tokens, or a table that `Corpus` takes.
Pairs: TypeAlias = Iterable[Any]


class _Part:
    """One reader of a corpus. It remembers the number of pairs once they have all been read."""

    def __init__(self, reader: PairReader, *, weighted: bool = False) -> None:
        self.reader = reader
        self.weighted = weighted
        self._count: int | None = None

    def blocks(self) -> Iterator[Batch]:
        count = 0
        for block in self.reader.blocks():
            count += len(block.sources)
            yield block
        self._count = count

    def count(self) -> int:
        return sum(len(block.sources) for block in self.blocks()) if self._count is None else self._count


class Corpus:
    """Sentence pairs that can be iterated over any number of times, as (source, target) strings.

    A pair's weight multiplies its counts in training. Pairs with an empty side are kept, so that results
    stay parallel to the input.

    A side may be given as a list of tokens. The pairs may also be a table: a pandas or polars data frame, a
    Hugging Face data set, an Arrow table, dictionaries, or a dictionary of columns. Its columns are chosen as
    a file's are, and `source_lang` and `target_lang` may be their names.
    """

    def __init__(
        self,
        pairs: Pairs,
        weights: Iterable[float] | None = None,
        *,
        source_lang: str | None = None,
        target_lang: str | None = None,
    ) -> None:
        given, languages = read_given(pairs, Languages(source_lang, target_lang))
        sources, targets = [], []
        for source, target in given:
            sources.append(source)
            targets.append(target)
        batch = Batch(sources, targets, None if weights is None else _checked_weights(weights, len(sources)))
        self._name = "the corpus"
        reader = PairsInMemory(self._name, batch)
        reader.languages, reader.has_tokens = languages, TokenLine in map(type, chain(sources, targets))
        self._parts = [_Part(reader, weighted=weights is not None)]

    @classmethod
    def read(
        cls,
        path: StrPath,
        target_path: StrPath | None = None,
        *more: StrPath,
        source_lang: str | None = None,
        target_lang: str | None = None,
        encoding: str = "utf-8",
        once: bool = False,
    ) -> "Corpus":
        """Opens two line-parallel files, and any number of files and folders that each hold pairs.

        Such a file is TSV, CSV, JSON Lines, Parquet, TMX, XLIFF, PO, MO or `source ||| target` lines. A
        folder gives its PO, MO, TMX and XLIFF files. Files that name their languages are read
        in the same direction.

        The languages choose the columns of a table, the catalogues in a folder, and the direction of TMX,
        XLIFF and PO. PO files are held in memory. Other files are read again on each iteration, so an error
        in one is raised when it is reached; call `len` to check it to the end. TMX and XLIFF are checked now.

        `once` is a promise to iterate only once and never to call `len`. It lets `source ||| target` lines on
        standard input be read without first being copied to disk.
        """
        from ssmt.formats.several import open_pairs

        paths = [path] if target_path is None else [path, target_path, *more]
        found = open_pairs(paths, Languages(source_lang, target_lang), encoding, once=once)
        name = found[0].name if len(found) == 1 else " + ".join(map(input_name, paths))
        return cls._of_parts(name, [_Part(reader) for reader in found])

    @classmethod
    def of(cls, pairs: Pairs) -> "Corpus":
        return pairs if isinstance(pairs, Corpus) else cls(pairs)

    @classmethod
    def of_text(cls, pairs: Pairs) -> "Corpus":
        """Like `of`, but joins lists of tokens with spaces, for work whose results index no tokens."""
        corpus = cls.of(pairs)
        return corpus.rewritten(as_text, as_text) if corpus.has_tokens else corpus

    @classmethod
    def spooled(cls, name: str, pairs: Iterable[tuple[str, str]], weight: float) -> "Corpus":
        """Pairs of one weight, which are kept in a temporary file."""
        return cls._of_parts(name, [_Part(SpooledPairs(name, pairs, weight), weighted=True)])

    @classmethod
    def _of_parts(cls, name: str, parts: list[_Part]) -> "Corpus":
        corpus = cls([])
        corpus._name = name
        corpus._parts = parts
        return corpus

    @property
    def name(self) -> str:
        """The name by which messages refer to the corpus."""
        return self._name

    @property
    def readers(self) -> list[PairReader]:
        """The reader of each file or list that the pairs come from."""
        return [part.reader for part in self._parts]

    @property
    def has_tokens(self) -> bool:
        """Whether some sides were given as lists of tokens."""
        return any(reader.has_tokens for reader in self.readers)

    @property
    def languages(self) -> Languages:
        """The languages that the files declare. A side is None if they declare none or disagree."""
        sides = zip(*(reader.languages for reader in self.readers), strict=True)
        named = [list(filter(None, tags)) for tags in sides]
        return Languages(
            *(
                tags[0] if tags and not any(contradicts(tags[0], tag) for tag in tags) else None
                for tags in named
            )
        )

    def __repr__(self) -> str:
        return f"<Corpus: {self._name}>"

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return chain.from_iterable(zip(block.sources, block.targets, strict=True) for block in self._blocks())

    def __len__(self) -> int:
        return sum(part.count() for part in self._parts)

    def __add__(self, other: "Corpus") -> "Corpus":
        if not isinstance(other, Corpus):
            return NotImplemented
        name = self._name if self._name == other._name else f"{self._name} + {other._name}"
        return self._of_parts(name, self._parts + other._parts)

    def weighted(self, weights: Iterable[float]) -> "Corpus":
        """The same pairs, still streamed, with these weights."""
        checked = _checked_weights(weights, len(self))
        parts = []
        for part in self._parts:
            parts.append(_Part(WeightedPairs(part.reader, checked[: part.count()]), weighted=True))
            del checked[: part.count()]
        return self._of_parts(self._name, parts)

    def swapped(self) -> "Corpus":
        """The same pairs, with the target as the source."""
        return self._through(SwappedPairs)

    def rewritten(self, source: Callable[[str], str] | None, target: Callable[[str], str] | None) -> "Corpus":
        """The same pairs, with these functions applied to their sides as they are read."""
        return self._through(lambda reader: RewrittenPairs(reader, (source, target)))

    def _through(self, wrap: Callable[[PairReader], PairReader]) -> "Corpus":
        return self._of_parts(
            self._name, [_Part(wrap(part.reader), weighted=part.weighted) for part in self._parts]
        )

    def batches(self, size: int) -> Iterator[Batch]:
        """Yields batches of `size` pairs; the last may be smaller. Either all have weights or none has."""
        if size < 1:
            raise ValueError(f"a batch needs at least one pair, not {size}")
        weighted = any(part.weighted for part in self._parts)
        batch = Batch([], [], [] if weighted else None)
        for sources, targets, weights in self._blocks():
            start = 0
            while start < len(sources):
                end = min(len(sources), start + size - len(batch.sources))
                batch.sources.extend(sources[start:end])
                batch.targets.extend(targets[start:end])
                if batch.weights is not None:
                    batch.weights.extend([1.0] * (end - start) if weights is None else weights[start:end])
                start = end
                if len(batch.sources) == size:
                    yield batch
                    batch = Batch([], [], [] if weighted else None)
        if batch.sources:
            yield batch

    def line_number(self, index: int) -> int:
        """The line, counted from 1, on which the pair at `index` starts in its own file."""
        reader, index = self._locate(index)
        return reader.line_number(index)

    def place(self, index: int) -> str:
        """The file name and line number of the pair at `index`, for use in a message."""
        reader, index = self._locate(index)
        return f"{reader.name}, line {reader.line_number(index)}"

    def _blocks(self) -> Iterator[Batch]:
        return chain.from_iterable(part.blocks() for part in self._parts)

    def _locate(self, index: int) -> tuple[PairReader, int]:
        rest = index
        for part in self._parts:
            if 0 <= rest < part.count():
                return part.reader, rest
            rest -= part.count()
        raise IndexError(f"{self._name} has no pair {index}")


def streamed(pairs: Pairs) -> Corpus | Iterator[tuple[str, str]]:
    """A corpus as it is, and other pairs as two strings each, without holding them all in memory."""
    return pairs if isinstance(pairs, Corpus) else read_given(pairs, Languages(None, None))[0]


def _checked_weights(weights: Iterable[object], count: int) -> list[float]:
    checked = []
    for index, weight in enumerate(weights):
        if not isinstance(weight, Real) or not 0 <= float(weight) <= LARGEST_WEIGHT:
            raise InputError(
                f"weights[{index}] is {weight!r:.60}; give a finite number from 0 to {LARGEST_WEIGHT:g}"
            )
        checked.append(float(weight))
    if len(checked) != count:
        raise InputError(f"there are {count} pairs but {len(checked)} weights; give one for each pair")
    return checked
