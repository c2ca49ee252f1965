"""List the translations that a model has guessed, least probable first.

With a text, these are the guesses in its translation. Without one, they are all
the words that the model has learned from monolingual text. Correct the list,
delete what you cannot judge, and give it to 'ssmt train --dictionary' or to
'ssmt translate --glossary'.

examples:
  ssmt guesses news.ssmt -o guesses.tsv
  ssmt guesses fr-en.ssmt test.fr
"""

from argparse import ArgumentParser, Namespace

from ssmt.cli import options
from ssmt.formats.tables.formulas import guarded
from ssmt.formats.tables.quoting import format_row
from ssmt.runtime.output import write_lines
from ssmt.translation.translator import Translator


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="from 'ssmt train' or 'ssmt adapt'")
    parser.add_argument("file", nargs="?", metavar="FILE", help="text in the source language")
    options.add_output(parser)
    options.add_encoding(parser)
    options.add_threads(parser)


def run(args: Namespace) -> None:
    options.check_files(args.output, args.model, args.file)
    lines = None if args.file is None else options.read_text(args, [args.file])
    guesses = Translator.load(args.model, threads=args.threads).guesses(lines, threads=args.threads)
    rows = (f"{format_row(map(guarded, (one.source, one.target)))}\t{one.probability}" for one in guesses)
    write_lines(args.output, [format_row(("source", "target", "probability")), *rows])
