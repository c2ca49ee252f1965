"""ssmt beside Moses on Europarl, French to English: BLEU, size, and the cost to train, decode and self-train.

SSMT_DATA names the folder of data sets. SSMT_PEERS names that of the peers' programs; without it, only ssmt
is measured.

Self-training, raw text and the Python API are measured at the first size.
"""

import time
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import data
import moses
import ours
import ssmt
from data import TranslationSet
from options import common_parser, count, parse
from programs import THREADS, Usage, Workspace, prepare, workspace
from report import OURS, Figure, Report, summary
from scores import bleu
from self_training import SelfTraining

UNTUNED = "Corpus to untuned model"
TUNED = "Corpus to tuned model"
DECODING = "Decoding the test set, load included"
SIZE = "Model files"


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,), peers=("moses",))
    add = parser.add_argument
    add("--sizes", nargs="+", type=count, default=[25_000, 500_000], metavar="N", help="training pairs")
    add("--seeds", nargs="+", type=int, default=[1, 2, 3], metavar="N", help="ssmt's tuning seeds")
    add("--skip", nargs="+", choices=["yarowsky", "raw", "api"], default=[], help="parts to leave out")
    add("--dev-lines", type=count, metavar="N", help="tune on the first N lines only")
    add("--test-lines", type=count, metavar="N", help="test on the first N lines only")
    add("--moses-rounds", type=count, default=6, metavar="N", help="rounds of Moses' tuning")
    add(
        "--keep",
        type=Path,
        metavar="FOLDER",
        help="leave the systems in FOLDER/SIZE, for decoding.py",
    )
    add("--unlabelled", type=count, default=500, metavar="N", help="test sentences to self-train on")
    return parse(parser, sizes=[300], seeds=[1], dev_lines=30, test_lines=20, unlabelled=20, moses_rounds=1)


def main() -> None:
    options = parse_options()
    prepare(moses.PROGRAMS if "moses" in options.systems else ())
    report = Report(options.json)
    for size in options.sizes:
        compare(report, size, options)
    if OURS in options.systems and not {"raw", "api"} <= set(options.skip):
        raw = data.europarl(options.sizes[0], options.dev_lines, options.test_lines, tokenized=False)
        case = f"Raw Europarl {len(raw.train):,}"
        with workspace(train=raw.train, dev=raw.dev, test=raw.test) as space:
            if "raw" not in options.skip:
                measure_ours(report, case, space, raw, options.seeds[:1], options.repeats)
            if "api" not in options.skip:
                measure_api(report, f"{case}, Python API", space, options.seeds[0], options.repeats)
    print(report.table())


def compare(report: Report, size: int, options: Namespace) -> None:
    text = data.europarl(size, options.dev_lines, options.test_lines, tokenized=True)
    case = f"Europarl {size:,}"
    self_trains = size == options.sizes[0] and "yarowsky" not in options.skip
    self_training = SelfTraining(report, text, options.unlabelled)
    kept = options.keep and options.keep / str(size)
    with workspace(kept, train=text.train, dev=text.dev, test=text.test) as space:
        if OURS in options.systems:
            model = measure_ours(report, case, space, text, options.seeds, options.repeats)
            if self_trains:
                self_training.measure_ours(space, model, options.repeats)
        if "moses" in options.systems:
            system = measure_moses(report, case, space, text, options.moses_rounds, options.repeats)
            if self_trains:
                self_training.measure_moses(space, system)


def measure_moses(
    report: Report, case: str, space: Workspace, text: TranslationSet, rounds: int, repeats: int
) -> moses.Moses:
    """Returns the tuned system. Its BLEU is measured at both pop limits, and its time at the faster one."""
    system = moses.Moses(space)
    training = system.train_language_model("train.tgt") + system.train_phrases("train")
    report.add_time(case, UNTUNED, "Moses", [training])
    training += system.tune("dev", rounds)
    system.write_configurations()
    report.add_time(case, TUNED, "Moses", [training])
    report.add_memory(case, "Moses", [training])
    report.add(Figure(case, SIZE, "Moses", megabytes(system.binarised_files()), "MB"))
    runs = [system.translate("test.src", "narrow", moses.NARROW_POP_LIMIT) for _ in range(repeats)]
    report.add_time(case, DECODING, f"Moses, pop limit {moses.NARROW_POP_LIMIT}", runs)
    system.translate("test.src", "wide", moses.WIDE_POP_LIMIT)
    for output, limit in (("wide", moses.WIDE_POP_LIMIT), ("narrow", moses.NARROW_POP_LIMIT)):
        score = bleu(space.read(output), text.test.targets)
        report.add(Figure(case, "BLEU", f"Moses, pop limit {limit}", score))
    return system


def measure_ours(
    report: Report, case: str, space: Workspace, text: TranslationSet, seeds: list[int], repeats: int
) -> str:
    """Returns the file of the first seed's model, whose decoding is timed."""
    runs = [ours.train(space, "untuned.ssmt", tokenized=text.tokenized) for _ in range(repeats)]
    report.add_time(case, UNTUNED, OURS, runs)
    models = {seed: f"seed{seed}.ssmt" for seed in seeds}
    runs = [ours.train(space, models[seed], tokenized=text.tokenized, tuning_seed=seed) for seed in seeds]
    report.add_time(case, TUNED, OURS, runs)
    report.add_memory(case, OURS, runs)
    report.add(Figure(case, SIZE, OURS, megabytes([space.folder / models[seeds[0]]]), "MB"))
    runs = [ours.translate(space, models[seeds[0]], "test.src", "output") for _ in range(repeats)]
    report.add_time(case, DECODING, OURS, runs)
    scores = []
    for model in models.values():
        ours.translate(space, model, "test.src", "output")
        scores.append(bleu(space.read("output"), text.test.targets, tokenized=text.tokenized))
    measure = "BLEU" if text.tokenized else "BLEU, cased, tokeniser 13a"
    report.add(Figure(case, measure, OURS, mean(scores), note=summary("mean", scores)))
    return models[seeds[0]]


def measure_api(report: Report, case: str, space: Workspace, seed: int, repeats: int) -> None:
    """Times training and translating through the Python API, with the reading and writing of files."""
    folder = space.folder

    def train(*, tune: bool) -> None:
        corpus = ssmt.Corpus.read(folder / "train.src", folder / "train.tgt")
        dev = ssmt.DevSet.read(folder / "dev.src", folder / "dev.tgt") if tune else None
        model = ssmt.Translator.train(corpus, dev, tune=tune, seed=seed, threads=THREADS)
        model.save(folder / "api.ssmt", threads=THREADS)

    def translate() -> None:
        model = ssmt.Translator.load(folder / "api.ssmt", threads=THREADS)
        space.write("output", model.translate(space.read("test.src"), threads=THREADS))

    report.add_time(case, UNTUNED, OURS, [timed(lambda: train(tune=False)) for _ in range(repeats)])
    report.add_time(case, TUNED, OURS, [timed(lambda: train(tune=True))])
    report.add_time(case, DECODING, OURS, [timed(translate) for _ in range(repeats)])


def megabytes(files: list[Path]) -> float:
    return sum(file.stat().st_size for file in files) / 1e6


def timed(job: Callable[[], None]) -> Usage:
    start = time.perf_counter()
    job()
    return Usage(time.perf_counter() - start)


if __name__ == "__main__":
    main()
