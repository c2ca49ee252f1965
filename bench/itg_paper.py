"""The experiments of the block ITG paper (Haffari, Razmara and Popowich): its error rates, its Figure 1
and its table of cluster features.

SSMT_DATA names the folder of data sets. The paper's split of Hansards is unknown, so each draw takes 29
labelled and 252 test pairs from the 484 gold pairs, and 1,533 unlabelled ones from the training text. No
other text is used, not even that of the test pairs. The figure and the table are of the first draw.

"The paper's conditions" are Viterbi links and a weak L2 penalty, of weight 1. They are also tried on XL-WA,
with the first 29 dev pairs as the labelled ones, and the training text as the unlabelled text.
"""

import math
import random
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from statistics import mean, stdev
from typing import NamedTuple

import data
from labelled import Errors, aer, errors_of, paired_bootstrap
from options import common_parser, count, parse
from programs import THREADS, prepare
from report import OURS, Figure, Report
from ssmt import Aligner, Corpus, GoldCorpus, evaluate_alignment
from ssmt.alignment.training import AlignerOptions
from ssmt.semisupervised import BlockItgTraining, ItgOptions, entropy_regularization

ALPHAS = (0.01, 0.1, 0.5, 1.0, 2.0, math.inf)
GAMMAS = (0.0, 0.5, 1.0, 2.0, 5.0, 10.0)
PAPER_ALPHA, PAPER_GAMMA, PAPER_L2 = 0.01, 5.0, 1.0
PAIR_FEATURES = 50
HANSARDS = "Hansards, the paper's sizes"
# Each variant that learns from unlabelled pairs is tested against the variant that it starts from.
BASELINES = {
    "the default": "γ = 0",
    "α = 0.01, γ = 5": "the default",
    "--gamma auto": "the default",
    "the paper's conditions, α = 0.01, γ = 5": "the paper's conditions, γ = 0",
}


class Split(NamedTuple):
    corpus: Corpus
    labelled: GoldCorpus
    test: GoldCorpus


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,))
    parser.add_argument("--draws", type=count, default=5, help="random splits of Hansards")
    parser.add_argument("--labelled", type=count, default=29, help="labelled pairs in a draw")
    parser.add_argument("--unlabelled", type=count, default=1_533, help="unlabelled pairs in a draw")
    parser.add_argument("--test", type=count, default=252, help="test pairs in a draw")
    parser.add_argument("--hansards", type=count, help="training pairs to draw from, if not all")
    parser.add_argument("--xl-wa", nargs="*", choices=data.XL_WA, default=data.XL_WA, help="further sets")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the figure here; needs matplotlib")
    return parse(parser, draws=1, labelled=4, unlabelled=20, test=10, hansards=100, xl_wa=data.XL_WA[:1])


def main() -> None:
    options = parse_options()
    prepare(())
    report = Report(options.json)
    text = data.hansards(options.hansards).unlabelled.pairs()
    draws = [hansards_split(text, seed, options) for seed in range(1, options.draws + 1)]
    report_errors(report, HANSARDS, [itg_errors(split) | other_errors(split) for split in draws])
    if options.xl_wa:
        report_errors(report, "XL-WA", [itg_errors(xl_wa_split(name, options)) for name in options.xl_wa])
    measure_pair_features(report, draws[0])
    if options.plot:
        plot(draws[0], options.plot)
    print(report.table())


def hansards_split(text: list[tuple[str, str]], seed: int, sizes: Namespace) -> Split:
    generator = random.Random(seed)
    parts = [data.labelled(f"hansards/{part}", "en", "fr") for part in ("test", "trial")]
    gold = GoldCorpus(parts[0].pairs + parts[1].pairs, parts[0].links + parts[1].links)
    chosen = generator.sample(range(len(gold)), sizes.labelled + sizes.test)
    corpus = Corpus(generator.sample(text, sizes.unlabelled))
    return Split(corpus, gold.subset(chosen[: sizes.labelled]), gold.subset(chosen[sizes.labelled :]))


def xl_wa_split(name: str, sizes: Namespace) -> Split:
    source, target = name.split("-")
    dev, test = (data.labelled(f"gold/{name}/{part}", source, target) for part in ("dev", "test"))
    corpus = Corpus(data.bitext(f"gold/{name}/train", source, target).pairs()[: sizes.unlabelled])
    return Split(corpus, dev.subset(range(sizes.labelled)), test.subset(range(min(sizes.test, len(test)))))


