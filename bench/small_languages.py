"""Translation for small languages, beside published neural systems, and what monolingual text adds.

SSMT_DATA names the folder of data sets. Each model is tuned on its set's dev pairs. A cell has chrF, BLEU,
and the output's length in words relative to the references'. `plain` has any target text as a language model;
`with text` is `train --source-text`, given the test sources and any further source text. It is the mean over
the seeds, with the largest p of its gain in chrF. The other systems have the first seed.
"""

import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, fields, replace
from functools import partial
from statistics import fmean

import data
import ssmt
from data import Bitext
from options import base_parser, parse
from programs import THREADS
from sacrebleu import BLEU, CHRF
from ssmt.evaluation.translation import bootstrap_p_value, sentence_statistics

ANCHORED = ("fr-bam", "bam-fr", "en-yor", "yor-en", "es-aym", "es-gn", "es-shp")
OTHERS = ("europarl", "de-hsb", "hsb-de", "ind-mad", "en-chr", "chr-en")
SYSTEMS = (
    "anchor",
    "plain",
    "with text",
    "without the test sources",
    "with a dictionary",
    "with news",
    "more pairs",
)
FOLDERS = ("fr-bam", "en-yor", "es-aym", "es-gn", "es-shp", "hsb-de", "ind-mad", "chr-en")
# The sets that are cut to their first pairs, and how many pairs they have without any text in `more pairs`.
PAIRS = {"de-hsb": (3_000, 15_000), "hsb-de": (3_000, 15_000), "europarl": (2_000, 20_000)}
GATITOS = {"fr": "fr", "es": "es", "bam": "bm", "aym": "ay", "gn": "gn"}
_QUICK_LINES = 150


@dataclass(frozen=True)
class Direction:
    train: Bitext
    dev: Bitext
    test: Bitext
    source_text: list[str]
    target_text: list[str]
    anchor: list[str]


def direction(name: str) -> Direction:
    if name == "europarl":
        text = data.bitext("europarl/train", "tok.fr.xz", "tok.en.xz")
        dev, test = (data.bitext(f"europarl/{part}", "tok.fr", "tok.en") for part in ("dev", "test"))
        return Direction(text[:100_000], dev, test, text.sources[100_000:300_000], text.targets[300_000:], [])
    source, target = name.split("-")
    folder = "small-languages/" + (name if name in FOLDERS else f"{target}-{source}")
    train = data.bitext(f"{folder}/train", f"{source}.xz", f"{target}.xz")
    dev, test = (data.bitext(f"{folder}/{part}", source, target) for part in ("dev", "test"))
    files = (f"mono.{source}.xz", f"mono.{target}.xz", f"anchor.{target}")
    return Direction(train, dev, test, *(data.optional_lines(f"{folder}/{file}") for file in files))


def dictionary(name: str) -> list[tuple[str, str]]:
    """The entries of two GATITOS lists that share their English word."""
    if not set(name.split("-")) <= GATITOS.keys():
        return []
    files = (f"dictionaries/gatitos.en-{GATITOS[language]}.tsv" for language in name.split("-"))
    sources, targets = ([line.split("\t") for line in data.optional_lines(file)] for file in files)
    by_english: dict[str, list[str]] = {}
    for english, word, *_ in sources:
        by_english.setdefault(english, []).append(word)
    return [(source, target) for english, target, *_ in targets for source in by_english.get(english, [])]


def news(language: str) -> list[str]:
    return [
        line for year in (2010, 2011, 2012) for line in data.optional_lines(f"news/newstest{year}.{language}")
    ]


