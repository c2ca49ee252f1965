"""Takes the command line of fast_align's atools, and prints what it prints.

The files hold a line of i-j links for each sentence pair. 'ssmt symmetrize'
reads and writes other formats too. With -i - -j -, the two directions take turns
on standard input, and each pair of lines is answered as it arrives.

examples:
  ssmt-atools -i forward.links -j reverse.links -c grow-diag-final-and
  ssmt-atools -i forward.links -c invert
"""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence

from ssmt import _core
from ssmt.alignment.linking import HEURISTICS, LONGEST_SENTENCE
from ssmt.alignment.symmetrization import (
    PharaohLines,
    interleaved_batches,
    merged_text,
    paired_batches,
    pharaoh_batches,
)
from ssmt.cli.options import check_files
from ssmt.cli.parser import Parser
from ssmt.cli.process import exit_status
from ssmt.errors import InputError
from ssmt.formats.lines import lines_of
from ssmt.formats.links import pharaoh
from ssmt.runtime.files import InputFile
from ssmt.runtime.jobs import Job
from ssmt.runtime.output import write_lines

_OF_ONE_FILE = ("convert", "invert", "display")
_COMMANDS = (*HEURISTICS, "fmeasure", *_OF_ONE_FILE)


def main(arguments: Sequence[str] | None = None) -> int:
    return exit_status(lambda: _run(_parser().parse_args(arguments)))


def _run(args: Namespace) -> None:
    # force_align.py waits for each answer before it sends the next pair.
    write_lines(None, _lines(args), flush=args.input_1 == args.input_2 == "-")


def _parser() -> Parser:
    parser = Parser("ssmt-atools", str(__doc__))
    parser.add_argument("-i", "--input_1", required=True, metavar="FILE", help="links; - is standard input")
    parser.add_argument(
        "-j", "--input_2", metavar="FILE", help="the other direction, or fmeasure's reference"
    )
    parser.add_argument(
        "-c", "--command", required=True, choices=_COMMANDS, metavar="COMMAND", help=", ".join(_COMMANDS)
    )
    return parser


def _lines(args: Namespace) -> Iterator[str]:
    if (args.command in _OF_ONE_FILE) != (args.input_2 is None):
        needed = "one file; leave out -j" if args.command in _OF_ONE_FILE else "two files; give -j as well"
        raise InputError(f"{args.command} takes {needed}")
    is_interleaved = args.input_1 == args.input_2 == "-"
    check_files(None, args.input_1, None if is_interleaved else args.input_2)
    first = InputFile(args.input_1)
    second = first if is_interleaved or args.input_2 is None else InputFile(args.input_2)
    paired = interleaved_batches(first) if is_interleaved else paired_batches(first, second)
    with Job() as job:
        if args.command == "display":
            yield from _grids(first)
        elif args.command == "fmeasure":
            yield from _f_measure(job, paired, first, second)
        elif args.command in _OF_ONE_FILE:
            # Merging a file with itself only sorts its links, and inverts them if asked.
            invert = args.command == "invert"
            for batch in pharaoh_batches(first):
                yield from merged_text(job, batch, batch, "union", invert=invert).splitlines()
        else:
            for batches in paired:
                yield from merged_text(job, *batches, args.command).splitlines()


def _f_measure(
    job: _core.Job,
    paired: Iterable[tuple[PharaohLines, PharaohLines]],
    found: InputFile,
    reference: InputFile,
) -> list[str]:
    hits = proposed = wanted = 0
    for ours, theirs in paired:
        hits += merged_text(job, ours, theirs, "intersect").count("-")
        proposed += merged_text(job, ours, ours, "intersect").count("-")
        wanted += merged_text(job, theirs, theirs, "intersect").count("-")
    if not proposed or not wanted:
        raise InputError(
            f"{(reference if proposed else found).name} has no links, so there is nothing to score"
        )
    return [f"P: {hits / proposed:g}", f"R: {hits / wanted:g}", f"F: {2 * hits / (proposed + wanted):g}"]


def _grids(file: InputFile) -> Iterator[str]:
    """Draws each pair's links as a grid with a row for each source word, as `atools` does."""
    for number, line in enumerate(lines_of(file), 1):
        links = set(pharaoh.parse(file, number, line, gold=False).sure)
        rows, columns = (1 + max((link[side] for link in links), default=0) for side in (0, 1))
        if max(rows, columns) > LONGEST_SENTENCE:
            raise file.error(number, f"a position of {LONGEST_SENTENCE:,} or more is too far out to display")
        grid = [["."] * columns for _ in range(rows)]
        for i, j in links:
            grid[i][j] = "*"
        ruler = " " + ("0123456789" * (columns // 10 + 1))[:columns]
        yield ruler
        yield from (f"{i % 10}{''.join(cells)}{i % 10}" for i, cells in enumerate(grid))
        yield from (ruler, "", pharaoh.format_links(sorted(links)))
