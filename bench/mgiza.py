"""mgiza's IBM-4, with the schedule and settings of Moses' training script."""

import re
from collections.abc import Iterator

from programs import THREADS, Usage, Workspace
from ssmt.formats.links import Link, format_links
from ssmt.runtime.arguments import batched

PROGRAMS = ("plain2snt", "mkcls", "snt2cooc", "mgiza", "atools")

_SCHEDULE = "-m1 5 -m2 0 -mh 5 -m3 3 -m4 3"
_SMOOTHING = "-model4smoothfactor 0.4 -nsmooth 4 -p0 0.999"
_OUTPUT = "-nodumps 1 -onlyaldumps 1 -model1dumpfrequency 1"
_POSITIONS = re.compile(r"\(\{([ 0-9]*)\}\)")


def align(space: Workspace, text: str) -> Usage:
    """Writes the links `forward` and `reverse`, both source first.

    mgiza cuts sentences at 100 words, a limit that is compiled in, but keeps their pairs and numbers.
    """
    usage = space.run(
        f"plain2snt {text}.src {text}.tgt -vcb1 src.vcb -vcb2 tgt.vcb -snt1 forward.snt -snt2 reverse.snt"
    )
    usage += space.run_side_by_side(
        *([f"mkcls -c50 -n2 -p{text}.{side} -V{side}.vcb.classes opt"] for side in ("src", "tgt"))
    )
    pairs = sum(1 for _ in space.read(f"{text}.src"))
    for direction, given, generated in (("forward", "src", "tgt"), ("reverse", "tgt", "src")):
        usage += space.run(
            f"snt2cooc {direction}.cooc {given}.vcb {generated}.vcb {direction}.snt",
            f"mgiza -s {given}.vcb -t {generated}.vcb -c {direction}.snt -CoocurrenceFile {direction}.cooc "
            f"-o {direction} -ncpus {THREADS} {_SCHEDULE} {_SMOOTHING} {_OUTPUT}",
        )
        found = dict(_numbered_links(space, direction))
        if len(found) < pairs:
            print(f"mgiza left out {pairs - len(found):,} {direction} pairs, which get no links", flush=True)
        rows = (found.get(number, []) for number in range(1, pairs + 1))
        if direction == "reverse":
            rows = ([(j, i) for i, j in row] for row in rows)
        space.write(direction, map(format_links, rows))
    return usage


def _numbered_links(space: Workspace, direction: str) -> Iterator[tuple[int, list[Link]]]:
    """Reads each thread's A3 file, where pairs and positions count from 1 and NULL is the first word."""
    for part in space.folder.glob(f"{direction}.A3.final.part*"):
        for header, _, words in batched(space.read(part.name), 3):
            number = int(header.split()[3].strip("()"))
            groups = _POSITIONS.findall(words)[1:]
            yield number, [(i, int(j) - 1) for i, group in enumerate(groups) for j in group.split()]
