"""What monolingual text adds, in six settings: one table. SSMT_DATA names the folder of data sets.

Every gain is over a baseline that is tuned on the setting's tuning set. The gains in bold are means over
the seeds. The other rows are measured with the first seed.
"""

import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import correlation, fmean
from tempfile import TemporaryDirectory

import adaptation_extras
from adaptation_runs import Run, measure
from data import ADAPTATION_SETS
from options import common_parser, parse
from programs import THREADS, prepare


def main() -> None:
    parser = common_parser(__doc__, ["ssmt"])
    parser.add_argument("--split", choices=["test", "develop"], default="test", help="what to score")
    parser.add_argument("--settings", nargs="+", choices=ADAPTATION_SETS, default=ADAPTATION_SETS)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3], metavar="N")
    parser.add_argument("--skip", nargs="+", choices=["details", "co-training", "speed"], default=[])
    options = parse(parser, settings=["captions-cs"], seeds=[1], split="develop")
    prepare([])
    warnings.simplefilter("ignore")
    detailed = None if "details" in options.skip else options.seeds[0]
    # A process for each core wastes less than threads do, and the results are the same.
    with TemporaryDirectory(prefix="ssmt-bench-") as folder, ProcessPoolExecutor(THREADS) as pool:
        runs = [
            Run(name, options.split, seed, seed == detailed, Path(folder), options.quick)
            for seed in options.seeds
            for name in options.settings
        ]
        names = [] if "co-training" in options.skip else list(adaptation_extras.CO_TRAINING)
        names = names[:1] if options.quick else names
        co_training = pool.map(
            adaptation_extras.co_training, names, [options.split] * len(names), [options.quick] * len(names)
        )
        results = list(pool.map(measure, runs))
        lines = [line for part in co_training for line in part]

    print(f"| | {' | '.join(options.settings)} | Mean |\n|{'---|' * (len(options.settings) + 2)}")
    for row in dict.fromkeys(row for figures, _ in results for row in figures):
        cells = [
            [
                figures[row]
                for run, (figures, _) in zip(runs, results, strict=True)
                if run.name == name and row in figures
            ]
            for name in options.settings
        ]
        print(f"| {row} | {' | '.join(_cells(row, cells))} |")
    if judged := [pair for _, pairs in results for pair in pairs]:
        clear = [(criterion > 0) == (bleu > 0) for criterion, bleu in judged if abs(bleu) >= 0.5]
        print(
            f"\nThe criterion's change against BLEU's, over {len(judged)} models: correlation "
            f"{correlation(*zip(*judged, strict=True)):.2f}; the same sign in {sum(clear)} "
            f"of the {len(clear)} that moved BLEU by 0.5 or more.\n"
        )
    print(
        *lines,
        *([] if "speed" in options.skip else adaptation_extras.speed(options.repeats, options.quick)),
        sep="\n",
    )


def _cells(row: str, cells: list[list[float]]) -> list[str]:
    if "largest p" in row:
        return [*(f"{max(values):.3f}" for values in cells), ""]
    # A step that did not run in a setting gained nothing there.
    means = [fmean(values or [0]) for values in cells]
    layout = "{:.1f}" if "%" in row else "{:.2f}" if "baseline" in row else "{:+.2f}"
    return [layout.format(value) for value in [*means, fmean(means)]]


if __name__ == "__main__":
    main()
