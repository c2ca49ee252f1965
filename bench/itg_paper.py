"""The experiments of the block ITG paper (Haffari, Razmara and Popowich): its error rates, its Figure 1
and its table of cluster features.

SSMT_DATA names the folder of data sets. The paper's split of Hansards is unknown, so each draw takes 29
labelled and 252 test pairs from the 484 gold pairs, and 1,533 unlabelled ones from the training text. No
other text is used, not even that of the test pairs. The figure and the table are of the first draw.
"""

import math
import random
import time
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from statistics import mean, stdev

import data
from options import common_parser, count
from programs import THREADS, prepare
from report import OURS, Figure, Report
from ssmt import Aligner, Corpus, GoldCorpus, evaluate_alignment
from ssmt.alignment.training import AlignerOptions
from ssmt.evaluation.alignment import AlignmentScores
from ssmt.semisupervised import BlockItgTraining, ItgOptions, entropy_regularization

LABELLED, UNLABELLED, TEST = 29, 1_533, 252
ALPHAS = (0.01, 0.1, 0.5, 1.0, 2.0, math.inf)
GAMMAS = (0.0, 0.5, 1.0, 2.0, 5.0, 10.0)
PAIR_FEATURES = 50
CASE = "Hansards, the paper's sizes"

Draw = tuple[Corpus, GoldCorpus, GoldCorpus]


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,))
    parser.add_argument("--draws", type=count, default=5, help="of the three sets")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the figure here; needs matplotlib")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    prepare(())
    report = Report(options.json)
    text = data.hansards(None).unlabelled.pairs()
    draws = [draw(text, seed) for seed in range(1, options.draws + 1)]
    measure_errors(report, draws)
    corpus, labelled, test = draws[0]
    itg = ItgOptions(unlabelled=UNLABELLED, lexical_pairs=PAIR_FEATURES, cluster_pairs=PAIR_FEATURES)
    training = BlockItgTraining(corpus, labelled, AlignerOptions(threads=THREADS), itg)
    without = BlockItgTraining(
        corpus, labelled, AlignerOptions(threads=THREADS), replace(itg, cluster_pairs=0)
    )
    model = Aligner(training.run())
    for kind in ("lexical", "cluster"):
        weights = [weight for name, weight in model.weights.items() if name.startswith(f"{kind}.")]
        report.add(
            Figure(
                "First draw",
                f"Weights of {kind} pairs, in thousandths",
                OURS,
                1000 * mean(weights),
                note=f"deviation {1000 * stdev(weights):.2f}",
            )
        )
    for name, aligner in (("with", model), ("without", Aligner(without.run()))):
        report.add(Figure("First draw", f"AER {name} cluster features", OURS, score(aligner, test).aer))
    if options.plot:
        plot(training, {"Labelled pairs": labelled, "Test pairs": test}, options.plot)
    print(report.table())


def draw(text: list[tuple[str, str]], seed: int) -> Draw:
    generator = random.Random(seed)
    parts = [data.labelled(f"hansards/{part}", "en", "fr") for part in ("test", "trial")]
    gold = GoldCorpus(parts[0].pairs + parts[1].pairs, parts[0].links + parts[1].links)
    chosen = generator.sample(range(len(gold)), LABELLED + TEST)
    return (
        Corpus(generator.sample(text, UNLABELLED)),
        gold.subset(chosen[:LABELLED]),
        gold.subset(chosen[LABELLED:]),
    )


def score(aligner: Aligner, gold: GoldCorpus) -> AlignmentScores:
    return evaluate_alignment([pair.links for pair in aligner.align(gold.pairs)], gold.links)


def measure_errors(report: Report, draws: list[Draw]) -> None:
    settings: dict[str, dict[str, object]] = {
        "no labels": {},
        "supervised": {"gamma": 0},
        "α = 0.01, γ = 5": {"alpha": 0.01, "gamma": 5},
        "default": {"method": "bitg"},
        "mixture": {"method": "mixture"},
        "EMD": {"method": "emd"},
    }
    for name, options in settings.items():
        errors, seconds = [], []
        size = {"unlabelled": UNLABELLED} if options and options.get("method", "bitg") == "bitg" else {}
        for corpus, labelled, test in draws:
            start = time.perf_counter()
            aligner = Aligner.train(
                corpus, labelled=labelled if options else None, threads=THREADS, **options, **size
            )
            seconds.append(time.perf_counter() - start)
            errors.append(score(aligner, test).aer)
        spread = f"deviation {stdev(errors):.2f}" if len(errors) > 1 else ""
        report.add(Figure(CASE, f"AER, {name}", OURS, mean(errors), note=spread))
        report.add(Figure(CASE, f"Training, {name}", OURS, mean(seconds), "s"))


def plot(training: BlockItgTraining, sets: dict[str, GoldCorpus], path: Path) -> None:
    """The L2 weight and the threshold are those that cross-validation chose at γ = 0."""
    from matplotlib.figure import Figure as Plot

    choice = training.cross_validation.choose(None, 0, None)
    supervised = entropy_regularization(choice.objective)
    figure = Plot(figsize=(9, 3.6), layout="constrained")
    panels = figure.subplots(1, len(sets))
    for alpha in ALPHAS:
        objectives = [replace(choice.objective, alpha=alpha, gamma=gamma) for gamma in GAMMAS]
        thetas = [
            entropy_regularization(one, start=supervised) if one.gamma else supervised for one in objectives
        ]
        aligners = [Aligner(training.model(theta, choice)) for theta in thetas]
        for panel, (title, gold) in zip(panels, sets.items(), strict=True):
            label = "α = ∞" if alpha == math.inf else f"α = {alpha:g}"
            panel.plot(
                GAMMAS,
                [score(aligner, gold).f for aligner in aligners],
                marker="o",
                markersize=3,
                label=label,
            )
            panel.set(title=title, xlabel="γ", ylabel="F")
            panel.grid(visible=True, alpha=0.3)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    main()
