"""Pick the pairs most worth labelling, and write a web page on which to correct
the model's links. The page saves the files that 'ssmt align --labelled' reads.

With --gold, the page shows the model's links against the corpus's gold links.

examples:
  ssmt label train.fr train.en -o first.html
  ssmt label train.fr train.en -o more.html --skip first.source first.target
  ssmt label memory.tsv --raw --count 30 -o first.html
  ssmt label test.fr test.en --gold test.gold --model fr-en.aligner -o errors.html
"""

import logging
from argparse import ArgumentParser, Namespace

from ssmt.cli import options
from ssmt.cli.aligner_options import add_aligner_options, aligner_inputs, obtain_aligner
from ssmt.data.corpus import Corpus
from ssmt.data.gold import GoldCorpus
from ssmt.errors import LinkError
from ssmt.formats.links import read_gold
from ssmt.labelling import choose_pairs, write_gold_page, write_page
from ssmt.labelling.selection import DEFAULT_COUNT, DEFAULT_MAX_TOKENS, check_limits

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help=options.CORPUS_FORMS)
    parser.add_argument("-o", "--output", required=True, metavar="PAGE", help="the HTML file to write")
    parser.add_argument(
        "--count",
        type=options.count,
        metavar="N",
        help=f"pairs to pick (default: {DEFAULT_COUNT}); with --gold, the first N (default: all)",
    )
    parser.add_argument(
        "--max-tokens",
        type=options.count,
        metavar="N",
        help=f"skip pairs with more than N tokens in a side (default: {DEFAULT_MAX_TOKENS})",
    )
    parser.add_argument(
        "--skip",
        nargs=2,
        action="append",
        metavar=("SOURCE", "TARGET"),
        help="leave out the pairs in these files; may be repeated",
    )
    parser.add_argument("--gold", metavar="GOLD", help="the gold links, one line per pair of the corpus")
    add_aligner_options(parser)
    options.add_general(parser)


def run(args: Namespace) -> None:
    skipped = [path for paths in args.skip or [] for path in paths]
    options.check_files(args.output, *args.corpus, *skipped, args.gold, *aligner_inputs(args))
    count = _write_editor(args) if args.gold is None else _write_comparison(args)
    _log.info("Open %s in a browser. Pairs on the page: %s", args.output, f"{count:,}")


def _write_editor(args: Namespace) -> int:
    limits = options.given(args, "count", "max_tokens")
    check_limits(**limits)
    # A page saves UTF-8, whatever the corpus's encoding.
    skip = [pair for paths in args.skip or [] for pair in Corpus.read(*paths)]
    if args.labelled is not None:
        skip += Corpus.read(*args.labelled[:2], encoding=args.encoding)
    corpus = options.read_corpus(args, args.corpus)
    aligner = obtain_aligner(args, corpus)
    aligning = options.given(args, "raw", "threads")
    pairs = choose_pairs(corpus, aligner, skip=skip, seed=args.seed, **limits, **aligning)
    write_page(args.output, pairs, aligner, **aligning)
    return len(pairs)


def _write_comparison(args: Namespace) -> int:
    options.refuse_if_given(args, ["skip", "max_tokens"], "is for picking pairs, and --gold shows them all")
    if args.raw:
        options.refuse_if_given(args, ["raw"], "would change the tokens that the links of --gold index")
    corpus = options.read_corpus(args, args.corpus)
    with options.naming_files_in_errors(args.gold, kind=LinkError):
        gold = GoldCorpus(
            corpus, read_gold(args.gold, args.encoding, pairs=len(corpus), count_from=args.count_from)
        )
    shown = gold.subset(range(len(gold))[: args.count])
    # The gold links index the tokens as they stand, and --count-from has been used.
    count_from = args.count_from if args.labelled else None
    aligner = obtain_aligner(Namespace(**vars(args) | {"raw": False, "count_from": count_from}), corpus)
    write_gold_page(args.output, shown, aligner, threads=args.threads)
    return len(shown)
