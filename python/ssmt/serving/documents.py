"""A file that is open on the page: its segments, their drafts, and the file with their translations."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ssmt.catalogues.checks import problem_with
from ssmt.catalogues.document import Document, Message, Origin, Suggestion, edited
from ssmt.catalogues.prose import split_margins
from ssmt.catalogues.translation import open_catalogue
from ssmt.errors import InputError
from ssmt.formats.lines import whole_text
from ssmt.formats.pairs import Languages
from ssmt.formats.readers import document_format
from ssmt.formats.structured import prose_blocks
from ssmt.formats.xml.tmx_writing import NOT_XML
from ssmt.runtime.files import InputFile
from ssmt.serving.assistant import Assistant
from ssmt.translation.corrections import LONGEST_TEXT

# A browser is still quick with this many rows.
_MOST_SEGMENTS = 20_000


class Revision(NamedTuple):
    """What the translator has made of a segment."""

    text: str
    is_confirmed: bool


class OpenDocument:
    def __init__(self, name: str, content: bytes, assistant: Assistant) -> None:
        self.assistant = assistant
        self.size = len(content)
        file = _Upload(name, content)
        self.format = document_format(file)
        self._document: Document
        if self.format in ("PO", "XLIFF"):
            self._document, self.messages, _ = open_catalogue(assistant.model, file, *assistant.languages)
        elif self.format in (None, "other XML"):
            self._document = _TextDocument(file)
            self.messages = self._document.missing(None)
        else:
            raise InputError(f"{name}: this is {self.format}; open a text, PO or XLIFF file")
        if not self.messages:
            raise InputError(f"{name}: there is nothing left to translate in it")
        if len(self.messages) > _MOST_SEGMENTS:
            raise InputError(f"{name}: it has over {_MOST_SEGMENTS:,} segments; split the file")
        for number, message in enumerate(self.messages, 1):
            if len(message.text) > LONGEST_TEXT:
                raise InputError(f"{name}: segment {number} has over {LONGEST_TEXT:,} characters; split it")

    def drafts(self, indexes: Sequence[int]) -> list[Suggestion | None]:
        return self.assistant.suggest([self.messages[index] for index in indexes])

    def confirm(self, index: int, text: str) -> None:
        if problem := self._problem(index, text):
            raise InputError(problem)
        self.assistant.learn(self.messages[index].text, text)

    def filled(self, revisions: Mapping[int, Revision]) -> bytes:
        """A segment with no revision gets its draft. Only those that are confirmed count as finished."""
        suggestions = {}
        for index, (text, is_confirmed) in revisions.items():
            if not text.strip():
                continue
            if problem := self._problem(index, text):
                raise InputError(f"segment {index + 1}: {problem}")
            before, _, after = split_margins(self.messages[index].text)
            text = before + text.strip() + after
            suggestions[index] = (
                Suggestion(text, Origin.PERSON) if is_confirmed else _Edited(text, Origin.MODEL)
            )
        others = [index for index in range(len(self.messages)) if index not in revisions]
        every = dict(zip(others, self.drafts(others), strict=True)) | suggestions
        # A plural entry is written whole or not at all, so an empty form would silently drop the others.
        revised = {_plural_entry(self.messages[index]) for index in suggestions} - {None}
        for index, message in enumerate(self.messages):
            if every.get(index) is None and _plural_entry(message) in revised:
                raise InputError(f"segment {index + 1}: this plural form is empty, but another is translated")
        return self._document.filled([every.get(index) for index in range(len(self.messages))])

    def _problem(self, index: int, text: str) -> str | None:
        if self.format is None and ("\n" in text.strip() or "\r" in text.strip()):
            return "the translation of a line must be one line"
        if self.format == "XLIFF" and (found := NOT_XML.search(text)):
            return f"XML cannot hold the control character U+{ord(found[0]):04X}"
        return problem_with(self.messages[index], text)


def _plural_entry(message: Message) -> tuple[str | None, str] | None:
    return (message.context, message.plural.one) if message.plural else None


class _Edited(Suggestion):
    """A draft that was changed but not confirmed. It needs review, but the draft's score no longer holds."""

    @property
    def note(self) -> None:
        return None


class _Upload(InputFile):
    """A file that is only in memory. It is never decompressed, which would evade the limit on size."""

    def __init__(self, name: str, content: bytes) -> None:
        super().__init__("-", "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")
        self.name = name
        self._content = content

    def chunks(self) -> Iterator[bytes]:
        return iter([self._content] if self._content else [])


class _TextDocument:
    """Plain text, in which each line that is not blank is a segment."""

    def __init__(self, file: InputFile) -> None:
        # This refuses a structured file, such as JSON, and says how to convert it.
        next(prose_blocks(file), None)
        self._text, self._encoding = whole_text(file), file.encoding
        self._lines = list(re.finditer(r"[^\s\ufeff](?:[^\r\n]*\S)?", self._text))
        self.languages: list[Languages] = []

    def missing(self, target_lang: str | None) -> list[Message]:
        return [Message(line[0]) for line in self._lines]

    def filled(self, suggestions: Sequence[Suggestion | None]) -> bytes:
        lines = zip(self._lines, suggestions, strict=True)
        edits = [(*line.span(), suggestion.text if suggestion else "") for line, suggestion in lines]
        return edited(self._text, edits).encode(self._encoding)
