"""Lines that already have the markers of a sentence's start and end, as other toolkits' text often does."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

START, END = "<s>", "</s>"

_MARKED = re.compile(rf"(\s*{START}(?:\s+|$))?(.*?)((?:^|(?<=\s)){END}\s*)?", re.DOTALL)


def unmarked(lines: list[str]) -> list[str]:
    return [line for run, _, _ in unmarked_runs(lines, start=True, end=True) for line in run]


def unmarked_runs(lines: list[str], *, start: bool, end: bool) -> Iterator[tuple[list[str], bool, bool]]:
    """Runs of lines without their markers, each with whether its lines start and end a sentence.

    They do if that is asked for, or if they say so themselves. A marker is a token of its own, which tells
    it from HTML's tag for struck-out text.
    """
    if not any(["s>" in line for line in lines]):  # noqa: C419 (a list is faster here)
        yield lines, start, end
        return
    parts = [_MARKED.fullmatch(line).groups() for line in lines]  # type: ignore[union-attr]
    flagged = [(text.rstrip(), start or bool(first), end or bool(last)) for first, text, last in parts]
    for (starts, ends), run in groupby(flagged, itemgetter(1, 2)):
        yield [text for text, _, _ in run], starts, ends
