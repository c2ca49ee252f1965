"""Imports a Moses system as a translator."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import chain
from pathlib import Path

from ssmt import _core
from ssmt.errors import InputError
from ssmt.formats.lines import line_blocks, lines_of
from ssmt.moses.system import System, read_system
from ssmt.runtime.arguments import batched
from ssmt.runtime.files import InputFile, StrPath
from ssmt.runtime.jobs import Job
from ssmt.translation.translator import Translator

_LINES_PER_CALL = 32_768
_Batch = tuple[int, list[str]]


def import_moses(ini: StrPath | System, *, encoding: str = "utf-8", threads: int | None = None) -> Translator:
    """Reads the phrase-based system that a moses.ini describes, from its text tables and ARPA files.

    The model's input and output are as they were in Moses: tokenised, with any escapes such as `&apos;`.
    """
    system = ini if isinstance(ini, System) else read_system(ini, encoding)
    _refuse_binary_language_models(system)
    rule = json.dumps({"moses": system.neighbours})
    parts = _core.MosesImport(rule, system.distortion_limit, system.tables[0][1].limit, system.weights)
    with Job(threads) as job:
        for file, name, feature in system.language_models:
            blocks = line_blocks(InputFile(file, encoding))
            with _errors_in(file):
                order = parts.read_arpa(job, name, ("\n".join([*b, ""]).encode() for b in blocks))
            # SRILM and IRSTLM can use a lower order than the file's, but KenLM ignores the option.
            if feature.kind != "KENLM" and feature.count("order", order) < order:
                raise feature.line.unsupported("an order below the ARPA file's", f"set order={order}")
        for file, columns in system.reordering_tables:
            spec = json.dumps({"columns": columns})
            _read_table(parts.read_reordering, job, InputFile(file, encoding), spec)
        for file, table in system.tables:
            _read_table(parts.read_phrases, job, InputFile(file, encoding), spec := json.dumps(asdict(table)))
            with _errors_in(file):
                parts.end_table(job, spec)
    model = parts.finish()
    notes = {"source_lang": None, "target_lang": None, "imported_from": "Moses"}
    return Translator(model.revised(model.weights, json.dumps(notes)))


def _refuse_binary_language_models(system: System) -> None:
    for file, _, feature in system.language_models:
        if next(chain(InputFile(file).chunks(), [b""])).startswith((b"mmap lm ", b"blmt", b"SRILM_BINARY")):
            raise feature.line.error(f"{file} is binarised; use the ARPA file that it was made from")


def _read_table(
    read: Callable[[_core.Job, _Batch, str], None], job: _core.Job, file: InputFile, spec: str
) -> None:
    is_empty = True
    for number, lines in enumerate(batched(lines_of(file), _LINES_PER_CALL)):
        is_empty = is_empty and not any(map(str.strip, lines))
        with _errors_in(Path(file.name)):
            read(job, (number * _LINES_PER_CALL + 1, lines), spec)
    if is_empty:
        raise InputError(f"{file.name}: the table is empty; check the path")


@contextmanager
def _errors_in(file: Path) -> Iterator[None]:
    """Adds the file's name to the core's errors, which give only the line number."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(str(file)):
            raise
        raise InputError(f"{file}{',' if str(error).startswith('line ') else ':'} {error}") from None
