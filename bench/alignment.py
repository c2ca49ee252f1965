"""ssmt's aligner beside fast_align, eflomal and mgiza: AER, time and peak memory.

SSMT_DATA names the folder of data sets. SSMT_PEERS names that of the peers' programs; without it, only ssmt
is measured.

The test pairs are appended to the training text. Peers get that text lowercased, and each gets the
symmetrisation with its best AER on the test pairs. A peer's time covers both directions but not
symmetrising, whereas ssmt's includes it.
The set `ibm4` is Hansards again, for mgiza and `ssmt align --method ibm4`.
"""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from statistics import median
from typing import Literal, NamedTuple

import data
import eflomal
import fast_align
import mgiza
import ours
from data import XL_WA, AlignmentSet
from options import common_parser, count, parse
from programs import Usage, Workspace, prepare, workspace
from report import OURS, Figure, Report
from ssmt import evaluate_alignment
from ssmt.formats.links import read_links


class Peer(NamedTuple):
    programs: Sequence[str]
    sets: Sequence[str]
    align: Callable[[Workspace, str], Usage]


SMALL_SETS = (*XL_WA, "zh-en", "ja-en")
SETS = (*SMALL_SETS, "hansards", "ibm4")
PEERS = {
    "fast_align": Peer(fast_align.PROGRAMS, (*SMALL_SETS, "hansards"), fast_align.align),
    "eflomal": Peer(eflomal.PROGRAMS, (*SMALL_SETS, "hansards"), eflomal.align),
    "eflomal-stems": Peer(eflomal.PROGRAMS, SMALL_SETS, partial(eflomal.align, stem_length=4)),
    "mgiza": Peer(mgiza.PROGRAMS, ("ibm4",), mgiza.align),
}


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,), peers=tuple(PEERS))
    add = parser.add_argument
    add("--sets", nargs="+", choices=SETS, default=SETS, help="what to align")
    add("--sizes", nargs="+", type=size, default=[10_000, 100_000, "all"], help="training pairs of Hansards")
    add("--ibm4-size", type=size, default=10_000, metavar="SIZE", help="training pairs for IBM-4")
    return parse(parser, sets=["en-es", "hansards", "ibm4"], sizes=[200], ibm4_size=200)


def size(text: str) -> int | Literal["all"]:
    return "all" if text == "all" else count(text)


def main() -> None:
    options = parse_options()
    peers = {
        kind: [name for name in PEERS if name in options.systems and kind in PEERS[name].sets]
        for kind in options.sets
    }
    prepare(program for names in peers.values() for name in names for program in PEERS[name].programs)
    report = Report(options.json)
    for kind, names in peers.items():
        for task in load(kind, options):
            if OURS in options.systems:
                measure_ours(report, task, "--method ibm4" if kind == "ibm4" else "", options.repeats)
                if kind == "hansards":
                    measure_saved_model(report, task)
            for name in names:
                measure_peer(report, task, name)
    report.add_mean("XL-WA", XL_WA, "AER")
    print(report.table())


def load(kind: str, options: Namespace) -> Iterator[AlignmentSet]:
    if kind in SMALL_SETS:
        yield data.small_set(kind)
        return
    for pairs in [options.ibm4_size] if kind == "ibm4" else options.sizes:
        task = data.hansards(None if pairs == "all" else pairs)
        yield replace(task, name=f"{task.name}, IBM-4") if kind == "ibm4" else task


def measure_ours(report: Report, task: AlignmentSet, method: str, repeats: int) -> None:
    with workspace(text=task.text) as space:
        runs = [ours.align(space, "text", "links", method) for _ in range(repeats)]
        keep_test_lines(space, "links", task)
        report.add(Figure(task.name, "AER", OURS, aer(space, "links", task)))
    add_usage(report, task, OURS, runs)
    microseconds = 1e6 * median(run.seconds for run in runs) / len(task.text)
    report.add(Figure(task.name, "Time per pair", OURS, microseconds, "µs"))


def measure_saved_model(report: Report, task: AlignmentSet) -> None:
    with workspace(train=task.unlabelled, test=task.test) as space:
        ours.align(space, "train", "links", "--save saved.aligner")
        ours.align(space, "test", "links", "--model saved.aligner")
        report.add(Figure(task.name, "AER, saved model, unseen pairs", OURS, aer(space, "links", task)))


def measure_peer(report: Report, task: AlignmentSet, name: str) -> None:
    with workspace(text=task.text.lowercased()) as space:
        usage = PEERS[name].align(space, "text")
        for direction in ("forward", "reverse"):
            keep_test_lines(space, direction, task)
        for method in fast_align.SYMMETRISATIONS:
            fast_align.symmetrise(space, method, method)
        score, best = min((aer(space, method, task), method) for method in fast_align.SYMMETRISATIONS)
    report.add(Figure(task.name, "AER", name, score, note=best))
    add_usage(report, task, name, [usage])


def keep_test_lines(space: Workspace, links: str, task: AlignmentSet) -> None:
    space.write(links, list(islice(space.read(links), len(task.unlabelled), None)))


def aer(space: Workspace, links: str, task: AlignmentSet) -> float:
    return evaluate_alignment(read_links(space.folder / links), task.gold).aer


def add_usage(report: Report, task: AlignmentSet, system: str, runs: Sequence[Usage]) -> None:
    report.add_time(task.name, "Time", system, runs)
    report.add(Figure(task.name, "Peak memory", system, max(run.megabytes for run in runs), "MB"))


if __name__ == "__main__":
    main()
