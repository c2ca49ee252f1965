"""Sentences with reference translations, for tuning weights and choosing between models."""

from collections.abc import Iterable

from ssmt.arguments import lines_argument
from ssmt.corpus import Corpus
from ssmt.errors import InputError
from ssmt.formats.files import StrPath


class DevSet:
    """Source lines and one list of lines for each reference translation of them.

    A blank reference is taken as missing, and a sentence with no source or no reference is left out.
    """

    def __init__(self, sources: Iterable[str], *references: Iterable[str]) -> None:
        columns = [list(lines_argument("DevSet", lines)) for lines in (sources, *references)]
        if len({len(column) for column in columns}) > 1:
            counts = ", ".join(str(len(column)) for column in columns)
            raise InputError(f"the dev set's source and references have {counts} lines; they must be equal")
        rows = (
            (source, [line for line in rest if line.strip()]) for source, *rest in zip(*columns, strict=True)
        )
        usable = [(source, found) for source, found in rows if source.strip() and found]
        if not usable:
            raise InputError("the dev set has no sentence with a reference; give one that has, or none")
        self.sources = [source for source, _ in usable]
        self.references = [found for _, found in usable]

    @classmethod
    def read(cls, source: StrPath, *references: StrPath, encoding: str = "utf-8") -> "DevSet":
        """Reads a source file and one line-parallel file for each reference."""
        corpora = [list(Corpus.read(source, reference, encoding=encoding)) for reference in references]
        sources = [line for line, _ in corpora[0]] if corpora else []
        return cls(sources, *([line for _, line in pairs] for pairs in corpora))

    @classmethod
    def of(cls, dev: "DevSet | Iterable[tuple[str, str]]") -> "DevSet":
        if isinstance(dev, DevSet):
            return dev
        pairs = list(Corpus.of(dev))
        return cls([source for source, _ in pairs], [target for _, target in pairs])

    def __len__(self) -> int:
        return len(self.sources)