def itg_training(split: Split, options: ItgOptions) -> BlockItgTraining:
    options = replace(options, unlabelled=len(split.corpus))
    return BlockItgTraining(split.corpus, split.labelled, AlignerOptions(threads=THREADS), options)


def itg_errors(split: Split) -> dict[str, Errors]:
    """The errors of each variant of the block ITG. The paper's conditions have no self-training."""
    training, supervised = itg_training(split, ItgOptions()), itg_training(split, ItgOptions(gamma=0))
    choose, choose_supervised = training.cross_validation.choose, supervised.cross_validation.choose
    default = choose()
    variants = {
        "γ = 0": (supervised, choose_supervised(), None),
        "the default": (training, default, None),
        "α = 0.01, γ = 5": (training, choose(PAPER_ALPHA, PAPER_GAMMA, default.objective.l2), None),
        "--gamma auto": (training, choose(None, "auto", default.objective.l2), None),
        "the paper's conditions, γ = 0": (supervised, choose_supervised(l2=PAPER_L2), "viterbi"),
        "the paper's conditions, α = 0.01, γ = 5": (
            supervised,
            choose_supervised(PAPER_ALPHA, PAPER_GAMMA, PAPER_L2),
            "viterbi",
        ),
    }
    errors = {}
    for name, (trained, choice, select) in variants.items():
        aligner = Aligner(trained.model(entropy_regularization(choice.objective), choice))
        errors[name] = errors_of(aligner, split.test, select)
    # Under the prior weights, a link's score is the trees' log odds and nothing else.
    trees_alone = Aligner(training.model(training.objective.prior, default))
    return errors | {"the default with no ITG weights learned": errors_of(trees_alone, split.test)}


def other_errors(split: Split) -> dict[str, Errors]:
    aligners = {
        method: Aligner.train(split.corpus, labelled=split.labelled, method=method, threads=THREADS)
        for method in ("mixture", "emd")
    }
    aligners["no labels"] = Aligner.train(split.corpus, threads=THREADS)
    return {name: errors_of(aligner, split.test) for name, aligner in aligners.items()}


def report_errors(report: Report, case: str, splits: list[dict[str, Errors]]) -> None:
    for name in splits[0]:
        rates = [aer(errors[name]) for errors in splits]
        spread = f"deviation {stdev(rates):.2f}" if len(rates) > 1 else ""
        report.add(Figure(case, f"AER, {name}", OURS, mean(rates), note=spread))
    for name, baseline in BASELINES.items():
        gain, p_value = paired_bootstrap([(errors[baseline], errors[name]) for errors in splits])
        report.add(Figure(case, f"Gain over {baseline}: {name}", OURS, gain, note=f"p = {p_value:.3f}"))


def measure_pair_features(report: Report, split: Split) -> None:
    for name, cluster_pairs in (("without", 0), ("with", PAIR_FEATURES)):
        options = ItgOptions(lexical_pairs=PAIR_FEATURES, cluster_pairs=cluster_pairs)
        model = Aligner(itg_training(split, options).run())
        error = aer(errors_of(model, split.test))
        report.add(Figure("First draw", f"AER {name} cluster features", OURS, error))
    for kind in ("lexical", "cluster"):
        weights = [1000 * weight for name, weight in model.weights.items() if name.startswith(f"{kind}.")]
        measure = f"Weights of {kind} pairs, in thousandths"
        report.add(Figure("First draw", measure, OURS, mean(weights), note=f"deviation {stdev(weights):.2f}"))


def f_measure(aligner: Aligner, gold: GoldCorpus) -> float:
    return evaluate_alignment([pair.links for pair in aligner.align(gold.pairs)], gold.links).f


def plot(split: Split, path: Path) -> None:
    """The L2 weight and the threshold are those that cross-validation chose at γ = 0."""
    from matplotlib.figure import Figure as Plot

    training = itg_training(split, ItgOptions(lexical_pairs=PAIR_FEATURES, cluster_pairs=PAIR_FEATURES))
    sets = {"Labelled pairs": split.labelled, "Test pairs": split.test}
    choice = training.cross_validation.choose()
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
            scores = [f_measure(aligner, gold) for aligner in aligners]
            panel.plot(GAMMAS, scores, marker="o", markersize=3, label=label)
            panel.set(title=title, xlabel="γ", ylabel="F")
            panel.grid(visible=True, alpha=0.3)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    main()
