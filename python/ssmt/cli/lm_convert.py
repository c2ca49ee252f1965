"""Convert an ARPA file to a model file, which opens much faster, or back.

examples:
  ssmt lm convert europarl.arpa.gz -o europarl.lm
  ssmt lm convert news.lm -o news.arpa
"""

from argparse import ArgumentParser, Namespace

from ssmt.cli import lm_options, options
from ssmt.lm.model import LanguageModel


def add_arguments(parser: ArgumentParser) -> None:
    lm_options.add_model(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help=lm_options.OUTPUT_FORMS)
    options.add_threads(parser)


def run(args: Namespace) -> None:
    options.check_files(args.output, args.model)
    LanguageModel.load(args.model, threads=args.threads).save(args.output, threads=args.threads)
