"""Translates the missing messages of a PO or XLIFF file, from a translation memory or with a model."""

import logging
import os
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ssmt.catalogues.document import Document, Message, Origin
from ssmt.catalogues.suggestions import suggest
from ssmt.data.dictionary import Dictionary
from ssmt.errors import InputError, warn
from ssmt.formats.languages import contradicts, script_difference
from ssmt.formats.lines import excerpt
from ssmt.formats.pairs import Languages
from ssmt.formats.readers import document_format
from ssmt.runtime.files import InputFile, StrPath
from ssmt.runtime.output import block_writer, check_output
from ssmt.translation.glossary import Glossary
from ssmt.translation.translation_memory import Memory
from ssmt.translation.translator import Translator

__all__ = ["Catalogue", "FillCounts", "open_catalogue", "suggest", "translate_catalogue"]

_log = logging.getLogger(__name__)


class Catalogue(NamedTuple):
    """`messages` lack a translation. `document.filled` takes a suggestion, or None, for each."""

    document: Document
    messages: list[Message]
    languages: Languages


class FillCounts(NamedTuple):
    """Numbers of messages, with each plural form counted as one. `from_model` includes repaired matches."""

    from_memory: int
    from_model: int
    left_empty: int


def translate_catalogue(
    model: Translator,
    path: StrPath,
    output: StrPath,
    *,
    memory: Memory | StrPath | Iterable[StrPath] = (),
    glossary: Glossary | Dictionary | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    encoding: str = "utf-8",
    beam: int | None = None,
    threads: int | None = None,
) -> FillCounts:
    """Writes a PO or XLIFF file again with its missing translations, marked as needing review.

    An exact match in `memory`, which may be files, wins over the model, and a near match is repaired by it.
    The languages are needed where neither the model nor the file names them. `-` is standard input or output.
    """
    check_output(output, [path])
    file = InputFile(path, encoding, rereadable=True)
    document, messages, (source, target) = open_catalogue(model, file, source_lang, target_lang)
    if not isinstance(memory, Memory):
        paths = [memory] if isinstance(memory, str | os.PathLike) else list(memory)
        check_output(output, paths)
        memory = Memory.read(*paths, source_lang=source, target_lang=target, encoding=encoding)
    suggestions = suggest(model, messages, memory, glossary, beam=beam, threads=threads)
    content = document.filled(suggestions)
    with block_writer(output) as write:
        write(content)

    left = [message.text for message, one in zip(messages, suggestions, strict=True) if one is None]
    if left:
        warn(
            f"{file.name}: {len(left):,} left empty, starting with {excerpt(left[0])}: "
            "the model has no translation that is a valid format string"
        )
    origins = Counter(one.origin for one in suggestions if one)
    near = origins[Origin.NEAR_MATCH]
    counts = FillCounts(origins[Origin.EXACT_MATCH], origins[Origin.MODEL] + near, len(left))
    _log.info("filled in %d from the memory and %d by the model", counts.from_memory, counts.from_model)
    if near:
        _log.info("the model started from a near match for %d of them", near)
    return counts


def open_catalogue(
    model: Translator,
    file: InputFile | StrPath,
    source_lang: str | None = None,
    target_lang: str | None = None,
) -> Catalogue:
    """Reads a PO or XLIFF file, and checks that `model` can translate it."""
    if not isinstance(file, InputFile):
        file = InputFile(file, "utf-8", rereadable=True)
    document = _open(file)
    if model.core.tokenized:
        raise InputError(
            f"{file.name}: a model trained with --tokenized cannot keep a catalogue's placeholders; "
            "train one on raw text"
        )
    languages = _languages(file, document, model.languages(source_lang, target_lang))
    return Catalogue(document, document.missing(languages.target), languages)


def _open(file: InputFile) -> Document:
    match document_format(file):
        case "PO":
            from ssmt.catalogues.po import PoDocument

            return PoDocument(file)
        case "XLIFF":
            from ssmt.catalogues.xliff import XliffDocument

            return XliffDocument(file)
    raise InputError(
        f"{file.name}: this is neither PO nor XLIFF; for lines of text, call Translator.translate"
    )


def _languages(file: InputFile, document: Document, model: Languages) -> Languages:
    """Returns the file's languages, or else the model's. Refuses a model that contradicts the file."""
    expected = model
    for source, target in document.languages:
        is_reversed = target and model.source and not model.target and not contradicts(target, model.source)
        if is_reversed or contradicts(source, expected.source) or contradicts(target, expected.target):
            other = "the model translates" if expected == model else "another part of it"
            script = script_difference(target, expected.target) or script_difference(source, expected.source)
            raise InputError(
                f"{file.name}: it is to be translated {_direction(source, target)}, but {other} "
                f"{_direction(*expected)}{script}; give a model and a file of the same languages"
            )
        expected = Languages(source or expected.source, target or expected.target)
    return expected


def _direction(source: str | None, target: str | None) -> str:
    return " ".join(
        f"{word} {language!r}" for word, language in (("from", source), ("into", target)) if language
    )
