"""Translates the missing messages of a PO or XLIFF file, from a translation memory or with a model."""

import logging
import os
from collections.abc import Iterable
from typing import NamedTuple

from ssmt.catalogues.directives import syntaxes
from ssmt.catalogues.document import Document, Message, Suggestion
from ssmt.catalogues.prose import Prose, split_margins, split_message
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

# If the best translation is no valid format string, an n-best list of this size is searched for one.
_NBEST_SIZE = 100

_log = logging.getLogger(__name__)


class FillCounts(NamedTuple):
    """Numbers of messages, with each plural form counted as one."""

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

    An exact match in `memory`, which may be files, wins over the model. The languages are needed where
    neither the model nor the file names them. `-` is standard input or output.
    """
    check_output(output, [path])
    file = InputFile(path, encoding, rereadable=True)
    document = _open(file)
    if model.info()["tokenized"]:
        raise InputError(
            f"{file.name}: a model trained with --tokenized cannot keep a catalogue's placeholders; "
            "train one on raw text"
        )
    source, target = _languages(file, document, model.languages(source_lang, target_lang))
    messages = document.missing(target)
    if not isinstance(memory, Memory):
        paths = [memory] if isinstance(memory, str | os.PathLike) else list(memory)
        check_output(output, paths)
        memory = Memory.read(*paths, source_lang=source, target_lang=target, encoding=encoding)
    suggestions = [_from_memory(memory, message) for message in messages]
    new = [number for number, suggestion in enumerate(suggestions) if suggestion is None]
    glossary = None if glossary is None else Glossary.of(glossary)
    texts = _from_model(model, [messages[number] for number in new], glossary, beam, threads)
    for number, text in zip(new, texts, strict=True):
        suggestions[number] = None if text is None else Suggestion(text, from_memory=False)
    content = document.filled(suggestions)
    with block_writer(output) as write:
        write(content)

    left = [messages[number].text for number in new if suggestions[number] is None]
    if left:
        warn(
            f"{file.name}: {len(left):,} left empty, starting with {excerpt(left[0])}: "
            "the model has no translation that is a valid format string"
        )
    counts = FillCounts(len(messages) - len(new), len(new) - len(left), len(left))
    _log.info("filled in %d from the memory and %d by the model", counts.from_memory, counts.from_model)
    return counts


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


def _from_memory(memory: Memory, message: Message) -> Suggestion | None:
    before, _, after = split_margins(message.text)
    plural = message.plural
    # "One file" may leave out the number that "%d files" has.
    source, may_omit = (plural.many, plural.is_for_few_numbers) if plural else (message.text, False)
    for match in memory.matches(message.text, message.context, plural):
        if all(syntax.fits(source, match, may_omit=may_omit) for syntax in syntaxes(message.flags)):
            return Suggestion(f"{before}{match}{after}", from_memory=True)
    return None


def _from_model(
    model: Translator,
    messages: list[Message],
    glossary: Glossary | None,
    beam: int | None,
    threads: int | None,
) -> list[str | None]:
    split = [split_message(message) for message in messages]
    texts = list(dict.fromkeys(part.text for parts in split for part in parts if isinstance(part, Prose)))
    best = dict(
        zip(texts, model.translate(texts, glossary=glossary, beam=beam, threads=threads), strict=True)
    )

    def finished(piece: Prose) -> str | None:
        if (text := piece.restore(best[piece.text])) is not None:
            return text
        (others,) = model.nbest([piece.text], _NBEST_SIZE, glossary=glossary, beam=beam, threads=threads)
        return next(filter(None, (piece.restore(other.text) for other in others)), None)

    def joined(parts: list[Prose | str]) -> str | None:
        done = [finished(part) if isinstance(part, Prose) else part for part in parts]
        return None if None in done else "".join(filter(None, done))

    return list(map(joined, split))
