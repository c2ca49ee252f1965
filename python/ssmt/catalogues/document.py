"""What each kind of catalogue gives to be translated, and takes back."""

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


class Filling(NamedTuple):
    text: str
    from_memory: bool


class Document(Protocol):
    @property
    def languages(self) -> list[Languages]:
        """Those that the file itself names."""

    def missing(self, target_lang: str | None) -> list[Message]:
        """What there is to translate. The language serves where the file names none."""

    def filled(self, fillings: Sequence[Filling | None]) -> bytes:
        """The file with a translation for each of those messages, or None for one to leave."""


Edit = tuple[int, int, str]


def edited(text: str, edits: list[Edit]) -> str:
    """Replaces stretches that do not overlap, each given by its start and end, and touches nothing else."""
    pieces, done = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [text[done:start], replacement]
        done = end
    return "".join([*pieces, text[done:]])
