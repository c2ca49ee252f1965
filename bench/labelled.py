"""Aligners that learn from labelled pairs: their errors, what the entropy term adds, speed, and BLEU.

SSMT_DATA names the folder of data sets, and SSMT_PEERS the folder that holds fast_align. XL-WA is labelled
with its dev pairs, or their first 30; Hansards with its 37 trial pairs, or their first 30. As in
alignment.py, the text of the test pairs is part of the unlabelled text.
"""

import random
from argparse import Namespace
from collections.abc import Iterator
from statistics import mean
from typing import Any

import data
import fast_align
import ours
from data import XL_WA, AlignmentSet, Bitext
from options import common_parser, count
from programs import THREADS, prepare, workspace
from report import OURS, Figure, Report
from ssmt import Aligner, Corpus, GoldCorpus, Translator, evaluate_translation
from ssmt.alignment.labelled.cross_validation import Choice
from ssmt.alignment.training import METHODS, AlignerOptions
from ssmt.formats.links import format_links
from ssmt.semisupervised import BlockItgTraining, ItgOptions, entropy_regularization

JOBS = ("errors", "entropy", "encoder", "earlier", "speed", "bleu")
FEW = 30
RESAMPLES = 1_000
ENCODER = "google-bert/bert-base-multilingual-cased"

# For each test pair: its errors, and its found and sure links. Their sums' ratio is the error rate.
Errors = list[tuple[int, int]]


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,))
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS, help="what to measure")
    parser.add_argument("--hansards", type=count, help="unlabelled pairs of Hansards, if not all")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    prepare(fast_align.PROGRAMS if "speed" in options.jobs else ())
    report = Report(options.json)
    runs: dict[str, dict[str, Any]] = {
        "errors": {"bitg": {}},
        "encoder": {"bitg with the encoder": {"encoder": ENCODER}},
        "earlier": {"mixture": {"method": "mixture"}, "EMD": {"method": "emd"}},
    }
    for job in options.jobs:
        for name, settings in runs.get(job, {}).items():
            for task, labelled in tasks(options.hansards, with_hansards=job != "encoder"):
                aligner = Aligner.train(task.text.pairs(), labelled=labelled, threads=THREADS, **settings)
                report.add(Figure(task.name, f"AER, {name}", OURS, aer(errors_of(aligner, task))))
            report.add_mean("XL-WA", XL_WA, f"AER, {name}")
    if "entropy" in options.jobs:
        measure_entropy(report, options.hansards)
    if "speed" in options.jobs:
        measure_speed(report)
    if "bleu" in options.jobs:
        measure_bleu(report)
    print(report.table())


def tasks(hansards: int | None, *, with_hansards: bool = True) -> Iterator[tuple[AlignmentSet, GoldCorpus]]:
    for name in XL_WA:
        source, target = name.split("-")
        yield data.small_set(name), data.labelled(f"gold/{name}/dev", source, target)
    if with_hansards:
        yield data.hansards(hansards), data.labelled("hansards/trial", "en", "fr")


def errors_of(aligner: Aligner, task: AlignmentSet) -> Errors:
    errors = []
    for found, gold in zip(aligner.align(task.test.pairs()), task.gold, strict=True):
        size = len(found.links) + len(gold.sure)
        errors.append(
            (size - sum((link in gold.sure) + (link in gold.possible) for link in found.links), size)
        )
    return errors


def aer(errors: Errors) -> float:
    return 100 * sum(wrong for wrong, _ in errors) / sum(size for _, size in errors)


