"""How often a completion's next word is right, and how long it takes, from French into Bambara.

SSMT_DATA names the folder of data sets. SSMT_PEERS names one with `thot`, a virtual environment that has
sil-machine[thot]; without it, only ssmt is measured.

Each system gets the reference up to each of its spaces, and is right if its suggestion starts with the
reference's next word. Case and the punctuation around a word are ignored, and punctuation alone is not asked
for. A line on which sil-thot passes the time limit is left out for both systems. ssmt is tuned on the dev
set's odd lines, and `--split dev` scores its even ones; sil-thot holds out its own part of the corpus.
"""

import re
import time
import warnings
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import ssmt
import thot
from data import Bitext, bitext
from options import common_parser, count, parse
from report import OURS, Figure, Report
from thot import THOT, Completions

FOLDER = "small-languages/fr-bam"
# Tone marks are combining characters. A word ends at an apostrophe, as tokenisers differ on what follows one.
WORD = re.compile(r"[\w\u0300-\u036f]+")


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,), peers=(THOT,))
    parser.add_argument("--split", choices=("dev", "test"), default="test", help="what to complete")
    parser.add_argument("--every", type=count, default=5, metavar="N", help="score every Nth line")
    parser.add_argument("--pairs", type=count, help="train and tune on only this many pairs")
    parser.add_argument("--engine", type=Path, metavar="FOLDER", help="keep sil-thot's trained engine here")
    parser.add_argument("--limit", type=count, default=10, help="the seconds that sil-thot gets for a line")
    return parse(parser, every=300, pairs=100)


def main() -> None:
    options = parse_options()
    warnings.simplefilter("ignore", ssmt.SsmtWarning)
    corpus, dev = (
        bitext(f"{FOLDER}/train", "fr.xz", "bam.xz", options.pairs),
        bitext(f"{FOLDER}/dev", "fr", "bam"),
    )
    scored = dev[1::2] if options.split == "dev" else bitext(f"{FOLDER}/test", "fr", "bam")
    lines = [
        (source, asked) for source, target in scored[:: options.every].pairs() if (asked := questions(target))
    ]
    jobs = [(source, list(asked)) for source, asked in lines]
    results: dict[str, list[Completions | None]] = {}
    if THOT in options.systems:
        with TemporaryDirectory() as folder:
            thot.train(engine := options.engine or Path(folder), corpus.pairs())
            results[THOT] = list(thot.complete(engine, jobs, options.limit))
    if OURS in options.systems:
        model = trained(corpus, dev[::2][: options.pairs])
        results[OURS] = [completions(model, source, prefixes) for source, prefixes in jobs]

    report = Report(options.json)
    kept = [number for number in range(len(lines)) if all(found[number] for found in results.values())]
    words = [word for number in kept for word in lines[number][1].values()]
    for system, found in results.items():
        add_figures(report, system, [found[number] or [] for number in kept], words)
        report.add(Figure("fr-bam", "Lines not finished", system, found.count(None), note=f"of {len(lines)}"))
    print(report.table())


def questions(reference: str) -> dict[str, str]:
    """The next word after each prefix that is empty or ends in a space."""
    chunks = re.finditer(r"\S+", reference)
    return {reference[: chunk.start()]: word for chunk in chunks if (word := first_word(chunk[0]))}


def first_word(text: str) -> str | None:
    found = WORD.search(text)
    return found and found[0].casefold()


def trained(corpus: Bitext, dev: Bitext) -> ssmt.Translator:
    return ssmt.Translator.train(corpus.pairs(), dev.pairs(), threads=1)


def completions(model: ssmt.Translator, source: str, prefixes: list[str]) -> Completions:
    found = []
    for prefix in prefixes:
        start = time.perf_counter()
        text = model.complete(source, prefix)
        found.append((text[len(prefix) :], time.perf_counter() - start))
    return found


def add_figures(report: Report, system: str, lines: list[Completions], words: list[str]) -> None:
    texts, seconds = zip(*(completion for line in lines for completion in line), strict=True)
    right = sum(first_word(text) == word for text, word in zip(texts, words, strict=True))
    report.add(
        Figure("fr-bam", "Next word right, %", system, 100 * right / len(words), note=f"{len(words):,} words")
    )
    for measure, value in {
        "Median time": np.median(seconds),
        "95th percentile": np.percentile(seconds, 95),
        "Median time of a line's first completion": np.median([line[0][1] for line in lines]),
    }.items():
        report.add(Figure("fr-bam", measure, system, 1000 * float(value), "ms"))


if __name__ == "__main__":
    main()
