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
from pathlib import Path

from ssmt.alignment.aligner import Aligner
from ssmt.alignment.training import METHODS
from ssmt.cli import options
from ssmt.cli.aligner_options import add_dictionary, dictionary_of
from ssmt.errors import InputError, LinkError, SsmtWarning
from ssmt.formats.links import LinkFile
from ssmt.translation.training import TrainingOptions
from ssmt.translation.translator import Translator
from ssmt.translation.tuning import OPTIMIZERS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help=options.CORPUS_FORMS)
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the model file to write")
    options.add_text(parser, "target")
    parser.add_argument(
        "--tokenized",
        action="store_true",
        help="split on whitespace and change nothing, now and in every later command",
    )
    add_dictionary(parser)
    parser.add_argument(
        "--aligner",
        metavar="METHOD_OR_MODEL",
        help=f"one of {', '.join(METHODS)} (default: {TrainingOptions().aligner}), or a saved aligner",
    )
    parser.add_argument(
        "--alignments",
        metavar="LINKS",
        help="each pair's links (Pharaoh, NAACL or GIZA A3), to use as they are; needs --tokenized",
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
    parser.add_argument(
        "--memory", type=options.megabytes, metavar="SIZE", help="a budget, such as 500M or 4G"
    )
    options.add_encoding(parser)
    options.add_seed(parser)
    options.add_threads(parser)


def run(args: Namespace) -> None:
    if args.alignments is not None:
        options.refuse(args, ["aligner"], "has no work when --alignments gives the links")
    saved_aligner = None if args.aligner in METHODS else args.aligner
    inputs = [*args.corpus, *args.target_text, *options.dev_paths(args)]
    inputs += [args.alignments, args.dictionary, saved_aligner]
    options.check_files(args.output, *inputs)
    target_text = options.read_text(args, args.target_text)
    links = None if args.alignments is None else LinkFile(args.alignments, args.encoding)
    dev = options.read_dev(args)
    if dev is not None and not args.tune:
        warnings.warn("with --no-tune, the dev set is not used", SsmtWarning, stacklevel=1)
    corpus = options.read_corpus(args, args.corpus)
    settings = options.given(args, *(field.name for field in fields(TrainingOptions) if field.name in args))
    if saved_aligner is not None:
        if not Path(saved_aligner).exists():
            raise InputError(
                f"--aligner {saved_aligner}: give a saved aligner, or one of {', '.join(METHODS)}"
            )
        settings["aligner"] = Aligner.load(saved_aligner, threads=args.threads)
    settings |= {"dictionary": dictionary_of(args), "alignments": links and links.links(len(corpus))}
    with options.naming(args.alignments, kind=LinkError):
        model = Translator.train(corpus, dev, target_text=target_text, **settings)
    model.save(args.output, threads=args.threads)
