"""Drop the pairs whose sides are not translations of each other, or score them.

Unrelated sentences score about 0 or less, and translations score higher.
Pairs keep their order. A one-file corpus keeps its header and its other
columns. For two files, give -o twice.

examples:
  ssmt filter crawl.fr crawl.en -o clean.fr -o clean.en
  ssmt filter crawl.tsv --keep-share 0.8 -o clean.tsv --dropped rest.tsv
  ssmt filter crawl.fr crawl.en --model fr-en.aligner --scores -o crawl.scores
"""

import logging
from argparse import ArgumentParser, Namespace

from ssmt.alignment.untokenized import decide_raw
from ssmt.cli import aligner_options, options
from ssmt.corpora.filtering import DEFAULT_THRESHOLD, check_destinations, filter_corpus, score_pairs
from ssmt.errors import InputError

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", nargs="+", metavar="CORPUS", help=options.CORPUS_FORMS)
    add("-o", "--output", action="append", metavar="FILE", help="where to write (default: standard output)")
    add("--dropped", action="append", metavar="FILE", help="where to write the dropped pairs, like -o")
    options.add_cutoff(parser, "pair", DEFAULT_THRESHOLD)
    aligner_options.add_aligner_options(parser)
    options.add_general(parser)


def run(args: Namespace) -> None:
    kept, dropped = args.output or ["-"], args.dropped or []
    inputs = [*args.corpus, *aligner_options.aligner_inputs(args)]
    options.check_files(None, *inputs)
    if args.scores and (dropped or len(kept) > 1):
        raise InputError("--scores writes one file and drops nothing; give one -o at most, and no --dropped")
    check_destinations(kept, dropped, inputs)
    cutoff = options.read_cutoff(args)
    corpus = options.read_corpus(args, args.corpus)
    _, args.raw = decide_raw(corpus, args.raw)
    aligner = aligner_options.obtain_aligner(args, corpus, noisy=True)
    aligning = options.given(args, "raw", "threads")
    if args.scores:
        options.write_scores(kept[0], score_pairs(corpus, aligner, **aligning))
    else:
        counts = filter_corpus(corpus, aligner, kept, dropped, **aligning, **cutoff)
        _log.info(f"kept {counts.kept:,} of {sum(counts):,} pairs, and dropped {counts.dropped:,}")
