"""Train an n-gram language model on text with one sentence per line.

Raw text is tokenised and lowercased, here and whenever the model scores.
With --tokenized, the model is the one that KenLM's lmplz would estimate.

examples:
  ssmt lm train news.en -o news.lm
  ssmt lm train a.tok b.tok.gz --tokenized --order 4 -o both.arpa.gz
  ssmt lm train news.en --prune 0,0,1 --memory 2G -o small.lm
"""

import logging
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from ssmt.cli import lm_options, options
from ssmt.lm.model import DEFAULT_ORDER, LanguageModel
from ssmt.runtime.memory import memory_cap

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="+", metavar="TEXT", help="one or more files; - is standard input")
    add("-o", "--output", required=True, metavar="MODEL", help=lm_options.OUTPUT_FORMS)
    add(
        "--prune",
        type=_thresholds,
        metavar="N,N,...",
        help="drop n-grams seen at most this often, by order; the last number holds for higher orders",
    )
    add("--memory", type=options.megabytes, metavar="SIZE", help="a cap on memory, such as 500M or 2G")
    lm_options.add_training(parser, DEFAULT_ORDER)


def run(args: Namespace) -> None:
    options.check_files(args.output, *args.text)
    settings = options.given(args, "order", "tokenized", "prune", "memory", "threads")
    # Writing ARPA takes much memory too.
    with memory_cap(args.memory):
        model = LanguageModel.train(options.read_text(args, args.text), **settings)
        model.save(args.output, threads=args.threads)
    info = model.info()
    _log.info(f"{sum(info['ngrams']):,} n-grams of {info['words']:,} words")


def _thresholds(text: str) -> list[int]:
    counts = text.replace(",", " ").split()
    if not counts or not all(map(str.isdecimal, counts)):
        raise ArgumentTypeError(f"give whole numbers with commas between them, such as 0,0,1, not {text!r}")
    return list(map(int, counts))
