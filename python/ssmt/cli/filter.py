"""Drop the pairs of a corpus that are not worth training on, or score them.

It finds junk, copies, duplicates, wrong languages, swapped sides, changed
numbers, and truncated and misaligned pairs, and learns what it needs from the
corpus. A pair's score is the probability that it has none of these faults.
Pairs keep their order. A one-file corpus keeps its header and its other
columns. For two files, give -o twice.

examples:
  ssmt filter crawl.fr crawl.en -o clean.fr -o clean.en --dropped rest.tsv
  ssmt filter crawl.tsv --keep-share 0.8 --allow numbers -o clean.tsv
  ssmt filter crawl.fr crawl.en --model fr-en.aligner --scores -o crawl.scores
"""

import logging
from argparse import ArgumentParser, Namespace
from typing import Any

from ssmt.alignment.untokenized import decide_raw
from ssmt.cli import aligner_options, options
from ssmt.corpora.filtering import (
    DEFAULT_THRESHOLD,
    check_destinations,
    checked_cutoff,
    filter_corpus,
    score_pairs,
)
from ssmt.corpora.filtering.reasons import ALLOWABLE
from ssmt.data.corpus import Corpus
from ssmt.errors import InputError
from ssmt.runtime.output import write_lines

# The training options that the filter's own aligners take, besides the dictionary.
_OWN_OPTIONS = ("method", "sample", "memory", "max_length")

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", nargs="+", metavar="CORPUS", help=options.CORPUS_FORMS)
    add("-o", "--output", action="append", metavar="FILE", help="where to write (default: standard output)")
    dropped = "where to write the dropped pairs: one file, with each pair's reason, or two parallel ones"
    add("--dropped", action="append", metavar="FILE", help=dropped)
    allow = f"a fault for which no pair is dropped; may be repeated: {', '.join(ALLOWABLE)}"
    add("--allow", action="append", default=[], choices=ALLOWABLE, metavar="REASON", help=allow)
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
    checked_cutoff(**cutoff)
    corpus = options.read_corpus(args, args.corpus)
    _, args.raw = decide_raw(corpus, args.raw)
    judging = {**options.given(args, "allow", "raw", "seed", "threads"), **_aligning(args, corpus)}
    if args.scores:
        # Many scores are close to 0 or 1, and fewer digits would make them tie.
        write_lines(kept[0], (f"{score:.6f}" for score in score_pairs(corpus, **judging)))
    else:
        counts = filter_corpus(corpus, kept=kept, dropped=dropped, **judging, **cutoff)
        reasons = ", ".join(f"{number:,} {reason}" for reason, number in counts.reasons.items())
        total = f"kept {counts.kept:,} of {sum(counts):,} pairs, and dropped {counts.dropped:,}"
        _log.info(f"{total}: {reasons}" if reasons else total)


def _aligning(args: Namespace, corpus: Corpus) -> dict[str, Any]:
    """The filter trains its own aligners. An option that those lack gives it one more, as --model does."""
    own = {"dictionary": aligner_options.dictionary_of(args), **options.given(args, *_OWN_OPTIONS)}
    further = [name for name in aligner_options.TRAINING_OPTIONS if name not in ("dictionary", *_OWN_OPTIONS)]
    if not options.given(args, "model", "count_from", *further):
        return own
    aligner = aligner_options.obtain_aligner(args, corpus, noisy=True)
    return {"aligner": aligner, **{name: value for name, value in own.items() if name != "method"}}
