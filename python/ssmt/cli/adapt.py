"""Adapt a translator to untranslated text, and write it as a new model.

The default method takes text in either language or, best, in both. It finds
translations for out-of-vocabulary words, and keeps a round only if it
helps. Put the documents that you will translate into the source text. With
the model's --corpus it does better, as it trains anew like 'ssmt train'.

The other methods are self-training as published. Of those, yarowsky retrains;
a model holds no sentences, so it takes the model's corpus again.

examples:
  ssmt adapt fr-en.ssmt --source-text news.fr --target-text news.en -o news.ssmt
  ssmt adapt fr-en.ssmt --source-text news.fr --report news.html -o news.ssmt
  ssmt adapt fr-en.ssmt --method yarowsky --source-text news.fr \\
      --corpus train.fr --corpus train.en -o news.ssmt
"""

from argparse import ArgumentParser, Namespace

from ssmt.cli import options
from ssmt.cli.link_options import add_links, link_inputs, read_links
from ssmt.errors import LinkError
from ssmt.runtime.cluster import connected
from ssmt.runtime.output import check_outputs
from ssmt.semisupervised.adaptation.methods import DEFAULT_THRESHOLD, METHODS, SCORES, SELECTIONS, adapt
from ssmt.semisupervised.adaptation.recipe import DEFAULT_ROUNDS
from ssmt.semisupervised.self_training.updating import Mixture
from ssmt.semisupervised.self_training.yarowsky import SelfTraining
from ssmt.translation.translator import Translator

# Each option, the API's name for it, its type and its help.
_LOOP = [
    (
        "--nbest",
        "n",
        options.count,
        f"translations of each sentence to choose from (default: {SelfTraining.n})",
    ),
    (
        "--samples",
        "k",
        options.count,
        "pairs to take (default: one for each sentence; for 'top', half as many)",
    ),
    (
        "--threshold",
        "threshold",
        float,
        f"the lowest score that --select threshold takes, from 0 to 1 (default: {DEFAULT_THRESHOLD})",
    ),
    ("--share", "share", float, f"the sample's weight in --method mixture (default: {Mixture.share})"),
    ("--scale", "scale", float, f"multiplies the scores before the softmax (default: {SelfTraining.scale})"),
    (
        "--tolerance",
        "tolerance",
        float,
        f"stop when the n-best lists change by less (default: {SelfTraining.tolerance})",
    ),
]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="the translator to start from; it is not changed")
    parser.add_argument("-o", "--output", required=True, metavar="NEW", help="the model file to write")
    options.add_text(parser, "source")
    options.add_text(parser, "target")
    parser.add_argument("--method", choices=METHODS, help="(default: auto)")
    parser.add_argument(
        "--rounds",
        dest="max_rounds",
        type=options.count,
        metavar="N",
        help=f"the most rounds (default: {DEFAULT_ROUNDS} for auto, 1 for extra-table, "
        f"else {SelfTraining.max_rounds})",
    )
    parser.add_argument("--report", metavar="FILE", help="write an HTML page on what was learned")
    parser.add_argument(
        "--checkpoint",
        metavar="FOLDER",
        help="save each round here; the same command then resumes after the last",
    )
    options.add_languages(parser)
    options.add_dev(parser, "whose BLEU decides which rounds are kept")

    parser.add_argument(
        "--corpus",
        action="append",
        default=[],
        metavar="FILE",
        help="the model's parallel text, for auto and yarowsky: once if it is one file, twice if it is two",
    )
    add_links(parser, "the method that trained the model")

    group = parser.add_argument_group("the published methods, which learn from source text")
    group.add_argument("--score", choices=SCORES, help="(default: length; for extra-table, confidence)")
    group.add_argument("--select", choices=SELECTIONS, help="(default: sample; for extra-table, threshold)")
    for option, name, kind, meaning in _LOOP:
        group.add_argument(option, dest=name, type=kind, metavar="X" if kind is float else "N", help=meaning)
    options.add_encoding(parser)
    options.add_seed(parser)
    options.add_threads(parser)
    options.add_scheduler(parser, "label the text")


def run(args: Namespace) -> None:
    inputs: list[str | None] = [
        args.model,
        *args.source_text,
        *args.target_text,
        *args.corpus,
        *options.dev_paths(args),
    ]
    inputs += link_inputs(args)
    options.check_files(args.output, *inputs)
    if args.report is not None:
        check_outputs([args.output, args.report], inputs)
    model = Translator.load(args.model, threads=args.threads)
    if args.source_lang is None and args.target_lang is None:
        # Otherwise a catalogue or a table could be read in the other direction than it was for training.
        args.source_lang, args.target_lang = model.languages()
    settings = ["method", "max_rounds", "report", "checkpoint", "score", "select", "seed", "threads"]
    corpus = options.read_corpus(args, args.corpus) if args.corpus else None
    if corpus is None:
        options.refuse_if_given(
            args, ["aligner", "alignments"], "is for retraining, and there is no --corpus"
        )
    with connected(args.scheduler) as client, options.naming_files_in_errors(args.alignments, kind=LinkError):
        adapted = adapt(
            model,
            source_text=options.read_text(args, args.source_text),
            target_text=options.read_text(args, args.target_text),
            dev=options.read_dev(args),
            corpus=corpus,
            client=client,
            **({} if corpus is None else read_links(args, corpus)),
            **options.given(args, *settings, *(name for _, name, _, _ in _LOOP)),
        )
    adapted.save(args.output, threads=args.threads)
