"""Score sentence links by strict and lax precision, recall and F1, in percent.

A file has a line such as [0]:[0, 1] for each group of sentences, and a blank
line between documents. The gold links may be in a file for each document.

examples:
  ssmt evaluate sentences book.beads book.gold
  ssmt evaluate sentences chapters.beads ch1.gold ch2.gold ch3.gold
"""

from argparse import ArgumentParser, Namespace

from ssmt.cli import options
from ssmt.evaluation.sentences import evaluate_sentences
from ssmt.formats.beads import read_beads


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("beads", metavar="BEADS", help="the output of 'align-sentences --format beads'")
    parser.add_argument("gold", nargs="+", metavar="GOLD", help="the gold beads")
    options.add_report(parser)
    options.add_encoding(parser)


def run(args: Namespace) -> None:
    options.check_files(args.output, args.beads, *args.gold)
    found = read_beads(args.beads, encoding=args.encoding)
    gold = [beads for path in args.gold for beads in read_beads(path, encoding=args.encoding)]
    with options.naming_files_in_errors(args.beads, *args.gold):
        scores = evaluate_sentences(found, gold)
    options.write_report(args, str(scores), scores.as_dict())
