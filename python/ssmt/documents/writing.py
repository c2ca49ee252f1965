"""Writes aligned sentences as a corpus, a translation memory or beads."""

from collections.abc import Iterator, Sequence
from itertools import chain

from ssmt.documents.alignment import Bead
from ssmt.errors import InputError
from ssmt.formats.beads import format_bead
from ssmt.formats.readers import named_format
from ssmt.formats.tables import csv, quoting
from ssmt.formats.tables.formulas import guarded
from ssmt.runtime.files import plain_extension
from ssmt.runtime.output import block_writers, write_lines

FORMATS = ("tsv", "csv", "tmx", "beads")


def output_format(paths: Sequence[str], asked: str | None) -> str:
    """The format that is asked for, or else that of the file's extension. Two files hold a side each."""
    if len(paths) > 2 or (len(paths) == 2 and asked):
        raise InputError("give one -o, or two and no --format: the source's file and the target's")
    if len(paths) == 2:
        return "sides"
    extension, named = plain_extension(paths[0])[1:], named_format(paths[0])
    if named and extension not in FORMATS and not asked:
        raise InputError(f"{paths[0]}: pairs are not written as {named}; name the file *.tsv, *.csv or *.tmx")
    return asked or (extension if extension in FORMATS else "tsv")


def write_beads(path: str, documents: Sequence[Sequence[Bead]]) -> None:
    def lines() -> Iterator[str]:
        for number, beads in enumerate(documents):
            yield from [""] if number else []
            yield from (format_bead(bead.source_indexes, bead.target_indexes) for bead in beads)

    write_lines(path, lines())


def write_pairs(paths: Sequence[str], kind: str, pairs: Sequence[Bead], languages: tuple[str, str]) -> None:
    """`kind` is what `output_format` gave. Only TMX needs the languages."""
    confidences = (f"{pair.confidence:.3f}" for pair in pairs)
    if kind == "tsv":
        rows = quoting.plain_rows([(pair.source, pair.target) for pair in pairs])
        write_lines(paths[0], map("\t".join, zip(rows, confidences, strict=True)))
    elif kind == "csv":
        cells = ((guarded(pair.source), guarded(pair.target), next(confidences)) for pair in pairs)
        write_lines(paths[0], map(csv.format_row, chain([("source", "target", "confidence")], cells)))
    elif kind == "tmx":
        from ssmt.formats.xml.tmx_writing import Unit, tmx_file

        units = (Unit(pair.source, pair.target, {"x-confidence": next(confidences)}) for pair in pairs)
        with block_writers(paths) as (write,):
            write(tmx_file(units, languages))
    else:
        with block_writers(paths) as (write_source, write_target):
            for pair in pairs:
                write_source(f"{pair.source}\n".encode())
                write_target(f"{pair.target}\n".encode())
