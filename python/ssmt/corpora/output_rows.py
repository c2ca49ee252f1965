"""Turns a corpus back into lines to write, in the format that the output's name asks for."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ssmt.data.corpus import Corpus
from ssmt.errors import InputError
from ssmt.formats.fast_align import FastAlignFile
from ssmt.formats.lines import lines_of
from ssmt.formats.readers import TSV_EXTENSIONS, named_format
from ssmt.formats.tables import csv, quoting
from ssmt.formats.tables.formulas import guarded
from ssmt.formats.tables.json_lines import JsonLinesFile
from ssmt.formats.tables.table import TableFile
from ssmt.runtime.files import StrPath, plain_extension


def _csv_rows(corpus: Corpus) -> Iterator[str]:
    return (csv.format_row(map(guarded, pair)) for pair in corpus)


def _json_rows(corpus: Corpus) -> Iterator[str]:
    return (json.dumps({"source": source, "target": target}, ensure_ascii=False) for source, target in corpus)


# Each output format has its header lines and a function that gives the row of each pair.
_FORMATS: dict[str, tuple[list[str], Callable[[Corpus], Iterator[str]]]] = {
    "CSV": (["source,target"], _csv_rows),
    "JSON Lines": ([], _json_rows),
    "TSV": ([], quoting.plain_rows),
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
    match _copied_reader(corpus, named):
        case TableFile() as table:
            header, rows = table.verbatim(guard_formulas=named == "CSV" or not table.has_tabs)
            return header, zip(rows)
        case FastAlignFile() | JsonLinesFile() as reader:
            return [], zip(lines_of(reader.file))
    header, rows_of = _FORMATS[named or "TSV"]
    return header, zip(rows_of(corpus))


class ReasonColumn(NamedTuple):
    """Adds a last column, `reason`, to the lines of `output_rows`. JSON Lines have no `separator`."""

    separator: str | None

    def in_header(self, header: list[str]) -> list[str]:
        has_names = header and not csv.SEPARATOR_LINE.match(header[-1])
        return [*header[:-1], self.in_row(header[-1], "reason")] if has_names else header

    def in_row(self, row: str, reason: str) -> str:
        if self.separator is not None:
            return f"{row}{self.separator}{reason}"
        fields = row.strip()[1:-1].strip()
        return f'{{{fields}{fields and ", "}"reason": "{reason}"}}'


def reason_column(corpus: Corpus, path: StrPath) -> ReasonColumn:
    named = _format_by_name(path)
    match _copied_reader(corpus, named):
        case TableFile() as table:
            return ReasonColumn(table.separator)
        case FastAlignFile():
            return ReasonColumn(" ||| ")
        case JsonLinesFile():
            return ReasonColumn(None)
    return ReasonColumn({"CSV": ",", "TSV": "\t"}.get(named or "TSV"))


def _copied_reader(corpus: Corpus, named: str | None) -> FastAlignFile | JsonLinesFile | TableFile | None:
    """The corpus's only reader, if an output in the format `named` gets its rows unchanged."""
    match corpus.readers:
        case [FastAlignFile() | JsonLinesFile() | TableFile() as reader] if named in _copied_formats(reader):
            return reader
    return None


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