def measure_entropy(report: Report, hansards: int | None) -> None:
    """All three models share their features. Each has its own cross-validated threshold."""
    pooled: dict[tuple[str, str], list[tuple[Errors, Errors]]] = {}
    for task, labelled in tasks(hansards):
        options = AlignerOptions(threads=THREADS)
        training = BlockItgTraining(
            Corpus(task.text.pairs()), labelled.subset(range(FEW)), options, ItgOptions()
        )
        choose = training.cross_validation.choose
        supervised = choose(None, 0, None)
        choices: dict[str, Choice] = {
            "γ = 0": supervised,
            "default": choose(None, None, supervised.objective.l2),
            "α = 0.01, γ = 5": choose(0.01, 5, supervised.objective.l2),
        }
        errors = {
            name: errors_of(Aligner(training.model(entropy_regularization(choice.objective), choice)), task)
            for name, choice in choices.items()
        }
        for name, found in errors.items():
            report.add(Figure(task.name, f"AER, {FEW} labelled, {name}", OURS, aer(found)))
            pooled.setdefault(("XL-WA" if task.name in XL_WA else task.name, name), []).append(
                (errors["γ = 0"], found)
            )
    for (case, name), sets in pooled.items():
        if case == "XL-WA":
            report.add_mean(case, XL_WA, f"AER, {FEW} labelled, {name}")
        if name != "γ = 0":
            gain, p_value = paired_bootstrap(sets)
            report.add(Figure(case, f"Gain over γ = 0, {name}", OURS, gain, note=f"p = {p_value:.2f}"))


def paired_bootstrap(sets: list[tuple[Errors, Errors]]) -> tuple[float, float]:
    """The mean fall in error from the first system to the second, and how often a resample shows none."""
    generator = random.Random(1)

    def resampled(first: Errors, second: Errors) -> float:
        drawn = generator.choices(range(len(first)), k=len(first))
        return aer([first[index] for index in drawn]) - aer([second[index] for index in drawn])

    gains = [mean(resampled(*pair) for pair in sets) for _ in range(RESAMPLES)]
    return mean(aer(first) - aer(second) for first, second in sets), mean(gain <= 0 for gain in gains)


def measure_speed(report: Report) -> None:
    small, large = data.small_set(XL_WA[0]), data.hansards(100_000)
    for task, labelled in (
        (small, next(tasks(None))[1]),
        (large, data.labelled("hansards/trial", "en", "fr")),
    ):
        sides = Bitext([source for source, _ in labelled.pairs], [target for _, target in labelled.pairs])
        with workspace(text=task.text, gold=sides) as space:
            possible = (" ".join(f"{i}?{j}" for i, j in gold.possible - gold.sure) for gold in labelled.links)
            space.write(
                "gold",
                (
                    f"{format_links(gold.sure)} {rest}"
                    for gold, rest in zip(labelled.links, possible, strict=True)
                ),
            )
            usage = ours.align(space, "text", "links", "--labelled gold.src gold.tgt gold --save itg.aligner")
            report.add_time(task.name, "The default command", OURS, [usage])
            if task is large:
                report.add_time(
                    task.name, "Aligning", OURS, [ours.align(space, "text", "links", "--model itg.aligner")]
                )
                report.add_time(task.name, "Aligning", "fast_align", [fast_align.align(space, "text")])


def measure_bleu(report: Report) -> None:
    """The labelled pairs are Hansards' trial pairs, turned round, whose text is spelled unlike Europarl's."""
    task = data.europarl(25_000, None, None, tokenized=True)
    trial = data.labelled("hansards/trial", "en", "fr")
    labelled = GoldCorpus(
        [(french, english) for english, french in trial.pairs],
        [
            type(gold)(*(frozenset((j, i) for i, j in links) for links in (gold.sure, gold.possible)))
            for gold in trial.links
        ],
    )
    corpus = Corpus(task.train.pairs())
    for method in (*METHODS, "bitg", "mixture", "emd"):
        aligner = (
            method
            if method in METHODS
            else Aligner.train(corpus, labelled=labelled, method=method, threads=THREADS)
        )
        model = Translator.train(corpus, task.dev.pairs(), aligner=aligner, tokenized=True, threads=THREADS)
        scores = evaluate_translation(model.translate(task.test.sources), [task.test.targets], tokenized=True)
        report.add(Figure("Europarl 25,000", f"BLEU, {method}", OURS, scores.bleu))


if __name__ == "__main__":
    main()
