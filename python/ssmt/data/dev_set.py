"""Sentences with reference translations, for tuning weights and choosing between models."""

from collections.abc import Iterable

from ssmt.data.corpus import Corpus, Pairs
from ssmt.errors import InputError
from ssmt.formats.lines import lines_of
from ssmt.formats.parallel import ParallelFiles
from ssmt.formats.token_line import TokenLine, as_line, as_text
from ssmt.runtime.arguments import lines_argument
from ssmt.runtime.files import StrPath


class DevSet:
    """Source lines and one list of lines for each reference translation of them.

    A blank reference is taken as missing, and a sentence with no source or no reference is left out.
    """

    def __init__(self, sources: Iterable[str], *references: Iterable[str]) -> None:
        columns = [list(map(_line, lines_argument("DevSet", lines))) for lines in (sources, *references)]
        if len({len(column) for column in columns}) > 1:
            counts = ", ".join(str(len(column)) for column in columns)
            raise InputError(f"the dev set's source and references have {counts} lines; they must be equal")
        if any(
            isinstance(reference, TokenLine) and source and not isinstance(source, TokenLine)
            for source, *row in zip(*columns, strict=True)
            for reference in row
        ):
            raise InputError(
                "a source in the dev set is a string and its reference a list; give both as tokens, or "
                "several references as DevSet(sources, first_references, second_references)"
            )
        columns = [list(map(as_text, column)) for column in columns]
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
        from ssmt.formats.readers import open_side

        # The source is opened once, because it may be a pipe.
        first, *rest = (open_side(path, encoding) for path in (source, *references))
        columns = [
            [line for block in ParallelFiles(first, file).blocks() for line in block.targets] for file in rest
        ]
        # The files may differ in blank lines at the end.
        rows = list(zip(lines_of(first), *columns, strict=False))
        return cls(*zip(*rows, strict=True)) if rows else cls([])

    @classmethod
    def of(cls, dev: "DevSet | Pairs") -> "DevSet":
        if isinstance(dev, DevSet):
            return dev
        pairs = list(Corpus.of(dev))
        return cls([source for source, _ in pairs], [target for _, target in pairs])

    def __len__(self) -> int:
        return len(self.sources)


def _line(side: object) -> str:
    if (line := as_line(side)) is None:
        raise InputError(f"the dev set holds {side!r:.60}; give each line as a string or a list of strings")
    return line
