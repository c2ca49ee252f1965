"""The speed of a saved aligner that is called from Python, and of aligning a large corpus with `--memory`.

SSMT_DATA names the folder of data sets. The saved model is trained on the first pairs of Hansards, and
aligns the pairs after them. Its file is in the page cache when it is loaded.
"""

import time
import warnings
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from itertools import chain, product, repeat
from statistics import median

import data
import ours
from alignment import size
from data import Bitext
from options import common_parser, count, parse
from programs import THREADS, prepare, workspace
from report import OURS, Figure, Report
from ssmt import Aligner, SsmtWarning

JOBS = ("saved", "memory")
PAIR_WORDS = 25
SINGLE_PAIRS = 1000


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,))
    add = parser.add_argument
    add("--jobs", nargs="+", choices=JOBS, default=JOBS, help="what to measure")
    add("--model-size", type=count, default=100_000, metavar="SIZE", help="training pairs of the saved model")
    add("--batch-size", type=count, default=50_000, metavar="SIZE", help="pairs that it aligns in one call")
    add("--size", type=size, default="all", help="pairs of Hansards to align with --memory")
    add("--copies", type=count, default=10, help="copies of those pairs in the larger job")
    return parse(parser, model_size=300, batch_size=300, size=300, copies=2)


def main() -> None:
    options = parse_options()
    prepare(())
    report = Report(options.json)
    if "saved" in options.jobs:
        measure_saved_model(report, options.model_size, options.batch_size, options.repeats)
    if "memory" in options.jobs:
        text = data.hansards(None if options.size == "all" else options.size).unlabelled
        measure_budget(report, text, 1, "450M")
        measure_budget(report, text, options.copies, "1G")
    print(report.table())


def measure_saved_model(report: Report, trained: int, batch_size: int, repeats: int) -> None:
    text = data.hansards(trained + batch_size).unlabelled
    batch = list(zip(text.sources[trained:], text.targets[trained:], strict=True))
    singles = [pair for pair in batch if sum(len(side.split()) for side in pair) == 2 * PAIR_WORDS]
    case = f"Saved model of {trained:,} pairs"
    with workspace(train=Bitext(text.sources[:trained], text.targets[:trained])) as space:
        ours.align(space, "train", "links", "--save saved.aligner")
        path = space.folder / "saved.aligner"
        report.add(Figure(case, "Size", OURS, path.stat().st_size / 1e6, "MB"))
        loading = median(seconds(partial(Aligner.load, path)) for _ in range(repeats))
        report.add(Figure(case, "Load time", OURS, 1e3 * loading, "ms"))
        aligner = Aligner.load(path)
        # Hansards has a few pairs with an empty side.
        warnings.simplefilter("ignore", SsmtWarning)
        if times := [seconds(partial(aligner.align, [pair])) for pair in singles[:SINGLE_PAIRS]]:
            note = f"median of {len(times):,} pairs"
            report.add(Figure(case, f"One pair of {PAIR_WORDS} words", OURS, 1e6 * median(times), "µs", note))
        calls: list[Callable[..., object]] = [Aligner.align, pharaoh]
        for call, threads in product(calls, (1, THREADS)):
            total = median(seconds(partial(call, aligner, batch, threads=threads)) for _ in range(repeats))
            measure = f"Time per pair, batch of {batch_size:,}, {call.__name__}, threads={threads}"
            report.add(Figure(case, measure, OURS, 1e6 * total / batch_size, "µs"))


def pharaoh(aligner: Aligner, pairs: list[tuple[str, str]], threads: int) -> list[str]:
    return list(aligner.pharaoh(pairs, threads=threads))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure_budget(report: Report, text: Bitext, copies: int, budget: str) -> None:
    with workspace() as space:
        for end, lines in (("src", text.sources), ("tgt", text.targets)):
            space.write(f"text.{end}", chain.from_iterable(repeat(lines, copies)))
        usage = ours.align(space, "text", "links", f"--memory {budget}")
    case = f"Hansards {len(text):,} × {copies}, --memory {budget}"
    report.add_time(case, "Time", OURS, [usage])
    report.add(Figure(case, "Time per pair", OURS, 1e6 * usage.seconds / (copies * len(text)), "µs"))
    report.add(Figure(case, "Peak memory", OURS, usage.megabytes, "MB"))


if __name__ == "__main__":
    main()
