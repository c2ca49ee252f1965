"""Sentence pairs with links that a person has checked."""

from collections.abc import Iterable, Iterator
from operator import index

from ssmt.data.corpus import Corpus, Pairs
from ssmt.data.forced_links import check_bounds
from ssmt.errors import InputError, LinkError
from ssmt.formats.links import GoldLinks, Link, read_gold
from ssmt.runtime.files import StrPath, input_name


class GoldCorpus:
    """Tokenised pairs, each with its gold links. Plain lists of links count as sure."""

    def __init__(self, pairs: Pairs, links: Iterable[GoldLinks | Iterable[Link]]) -> None:
        self.pairs = list(Corpus.of(pairs))
        self.links = [_gold_links(row, number) for number, row in enumerate(links, 1)]
        if len(self.links) != len(self.pairs):
            raise LinkError(
                f"{len(self.links):,} lines of links for {len(self.pairs):,} pairs; give one line per pair"
            )
        for number, (pair, gold) in enumerate(self, 1):
            check_bounds(sorted(gold.possible), [len(side.split()) for side in pair], number)

    @classmethod
    def read(
        cls,
        source: StrPath,
        target: StrPath,
        gold: StrPath,
        *,
        encoding: str = "utf-8",
        count_from: int | None = None,
    ) -> "GoldCorpus":
        """Reads two line-parallel files, and their links: `i-j` (sure) and `i?j` (possible).

        `count_from` is as for `read_gold`.
        """
        pairs = list(Corpus.read(source, target, encoding=encoding))
        links = read_gold(gold, encoding, pairs=len(pairs), count_from=count_from)
        # Extra blank lines at the end of either file are harmless, so they are dropped.
        while len(links) > len(pairs) and not links[-1].possible:
            links.pop()
        while len(pairs) > len(links) and not "".join(pairs[-1]).strip():
            pairs.pop()
        try:
            return cls(pairs, links)
        except LinkError as error:
            # This is not a LinkError, because a command would put the name of another links file before that.
            raise InputError(f"{input_name(gold)}: {error}") from None

    def __len__(self) -> int:
        return len(self.pairs)

    def __iter__(self) -> Iterator[tuple[tuple[str, str], GoldLinks]]:
        return zip(self.pairs, self.links, strict=True)

    def subset(self, indexes: Iterable[int]) -> "GoldCorpus":
        chosen = list(indexes)
        return GoldCorpus([self.pairs[at] for at in chosen], [self.links[at] for at in chosen])

    def added_to(self, corpus: Corpus) -> Corpus:
        """Returns `corpus`, followed by those gold pairs that it does not already contain.

        A pair that EM sees twice reinforces its own links. It would then be easier than other pairs, and
        what is learnt from its gold links would not carry over to them.
        """
        missing = {(_unspaced(source), _unspaced(target)): (source, target) for source, target in self.pairs}
        sources = {source for source, _ in missing}
        for source, target in corpus:
            if (key := _unspaced(source)) in sources:
                missing.pop((key, _unspaced(target)), None)
        return corpus + Corpus(missing.values())


def _gold_links(row: GoldLinks | Iterable[Link], number: int) -> GoldLinks:
    """Tables and arrays hold a link as a list, or as an array of NumPy's integers."""
    try:
        return (
            row if isinstance(row, GoldLinks) else GoldLinks(frozenset((index(i), index(j)) for i, j in row))
        )
    except (TypeError, ValueError):
        raise LinkError(
            f"pair {number}: {row!r:.60} is not a list of links; give each as two positions from 0"
        ) from None


def _unspaced(line: str) -> str:
    return line.replace(" ", "").lower()
