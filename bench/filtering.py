"""How well `ssmt filter` tells wrong pairs from right ones, and what that costs. SSMT_DATA names the data.

`crawled` scores web pairs that people judged, and compares the valid ones with those that are misaligned or
in a wrong language. `injected` spoils 2% of a raw corpus in each of nine ways, and counts what is dropped by
default. Pairs that were left alone count as clean, whatever faults the corpus had. `speed` times Europarl.
"""

from argparse import Namespace
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from statistics import mean

import data
import ours
from data import Bitext
from noise import CLEAN, KINDS, Pair, Text, inject
from options import common_parser, count, parse
from programs import prepare, workspace
from report import OURS, Figure, Report
from ssmt.corpora.filtering import DEFAULT_THRESHOLD

JOBS = ("crawled", "injected", "speed")
SETS = {
    "develop": ("europarl", "tatoeba", "emea", "news-fr", "fr-bam", "es-aym", "es-shp", "hsb-de"),
    "test": ("captions", "news-es", "en-yor", "es-gn", "chr-en", "ind-mad"),
}
# These are the languages that a small language's source and target are replaced with.
FOREIGN = {
    "fr-bam": (("es", "en"), ("yor", "en")),
    "en-yor": (("de", "fr"), ("bam", "fr")),
    "es-aym": (("fr", "en"), ("shp", "en")),
    "es-gn": (("fr", "en"), ("aym", "en")),
    "es-shp": (("fr", "en"), ("aym", "en")),
    "chr-en": (("cs", "es"), ("de", "fr")),
    "hsb-de": (("cs",), ("en",)),
    "ind-mad": (("en", "shp"), ("en", "bam")),
}
SPOILED_SHARE = 0.02
# The lines of the crawl count from 1.
CRAWL_PARTS = {"even lines": slice(1, None, 2), "odd lines": slice(0, None, 2), "all lines": slice(None)}
CALIBRATION_BINS = 10


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,))
    add = parser.add_argument
    add("--jobs", nargs="+", choices=JOBS, default=JOBS, help="what to measure")
    add("--split", choices=SETS, default="test", help="develop, to choose settings")
    add("--sets", nargs="+", choices=[*SETS["develop"], *SETS["test"]], help="replace the split's sets")
    add("--sizes", nargs="+", type=count, default=[300, 5_000], help="pairs to spoil")
    add("--timed-sizes", nargs="+", type=count, default=[2_000, 50_000, 500_000], help="pairs to time")
    return parse(parser, jobs=JOBS[:2], sets=["news-fr"], sizes=[100])


def main() -> None:
    options = parse_options()
    prepare(())
    report = Report(options.json)
    if "crawled" in options.jobs:
        measure_crawl(report, list(CRAWL_PARTS)[: 1 if options.split == "develop" else None])
    for size in options.sizes if "injected" in options.jobs else ():
        measure_injected(report, options.sets or SETS[options.split], size)
    for size in options.timed_sizes if "speed" in options.jobs else ():
        with workspace(text=data.bitext("europarl/train.tok", "fr.xz", "en.xz", size)) as space:
            runs = [ours.score_pairs(space, "text", "scores") for _ in range(options.repeats)]
        report.add_time(f"Europarl {size:,}", "Time", OURS, runs)
        report.add_memory(f"Europarl {size:,}", OURS, runs)
    print(report.table())


def scores_of(pairs: Sequence[Pair]) -> list[float]:
    with workspace(text=Bitext(*map(list, zip(*pairs, strict=True)))) as space:
        ours.score_pairs(space, "text", "scores")
        return list(map(float, space.read("scores")))


def measure_crawl(report: Report, parts: Sequence[str]) -> None:
    labels = data.lines("crawled/paracrawl.labels")
    systems = {
        OURS: scores_of(data.bitext("crawled/paracrawl", "en", "de").pairs()),
        "Bicleaner": list(map(float, data.lines("crawled/paracrawl.bicleaner"))),
    }
    for part in parts:
        for system, scores in systems.items():
            rows = list(zip(scores, labels, strict=True))[CRAWL_PARTS[part]]
            valid, wrong = (
                [score for score, label in rows if label in kinds] for kinds in (["V"], ["A", "L"])
            )
            report.add(Figure(f"Crawl, {part}", "ROC area", system, 100 * roc_area(valid, wrong), "%"))
            if system == OURS:
                for name, group in (("Valid", valid), ("Wrong", wrong)):
                    report.add(Figure(f"Crawl, {part}", f"{name} pairs dropped", OURS, dropped(group), "%"))
                error = 100 * calibration_error(valid, wrong)
                report.add(Figure(f"Crawl, {part}", "Calibration error", OURS, error, "%"))


