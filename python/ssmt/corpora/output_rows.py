"""Turns a corpus back into lines to write, in the format that the output's name asks for."""

import json
from collections.abc import Callable, Iterator, Sequence

from ssmt.data.corpus import Corpus
from ssmt.errors import InputError
from ssmt.formats.fast_align import FastAlignFile
from ssmt.formats.lines import lines_of
from ssmt.formats.readers import TSV_EXTENSIONS, named_format
from ssmt.formats.tables import csv, quoting
from ssmt.formats.tables.json_lines import JsonLinesFile
from ssmt.formats.tables.table import TableFile
from ssmt.runtime.files import StrPath, plain_extension


def _json_row(pair: tuple[str, str]) -> str:
    return json.dumps({"source": pair[0], "target": pair[1]}, ensure_ascii=False)


# Each output format has its header lines and a function that formats one pair.
_FORMATS: dict[str, tuple[list[str], Callable[[tuple[str, str]], str]]] = {
    "CSV": (["source,target"], csv.format_row),
    "JSON Lines": ([], _json_row),
    "TSV": ([], quoting.format_row),
}


def check_output_format(path: StrPath) -> None:
    """Refuses a file name whose extension stands for a format that ssmt cannot write."""
    if (kind := _format_by_name(path)) not in (None, *_FORMATS):
        raise InputError(f"{path}: pairs are not written as {kind}; name the file *.tsv, or give two files")


def output_rows(corpus: Corpus, paths: Sequence[StrPath]) -> tuple[list[str], Iterator[tuple[str, ...]]]:
    """Returns the header lines, and for each pair one line for each of the one or two `paths`."""
    if len(paths) == 2:
        return [], _parallel_lines(corpus)
    named = _format_by_name(paths[0])
    match corpus.readers:
        case [FastAlignFile() | JsonLinesFile() | TableFile() as reader] if named in _copied_formats(reader):
            header, rows = reader.verbatim() if isinstance(reader, TableFile) else ([], lines_of(reader.file))
            return header, zip(rows)
    header, format_row = _FORMATS[named or "TSV"]
    return header, zip(map(format_row, corpus))


def _format_by_name(path: StrPath) -> str | None:
    return "TSV" if plain_extension(path) in TSV_EXTENSIONS else named_format(path)


def _copied_formats(reader: FastAlignFile | JsonLinesFile | TableFile) -> set[str | None]:
    """The output formats that get the reader's rows unchanged. None stands for any other extension."""
    if isinstance(reader, TableFile):
        # Some spreadsheets save tabs under the name .csv.
        return {None, "TSV" if reader.has_tabs else "CSV", named_format(reader.name)}
    return {None, "JSON Lines"} if isinstance(reader, JsonLinesFile) else {None}


def _parallel_lines(corpus: Corpus) -> Iterator[tuple[str, str]]:
    for index, (source, target) in enumerate(corpus):
        if "\n" in source or "\n" in target:
            raise InputError(
                f"{corpus.place(index)}: the pair holds a line break, which would shift parallel files; "
                "write one file instead"
            )
        yield source, target
