"""A corpus as lines to write out again."""

from collections.abc import Iterator

from ssmt.corpus import Corpus
from ssmt.errors import InputError
from ssmt.formats.bars import BarsFile
from ssmt.formats.files import StrPath
from ssmt.formats.json_lines import JsonLinesFile
from ssmt.formats.quoting import format_row
from ssmt.formats.readers import named_format
from ssmt.formats.table import TableFile


def check_record_name(path: StrPath) -> None:
    """Refuses a name that promises a format which `records` never gives."""
    if (kind := named_format(path)) not in (None, "CSV", "JSON Lines"):
        raise InputError(f"{path}: pairs are not written as {kind}; name the file *.tsv, or give two files")


def records(corpus: Corpus, files: int) -> tuple[list[str], Iterator[tuple[str, ...]]]:
    """The lines that come before the pairs, and each pair's text for each of one or two files."""
    if files == 2:
        return [], _sides(corpus)
    match corpus.readers:
        case [BarsFile() | JsonLinesFile() | TableFile() as reader]:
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
