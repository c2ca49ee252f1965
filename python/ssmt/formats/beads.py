"""Sentence links: a line such as `[0]:[0, 1]` for each bead, and a blank line between documents."""

import re
from collections.abc import Iterable
from typing import TypeAlias

from ssmt.errors import InputError
from ssmt.formats.lines import excerpt, lines_of
from ssmt.runtime.files import InputFile, StrPath

# The indexes of a bead's source sentences and of its target sentences.
Indexes: TypeAlias = tuple[tuple[int, ...], tuple[int, ...]]

_SIDE = r"\[\s*((?:[0-9]{1,12}(?:\s*,\s*[0-9]{1,12})*)?)\s*\]"
# Vecalign adds each bead's cost after a second colon.
_BEAD = re.compile(rf"{_SIDE}\s*:\s*{_SIDE}(?::.*)?")


def format_bead(source: Iterable[int], target: Iterable[int]) -> str:
    return f"{list(source)}:{list(target)}"


def read_beads(path: StrPath, *, encoding: str = "utf-8") -> list[list[Indexes]]:
    """The beads of each document. A blank line starts a new one only if the numbering starts again there."""
    file = InputFile(path, encoding)
    documents: list[list[Indexes]] = [[]]
    seen: tuple[set[int], set[int]] = (set(), set())
    # These beads follow the last blank line. They start a document once they repeat an earlier sentence.
    start = 0
    for number, line in enumerate(map(str.strip, lines_of(file)), 1):
        if not line:
            start = len(documents[-1])
            continue
        if not (found := _BEAD.fullmatch(line)):
            raise file.error(number, f"{excerpt(line)} is not a bead; write one a line, as in [0]:[0, 1]")
        source, target = (tuple(map(int, side.split(","))) if side else () for side in found.groups())
        if start and not (seen[0].isdisjoint(source) and seen[1].isdisjoint(target)):
            documents[-1:] = [documents[-1][:start], documents[-1][start:]]
            seen, start = (
                ({i for one, _ in documents[-1] for i in one}, {j for _, one in documents[-1] for j in one}),
                0,
            )
        seen[0].update(source)
        seen[1].update(target)
        documents[-1].append((source, target))
    if not documents[0]:
        raise InputError(f"{file.name}: the file has no beads")
    return documents
