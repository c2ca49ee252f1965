"""Adapt a translator to monolingual text, and write it as a new model.

MT-Yarowsky translates the source text, samples pairs from its n-best lists
and retrains on those and the corpus, round after round. A model holds no
sentences, so the corpus that it was trained on is given again.

examples:
  ssmt adapt fr-en.ssmt --method yarowsky --source-text news.fr \\
      --corpus train.fr --corpus train.en -o news.ssmt
"""

from argparse import ArgumentParser, Namespace
from inspect import signature

from ssmt.adaptation import METHODS, adapt
from ssmt.cli import options
from ssmt.semisupervised import mt_yarowsky
from ssmt.translator import Translator

# Each option, the driver's name for it, its type and its help.
_YAROWSKY = [
    ("--nbest", "n", options.count, "translations of each sentence to sample from (default: {})"),
    ("--samples", "k", options.count, "pairs drawn in a round (default: as many as there are sentences)"),
    ("--rounds", "max_rounds", options.count, "the most rounds (default: {})"),
    ("--scale", "scale", float, "multiplies the scores before the softmax (default: {})"),
    ("--tolerance", "tolerance", float, "stop when the labelling moves less, from 0 to 1 (default: {})"),
]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="the translator to start from; it is not changed")
    parser.add_argument("-o", "--output", required=True, metavar="NEW", help="the model file to write")
    options.add_text(parser, "source")
    options.add_text(parser, "target")
    parser.add_argument("--method", choices=METHODS, help="(default: auto)")
    parser.add_argument(
        "--corpus",
        action="append",
        default=[],
        metavar="FILE",
        help="the model's parallel text: once for a one-file corpus, twice for source and target",
    )
    options.add_languages(parser)
    options.add_dev(parser, "to choose the best round on")

    defaults = signature(mt_yarowsky).parameters
    group = parser.add_argument_group("MT-Yarowsky")
    for option, name, kind, meaning in _YAROWSKY:
        metavar = "X" if kind is float else "N"
        group.add_argument(
            option, dest=name, type=kind, metavar=metavar, help=meaning.format(defaults[name].default)
        )
    options.add_encoding(parser)
    options.add_seed(parser)
    options.add_threads(parser)


def run(args: Namespace) -> None:
    inputs = [args.model, *args.source_text, *args.target_text, *args.corpus, *options.dev_paths(args)]
    options.check_files(args.output, *inputs)
    model = Translator.load(args.model, threads=args.threads)
    if args.source_lang is None and args.target_lang is None:
        # Otherwise a catalogue or a table could be read in the other direction than it was for training.
        info = model.info()
        args.source_lang, args.target_lang = info["source_lang"], info["target_lang"]
    adapted = adapt(
        model,
        source_text=options.read_text(args, args.source_text),
        target_text=options.read_text(args, args.target_text),
        dev=options.read_dev(args),
        corpus=options.read_corpus(args, args.corpus) if args.corpus else None,
        **options.given(args, "method", "seed", "threads", *(name for _, name, _, _ in _YAROWSKY)),
    )
    adapted.save(args.output, threads=args.threads)
