"""The interface that PO and XLIFF files share: list the untranslated messages, and fill them in."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple, Protocol

from ssmt.formats.gettext.po import Plural
from ssmt.formats.pairs import Languages


class Message(NamedTuple):
    """A text that lacks a translation. `flags` are gettext's, such as `c-format`.

    `masks` are the parts of `text` that stand for XLIFF's inline elements, in order.
    """

    text: str
    context: str | None = None
    plural: Plural | None = None
    flags: tuple[str, ...] = ()
    masks: tuple[str, ...] = ()


class Origin(Enum):
    """Where a translation comes from. All but a person's are marked for review."""

    EXACT_MATCH = "exact match"
    NEAR_MATCH = "near match"
    MODEL = "model"
    PERSON = "person"


class Suggestion(NamedTuple):
    """`score`, from 0 to 1, is the similarity of a match's source, or the model's confidence."""

    text: str
    origin: Origin
    score: float = 1.0

    @property
    def note(self) -> str | None:
        """What a reviewer is told of it."""
        if self.origin is Origin.PERSON:
            return None
        if self.origin is Origin.MODEL:
            return f"machine translation, confidence {self.score:.0%}"
        # To a translator, 100% means that the source is the same.
        score = self.score if self.origin is Origin.EXACT_MATCH else min(self.score, 0.99)
        return f"{self.origin.value}, {score:.0%}"


class Document(Protocol):
    @property
    def languages(self) -> list[Languages]:
        """The language pairs that the file declares."""

    def missing(self, target_lang: str | None) -> list[Message]:
        """Lists the untranslated messages. `target_lang` is used if the file declares no language."""

    def filled(self, suggestions: Sequence[Suggestion | None]) -> bytes:
        """Returns the file with a suggestion for each `missing` message. None leaves one untranslated.

        It may be called many times. A plural entry is written only if none of its missing forms is None.
        """


Edit = tuple[int, int, str]


def edited(text: str, edits: list[Edit]) -> str:
    """Applies edits, each a start, an end and a replacement. They must not overlap."""
    pieces, done = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [text[done:start], replacement]
        done = end
    return "".join([*pieces, text[done:]])
