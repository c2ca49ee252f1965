"""Train a translator on parallel text, and write it as one file.

Without a dev set, a part of the corpus is set aside to tune the weights on,
and the model is then trained on all of it. Any input may be compressed, and
- is standard input.

Give all the untranslated text that you have. With --source-text, which should
include what you will translate, unknown words are induced, and the target text
is back-translated for as long as that helps. A --dictionary needs no corpus.

examples:
  ssmt train train.fr train.en -o fr-en.ssmt
  ssmt train memory.tsv --source-lang fr --target-lang en -o fr-en.ssmt
  ssmt train train.fr train.en --dev-source dev.fr --dev-target dev.en \\
      --source-text news.fr --target-text news.en -o fr-en.ssmt
"""

from argparse import ArgumentParser, Namespace
from dataclasses import fields

from ssmt._core import TUNING_OPTIMIZERS
from ssmt.cli import options
from ssmt.cli.aligner_options import add_dictionary, dictionary_of
from ssmt.cli.link_options import add_links, link_inputs, read_links
from ssmt.data.corpus import Corpus
from ssmt.errors import InputError, LinkError, warn
from ssmt.runtime.cluster import connected
from ssmt.translation.monolingual_training import MOST_ROUNDS
from ssmt.translation.training import TrainingOptions
from ssmt.translation.translator import Translator


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="*", metavar="CORPUS", help=options.CORPUS_FORMS)
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the model file to write")
    options.add_text(parser, "source")
    options.add_text(parser, "target")
    parser.add_argument(
        "--tokenized",
        action="store_true",
        help="split on whitespace and change nothing, now and in every later command",
    )
    add_dictionary(parser)
    add_links(parser)
    options.add_languages(parser)
    options.add_dev(parser, "to tune the weights on")

    defaults = TrainingOptions
    model = parser.add_argument_group("model")
    model.add_argument("--no-tune", dest="tune", action="store_false", help="keep the default weights")
    model.add_argument(
        "--optimizer", choices=TUNING_OPTIMIZERS, help=f"the tuning algorithm (default: {defaults.optimizer})"
    )
    for option, meaning, default in [
        ("--order", "the longest n-gram of the language models", defaults.order),
        ("--phrase-length", "the most words in a phrase", defaults.phrase_length),
        ("--distortion-limit", "the longest jump, in words; 0 keeps the order", defaults.distortion_limit),
    ]:
        model.add_argument(option, type=int, metavar="N", help=f"{meaning} (default: {default})")
    parser.add_argument("--memory", type=options.megabytes, metavar="SIZE", help="a cap, such as 500M or 4G")
    parser.add_argument(
        "--rounds",
        dest="max_rounds",
        type=int,
        metavar="N",
        help=f"the most rounds of back-translation (default: {MOST_ROUNDS})",
    )
    options.add_encoding(parser)
    options.add_seed(parser)
    options.add_threads(parser)
    options.add_scheduler(parser, "label the text")


def run(args: Namespace) -> None:
    if not args.corpus and args.dictionary is None:
        raise InputError("give a corpus, a --dictionary or both")
    texts = [*args.source_text, *args.target_text]
    inputs = [*args.corpus, *texts, *options.dev_paths(args), args.dictionary, *link_inputs(args)]
    options.check_files(args.output, *inputs)
    source_text, target_text = (
        options.read_text(args, paths) for paths in (args.source_text, args.target_text)
    )
    dev = options.read_dev(args)
    if dev is not None and not args.tune:
        warn("with --no-tune, the dev set is not used")
    corpus = options.read_corpus(args, args.corpus) if args.corpus else Corpus([])
    settings = options.given(
        args, "source_lang", "target_lang", "max_rounds", *(field.name for field in fields(TrainingOptions))
    )
    settings |= read_links(args, corpus)
    with connected(args.scheduler) as client, options.naming_files_in_errors(args.alignments, kind=LinkError):
        model = Translator.train(
            corpus,
            dev,
            source_text=source_text,
            target_text=target_text,
            client=client,
            dictionary=dictionary_of(args),
            **settings,
        )
    model.save(args.output, threads=args.threads)
