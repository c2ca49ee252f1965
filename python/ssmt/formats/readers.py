"""Chooses the reader for a corpus."""

import io
import re
import sys
from collections.abc import Iterator
from itertools import chain, islice
from typing import cast

from ssmt.errors import InputError
from ssmt.formats.fast_align import SEPARATOR, FastAlignFile
from ssmt.formats.gettext.mo import BYTE_ORDERS
from ssmt.formats.gettext.po import read_po
from ssmt.formats.lines import line_blocks
from ssmt.formats.pairs import Languages, PairReader
from ssmt.formats.tables import parquet
from ssmt.formats.tables.columns import SAMPLE_ROWS
from ssmt.formats.tables.csv import SEPARATOR_LINE, csv_rows, looks_like_csv
from ssmt.formats.tables.json_lines import JsonLinesFile
from ssmt.formats.tables.quoting import sentence_blocks
from ssmt.formats.tables.table import TableFile
from ssmt.formats.tables.tsv import TsvRows
from ssmt.runtime.files import XLIFF_EXTENSIONS, InputFile, StrPath, plain_extension

# Some of these formats have no reader. They are listed so that the error can name them.
_BY_EXTENSION = {
    ".po": "PO",
    ".pot": "PO",
    ".mo": "MO",
    ".gmo": "MO",
    ".tmx": "TMX",
    **dict.fromkeys(XLIFF_EXTENSIONS, "XLIFF"),
    ".csv": "CSV",
    ".json": "JSON Lines",
    ".jsonl": "JSON Lines",
    ".ndjson": "JSON Lines",
    ".tbx": "TBX",
    ".parquet": "Parquet",
    ".xls": "Excel",
    ".xlsx": "Excel",
    ".ods": "OpenDocument",
}

# These extensions only break a tie, since such a file may also hold `source ||| target` lines.
TSV_EXTENSIONS = (".tsv", ".tab")
_XML_PROLOGUE = r"(?s)\s*(?:<[?!].*?)?<(?:\w+:)?"
_BY_START = {
    "PO": re.compile(
        r'\s*(?:#[^\r\n]*[\r\n]\s*)*(?:domain\s*"[^"]*"\s*(?:#[^\r\n]*[\r\n]\s*)*)?msg(?:id|ctxt)\s*"'
    ),
    "TMX": re.compile(_XML_PROLOGUE + r"tmx\b"),
    "XLIFF": re.compile(_XML_PROLOGUE + r"xliff\b"),
    "other XML": re.compile(r"\s*<\?xml\s[^>]*\?>\s*<"),
    # This matches an object or a list of strings. It also matches a list of objects, to refuse that as JSON.
    "JSON Lines": re.compile(
        r'\s*(?:\{\s*"[^"\n]*"\s*:[^\t\n]*\}|\["[^\t\n]*", ?"[^\t\n]*"\])\s*(?:\n|$)'
        r'|\s*\[\s*\{\s*"[^"\n]*"\s*:'
    ),
    "CSV": SEPARATOR_LINE,
}

_FORMS = (
    "two line-parallel files, or one of TSV, CSV, JSON Lines, Parquet, TMX, XLIFF, PO, MO "
    "or 'source ||| target' lines"
)

# Plain text is refused as a table only if it has this many lines, since fewer may all have a tab by chance.
_MIN_TABLE_ROWS = 5


def read_corpus_file(file: InputFile, languages: Languages) -> PairReader:
    kind = document_format(file) or _line_format(file, languages)
    return read_as(kind, file, languages, remedy=f"give the corpus as {_FORMS}")


def read_as(kind: str, file: InputFile, languages: Languages, *, remedy: str) -> PairReader:
    """Opens `file` in the format `kind`. `remedy` ends the error message if ssmt cannot read that format."""
    match kind:
        case "|||":
            return FastAlignFile(file)
        case "CSV" | "TSV":
            return TableFile(file, languages, csv_rows(file) if kind == "CSV" else TsvRows(file))
        case "JSON Lines":
            return JsonLinesFile(file, languages)
        case "Parquet":
            return parquet.ParquetFile(file, languages)
        case "PO" | "MO":
            return read_po(file, languages)
        case "TMX" | "XLIFF":
            # Importing lxml at the top would slow the reading of every other format.
            from ssmt.formats.xml import tmx, units, xliff

            return units.UnitFile(file, languages, tmx.units if kind == "TMX" else xliff.units)
    raise InputError(f"{file.name}: ssmt does not read {kind} files; {remedy}")


