"""The benchmarks' data sets, read from the folder that SSMT_DATA names."""

import os
import sys
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

from ssmt import GoldCorpus
from ssmt.formats.beads import Indexes, read_beads
from ssmt.formats.lines import read_lines
from ssmt.formats.links import GoldLinks, read_gold

ADAPTATION_SETS = ("europarl", "europarl-2k", "news", "emea", "captions-de", "captions-cs")
XL_WA = ("en-bg", "en-es", "en-hu", "en-it", "en-ru")
SPAN_SETS = ("entities-de", "entities-es", "slots-de", "slots-ar", "slots-zh", "slots-tr", "slots-ja")


@dataclass(frozen=True)
class Bitext:
    sources: list[str]
    targets: list[str]

    def __len__(self) -> int:
        return len(self.sources)

    def __add__(self, other: "Bitext") -> "Bitext":
        return Bitext(self.sources + other.sources, self.targets + other.targets)

    def __getitem__(self, lines: slice) -> "Bitext":
        return Bitext(self.sources[lines], self.targets[lines])

    def pairs(self) -> list[tuple[str, str]]:
        return list(zip(self.sources, self.targets, strict=True))

    def lowercased(self) -> "Bitext":
        return Bitext([line.lower() for line in self.sources], [line.lower() for line in self.targets])


@dataclass(frozen=True)
class TranslationSet:
    train: Bitext
    dev: Bitext
    test: Bitext
    tokenized: bool


@dataclass(frozen=True)
class AlignmentSet:
    """Aligners train on `unlabelled` followed by `test`, whose links are `gold`."""

    name: str
    unlabelled: Bitext
    test: Bitext
    gold: list[GoldLinks]

    @property
    def text(self) -> Bitext:
        return self.unlabelled + self.test


def europarl(pairs: int, dev_lines: int | None, test_lines: int | None, *, tokenized: bool) -> TranslationSet:
    form = ".tok" if tokenized else ""
    return TranslationSet(
        bitext(f"europarl/train{form}", "fr.xz", "en.xz", pairs),
        bitext(f"europarl/dev{form}", "fr", "en", dev_lines),
        bitext(f"europarl/test{form}", "fr", "en", test_lines),
        tokenized,
    )


@dataclass(frozen=True)
class AdaptationSet:
    """The data of one adaptation experiment.

    `sources` and `targets` are monolingual text, and never translations of each other. `more` holds as many
    pairs again as `train`, to show what twice the parallel text would gain.
    """

    train: Bitext
    more: Bitext
    tune: Bitext
    sources: list[str]
    targets: list[str]
    scored: Bitext


def adaptation_set(name: str, split: str) -> AdaptationSet:
    """One of `ADAPTATION_SETS`. `split` is "test" or "develop"."""
    if name.startswith("captions"):
        stem, language, size = "multi30k", name[-2:], 3_000
        spans = slice(3_000, 15_000), slice(15_000, 28_000), slice(28_000, None)
    else:
        stem, language, size = "europarl", "fr", 2_000 if name.endswith("2k") else 25_000
        spans = slice(400_000, 420_000), slice(100_000, 300_000), slice(499_000, None)
    text = tokenized(f"{stem}/train", language)
    sources, targets = text.sources[spans[0]], text.targets[spans[1]]
    develop, test = text[spans[2]], f"{stem}/test"
    if name == "news":
        develop, test = tokenized("news/newstest2010"), "news/newstest2012"
        sources, targets = develop.sources, tokenized("news/newstest2011").targets
    elif name == "emea":
        pool, develop, test = tokenized("emea/pool"), tokenized("emea/dev"), "emea/test"
        sources, targets = pool.sources[:1_000], pool.targets[1_000:]
    scored = tokenized(test, language) if split == "test" else develop
    tune = tokenized(f"{stem}/dev", language)
    return AdaptationSet(text[:size], text[size : 2 * size], tune, sources, targets, scored)


@cache
def tokenized(stem: str, source: str = "fr") -> Bitext:
    """The tokenised bitext from the language `source` into English."""
    packed = ".xz" if stem.endswith("train") else ""
    return bitext(f"{stem}.tok", source + packed, "en" + packed)


def hansards(pairs: int | None) -> AlignmentSet:
    train = bitext("hansards/train", "en.xz", "fr.xz", pairs)
    test = bitext("hansards/test", "en", "fr")
    return AlignmentSet(f"Hansards {len(train):,}", train, test, read_gold(_path("hansards/test.gold")))


def small_set(name: str) -> AlignmentSet:
    """An XL-WA language pair, or zh-en or ja-en, which have only test pairs."""
    source, target = name.split("-")
    parts = ("train", "dev") if name in XL_WA else ()
    unlabelled = sum((bitext(f"gold/{name}/{part}", source, target) for part in parts), Bitext([], []))
    test = bitext(f"gold/{name}/test", source, target)
    return AlignmentSet(name, unlabelled, test, read_gold(_path(f"gold/{name}/test.gold")))


def span_set(name: str) -> list[list[str]]:
    """The lines of the labelled English text, of its translation, and of the translation's gold labels."""
    files = ("source.conll", "target.txt", "target.gold.conll")
    return [list(read_lines(_path(f"projection/{name}/{file}"))) for file in files]


def labelled(stem: str, source: str, target: str) -> GoldCorpus:
    return GoldCorpus.read(*(_path(f"{stem}.{end}") for end in (source, target, "gold")))


def bitext(stem: str, source: str, target: str, pairs: int | None = None) -> Bitext:
    text = Bitext(*(list(islice(read_lines(_path(f"{stem}.{end}")), pairs)) for end in (source, target)))
    if pairs is not None and len(text) < pairs:
        sys.exit(f"{stem} has {len(text):,} pairs, not {pairs:,}; ask for fewer")
    return text


def lines(name: str) -> list[str]:
    return list(read_lines(_path(name)))


def beads(name: str) -> list[Indexes]:
    return read_beads(_path(name))[0]


def optional_lines(name: str) -> list[str]:
    return lines(name) if Path(os.environ.get("SSMT_DATA", ""), name).is_file() else []


def _path(name: str) -> Path:
    path = Path(os.environ.get("SSMT_DATA", ""), name)
    if not path.is_file():
        sys.exit(f"{path} is missing; set SSMT_DATA to the folder that holds {name}")
    return path
