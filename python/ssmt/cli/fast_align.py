"""Takes fast_align's command line, and prints one direction of ssmt's default
model as fast_align prints its own: i-j, counted from 0, source first.

OMP_NUM_THREADS limits the threads. For symmetrised links, 'ssmt align' trains
once where this program has to run twice.

examples:
  ssmt-fast-align -i corpus.fr-en -d -o -v > forward.links
  ssmt-fast-align -i corpus.fr-en -d -o -v -r > reverse.links
"""

import math
import os
from argparse import SUPPRESS, Namespace
from collections.abc import Iterator, Sequence

from ssmt.alignment.aligner import Aligner
from ssmt.alignment.linking import Linking
from ssmt.cli.parser import Parser
from ssmt.cli.process import exit_status, report_to_standard_error
from ssmt.data.corpus import Corpus
from ssmt.errors import InputError
from ssmt.runtime.jobs import Job
from ssmt.runtime.output import write_lines

# These set up fast_align's own model and buffers. Each has the type of its value, if it takes one.
_WITHOUT_EFFECT = [
    ("-d", "--favor_diagonal", None),
    ("-o", "--optimize_tension", None),
    ("-v", "--variational_bayes", None),
    ("-I", "--iterations", int),
    ("-q", "--p0", float),
    ("-T", "--diagonal_tension", float),
    ("-a", "--alpha", float),
    ("-m", "--mean_srclen_multiplier", float),
    ("-t", "--beam_threshold", float),
    ("-b", "--thread_buffer_size", int),
]
_REFUSED = [
    ("-p", "--conditional_probabilities", "'ssmt align --save' keeps a model, 'ssmt lexicon' its table"),
    ("-f", "--force_align", "train with 'ssmt align --save MODEL', and apply it with '--model MODEL'"),
    ("-N", "--no_null_word", "'ssmt align --select forward --threshold 0.001' links nearly every word"),
]


def main(arguments: Sequence[str] | None = None) -> int:
    return exit_status(lambda: _run(_parser().parse_args(arguments)))


def _parser() -> Parser:
    parser = Parser("ssmt-fast-align", str(__doc__))
    parser.add_argument("-i", "--input", required=True, metavar="FILE", help="lines of 'source ||| target'")
    parser.add_argument(
        "-r", "--reverse", action="store_true", help="at most one link for each source word, not target word"
    )
    parser.add_argument("-s", dest="scores", action="store_true", help="end each line with ' ||| score'")
    group = parser.add_argument_group("accepted without effect, since ssmt's model has no such settings")
    for short, long, kind in _WITHOUT_EFFECT:
        if kind is None:
            group.add_argument(short, long, action="store_true")
        else:
            group.add_argument(short, long, type=kind, metavar="X")
    for short, long, _ in _REFUSED:
        parser.add_argument(short, long, nargs="?", const="", help=SUPPRESS)
    return parser


def _run(args: Namespace) -> None:
    for short, long, remedy in _REFUSED:
        if getattr(args, long.removeprefix("--")) is not None:
            raise InputError(f"{short} ({long}) is not supported; {remedy}")
    report_to_standard_error(quiet=False)
    write_lines(None, _lines(Corpus.read(args.input), args, _threads()))


def _lines(corpus: Corpus, args: Namespace, threads: int | None) -> Iterator[str]:
    aligner = Aligner.train(corpus, threads=threads)
    linking = Linking(select="reverse" if args.reverse else "forward")
    with Job(threads) as job:
        for _, aligned in aligner.aligned_batches(job, corpus, linking):
            # fast_align prints links in the order of the side that it generates.
            text = aligned.pharaoh(job, by_target=not args.reverse)
            if args.scores:
                for links, score in zip(text.splitlines(), aligned.scores(), strict=True):
                    yield f"{links} ||| {-math.inf if score is None else score:g}"
            else:
                yield from text.splitlines()


def _threads() -> int | None:
    # The variable may list a number for each level of nesting.
    outermost = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return int(outermost) or None if outermost.isdecimal() else None
