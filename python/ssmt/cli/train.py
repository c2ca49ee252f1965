"""Train a translator on parallel text, and write it as one file.

Without a dev set, a part of the corpus is set aside to tune the weights on,
and the model is then trained on all of it. Any input may be compressed, and
- is standard input.

examples:
  ssmt train train.fr train.en -o fr-en.ssmt
  ssmt train memory.tsv --source-lang fr --target-lang en -o fr-en.ssmt
  ssmt train train.fr train.en --dev-source dev.fr --dev-target dev.en \\
      --target-text news.en -o fr-en.ssmt
"""

import warnings
from argparse import ArgumentParser, Namespace
from dataclasses import fields

from ssmt.cli import options
from ssmt.errors import LinkError, SsmtWarning
from ssmt.formats.links import read_links
from ssmt.training import TrainingOptions
from ssmt.translator import Translator
from ssmt.tuning import OPTIMIZERS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help=options.CORPUS_FORMS)
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the model file to write")
    options.add_text(parser, "target")
    parser.add_argument(
        "--tokenized",
        action="store_true",
        help="split on whitespace and change nothing, now and in every later command",
    )
    parser.add_argument(
        "--alignments", metavar="LINKS", help="each pair's links (i-j), to use as they are; needs --tokenized"
    )
    options.add_languages(parser)
    options.add_dev(parser, "to tune the weights on")

    defaults = TrainingOptions()
    model = parser.add_argument_group("model")
    model.add_argument("--no-tune", dest="tune", action="store_false", help="keep the default weights")
    model.add_argument("--optimizer", choices=OPTIMIZERS, help=f"for tuning (default: {defaults.optimizer})")
    for option, meaning, default in [
        ("--order", "of the language models", defaults.order),
        ("--phrase-length", "the most words in a phrase", defaults.phrase_length),
        ("--distortion-limit", "the longest jump, in words; 0 keeps the order", defaults.distortion_limit),
    ]:
        model.add_argument(option, type=int, metavar="N", help=f"{meaning} (default: {default})")
    options.add_encoding(parser)
    options.add_seed(parser)
    options.add_threads(parser)


def run(args: Namespace) -> None:
    inputs = [*args.corpus, *args.target_text, *options.dev_paths(args), args.alignments]
    options.check_files(args.output, *inputs)
    target_text = options.read_text(args, args.target_text)
    alignments = None if args.alignments is None else read_links(args.alignments, args.encoding)
    dev = options.read_dev(args)
    if dev is not None and not args.tune:
        warnings.warn("with --no-tune, the dev set is not used", SsmtWarning, stacklevel=1)
    corpus = options.read_corpus(args, args.corpus)
    settings = options.given(args, *(field.name for field in fields(TrainingOptions) if field.name in args))
    with options.naming(args.alignments, kind=LinkError):
        model = Translator.train(corpus, dev, target_text=target_text, alignments=alignments, **settings)
    model.save(args.output, threads=args.threads)
