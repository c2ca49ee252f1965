"""hunalign without a dictionary. `partialAlign.py` first cuts up long documents, as its manual says."""

from collections.abc import Iterator
from itertools import pairwise

from programs import THREADS, Usage, Workspace
from ssmt.formats.beads import Indexes

PROGRAMS = ("hunalign", "partialAlign.py")
_MOST_SENTENCES_UNCUT = 10_000


def align(space: Workspace, names: list[str], options: str) -> tuple[list[list[Indexes]], Usage]:
    """The beads of each bitext. Documents and their parts are shared among the cores."""
    space.write("empty.dic", [])
    usage, jobs = Usage(), []
    for name in names:
        if sum(1 for _ in space.read(f"{name}.src")) > _MOST_SENTENCES_UNCUT:
            usage += space.run(f"partialAlign.py {name}.src {name}.tgt {name} src tgt > parts")
            jobs.append(list(space.read("parts")))
        else:
            jobs.append([f"{name}.src\t{name}.tgt\t{name}.align"])
    rows = [row for parts in jobs for row in parts]
    batches = range(min(THREADS, len(rows)))
    for batch in batches:
        space.write(f"batch{batch}", rows[batch::THREADS])
    usage += space.run_side_by_side(
        *([f"hunalign -utf {options} -batch empty.dic batch{n}"] for n in batches)
    )
    return [list(_beads(space, parts)) for parts in jobs], usage


def _beads(space: Workspace, parts: list[str]) -> Iterator[Indexes]:
    """A rung of a ladder counts the sentences of each side that come before a bead."""
    before = (0, 0)
    for *texts, ladder in (part.split("\t") for part in parts):
        rungs = [[int(count) for count in line.split()[:2]] for line in space.read(ladder)]
        for start, end in pairwise(rungs):
            source, target = (tuple(range(before[n] + start[n], before[n] + end[n])) for n in (0, 1))
            yield source, target
        sources, targets = (sum(1 for _ in space.read(text)) for text in texts)
        before = (before[0] + sources, before[1] + targets)
