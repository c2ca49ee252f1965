"""Add checked sentence pairs to a translator, without its corpus.

Their words, phrases, spelling and case count at once. A learned sentence comes
back as it was given, and a later pair beats an earlier one. The new model
holds the pairs in full, so share it as you would share them.

examples:
  ssmt learn fr-en.ssmt corrections.tsv -o better.ssmt
  ssmt learn fr-en.ssmt checked.fr checked.en -o better.ssmt
"""

import logging
from argparse import ArgumentParser, Namespace

from ssmt.cli import options
from ssmt.errors import InputError
from ssmt.translation.translator import Translator

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="any translator")
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help=options.CORPUS_FORMS)
    parser.add_argument("-o", "--output", required=True, metavar="NEW", help="the model file to write")
    options.add_languages(parser)
    options.add_encoding(parser)
    options.add_threads(parser)


def run(args: Namespace) -> None:
    options.check_files(args.output, args.model, *args.corpus)
    model = Translator.load(args.model, threads=args.threads)
    args.source_lang, args.target_lang = model.languages(args.source_lang, args.target_lang)
    corpus = options.read_corpus(args, args.corpus)
    learned = model.learn(corpus, threads=args.threads)
    if not (count := learned.core.learned_count - model.core.learned_count):
        raise InputError(f"{corpus.name}: no pair has text on both sides; there is nothing to learn")
    learned.save(args.output, threads=args.threads)
    _log.info(f"learned {count:,} pairs")
