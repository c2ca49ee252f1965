"""A labelled file with its translations."""

import re
from typing import Any

from ssmt.data.corpus import Corpus
from ssmt.errors import InputError
from ssmt.formats.lines import lines_of, read_lines
from ssmt.formats.readers import named_format
from ssmt.projection.conll import ConllFile
from ssmt.projection.json_lines import SpansFile
from ssmt.projection.projector import Projector
from ssmt.runtime.arguments import one_of
from ssmt.runtime.files import InputFile, StrPath, input_name
from ssmt.runtime.output import check_output, write_lines

# Each format, and its own options.
FORMATS = {
    "conll": ("token_column", "label_columns", "scheme", "confidence"),
    "jsonl": ("text_field", "spans_field", "disjoint"),
}

_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"]*"\s*:')


class LabelledText:
    """CoNLL or JSON Lines, and a translation a line for its sentences. `pairs` is the two as a corpus."""

    def __init__(
        self,
        path: StrPath,
        translations_path: StrPath,
        *,
        format: str | None = None,
        encoding: str = "utf-8",
        **options: Any,
    ) -> None:
        """`options` are those that `FORMATS` lists for the file's format."""
        self._paths = (path, translations_path)
        file = InputFile(path, encoding, rereadable=True)
        format = one_of("the format", format or _find_format(file), FORMATS)
        for name in options:
            if name not in FORMATS[format]:
                raise InputError(f"{file.name} is read as {format}, which takes no {name.replace('_', ' ')}")
        self._file = ConllFile(file, **options) if format == "conll" else SpansFile(file, **options)
        texts, translations = self._file.texts, list(read_lines(translations_path, encoding))
        if isinstance(self._file, ConllFile):
            translations = self._file.sentence_lines(translations)
        if len(translations) < len(texts) or any(map(str.strip, translations[len(texts) :])):
            raise InputError(
                f"{file.name} has {len(texts):,} sentences but {input_name(translations_path)} has "
                f"{len(translations):,} lines; give one translation a line"
            )
        self.pairs = Corpus(zip(texts, translations, strict=False))

    def project(self, projector: Projector, output: StrPath | None) -> None:
        """Writes the translations with their labels, in the format of the labelled file."""
        check_output(output, self._paths)
        write_lines(output, self._file.projected(self.pairs, projector))


def _find_format(file: InputFile) -> str:
    first = next((line for line in lines_of(file) if line.strip()), "")
    return "jsonl" if named_format(file.name) == "JSON Lines" or _JSON_START.match(first) else "conll"
