"""A file of labelled sentences together with their translations."""

import re
from collections.abc import Sequence
from itertools import groupby

from ssmt.alignment.sides_check import parallel_batches
from ssmt.alignment.training import BATCH
from ssmt.alignment.untokenized import decide_raw
from ssmt.data.corpus import Corpus
from ssmt.errors import InputError
from ssmt.formats.lines import lines_of
from ssmt.formats.readers import named_format
from ssmt.formats.token_line import TokenLine
from ssmt.projection.conll import ConllFile
from ssmt.projection.conll_table import DOCSTART, ConllTable
from ssmt.projection.json_lines import SpansFile
from ssmt.projection.projector import SPAN_SIDES, TAG_SIDES, Projector
from ssmt.runtime.arguments import one_of
from ssmt.runtime.files import InputFile, StrPath, input_name
from ssmt.runtime.output import check_output, write_lines

FORMATS = ("conll", "jsonl")

_CONLL_NAME = re.compile(r"\.conll\w*(?:\.(?:gz|xz|bz2|zst))?$", re.IGNORECASE)
# A line without tabs that has more words than this, on average, is a sentence and not a token with its tags.
_MOST_CELLS = 4
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"]*"\s*:')


class LabelledText:
    """A CoNLL or JSON Lines file, and its translations, one a line or as CoNLL. `pairs` is their corpus."""

    def __init__(
        self,
        path: StrPath,
        translations_path: StrPath,
        *,
        format: str | None = None,
        encoding: str = "utf-8",
        token_column: int | None = None,
        label_columns: Sequence[int] = (),
        scheme: str | None = None,
        confidence: bool = False,
        text_field: str | None = None,
        spans_field: str | None = None,
        disjoint: bool = False,
    ) -> None:
        """The last three options are for JSON Lines, and the four before them for CoNLL."""
        self._paths = (path, translations_path)
        file = InputFile(path, encoding, rereadable=True)
        format = one_of("the format", format or find_format(file), FORMATS)
        unused: dict[str, object]
        if format == "conll":
            unused = {"text field": text_field, "spans field": spans_field, "disjoint": disjoint}
        else:
            unused = {"token column": token_column, "label columns": label_columns}
            unused |= {"scheme": scheme, "confidence": confidence}
        if name := next(filter(unused.get, unused), None):
            raise InputError(f"{file.name} is read as {format}, which takes no {name}")
        self._file = (
            ConllFile(file, token_column, label_columns, scheme, confidence=confidence)
            if format == "conll"
            else SpansFile(file, "text" if text_field is None else text_field, spans_field, disjoint=disjoint)
        )
        self._translations = self._read_translations(
            file.name, InputFile(translations_path, encoding, rereadable=True)
        )
        lines = (one if isinstance(one, str) else str(TokenLine.of(one)) for one in self._translations)
        self.pairs = Corpus(zip(self._file.texts, lines, strict=True))
        names = f"{file.name} and {input_name(translations_path)}"
        # Shifted sides are noticed now, while the files can be named, and before any training.
        list(parallel_batches(self.pairs, BATCH, place=lambda index: f"{names}, sentence {index + 1}"))

    def _read_translations(self, name: str, file: InputFile) -> list[str] | list[list[str]]:
        count, lines = len(self._file.texts), list(lines_of(file))
        kept = self._file.sentence_lines(lines) if isinstance(self._file, ConllFile) else lines
        fits = len(kept) >= count and not any(map(str.strip, kept[count:]))
        if _CONLL_NAME.search(file.name) or (not fits and _looks_like_conll(lines, count)):
            tokens = ConllTable(file, needs_labels=False).tokens
            if len(tokens) == count:
                return tokens
            found = f"{len(tokens):,}; give each its translation, with a blank line after it"
        elif fits:
            return kept[:count]
        else:
            found = f"{len(kept):,} lines; give one translation a line"
        raise InputError(f"{name} has {count:,} sentences but {file.name} has {found}")

    def decide_raw(self, raw: bool | None) -> bool | None:
        """`raw`, or if it is None and the text needs tokenising, True."""
        return decide_raw(self.pairs, raw, TAG_SIDES if isinstance(self._file, ConllFile) else SPAN_SIDES)[1]

    def project(self, projector: Projector, output: StrPath | None) -> None:
        """Writes the translations with their labels, in the format of the labelled file."""
        check_output(output, self._paths)
        write_lines(output, self._file.projected(self._translations, projector))


def _looks_like_conll(lines: list[str], sentences: int) -> bool:
    lines = [line.strip() for line in lines if not line.startswith(("# ", DOCSTART))]
    rows, blocks = list(filter(None, lines)), sum(has_text for has_text, _ in groupby(lines, bool))
    if 2 * sum("\t" in row for row in rows) > len(rows):
        return blocks > 1 or blocks == sentences
    cells = sum(len(row.split()) for row in rows)
    return blocks == sentences < len(rows) and cells <= _MOST_CELLS * len(rows)


def find_format(file: InputFile) -> str:
    first = next((line for line in lines_of(file) if line.strip()), "")
    return "jsonl" if named_format(file.name) == "JSON Lines" or _JSON_START.match(first) else "conll"