def output(name: str, text: Direction, system: str, seed: int) -> list[str]:
    """Nothing if the system does not apply to the set."""
    few, more = PAIRS.get(name, (None, None))
    pairs, options = text.train[:few], {"target_text": text.target_text}
    if system == "anchor" or (system == "more pairs" and not more):
        return text.anchor if system == "anchor" else []
    if system == "more pairs":
        pairs, options = text.train[:more], {}
    elif system == "without the test sources":
        options["source_text"] = text.source_text or text.dev.sources
    elif system != "plain":
        options["source_text"] = text.source_text + text.test.sources
    if system == "with a dictionary" and not options.setdefault("dictionary", dictionary(name)):
        return []
    if system == "with news":
        if name not in ANCHORED:
            return []
        for side, language in zip(("source_text", "target_text"), name.split("-"), strict=True):
            options[side] = options[side] + news(language)
    settings = {"tokenized": name == "europarl", "seed": seed, "threads": 1}
    model = ssmt.Translator.train(pairs.pairs(), text.dev.pairs(), **options, **settings)
    return model.translate(text.test.sources, threads=1)


def measure(name: str, systems: list[str], seeds: list[int], quick: bool) -> dict[str, list[float]]:
    """Each system's chrF, BLEU and length, and the p-value of the text's gain in chrF."""
    warnings.simplefilter("ignore")
    text, outputs, figures = direction(name), {}, {}
    if quick:
        text = Direction(*(getattr(text, part.name)[:_QUICK_LINES] for part in fields(text)))
        text = replace(text, dev=text.dev[:20])
    kept = [at for at, reference in enumerate(text.test.targets) if reference.strip()]
    references = [[text.test.targets[at] for at in kept]]
    bleu = BLEU(tokenize="none" if name == "europarl" else "13a", force=True)
    for system in systems:
        for seed in seeds if system == "with text" else seeds[:1]:
            start = time.process_time()
            if lines := output(name, text, system, seed):
                outputs.setdefault(system, []).append(lines := [lines[at] for at in kept])
                score, chrf = (metric.corpus_score(lines, references) for metric in (bleu, CHRF()))
                figures.setdefault(system, []).append(
                    [chrf.score, score.score, score.sys_len / score.ref_len]
                )
                seconds = f"{time.process_time() - start:.0f} s"
                print(name, system, seed, figures[system][-1], seconds, file=sys.stderr, flush=True)
    means = {system: list(map(fmean, zip(*rows, strict=True))) for system, rows in figures.items()}
    if {"plain", "with text"} <= outputs.keys():
        compared = (
            sentence_statistics(CHRF, [one, *outputs["plain"]], references) for one in outputs["with text"]
        )
        means["p"] = [max(bootstrap_p_value(metric, rows, seed=1) for metric, rows in compared)]
        print(name, "p", means["p"], file=sys.stderr, flush=True)
    return means


def cell(figures: list[float] | None) -> str:
    if not figures:
        return ""
    return f"{figures[0]:.3f}" if len(figures) == 1 else "{:.1f}, {:.1f} ({:.2f})".format(*figures)


def main() -> None:
    parser = base_parser(__doc__)
    parser.add_argument("--sets", nargs="+", choices=ANCHORED + OTHERS, default=ANCHORED + OTHERS)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS, metavar="SYSTEM")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3], metavar="N")
    options = parse(parser, sets=["es-aym"], systems=SYSTEMS[:3], seeds=[1])
    # A process for each core wastes less than threads do, and the results are the same.
    with ProcessPoolExecutor(THREADS) as pool:
        work = partial(measure, systems=options.systems, seeds=options.seeds, quick=options.quick)
        results = dict(zip(options.sets, pool.map(work, options.sets), strict=True))
    columns = [*options.systems, "p"]
    if set(ANCHORED) <= results.keys():
        shared = [system for system in options.systems if all(system in results[name] for name in ANCHORED)]
        by_system = {
            system: zip(*(results[name][system] for name in ANCHORED), strict=True) for system in shared
        }
        results["Mean of the anchored sets"] = {
            system: list(map(fmean, rows)) for system, rows in by_system.items()
        }
    print(f"| | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for name, figures in results.items():
        print(f"| {name} | {' | '.join(cell(figures.get(column)) for column in columns)} |")


if __name__ == "__main__":
    main()
