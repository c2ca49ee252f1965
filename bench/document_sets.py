"""Documents with gold sentence links: public ones, and ones that are made of corpora."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import data
from data import Bitext
from ssmt.formats.beads import Indexes

PUBLIC = {
    "develop": {"Text+Berg": ["text-berg/dev"], "MAC": [f"mac/{n:03}" for n in range(1, 5)]},
    "test": {
        "Text+Berg": [f"text-berg/test{n}" for n in range(7)],
        "MAC": [f"mac/{n:03}" for n in range(5, 25)],
        # Published figures include the chapters that ssmt was developed on.
        "MAC, all chapters": [f"mac/{n:03}" for n in range(1, 25)],
    },
}
SMALL_LANGUAGES = {
    "develop": ("fr-bam", "chr-en", "es-aym", "es-shp"),
    "test": ("en-yor", "es-gn", "hsb-de", "ind-mad"),
}
MISSING_SHARE = 0.05


@dataclass(frozen=True)
class Document:
    text: Bitext
    gold: list[Indexes]


def public(stem: str) -> Document:
    languages = ("zh", "en") if stem.startswith("mac") else ("de", "fr")
    return Document(data.bitext(f"documents/{stem}", *languages), data.beads(f"documents/{stem}.gold"))


def small_language(name: str) -> Bitext:
    text = data.bitext(f"small-languages/{name}/train", *(f"{end}.xz" for end in name.split("-")))
    return selected(
        ((" ".join(source.split()), " ".join(target.split())) for source, target in text.pairs()), bool
    )


def europarl(pairs: int | None) -> Bitext:
    return selected(data.bitext("europarl/train.tok", "fr.xz", "en.xz", pairs).pairs(), bool)


def raw_europarl(part: str) -> Bitext:
    ending = ".xz" if part == "train" else ""
    return selected(data.bitext(f"europarl/{part}", f"fr{ending}", f"en{ending}").pairs(), bool)


def selected(pairs: Iterable[tuple[str, str]], is_fit: Callable[[str], bool]) -> Bitext:
    """The pairs whose sides are both fit."""
    kept = [pair for pair in pairs if all(map(is_fit, pair))]
    return Bitext([source for source, _ in kept], [target for _, target in kept])


def with_gaps(text: Bitext, joined_share: float = 0.0) -> Document:
    """Each side loses `MISSING_SHARE` of its lines, and joins `joined_share` of them to the next."""
    draw, pairs = random.Random(1).random, iter(text.pairs())
    sides: tuple[list[str], list[str]] = ([], [])
    gold: list[Indexes] = []
    for pair in pairs:
        bead = [[line] * (draw() >= MISSING_SHARE) for line in pair]
        if all(bead) and draw() < 2 * joined_share and (following := next(pairs, None)):
            bead = [list(lines) for lines in zip(pair, following, strict=True)]
            joined = bead[draw() < 0.5]
            joined[:] = [" ".join(joined)]
        source, target = (tuple(range(len(sides[n]), len(sides[n]) + len(bead[n]))) for n in (0, 1))
        gold.append((source, target))
        for side, lines in zip(sides, bead, strict=True):
            side += lines
    return Document(Bitext(*sides), gold)


def hidden(pairs: Bitext, sources: Sequence[str], targets: Sequence[str]) -> Bitext:
    """Each side of `pairs`, shuffled among other lines."""
    shuffle = random.Random(1).shuffle
    text = Bitext([*pairs.sources, *sources], [*pairs.targets, *targets])
    shuffle(text.sources)
    shuffle(text.targets)
    return text
