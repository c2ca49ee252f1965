"""How many random words the words that `ssmt.pick` chooses are worth.

SSMT_DATA names the folder of data sets. Untuned models are trained on the picked lines and their
translations, and on random lines for several budgets. The worth is the random budget that scores the same,
read off a straight line through the random scores against the logarithm of the budget.

A second batch is then picked from the other lines, with and without the model of the first.
"""

import random
import time
import warnings
from argparse import Namespace
from collections.abc import Iterable
from itertools import accumulate

import numpy as np
import ssmt
from data import Bitext, bitext
from options import common_parser, count, parse
from report import OURS, Figure, Report, summary

# These are each pool's folder and languages.
POOLS = {"europarl": ("europarl", "fr", "en"), "sorbian": ("small-languages/hsb-de", "hsb", "de")}
MULTIPLES = (1, 1.7, 2.4)
MEASURES = ("BLEU", "chrF")


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,))
    parser.add_argument("--pools", nargs="+", choices=POOLS, default=list(POOLS), help="what to pick from")
    parser.add_argument("--split", choices=("dev", "test"), default="test", help="what to translate")
    parser.add_argument("--words", type=count, default=20_000, help="the budget")
    parser.add_argument("--lines", type=count, help="use only this many lines of each pool and test set")
    return parse(parser, pools=["sorbian"], words=1_500, lines=1_000)


def main() -> None:
    options = parse_options()
    warnings.simplefilter("ignore", ssmt.SsmtWarning)
    report = Report(options.json)
    for name in options.pools:
        measure(report, name, options)
    print(report.table())


def measure(report: Report, name: str, options: Namespace) -> None:
    folder, source, target = POOLS[name]
    pool = bitext(f"{folder}/train", f"{source}.xz", f"{target}.xz", options.lines)
    test = bitext(f"{folder}/{options.split}", source, target, options.lines)
    translations = dict(reversed(pool.pairs()))

    def trained(lines: Iterable[str]) -> ssmt.Translator:
        return ssmt.Translator.train([(line, translations[line]) for line in lines], tune=False, threads=1)

    start = time.process_time()
    picked = ssmt.pick(pool.sources, options.words)
    report.add(Figure(name, f"Picking from {len(pool):,} lines", OURS, time.process_time() - start, "s"))
    model = trained(picked)
    ours = scores(model, test)
    budgets = [round(multiple * options.words) for multiple in MULTIPLES]
    chance = np.array(
        [
            [scores(trained(sample(pool.sources, budget, seed)), test) for seed in range(options.repeats)]
            for budget in budgets
        ]
    )
    for column, what in enumerate(MEASURES):
        report.add(Figure(name, what, OURS, ours[column]))
        for budget, runs in zip(budgets, chance[:, :, column], strict=True):
            report.add(
                Figure(name, what, f"{budget:,} random words", runs.mean(), note=summary("mean", runs))
            )
        slope, intercept = np.polyfit(np.log(MULTIPLES), chance[:, :, column].mean(axis=1), 1)
        worth = float(np.exp((ours[column] - intercept) / slope))
        report.add(Figure(name, f"Random words per picked word, by {what}", OURS, worth))

    done = set(picked)
    rest = [line for line in pool.sources if line not in done]
    for system, given in ((OURS, model), ("without the model", None)):
        both = trained(picked + ssmt.pick(rest, options.words, given, threads=1))
        for what, score in zip(MEASURES, scores(both, test), strict=True):
            report.add(Figure(name, f"{what} after a second batch", system, score))


def sample(lines: list[str], words: int, seed: int) -> list[str]:
    """Random lines within the budget. As with `pick`, none is paid for twice."""
    shuffled = list(dict.fromkeys(lines))
    random.Random(seed).shuffle(shuffled)
    totals = accumulate(len(line.split()) for line in shuffled)
    return [line for line, total in zip(shuffled, totals, strict=True) if total <= words]


def scores(model: ssmt.Translator, test: Bitext) -> tuple[float, float]:
    result = ssmt.evaluate_translation(model.translate(test.sources, threads=1), test.targets)
    return result.bleu, result.chrf


if __name__ == "__main__":
    main()
