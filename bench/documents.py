"""Sentence alignment and mining: accuracy, time and memory. SSMT_DATA names the data.

`gold` aligns the public sets. `small` makes documents of small languages' corpora, with 5% of each side's
lines missing and 10% joined, and also aligns each corpus as hard-wrapped running text. `long` drops 5% of
each side of Europarl. `mining` hides pairs among ten times as many other lines.
"""

import shlex
import textwrap
from argparse import Namespace
from collections.abc import Iterable, Sequence
from itertools import accumulate

import document_sets as sets
import hunalign
import ours
import ssmt
from data import Bitext
from document_sets import Document
from options import common_parser, count, parse
from programs import prepare, workspace
from report import OURS, Figure, Report

JOBS = ("gold", "small", "long", "mining")
PEERS = {"hunalign": "", "hunalign -realign": "-realign"}
PARAGRAPH_LINES = 6
# Europarl's test set is hidden among its training lines. For development, the lines from here on are hidden.
DEVELOPMENT_START = 45_000
MINED_LANGUAGES = {"develop": ("hsb-de",), "test": ("es-gn",)}
OTHERS_PER_PAIR = 10


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,), tuple(PEERS))
    add = parser.add_argument
    add("--jobs", nargs="+", choices=JOBS, default=JOBS, help="what to measure")
    add("--split", choices=sets.PUBLIC, default="test", help="develop, to choose settings")
    add("--encoder", help="give ssmt this encoder, such as sentence-transformers/LaBSE")
    add("--small-size", type=count, default=1_000, help="pairs in a small language's document")
    add("--long-sizes", nargs="+", type=count, default=[10_000, 100_000, 400_000], help="pairs to time")
    add("--hidden", type=count, default=2_000, help="Europarl pairs to mine; other languages get a quarter")
    add("--model-size", type=count, default=3_000, help="pairs that the miner's aligner learns from")
    return parse(parser, jobs=["long"], long_sizes=[300])


def main() -> None:
    options = parse_options()
    prepare(hunalign.PROGRAMS if PEERS.keys() & options.systems else ())
    report = Report(options.json)
    if "gold" in options.jobs:
        for name, stems in sets.PUBLIC[options.split].items():
            measure_alignment(report, name, list(map(sets.public, stems)), options)
    for name in sets.SMALL_LANGUAGES[options.split] if "small" in options.jobs else ():
        text = sets.small_language(name)[: options.small_size]
        measure_alignment(report, name, [sets.with_gaps(text, joined_share=0.1)], options)
        measure_running_text(report, name, text, options)
    for size in options.long_sizes if "long" in options.jobs else ():
        document = sets.with_gaps(sets.europarl(round(size / (1 - sets.MISSING_SHARE))))
        measure_alignment(report, f"Europarl {size:,}", [document], options)
    if "mining" in options.jobs:
        corpus = sets.raw_europarl("train")
        pairs = sets.raw_europarl("test") if options.split == "test" else corpus[DEVELOPMENT_START:]
        measure_mining(report, "Europarl", corpus, pairs[: options.hidden], options)
        for name in MINED_LANGUAGES[options.split]:
            corpus, size = sets.small_language(name), options.hidden // 4
            measure_mining(report, name, corpus[:-size], corpus[-size:], options)
    print(report.table())


def encoder_option(options: Namespace) -> str:
    return f"--encoder {shlex.quote(options.encoder)}" if options.encoder else ""


def measure_alignment(report: Report, case: str, documents: Sequence[Document], options: Namespace) -> None:
    texts = {f"document{number}": document.text for number, document in enumerate(documents)}
    with workspace(**texts) as space:
        for system in options.systems:
            runs = [
                ours.align_sentences(space, list(texts), encoder_option(options))
                if system == OURS
                else hunalign.align(space, list(texts), PEERS[system])
                for _ in range(options.repeats)
            ]
            scores = ssmt.evaluate_sentences(runs[0][0], [document.gold for document in documents])
            report.add(Figure(case, "Strict F1", system, scores.f1))
            report.add_time(case, "Time", system, [usage for _, usage in runs])
            report.add(Figure(case, "Peak memory", system, max(usage.megabytes for _, usage in runs), "MB"))


def measure_running_text(report: Report, case: str, text: Bitext, options: Namespace) -> None:
    """A line of a corpus may hold several sentences, so only the ends of its lines can be checked."""
    text = sets.selected(text.pairs(), lambda line: line.endswith((".", "?", "!")))
    paragraphs = (
        [" ".join(side[start : start + lines]) for start in range(0, len(side), lines)]
        for side, lines in ((text.sources, PARAGRAPH_LINES), (text.targets, PARAGRAPH_LINES + 1))
    )
    source, target = ("\n\n".join(map(textwrap.fill, side)) for side in paragraphs)
    found = ends(bead[:2] for bead in ssmt.align_sentences(source, target, encoder=options.encoder))
    gold = ends(text.pairs())
    report.add(Figure(case, "Ends of pairs found in running text", OURS, 100 * len(found & gold) / len(gold)))


def ends(pairs: Iterable[tuple[str, str]]) -> set[tuple[int, ...]]:
    """Places are counted in letters and digits, which unwrapping leaves as they are."""
    sides = (accumulate(sum(map(str.isalnum, text)) for text in side) for side in zip(*pairs, strict=True))
    return set(zip(*sides, strict=True))


def measure_mining(report: Report, name: str, corpus: Bitext, pairs: Bitext, options: Namespace) -> None:
    """The aligner, the other sources and the other targets each take their own stretch of `corpus`."""
    others, size = corpus[options.model_size :], OTHERS_PER_PAIR * len(pairs.sources)
    text = sets.hidden(pairs, others.sources[:size], others.targets[size : 2 * size])
    case, gold = f"Mining {name}", set(pairs.pairs())
    # A corpus that repeats itself puts true pairs among the other lines. They count neither way.
    repeats = set(corpus.pairs()) - gold
    with workspace(text=text, known=corpus[: options.model_size]) as space:
        ours.align(space, "known", "links", "--raw --save model")
        for measure, given in (("with an aligner", "--model model"), ("unaided", "")):
            usage = ours.mine(space, "text", "found", f"{given} {encoder_option(options)}")
            found = set(zip(space.read("found.src"), space.read("found.tgt"), strict=True)) - repeats
            right = len(found & gold)
            note = f"precision {100 * right / max(len(found), 1):.1f}, recall {100 * right / len(gold):.1f}"
            report.add(Figure(case, f"F1 {measure}", OURS, 200 * right / (len(found) + len(gold)), note=note))
            report.add_time(case, f"Time {measure}", OURS, [usage])


if __name__ == "__main__":
    main()
