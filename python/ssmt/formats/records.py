"""A corpus as lines to write out again."""

from collections.abc import Iterator

from ssmt.corpus import Corpus
from ssmt.errors import InputError
from ssmt.formats.bars import BarsFile
from ssmt.formats.quoting import format_row
from ssmt.formats.tsv import TsvFile


def records(corpus: Corpus, files: int) -> tuple[list[str], Iterator[tuple[str, ...]]]:
    """The lines that come before the pairs, and each pair's text for each of one or two files."""
    if files == 2:
        return [], _sides(corpus)
    match corpus.readers:
        case [BarsFile() | TsvFile() as reader]:
            header, rows = reader.verbatim()
            return header, zip(rows)
    return [], zip(map(format_row, corpus))


def _sides(corpus: Corpus) -> Iterator[tuple[str, str]]:
    for index, (source, target) in enumerate(corpus):
        if "\n" in source or "\n" in target:
            raise InputError(
                f"{corpus.place(index)}: the pair holds a line break, which would shift parallel files; "
                "write one file instead"
            )
        yield source, target
