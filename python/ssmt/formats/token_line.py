"""A sentence that was given as a list of tokens."""

import re
from collections.abc import Iterable, Mapping, Set, Sized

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