def standard_input_is_fast_align() -> bool:
    """Peeks for `source ||| target` lines, the only one-file format that can be read in a single pass."""
    head = cast(io.BufferedReader, sys.stdin.buffer).peek()
    first = head.partition(b"\n")[0]
    return b" ||| " in first and b"\t" not in head and not first.startswith((b"{", b"[", b"<", b"#"))


def open_side(path: StrPath, encoding: str) -> InputFile:
    """Opens one of several line-parallel files, and refuses a document such as TMX or PO."""
    file = InputFile(path, encoding, rereadable=True)
    # The extension is ignored: .mo is also Moldavian, and a spreadsheet saves a single column as .csv.
    if kind := format_of_head(file.head()):
        raise InputError(f"{file.name}: this is {kind}, not one sentence a line; give the corpus as {_FORMS}")
    return file


def read_sentences(path: StrPath, encoding: str) -> Iterator[str]:
    """Streams text in one language. A corpus or a catalogue, which would pass for sentences, is refused."""
    file = InputFile(path, encoding, rereadable=named_format(path) == "CSV")
    return chain.from_iterable(_checked_sentences(file))


def _checked_sentences(file: InputFile) -> Iterator[Iterator[str]]:
    named = named_format(file.name)
    if named == "Parquet" or (named == "CSV" and looks_like_csv(file, Languages(None, None))):
        raise InputError(f"{file.name}: this is a table; give only the column of sentences in one language")
    lines = chain.from_iterable(sentence_blocks(file))
    first = list(islice(lines, SAMPLE_ROWS))
    if kind := format_of_head("\n".join(first).encode(errors="replace")):
        raise InputError(f"{file.name}: this is {kind}; give plain text in one language, a sentence a line")
    rows = [row for line in first if (row := line.strip())]
    if len(rows) >= _MIN_TABLE_ROWS and sum("\t" in row or " ||| " in row for row in rows) >= 0.9 * len(rows):
        raise InputError(
            f"{file.name}: this is a table, with columns between tabs or '|||'; "
            "give only the column of sentences in one language"
        )
    yield chain(first, lines)


def document_format(file: InputFile) -> str | None:
    return named_format(file.name) or format_of_head(file.head())


def named_format(path: StrPath) -> str | None:
    return _BY_EXTENSION.get(plain_extension(path))


def is_catalogue(file: InputFile) -> bool:
    """Whether the file is PO or XLIFF. A pipe is only peeked at, so none of its content is lost."""
    if file.path is None:
        kind = format_of_head(cast(io.BufferedReader, sys.stdin.buffer).peek())
    else:
        kind = document_format(file) if file.path.is_file() else named_format(file.name)
    return kind in ("PO", "XLIFF")


def format_of_head(head: bytes) -> str | None:
    if head[:4] in BYTE_ORDERS:
        return "MO"
    if head.startswith(parquet.SIGNATURE):
        return "Parquet"
    # The patterns are all ASCII, so dropping NULs and byte-order marks lets them match UTF-16 and UTF-32 too.
    text = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff").decode("latin-1")
    return next((kind for kind, start in _BY_START.items() if start.match(text)), None)


def _line_format(file: InputFile, languages: Languages) -> str:
    """Chooses TSV, CSV or `|||`. A tab or `|||` may be part of the text, so the more frequent one wins."""
    lines: list[tuple[int, str]] = []
    count = 0
    for block in line_blocks(file):
        lines += [(number, line) for number, line in enumerate(block[:1000], count + 1) if line.strip(" ")]
        count += len(block)
        if len(lines) >= SAMPLE_ROWS:
            break
    bars = sum(bool(SEPARATOR.search(line)) for _, line in lines)
    tabs = sum("\t" in line for _, line in lines)
    inner_tabs = sum(any("\t" in side.strip() for side in SEPARATOR.split(line)) for _, line in lines)
    marked = sum("\t" in line or "|||" in line for _, line in lines)
    if 2 * marked < len(lines) and looks_like_csv(file, languages):
        return "CSV"
    if tabs > bars or (inner_tabs and plain_extension(file.name) in TSV_EXTENSIONS):
        return "TSV"
    if bars and bars == inner_tabs:
        raise file.error(
            next(number for number, line in lines if SEPARATOR.search(line)),
            "both a tab and '|||' could be the separator; name the file *.tsv if it is the tab, "
            "or give the corpus as two files",
        )
    if not lines or any("|||" in line for _, line in lines):
        return "|||"
    problem = "there is no tab or '|||' between source and target"
    for separator, name in ((";", "semicolons"), ("|", "single bars"), (",", "commas")):
        if sum(separator in line for _, line in lines) >= 0.8 * len(lines):
            problem += f" (if {name} separate them, name the file *.csv)"
            break
    raise file.error(lines[0][0], f"{problem}; give the corpus as {_FORMS}")
