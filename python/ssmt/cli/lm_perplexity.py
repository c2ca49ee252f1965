"""Measure a language model's perplexity on a text, with and without the
out-of-vocabulary words. The end of each sentence counts as a token.

examples:
  ssmt lm perplexity news.lm test.en
  ssmt lm perplexity europarl.arpa.gz test.tok --json
"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from ssmt.cli import lm_options, options
from ssmt.formats.lines import read_lines
from ssmt.lm.model import LanguageModel


def add_arguments(parser: ArgumentParser) -> None:
    lm_options.add_scoring(parser)
    options.add_report(parser)


def run(args: Namespace) -> None:
    options.check_files(args.output, args.model, args.file)
    lines = read_lines(args.file, args.encoding)
    result = LanguageModel.load(args.model, threads=args.threads).perplexity(lines, threads=args.threads)
    options.write_report(args, str(result), asdict(result))
