"""Merge the links of two directions, from any aligner. Given one file, convert
it to another format.

The input may be in Pharaoh's format (i-j), NAACL's or GIZA's A3. For mgiza's
parts, give their name without .partNNN.

examples:
  ssmt symmetrize forward.links reverse.links -o both.links
  ssmt symmetrize fr_en.A3.final en_fr.A3.final --heuristic intersect
  ssmt symmetrize test.links --format giza --corpus test.fr --corpus test.en
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator

from ssmt.alignment.linking import DEFAULT_HEURISTIC, HEURISTICS
from ssmt.alignment.symmetrization import (
    is_target_first,
    merged_pairs,
    merged_text,
    paired_batches,
    zip_equal,
)
from ssmt.cli import options
from ssmt.cli.gold_options import add_count_from
from ssmt.data.corpus import Corpus
from ssmt.data.forced_links import check_bounds
from ssmt.errors import InputError, LinkError
from ssmt.formats.links import WRITERS, LinkFile, pair_count
from ssmt.formats.links.linked_pair import LinkedPair
from ssmt.runtime.jobs import Job
from ssmt.runtime.output import write_lines


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("forward", metavar="LINKS", help="the links of one direction, source first")
    parser.add_argument("reverse", nargs="?", metavar="REVERSE", help="those of the other direction")
    options.add_output(parser)
    parser.add_argument(
        "--heuristic",
        choices=HEURISTICS,
        metavar="NAME",
        help=f"{', '.join(HEURISTICS)} (default: {DEFAULT_HEURISTIC})",
    )
    parser.add_argument(
        "--reverse-order",
        choices=["source-first", "target-first"],
        help="of REVERSE's links (default: source-first; two GIZA files are compared by their words)",
    )
    parser.add_argument("--invert", action="store_true", help="swap source and target in the output")
    parser.add_argument("--format", choices=WRITERS, default="pharaoh", help="to write (default: pharaoh)")
    parser.add_argument(
        "--corpus",
        action="append",
        default=[],
        metavar="FILE",
        help="the tokenised text, to check the links against and for GIZA's format: "
        "once for a one-file corpus, twice for source and target",
    )
    add_count_from(parser, "input links")
    options.add_languages(parser)
    options.add_encoding(parser)
    options.add_threads(parser)


def run(args: Namespace) -> None:
    paths = [args.forward] if args.reverse is None else [args.forward, args.reverse]
    options.check_files(args.output, *paths, *args.corpus)
    if args.reverse is None:
        options.refuse_if_given(args, ["heuristic", "reverse_order"], "is for merging, which takes two files")
    if not args.corpus:
        options.refuse_if_given(args, ["source_lang", "target_lang"], "chooses a side of --corpus")
    files = [
        LinkFile(path, args.encoding, gold=args.reverse is None, count_from=args.count_from) for path in paths
    ]
    with options.naming_files_in_errors(*paths, kind=LinkError):
        write_lines(args.output, _lines(args, files))


def _lines(args: Namespace, files: list[LinkFile]) -> Iterator[str]:
    heuristic = args.heuristic or DEFAULT_HEURISTIC
    target_first = len(files) == 2 and _is_target_first(args, *files)
    all_pharaoh = {args.format, *(file.format for file in files)} == {"pharaoh"}
    if len(files) == 2 and all_pharaoh and not (target_first or args.corpus or args.count_from):
        with Job(args.threads) as job:
            for batches in paired_batches(files[0].file, files[1].file):
                yield from merged_text(job, *batches, heuristic, invert=args.invert).splitlines()
        return
    corpus = options.read_corpus(args, args.corpus) if args.corpus else None
    count = pair_count(*files) if corpus is None else len(corpus)
    if len(files) == 2:
        pairs = merged_pairs(files[0], files[1], heuristic, count, target_first=target_first)
    else:
        pairs = files[0].pairs(count)
    if corpus is not None:
        pairs = _with_words(pairs, files[0].name, corpus)
    yield from WRITERS[args.format](map(LinkedPair.inverted, pairs) if args.invert else pairs)


def _is_target_first(args: Namespace, forward: LinkFile, reverse: LinkFile) -> bool:
    if args.reverse_order is not None or reverse.format != "giza":
        return bool(args.reverse_order == "target-first")
    if forward.format != "giza":
        raise InputError(
            f"{reverse.name}: either side could come first; "
            "give --reverse-order, which is target-first for a reverse run of GIZA"
        )
    return is_target_first(forward, reverse)


def _with_words(pairs: Iterable[LinkedPair], name: str, corpus: Corpus) -> Iterator[LinkedPair]:
    for number, (pair, (source, target)) in enumerate(zip_equal(pairs, corpus, name, corpus.name), 1):
        words = source.split(), target.split()
        check_bounds([*pair.sure, *pair.possible], [len(side) for side in words], number)
        yield pair._replace(words=words)
