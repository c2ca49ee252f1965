"""Aligners that learn from labelled pairs: their errors, what unlabelled pairs add, speed, and BLEU.

SSMT_DATA names the folder of data sets, and SSMT_PEERS the folder that holds fast_align. XL-WA is labelled
with its dev pairs, or their first 30; Hansards with its 37 trial pairs, or their first 30. As in
alignment.py, the text of the test pairs is part of the unlabelled text.
"""

import random
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from statistics import mean
from typing import Any

import data
import fast_align
import ours
from data import XL_WA, AlignmentSet, Bitext
from options import common_parser, count, parse
from programs import THREADS, prepare, workspace
from report import OURS, Figure, Report
from ssmt import Aligner, Corpus, GoldCorpus, Translator, evaluate_translation
from ssmt.alignment.training import LABELLED_METHODS, METHODS, AlignerOptions
from ssmt.formats.links import format_links
from ssmt.semisupervised import BlockItgTraining, entropy_regularization

JOBS = ("errors", "unlabelled", "earlier", "speed", "bleu")
FEW = 30
RESAMPLES = 1_000
QUICK_PAIRS, QUICK_LABELLED = 20, 4

# For each test pair: the pair, its errors, and its found and sure links. AER is the ratio of their sums.
Errors = list[tuple[tuple[str, str], int, int]]


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,))
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS, help="what to measure")
    parser.add_argument("--hansards", type=count, help="unlabelled pairs of Hansards, if not all")
    return parse(parser, hansards=QUICK_PAIRS)


def main() -> None:
    options = parse_options()
    prepare(fast_align.PROGRAMS if "speed" in options.jobs and not options.quick else ())
    report = Report(options.json)
    runs: dict[str, dict[str, Any]] = {
        "errors": {"bitg": {}},
        "earlier": {"mixture": {"method": "mixture"}, "EMD": {"method": "emd"}},
    }
    for job in options.jobs:
        for name, settings in runs.get(job, {}).items():
            for task, labelled in tasks(options):
                aligner = Aligner.train(task.text.pairs(), labelled=labelled, threads=THREADS, **settings)
                report.add(Figure(task.name, f"AER, {name}", OURS, aer(errors_of(aligner, gold_of(task)))))
            report.add_mean("XL-WA", XL_WA, f"AER, {name}")
    if "unlabelled" in options.jobs:
        measure_unlabelled(report, options)
    if "speed" in options.jobs:
        measure_speed(report, options)
    if "bleu" in options.jobs:
        measure_bleu(report, quick=options.quick)
    print(report.table())


def tasks(options: Namespace) -> Iterator[tuple[AlignmentSet, GoldCorpus]]:
    """Each data set with its labelled pairs. A quick run takes the start of the first one alone."""
    for name in XL_WA:
        task, labelled = data.small_set(name), data.labelled(f"gold/{name}/dev", *name.split("-"))
        if options.quick:
            few = slice(QUICK_PAIRS)
            task = replace(task, unlabelled=task.unlabelled[few], test=task.test[few], gold=task.gold[few])
            yield task, labelled.subset(range(QUICK_LABELLED))
            return
        yield task, labelled
    yield data.hansards(options.hansards), data.labelled("hansards/trial", "en", "fr")


def gold_of(task: AlignmentSet) -> GoldCorpus:
    return GoldCorpus(task.test.pairs(), task.gold)


def errors_of(aligner: Aligner, test: GoldCorpus, select: str | None = None) -> Errors:
    errors = []
    for found, (pair, gold) in zip(aligner.align(test.pairs, select=select), test, strict=True):
        size = len(found.links) + len(gold.sure)
        right = sum((link in gold.sure) + (link in gold.possible) for link in found.links)
        errors.append((pair, size - right, size))
    return errors


def aer(errors: Errors) -> float:
    return 100 * sum(wrong for _, wrong, _ in errors) / max(1, sum(size for _, _, size in errors))


def paired_bootstrap(sets: list[tuple[Errors, Errors]]) -> tuple[float, float]:
    """The mean fall in AER from the first system to the second, and how often a resample shows none.

    A pair that is in several test sets is drawn for all of them at once, since it is one piece of evidence.
    """
    generator = random.Random(1)
    pairs = list(dict.fromkeys(pair for first, _ in sets for pair, _, _ in first))

    def gain(times: Counter[tuple[str, str]]) -> float:
        def resampled(errors: Errors) -> float:
            return aer([row for row in errors for _ in range(times[row[0]])])

        return mean(resampled(first) - resampled(second) for first, second in sets)

    gains = [gain(Counter(generator.choices(pairs, k=len(pairs)))) for _ in range(RESAMPLES)]
    return gain(Counter(pairs)), mean(one <= 0 for one in gains)