def measure_injected(report: Report, names: Sequence[str], size: int) -> None:
    pooled = defaultdict[str, list[float]](list)
    for name in names:
        pairs, kinds = zip(
            *inject(text(name), size, dict.fromkeys(KINDS, SPOILED_SHARE), seed=1), strict=True
        )
        rows = list(zip(scores_of(pairs), kinds, strict=True))
        for index, (score, kind) in enumerate(rows):
            # The later copies of a repeated wrong pair are duplicates, so only the first is a test.
            if kind != "repeated" or pairs.index(pairs[index]) == index:
                pooled[kind].append(score)
        clean = [score for score, kind in rows if kind == CLEAN]
        report.add(Figure(f"{name}, up to {size:,} pairs", f"Dropped: {CLEAN}", OURS, dropped(clean), "%"))
    case = f"All sets, up to {size:,} pairs"
    for kind in filter(pooled.get, (CLEAN, *KINDS)):
        report.add(
            Figure(case, f"Dropped: {kind}", OURS, dropped(pooled[kind]), "%", f"of {len(pooled[kind]):,}")
        )
    error = calibration_error(pooled[CLEAN], [score for kind in KINDS for score in pooled[kind]])
    report.add(Figure(case, "Calibration error", OURS, 100 * error, "%"))


def dropped(scores: Sequence[float]) -> float:
    return 100 * mean(score < DEFAULT_THRESHOLD for score in scores)


def roc_area(good: Sequence[float], bad: Sequence[float]) -> float:
    """The probability that a good pair scores above a bad one. A tie counts as half."""
    ranked = sorted(bad)
    below = sum(bisect_left(ranked, score) + bisect_right(ranked, score) for score in good) / 2
    return below / (len(good) * len(bad))


def calibration_error(good: Sequence[float], bad: Sequence[float]) -> float:
    """The mean distance between the scores in a bin and its share of good pairs."""
    gaps = defaultdict[int, float](float)
    for truth, scores in enumerate((bad, good)):
        for score in scores:
            gaps[min(int(score * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += score - truth
    return sum(map(abs, gaps.values())) / (len(good) + len(bad))


def lines_in(language: str, year: int = 2011) -> list[str]:
    """The training text of a small language, or the news of `year`."""
    if language in ("cs", "de", "en", "es", "fr"):
        return data.lines(f"news/newstest{year}.{language}")
    name = next(name for name in FOREIGN if language in name.split("-"))
    return data.lines(f"small-languages/{name}/train.{language}.xz")


def text(name: str) -> Text:
    """The foreign lines include a related language, where there is one."""
    if name in FOREIGN:
        sides = data.bitext(f"small-languages/{name}/train", *(f"{end}.xz" for end in name.split("-")))
        sources, targets = ([lines_in(language) for language in side] for side in FOREIGN[name])
        return Text(sides.pairs(), (sources, targets))
    if name == "captions":
        cs, de, en, fr = (data.lines(f"multi30k/train.{end}.xz") for end in ("cs", "de", "en", "fr"))
        return Text(Bitext(cs, de).pairs(), ([fr, lines_in("hsb")], [en]))
    if name.startswith("news"):
        year, languages = (
            (2010, ("fr", "en", "es", "de")) if name == "news-fr" else (2012, ("cs", "es", "de", "fr"))
        )
        source, target, for_source, for_target = (lines_in(language, year) for language in languages)
        return Text(Bitext(source, target).pairs(), ([for_source], [for_target]))
    files = {
        "europarl": ("europarl/train", "fr.xz", "en.xz"),
        "tatoeba": ("tatoeba/test", "fr", "en"),
        "emea": ("emea/pool", "fr", "en"),
    }
    return Text(data.bitext(*files[name]).pairs(), ([lines_in("es")], [lines_in("de")]))


if __name__ == "__main__":
    main()
