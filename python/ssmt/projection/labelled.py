"""A file of labelled sentences together with their translations."""

import re
from collections.abc import Sequence

from ssmt.alignment.sides_check import parallel_batches
from ssmt.alignment.training import BATCH
from ssmt.alignment.untokenized import decide_raw
from ssmt.data.corpus import Corpus
from ssmt.errors import InputError
from ssmt.formats.lines import lines_of, read_lines
from ssmt.formats.readers import named_format
from ssmt.projection.conll import ConllFile
from ssmt.projection.json_lines import SpansFile
from ssmt.projection.projector import SPAN_SIDES, TAG_SIDES, Projector
from ssmt.runtime.arguments import one_of
from ssmt.runtime.files import InputFile, StrPath, input_name
from ssmt.runtime.output import check_output, write_lines

FORMATS = ("conll", "jsonl")

_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"]*"\s*:')


class LabelledText:
    """A CoNLL or JSON Lines file, and a file with one translation per line. `pairs` is their corpus."""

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
        format = one_of("the format", format or _find_format(file), FORMATS)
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
        texts, translations = self._file.texts, list(read_lines(translations_path, encoding))
        if isinstance(self._file, ConllFile):
            translations = self._file.sentence_lines(translations)
        if len(translations) < len(texts) or any(map(str.strip, translations[len(texts) :])):
            raise InputError(
                f"{file.name} has {len(texts):,} sentences but {input_name(translations_path)} has "
                f"{len(translations):,} lines; give one translation a line"
            )
        self.pairs = Corpus(zip(texts, translations, strict=False))
        names = f"{file.name} and {input_name(translations_path)}"
        # Shifted sides are noticed now, while the files can be named, and before any training.
        list(parallel_batches(self.pairs, BATCH, place=lambda index: f"{names}, sentence {index + 1}"))

    def decide_raw(self, raw: bool | None) -> bool | None:
        """`raw`, or if it is None and the text needs tokenising, True."""
        return decide_raw(self.pairs, raw, TAG_SIDES if isinstance(self._file, ConllFile) else SPAN_SIDES)[1]

    def project(self, projector: Projector, output: StrPath | None) -> None:
        """Writes the translations with their labels, in the format of the labelled file."""
        check_output(output, self._paths)
        write_lines(output, self._file.projected(self.pairs, projector))


def _find_format(file: InputFile) -> str:
    first = next((line for line in lines_of(file) if line.strip()), "")
    return "jsonl" if named_format(file.name) == "JSON Lines" or _JSON_START.match(first) else "conll"