def measure_unlabelled(report: Report, options: Namespace) -> None:
    """Tests self-training against the supervised model, and the entropy term against self-training alone."""
    baselines = {"the default": "γ = 0", "--gamma auto": "the default", "α = 0.01, γ = 5": "the default"}
    cases: dict[str, list[dict[str, Errors]]] = {}
    for task, labelled in tasks(options):
        few, corpus = labelled.subset(range(min(FEW, len(labelled)))), Corpus(task.text.pairs())
        aligners = {"γ = 0": Aligner.train(corpus, labelled=few, gamma=0, threads=THREADS)}
        training = BlockItgTraining(corpus, few, AlignerOptions(threads=THREADS))
        choose = training.cross_validation.choose
        default = choose()
        choices = {
            "the default": default,
            "--gamma auto": choose(None, "auto", default.objective.l2),
            "α = 0.01, γ = 5": choose(0.01, 5, default.objective.l2),
        }
        for name, choice in choices.items():
            aligners[name] = Aligner(training.model(entropy_regularization(choice.objective), choice))
        errors = {name: errors_of(aligner, gold_of(task)) for name, aligner in aligners.items()}
        cases.setdefault("XL-WA" if task.name in XL_WA else task.name, []).append(errors)
        for name in errors:
            report.add(Figure(task.name, f"AER, {FEW} labelled, {name}", OURS, aer(errors[name])))
    for name in ("γ = 0", *baselines):
        report.add_mean("XL-WA", XL_WA, f"AER, {FEW} labelled, {name}")
    for case, sets in cases.items():
        for name, baseline in baselines.items():
            gain, p_value = paired_bootstrap([(errors[baseline], errors[name]) for errors in sets])
            report.add(Figure(case, f"Gain over {baseline}, {name}", OURS, gain, note=f"p = {p_value:.3f}"))


def measure_speed(report: Report, options: Namespace) -> None:
    large = data.hansards(QUICK_PAIRS if options.quick else 100_000)
    for task, labelled in (next(tasks(options)), (large, data.labelled("hansards/trial", "en", "fr"))):
        sides = Bitext([source for source, _ in labelled.pairs], [target for _, target in labelled.pairs])
        with workspace(text=task.text, gold=sides) as space:
            lines = (
                " ".join([format_links(gold.sure), *(f"{i}?{j}" for i, j in gold.possible - gold.sure)])
                for gold in labelled.links
            )
            space.write("gold", lines)
            usage = ours.align(space, "text", "links", "--labelled gold.src gold.tgt gold --save itg.aligner")
            report.add_time(task.name, "The default command", OURS, [usage])
            if task is large:
                usage = ours.align(space, "text", "links", "--model itg.aligner")
                report.add_time(task.name, "Aligning", OURS, [usage])
                if not options.quick:
                    report.add_time(task.name, "Aligning", "fast_align", [fast_align.align(space, "text")])


def measure_bleu(report: Report, *, quick: bool) -> None:
    """The labelled pairs are Hansards' trial pairs with the sides swapped, spelled unlike Europarl."""
    pairs, lines = (QUICK_PAIRS, 2) if quick else (25_000, None)
    task = data.europarl(pairs, lines, lines, tokenized=True)
    trial = data.labelled("hansards/trial", "en", "fr")
    labelled = GoldCorpus(
        [(french, english) for english, french in trial.pairs],
        [
            type(gold)(*(frozenset((j, i) for i, j in links) for links in (gold.sure, gold.possible)))
            for gold in trial.links
        ],
    )
    corpus, dev = Corpus(task.train.pairs()), None if quick else task.dev.pairs()
    for method in (METHODS[0], LABELLED_METHODS[0]) if quick else (*METHODS, *LABELLED_METHODS):
        aligner = (
            method
            if method in METHODS
            else Aligner.train(corpus, labelled=labelled, method=method, threads=THREADS)
        )
        model = Translator.train(
            corpus, dev, aligner=aligner, tokenized=True, tune=not quick, threads=THREADS
        )
        scores = evaluate_translation(model.translate(task.test.sources), [task.test.targets], tokenized=True)
        report.add(Figure(f"Europarl {pairs:,}", f"BLEU, {method}", OURS, scores.bleu))


if __name__ == "__main__":
    main()
