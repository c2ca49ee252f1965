"""A sentence that was given as a list of tokens."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set, Sized

from ssmt.errors import InputError
from ssmt.runtime.arguments import lines_argument

_SPACE = re.compile(r"\s")


class TokenLine(str):
    """A line that white space splits into as many parts as there are `tokens`, so that links index those.

    An underscore stands for each space inside a token, and for an empty token.
    """

    __slots__ = ("_given",)
    # This is kept only if splitting the line would not give it back.
    _given: tuple[str, ...] | None

    @classmethod
    def of(cls, tokens: list[str]) -> "TokenLine":
        line = " ".join(tokens)
        is_plain = line.split() == tokens
        made = cls(line if is_plain else " ".join(_SPACE.sub("_", token) or "_" for token in tokens))
        made._given = None if is_plain else tuple(tokens)
        return made

    @property
    def tokens(self) -> list[str]:
        return self.split() if self._given is None else list(self._given)


def as_line(side: object) -> str | None:
    """A string as it is, a list, tuple or array of strings as a `TokenLine`, and None for anything else."""
    if isinstance(side, str):
        return side
    if isinstance(side, bytes | Mapping | Set) or not (
        isinstance(side, Iterable) and isinstance(side, Sized)
    ):
        return None
    tokens = list(side)
    return TokenLine.of(list(map(str, tokens))) if all(isinstance(token, str) for token in tokens) else None


def as_text(line: str) -> str:
    """The line with the spaces that its tokens had, for work whose results index no tokens."""
    return " ".join(filter(None, line.tokens)) if isinstance(line, TokenLine) else line


def text_lines(name: str, lines: Iterable[str]) -> Iterator[str]:
    """Each line as a string, with a list of tokens joined by spaces."""

    def joined(index: int, given: object) -> str:
        # A tuple is likelier to be a pair of sentences than their tokens.
        if isinstance(given, tuple) or (line := as_line(given)) is None:
            raise InputError(
                f"{name} takes a string or a list of tokens for each line, but item {index} is {given!r:.60}"
            )
        return as_text(line)

    numbered = enumerate(lines_argument(name, lines))
    return (line if isinstance(line, str) else joined(index, line) for index, line in numbered)
