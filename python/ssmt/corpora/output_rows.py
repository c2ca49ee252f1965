"""A corpus as lines to write out again."""

import json
from collections.abc import Callable, Iterator, Sequence

from ssmt.data.corpus import Corpus
from ssmt.errors import InputError
from ssmt.formats.fast_align import BarsFile
from ssmt.formats.readers import TSV_EXTENSIONS, named_format
from ssmt.formats.tables import csv, quoting
from ssmt.formats.tables.json_lines import JsonLinesFile
from ssmt.formats.tables.table import TableFile
from ssmt.runtime.files import StrPath, plain_extension


def _json_row(pair: tuple[str, str]) -> str:
    return json.dumps({"source": pair[0], "target": pair[1]}, ensure_ascii=False)


# The lines above the pairs, and what writes a pair.
_FORMATS: dict[str, tuple[list[str], Callable[[tuple[str, str]], str]]] = {
    "CSV": (["source,target"], csv.format_row),
    "JSON Lines": ([], _json_row),
    "TSV": ([], quoting.format_row),
}


def check_record_name(path: StrPath) -> None:
    """Refuses a name that promises a format which `records` never gives."""
    if (kind := _promised(path)) not in (None, *_FORMATS):
        raise InputError(f"{path}: pairs are not written as {kind}; name the file *.tsv, or give two files")


def records(corpus: Corpus, paths: Sequence[StrPath]) -> tuple[list[str], Iterator[tuple[str, ...]]]:
    """The lines that come before the pairs, and each pair's text for each of one or two files."""
    if len(paths) == 2:
        return [], _sides(corpus)
    promised = _promised(paths[0])
    match corpus.readers:
        case [BarsFile() | JsonLinesFile() | TableFile() as reader] if promised in _own_formats(reader):
            header, rows = reader.verbatim()
            return header, zip(rows)
    header, format_row = _FORMATS[promised or "TSV"]
    return header, zip(map(format_row, corpus))


def _promised(path: StrPath) -> str | None:
    return "TSV" if plain_extension(path) in TSV_EXTENSIONS else named_format(path)


def _own_formats(reader: BarsFile | JsonLinesFile | TableFile) -> set[str | None]:
    """What a name may promise of a file that gets the reader's rows as they are."""
    if isinstance(reader, TableFile):
        # Some spreadsheets save tabs under the name .csv.
        return {None, "TSV" if reader.has_tabs else "CSV", named_format(reader.name)}
    return {None, "JSON Lines"} if isinstance(reader, JsonLinesFile) else {None}


def _sides(corpus: Corpus) -> Iterator[tuple[str, str]]:
    for index, (source, target) in enumerate(corpus):
        if "\n" in source or "\n" in target:
            raise InputError(
                f"{corpus.place(index)}: the pair holds a line break, which would shift parallel files; "
                "write one file instead"
            )
        yield source, target
