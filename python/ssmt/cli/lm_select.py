"""Keep the lines of a large pool that resemble a domain's text, in their order.

A line scores above 0 if a language model of the domain finds it likelier than
one of the pool does (Moore and Lewis 2010).

examples:
  ssmt lm select leaflets.en crawl.en.gz -o medical.en
  ssmt lm select leaflets.en crawl.en --keep-count 100000 -o medical.en
  ssmt lm select leaflets.tok crawl.tok --tokenized --scores -o crawl.scores
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import dataclass

from ssmt.cli import lm_options, options
from ssmt.corpora.domain_selection import DEFAULT_ORDER, DomainSelector
from ssmt.formats.lines import lines_of, read_lines
from ssmt.runtime.files import InputFile
from ssmt.runtime.output import write_lines


@dataclass(frozen=True)
class _Pool:
    """The lines of a file, which are read again on each iteration."""

    file: InputFile

    def __iter__(self) -> Iterator[str]:
        return lines_of(self.file)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("domain", metavar="DOMAIN", help="a sample of the text that you want more of")
    parser.add_argument("pool", metavar="POOL", help="the text to choose from")
    options.add_output(parser)
    options.add_cutoff(parser, "line", threshold=0)
    lm_options.add_training(parser, DEFAULT_ORDER)
    options.add_seed(parser)


def run(args: Namespace) -> None:
    options.check_files(args.output, args.domain, args.pool)
    cutoff = options.read_cutoff(args)
    domain = read_lines(args.domain, args.encoding)
    pool = _Pool(InputFile(args.pool, args.encoding, rereadable=True))
    selector = DomainSelector(domain, pool, **options.given(args, "order", "tokenized", "seed", "threads"))
    if args.scores:
        options.write_scores(args.output, selector.scores(pool))
    else:
        write_lines(args.output, selector.select(pool, **cutoff))
