"""Score word links by AER, precision, recall and F, in percent.

A file has a line for each sentence pair. A link is i-j, counted from 0 with
the source first. In the gold file, i?j is a possible link. Either file may
also be in NAACL's format or GIZA's A3.

examples:
  ssmt evaluate alignment test.links test.gold
"""

from argparse import ArgumentParser, Namespace

from ssmt.cli import options
from ssmt.cli.gold_options import add_count_from
from ssmt.errors import InputError
from ssmt.evaluation.alignment import evaluate_alignment
from ssmt.formats.links import LinkFile, check_counted_from_zero, pair_count

# A NAACL or GIZA gold file must cover this share of the pairs. It omits unlinked pairs, but those are rare.
_MIN_GOLD_SHARE = 0.5


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("links", metavar="LINKS", help="the links to score")
    parser.add_argument("gold", metavar="GOLD", help="the gold links")
    add_count_from(parser)
    options.add_report(parser)
    options.add_encoding(parser)


def run(args: Namespace) -> None:
    options.check_files(args.output, args.links, args.gold)
    found = LinkFile(args.links, args.encoding)
    reference = LinkFile(args.gold, args.encoding, gold=True, count_from=args.count_from)
    count = pair_count(found, reference)
    links, gold = list(found.links(count)), reference.gold_links(count)
    if found.format == "pharaoh" and args.count_from != 0:
        check_counted_from_zero(found.name, links, "convert them with 'ssmt symmetrize --count-from 1'")
    if reference.format != "pharaoh" and len(reference.numbers) < _MIN_GOLD_SHARE * count:
        raise InputError(
            f"{reference.name} has links for {len(reference.numbers):,} pairs but {found.name} "
            f"for {count:,}; give the links of the gold pairs alone"
        )
    with options.naming_files_in_errors(args.links, args.gold):
        scores = evaluate_alignment(links, gold)
    options.write_report(args, str(scores), scores.as_dict())
