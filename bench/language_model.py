"""Building and querying a 5-gram model of Europarl's English, beside KenLM's probing model.

SSMT_DATA names the folder of data sets. SSMT_PEERS names one with lmplz, build_binary and query; without it,
only ssmt is measured.

Both systems are confined to one core and then to two. lmplz pipes into build_binary; on two cores, two
processes of query take half the text each. Scoring is timed from text to perplexity, with the model in the
page cache: on the training text, where every n-gram is found, and on as many lines of Hansards, where most
are not.
"""

import json
import os
import re
from argparse import Namespace
from collections.abc import Callable

import data
import ours
from options import common_parser, count, parse
from programs import THREADS, Usage, Workspace, prepare, workspace
from report import OURS, Figure, Report

KENLM = "KenLM"
ORDER = 5
SCORED = {"train": "Scoring the training text", "other": "Scoring Hansards"}


class Ours:
    model = "ssmt.lm"

    def __init__(self, space: Workspace) -> None:
        self.space = space

    def build(self, threads: int) -> Usage:
        return ours.lm(self.space, f"train train --tokenized --order {ORDER} -o {self.model}", threads)

    def score(self, text: str, threads: int) -> Usage:
        return ours.lm(self.space, f"perplexity {self.model} {text} --json -o summary", threads)

    def perplexity(self, text: str) -> float:
        self.score(text, 1)
        return float(json.loads(next(self.space.read("summary")))["perplexity"])


class KenLm:
    model = "kenlm.binary"

    def __init__(self, space: Workspace) -> None:
        self.space = space

    def build(self, threads: int) -> Usage:
        return self.space.run(f"lmplz -o {ORDER} -S 2G -T . < train | build_binary /dev/stdin {self.model}")

    def score(self, text: str, threads: int) -> Usage:
        parts = [text] if threads == 1 else [f"{text}.{part}" for part in range(threads)]
        commands = ([f"query -v summary {self.model} < {part} > {part}.summary"] for part in parts)
        return self.space.run_side_by_side(*commands)

    def perplexity(self, text: str) -> float:
        self.score(text, 1)
        return float(re.findall(r"[0-9.]+", next(self.space.read(f"{text}.summary")))[0])


SYSTEMS: dict[str, Callable[[Workspace], Ours | KenLm]] = {OURS: Ours, KENLM: KenLm}


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,), peers=(KENLM,))
    parser.add_argument("--size", type=count, default=500_000, help="lines to train on, and to score")
    parser.add_argument("--builds", type=count, default=1, help="runs of the building, for a median time")
    return parse(parser, size=500)


def main() -> None:
    options = parse_options()
    prepare(("lmplz", "build_binary", "query") if KENLM in options.systems else ())
    report, cores = Report(options.json), sorted(os.sched_getaffinity(0))
    case = f"Europarl {options.size:,}"
    with workspace() as space:
        write_texts(space, options.size)
        systems = {name: SYSTEMS[name](space) for name in options.systems}
        for threads in (1, THREADS):
            os.sched_setaffinity(0, cores[:threads])
            for name, system in systems.items():
                runs = [system.build(threads) for _ in range(options.builds)]
                report.add_time(case, f"Building, threads={threads}", name, runs)
                report.add(Figure(case, f"Peak memory, threads={threads}", name, runs[0].megabytes, "MB"))
            for text, measure in SCORED.items():
                for name, system in systems.items():
                    runs = [system.score(text, threads) for _ in range(options.repeats)]
                    report.add_time(case, f"{measure}, threads={threads}", name, runs)
        for name, system in systems.items():
            report.add(Figure(case, "Size", name, (space.folder / system.model).stat().st_size / 1e6, "MB"))
            perplexity = system.perplexity("test")
            report.add(Figure(case, "Perplexity of the test set", name, perplexity, note=f"{perplexity:.5f}"))
    print(report.table())


def write_texts(space: Workspace, size: int) -> None:
    europarl = data.europarl(size, None, None, tokenized=True)
    space.write("test", europarl.test.targets)
    for name, lines in (("train", europarl.train.targets), ("other", data.hansards(size).unlabelled.sources)):
        space.write(name, lines)
        for part in range(THREADS):
            space.write(f"{name}.{part}", lines[part * size // THREADS : (part + 1) * size // THREADS])


if __name__ == "__main__":
    main()
