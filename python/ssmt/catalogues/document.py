"""The interface that PO and XLIFF files share: list the untranslated messages, and fill them in."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ssmt.formats.gettext.po import Plural
from ssmt.formats.pairs import Languages


class Message(NamedTuple):
    """A text that lacks a translation. `flags` are gettext's, such as `c-format`."""

    text: str
    context: str | None = None
    plural: Plural | None = None
    flags: tuple[str, ...] = ()


class Suggestion(NamedTuple):
    text: str
    from_memory: bool


class Document(Protocol):
    @property
    def languages(self) -> list[Languages]:
        """The language pairs that the file declares."""

    def missing(self, target_lang: str | None) -> list[Message]:
        """Lists the untranslated messages. `target_lang` is used if the file declares no language."""

    def filled(self, suggestions: Sequence[Suggestion | None]) -> bytes:
        """Returns the file with a suggestion for each `missing` message. None leaves one untranslated."""


Edit = tuple[int, int, str]


def edited(text: str, edits: list[Edit]) -> str:
    """Applies edits, each a start, an end and a replacement. They must not overlap."""
    pieces, done = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [text[done:start], replacement]
        done = end
    return "".join([*pieces, text[done:]])
