"""Word links as text: one sentence pair a line, `i-j` counted from 0, source first."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from ssmt.formats.files import InputFile, StrPath
from ssmt.formats.lines import excerpt, lines_of

Link: TypeAlias = tuple[int, int]

# Nine digits always fit the 32 bits that a position has in the core.
_LINK = re.compile(r"([0-9]{1,9})([-?p])([0-9]{1,9})")


@dataclass(frozen=True)
class GoldLinks:
    """The reference links of one sentence pair. Every sure link is added to the possible ones."""

    sure: frozenset[Link]
    possible: frozenset[Link] = frozenset()

    def __post_init__(self) -> None:
        object.__setattr__(self, "sure", frozenset(self.sure))
        object.__setattr__(self, "possible", self.sure.union(self.possible))


def format_links(links: Iterable[Link]) -> str:
    return " ".join([f"{source}-{target}" for source, target in links])


def read_links(path: StrPath, encoding: str = "utf-8") -> Iterator[list[Link]]:
    """Streams the links of each line, in the order in which they are written."""
    file = InputFile(path, encoding)
    return (sure for sure, _ in _parse(file, gold=False))


def read_gold(path: StrPath, encoding: str = "utf-8") -> list[GoldLinks]:
    """Reads `i-j` as a sure link, and `i?j` or `ipj` as a possible one."""
    lines = _parse(InputFile(path, encoding), gold=True)
    return [GoldLinks(frozenset(sure), frozenset(possible)) for sure, possible in lines]


def _parse(file: InputFile, *, gold: bool) -> Iterator[tuple[list[Link], list[Link]]]:
    form = "i-j (sure) or i?j (possible)" if gold else "i-j"
    for number, line in enumerate(lines_of(file), 1):
        sure: list[Link] = []
        possible: list[Link] = []
        for token in line.split():
            if not (match := _LINK.fullmatch(token)):
                raise file.error(
                    number,
                    f"{excerpt(token)} is not a link; write each pair's links on one line "
                    f"as {form}, counted from 0, with spaces between them",
                )
            source, mark, target = match.groups()
            if mark != "-" and not gold:
                raise file.error(
                    number,
                    f"{token!r} is a possible link, which only gold files hold; "
                    "check the order of the files, or write it as i-j",
                )
            (sure if mark == "-" else possible).append((int(source), int(target)))
        yield sure, possible
