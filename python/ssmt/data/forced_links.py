"""Links that a user gives for a corpus, checked against its pairs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeAlias

from ssmt import _core
from ssmt.data.corpus import Batch
from ssmt.data.tokenizers import tokens
from ssmt.errors import InputError, LinkError
from ssmt.formats.links import Link

LinkRows: TypeAlias = Iterable[Iterable[Link]]
ForcedBatch: TypeAlias = tuple[Batch, list[list[Link]]]


def with_forced_links(
    batches: Iterable[Batch], forced: LinkRows | None, tokenizer: str
) -> Iterator[ForcedBatch]:
    """Yields each batch with the forced links of each of its pairs, or with [] if `forced` is None."""
    if forced is None:
        yield from ((batch, []) for batch in batches)
        return
    remaining, first = iter(forced), 0
    for batch in batches:
        rows = [list(row) for row in islice(remaining, len(batch.sources))]
        if len(rows) < len(batch.sources):
            raise LinkError(f"the forced links end after {first + len(rows):,} lines; give one line per pair")
        for number, (links, source, target) in enumerate(
            zip(rows, batch.sources, batch.targets, strict=True), first + 1
        ):
            if links:
                sides = tokens(source, tokenizer), tokens(target, tokenizer, is_target=True)
                check_bounds(links, [len(side) for side in sides], number)
        first += len(rows)
        yield batch, rows
    if next(remaining, None) is not None:
        raise LinkError(
            f"there are more lines of forced links than the {first:,} pairs; give one line per pair"
        )


def check_bounds(links: Iterable[Link], lengths: Sequence[int], number: int) -> None:
    links = list(links)
    try:
        _core.check_bounds(links, lengths, number)
    except InputError as error:
        raise LinkError(str(error)) from None
    except (OverflowError, TypeError, ValueError):
        raise LinkError(
            f"pair {number}: {links!r:.60} is not a list of links; give each as two positions from 0"
        ) from None
