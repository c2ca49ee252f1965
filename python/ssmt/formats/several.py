"""A corpus in any number of files and folders: which of them are two sides, and which way each goes."""

import os
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Literal

from ssmt.errors import InputError, warn
from ssmt.formats import readers
from ssmt.formats.fast_align import SEPARATOR, FastAlignFile
from ssmt.formats.gettext.po import CataloguePairs
from ssmt.formats.gettext.po_folder import read_po_folder
from ssmt.formats.languages import contradicts, script_difference
from ssmt.formats.lines import line_blocks, lines_of
from ssmt.formats.pairs import Languages, MissingLanguageError, PairReader, SwappedPairs
from ssmt.formats.parallel import ParallelFiles
from ssmt.formats.tables.columns import SAMPLE_ROWS, text_columns
from ssmt.formats.tables.csv import looks_like_csv
from ssmt.runtime.files import GETTEXT_EXTENSIONS, InputFile, StrPath, catalogue_paths, plain_extension

# A file is a table if this share of its first lines has the separator, which leaves room for a title.
_TABLE_SHARE = 0.75

# A file is "unsure" if it has columns of text between tabs, but is not named as a table.
_Content = Literal["pairs", "sentences", "unsure"]


def open_pairs(
    paths: Sequence[StrPath], languages: Languages, encoding: str, *, once: bool = False
) -> list[PairReader]:
    names = [os.fspath(path) for path in paths]
    if names.count("-") > 1:
        raise InputError("standard input cannot be both sides of a corpus; name a file for one of them")
    if once and names == ["-"] and readers.standard_input_is_fast_align():
        return [FastAlignFile(InputFile("-", encoding))]
    # Path.is_dir would raise for a name that is too long.
    inputs = [
        Path(name) if name != "-" and os.path.isdir(name) else InputFile(name, encoding, rereadable=True)  # noqa: PTH112
        for name in names
    ]
    sides = _two_sides(inputs, languages) if len(inputs) > 1 else []
    found: list[PairReader] = []
    for item in inputs:
        if isinstance(item, Path):
            found += _read_folder(item, languages, encoding)
        elif item not in sides:
            found.append(readers.read_corpus_file(item, languages))
        elif item is sides[0]:
            found.append(ParallelFiles(*sides))
    return _in_one_direction(found) if len(found) > 1 else found


def _two_sides(inputs: list[Path | InputFile], languages: Languages) -> list[InputFile]:
    """The two files that are line-parallel, or none if every input is a corpus of its own."""
    files = [item for item in inputs if isinstance(item, InputFile)]
    contents = {file: _content(file, languages) for file in files}
    plain = [file for file in files if contents[file] == "sentences"]
    if len(inputs) == len(files) == 2 and not any(map(_declares_pairs, files)):
        if plain:
            return files
        if "unsure" in contents.values() and _line_count(files[0]) == _line_count(files[1]):
            warn(
                f"{files[0].name} and {files[1].name} have columns between tabs, but as many lines, so they "
                "are read as the two sides of one corpus; if each is a corpus, name them *.tsv"
            )
            return files
    if len(plain) == 1:
        raise InputError(
            f"{plain[0].name}: this is one sentence a line, but no other file is; give the file of its "
            "translations too, or if it is a table, put tabs between its columns or name it *.csv"
        )
    if len(plain) > 2:
        raise InputError(
            f"{', '.join(file.name for file in plain)}: too many files of plain text to tell which "
            "translates which; join each side's files, or make a TSV file of each two with 'paste'"
        )
    return plain


def _declares_pairs(file: InputFile) -> bool:
    """Whether a file's start, or its name together with its tabs, rules out that it is one side."""
    is_named = plain_extension(file.name) in (*readers.TSV_EXTENSIONS, ".csv")
    return bool(readers.format_of_head(file.head())) or (
        is_named and _content(file, Languages(None, None)) == "pairs"
    )


def _content(file: InputFile, languages: Languages) -> _Content:
    # Other extensions prove nothing: .mo is also Moldavian, and a spreadsheet saves one column as .csv.
    named = readers.named_format(file.name)
    if readers.format_of_head(file.head()) or named in ("TMX", "XLIFF"):
        return "pairs"
    if named == "CSV" and looks_like_csv(file, languages):
        return "pairs"
    lines = [line for line in islice(lines_of(file), SAMPLE_ROWS) if line.strip()]
    rows = [line.split("\t") for line in lines if "\t" in line]
    if plain_extension(file.name) in readers.TSV_EXTENSIONS:
        # A quoted cell may span many lines.
        if 2 * len(rows) > len(lines) or (rows and any(cell.startswith('"') for row in rows for cell in row)):
            return "pairs"
    elif len(rows) > _TABLE_SHARE * len(lines) and len(text_columns(rows)) > 1:
        return "unsure"
    bars = sum(bool(SEPARATOR.search(line)) for line in lines)
    return "pairs" if bars > _TABLE_SHARE * len(lines) else "sentences"


def _line_count(file: InputFile) -> int:
    return sum(map(len, line_blocks(file)))


def _read_folder(folder: Path, languages: Languages, encoding: str) -> list[PairReader]:
    paths = list(catalogue_paths(folder))
    if not paths:
        raise InputError(
            f"{folder}: this folder has no catalogues or memories (PO, MO, TMX, XLIFF); name a file"
        )
    catalogues = [path for path in paths if plain_extension(path) in GETTEXT_EXTENSIONS]
    found: list[PairReader] = []
    refusals: list[MissingLanguageError] = []
    for group in [catalogues, *([path] for path in paths if plain_extension(path) not in GETTEXT_EXTENSIONS)]:
        try:
            if group is not catalogues:
                found.append(readers.read_corpus_file(InputFile(group[0], encoding), languages))
            elif catalogues:
                found += read_po_folder(folder, catalogues, languages, encoding)
        except MissingLanguageError as error:
            refusals.append(error)
    if not found:
        raise refusals[0]
    if refusals:
        warn(
            f"{folder}: skipped files in other languages, starting with {str(refusals[0]).partition(';')[0]}"
        )
    return found


def _in_one_direction(found: list[PairReader]) -> list[PairReader]:
    """Turns round the readers whose languages are those of the earlier ones, the other way."""
    known = Languages(None, None)
    turned = []
    for reader in found:
        if _agreement(reader.languages.swapped(), known) > _agreement(reader.languages, known):
            if isinstance(reader, CataloguePairs):
                reader.swap_sides()
            else:
                reader = SwappedPairs(reader)
        for side, own, earlier in zip(Languages._fields, reader.languages, known, strict=True):
            if contradicts(own, earlier):
                raise InputError(
                    f"{reader.name}: its {side} language is {own!r}, but an earlier file has {earlier!r}"
                    f"{script_difference(own, earlier)}; give files of the same two languages, "
                    "or choose two with --source-lang and --target-lang"
                )
        known = Languages(known.source or reader.languages.source, known.target or reader.languages.target)
        turned.append(reader)
    return turned


def _agreement(one: Languages, other: Languages) -> int:
    """The number of sides for which both name the same language, or 0 if they differ on any."""
    named = [sides for sides in zip(one, other, strict=True) if all(sides)]
    return 0 if any(contradicts(*sides) for sides in named) else len(named)
