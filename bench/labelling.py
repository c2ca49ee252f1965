"""Whether the pairs that `ssmt label` picks train a better aligner than random pairs.

SSMT_DATA names the folder of data sets. Only pairs that have gold links can be picked, so each draw picks
from a random two thirds of an XL-WA set's dev pairs. Random pairs are taken from the same pool, up to the
same number of words. `--split dev` scores the other third, and `--split test` the test pairs.
"""

import random
from argparse import Namespace
from itertools import accumulate
from math import sqrt
from statistics import mean, stdev

import data
from data import XL_WA
from labelled import aer, errors_of, gold_of
from options import common_parser, count, parse
from programs import THREADS
from report import OURS, Figure, Report
from ssmt import Aligner, GoldCorpus
from ssmt.labelling import choose_pairs


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,))
    parser.add_argument("--sets", nargs="+", choices=XL_WA, default=XL_WA, help="data sets")
    parser.add_argument("--split", choices=("dev", "test"), default="test", help="what to score")
    parser.add_argument("--count", type=count, default=20, help="pairs to pick")
    parser.add_argument("--draws", type=count, default=4, help="pools of each set")
    return parse(parser, sets=XL_WA[:1], count=3, draws=1)


def main() -> None:
    options = parse_options()
    report, gains = Report(options.json), []
    for name in options.sets:
        picked, by_chance = zip(*measure(name, options), strict=True)
        report.add(Figure(name, "AER, picked pairs", OURS, mean(picked)))
        report.add(Figure(name, "AER, random pairs", OURS, mean(by_chance)))
        gains += [other - one for one, other in zip(picked, by_chance, strict=True)]
    for kind in ("picked", "random"):
        report.add_mean("XL-WA", XL_WA, f"AER, {kind} pairs")
    error = f"standard error {stdev(gains) / sqrt(len(gains)):.2f}" if len(gains) > 1 else ""
    report.add(Figure("XL-WA", "Gain over random pairs", OURS, mean(gains), note=error))
    print(report.table())


def measure(name: str, options: Namespace) -> list[list[float]]:
    """For each draw, the AER with picked pairs and with random ones."""
    task, dev = data.small_set(name), data.labelled(f"gold/{name}/dev", *name.split("-"))
    text = dev.pairs if options.quick else task.text.pairs()
    unlabelled = Aligner.train(text, raw=False, threads=THREADS)
    rates = []
    for draw in range(options.draws):
        order = random.Random(draw).sample(range(len(dev)), len(dev))
        pool, rest = dev.subset(order[len(dev) // 3 :]), dev.subset(order[: len(dev) // 3])
        chosen = choose_pairs(pool.pairs, unlabelled, options.count, raw=False, threads=THREADS)
        picked = pool.subset(map(pool.pairs.index, chosen))
        aligners = [
            Aligner.train(text, labelled=labelled, raw=False, threads=THREADS)
            for labelled in (picked, start_of(pool, sum(map(words, chosen))))
        ]
        scored = gold_of(task) if options.split == "test" else rest
        rates.append([aer(errors_of(aligner, scored)) for aligner in aligners])
    return rates


def words(pair: tuple[str, str]) -> int:
    return sum(len(side.split()) for side in pair)


def start_of(pool: GoldCorpus, wanted: int) -> GoldCorpus:
    """Its first pairs, as many as come nearest to `wanted` words."""
    gaps = [abs(total - wanted) for total in accumulate(map(words, pool.pairs))]
    return pool.subset(range(max(2, gaps.index(min(gaps)) + 1)))


if __name__ == "__main__":
    main()
