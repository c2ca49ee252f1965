"""Score word links by AER, precision, recall and F, in percent.

Both files have a line for each sentence pair. A link is i-j, counted from 0
with the source first. In the gold file, i?j is a possible link.

examples:
  ssmt evaluate alignment test.links test.gold
"""

from argparse import ArgumentParser, Namespace

from ssmt.cli import options
from ssmt.evaluation import evaluate_alignment
from ssmt.formats.links import read_gold, read_links


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("links", metavar="LINKS", help="the links to score")
    parser.add_argument("gold", metavar="GOLD", help="the right links")
    options.add_report(parser)
    options.add_encoding(parser)


def run(args: Namespace) -> None:
    options.check_files(args.output, args.links, args.gold)
    links, gold = list(read_links(args.links, args.encoding)), read_gold(args.gold, args.encoding)
    with options.naming(args.links, args.gold):
        scores = evaluate_alignment(links, gold)
    options.write_report(args, str(scores), scores.as_dict())
