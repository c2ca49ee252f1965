"""Merges whole files of links, such as other aligners write."""

from collections.abc import Iterable, Iterator
from itertools import count, zip_longest
from typing import NamedTuple, TypeVar

from ssmt import _core
from ssmt.alignment.linking import symmetrize
from ssmt.errors import InputError
from ssmt.formats.lines import line_blocks, lines_of
from ssmt.formats.links import LinkFile, pharaoh
from ssmt.formats.links.linked_pair import LinkedPair
from ssmt.runtime.arguments import batched
from ssmt.runtime.files import InputFile

# Files are merged this many lines at a time, so that memory stays constant.
_BATCH = 4096

A = TypeVar("A")
B = TypeVar("B")


class PharaohLines(NamedTuple):
    """Lines of a file, `step` apart, of which the first has the number `first`."""

    file: InputFile
    first: int
    lines: list[str]
    step: int = 1

    def plain(self) -> list[str]:
        """Just the links of each line. A malformed line raises an error with its number."""
        numbered = zip(count(self.first, self.step), self.lines)
        return list(pharaoh.write(pharaoh.parse(self.file, *line, gold=False) for line in numbered))


def pharaoh_batches(file: InputFile) -> Iterator[PharaohLines]:
    for index, lines in enumerate(batched(lines_of(file), _BATCH)):
        yield PharaohLines(file, 1 + index * _BATCH, lines)


def paired_batches(first: InputFile, second: InputFile) -> Iterator[tuple[PharaohLines, PharaohLines]]:
    for batches in zip_equal(pharaoh_batches(first), pharaoh_batches(second), first.name, second.name):
        lengths = [len(batch.lines) for batch in batches]
        if lengths[0] != lengths[1]:
            raise _unequal(first.name, second.name, first_is_shorter=lengths[0] < lengths[1])
        yield batches


def interleaved_batches(file: InputFile) -> Iterator[tuple[PharaohLines, PharaohLines]]:
    """Pairs each odd line with the next, without waiting for more lines than have arrived."""
    waiting: list[str] = []
    first = 1
    for block in line_blocks(file):
        waiting += block
        if size := len(waiting) // 2 * 2:
            yield (
                PharaohLines(file, first, waiting[:size:2], 2),
                PharaohLines(file, first + 1, waiting[1:size:2], 2),
            )
            del waiting[:size]
            first += size
    if waiting:
        raise file.error(
            first, "the other direction's line is missing; give two lines for each sentence pair"
        )


def merged_text(
    job: _core.Job, first: PharaohLines, second: PharaohLines, heuristic: str, *, invert: bool = False
) -> str:
    """The core reads only bare links, which nearly every file holds; other lines are cleaned for it."""
    text = _core.merge_pharaoh(job, first.lines, second.lines, heuristic, invert)
    return text or _core.merge_pharaoh(job, first.plain(), second.plain(), heuristic, invert) or ""


def merged_pairs(
    forward: LinkFile, reverse: LinkFile, heuristic: str, pairs: int | None, *, target_first: bool
) -> Iterator[LinkedPair]:
    """`target_first` says that `reverse` has the sides swapped, as GIZA writes it."""
    seconds = map(LinkedPair.inverted, reverse.pairs(pairs)) if target_first else reverse.pairs(pairs)
    for first, second in zip_equal(forward.pairs(pairs), seconds, forward.name, reverse.name):
        yield LinkedPair(symmetrize(first.sure, second.sure, heuristic), words=first.words or second.words)


def is_target_first(forward: LinkFile, reverse: LinkFile) -> bool:
    """Whether `reverse` has its sides swapped, as the words in two GIZA files show."""
    for number in sorted(set(forward.numbers).intersection(reverse.numbers)):
        first, second = forward.numbered_pair(number), reverse.numbered_pair(number)
        if (first.words == second.words) != (first.words == second.inverted().words):
            return first.words != second.words
    raise InputError(
        f"the words do not show which side comes first in {reverse.name}; "
        f"check that it and {forward.name} are of one corpus, or give --reverse-order"
    )


def zip_equal(
    first: Iterable[A], second: Iterable[B], first_name: str, second_name: str
) -> Iterator[tuple[A, B]]:
    for one, other in zip_longest(first, second):
        if one is None or other is None:
            raise _unequal(first_name, second_name, first_is_shorter=one is None)
        yield one, other


def _unequal(first: str, second: str, *, first_is_shorter: bool) -> InputError:
    shorter, longer = (first, second) if first_is_shorter else (second, first)
    return InputError(
        f"{shorter} has fewer lines than {longer}; "
        "give one line for each sentence pair in both (blank lines count, even at the end)"
    )
