"""Export a translator as a Moses2 system: moses.ini, text tables and ARPA files.
Existing files are never replaced. The class, bilingual and context models are
left out, because Moses2 cannot run them.

A model trained on raw text has its own tokenisation and casing. With --text,
the command instead converts a source text to the form that the system needs.

examples:
  ssmt export fr-en.ssmt -o moses-fr-en
  ssmt export fr-en.ssmt --text test.fr -o test.moses.fr
"""

from argparse import ArgumentParser, Namespace

from ssmt.cli import options
from ssmt.errors import InputError
from ssmt.formats.lines import read_lines
from ssmt.moses.exporting import export_moses, moses_input
from ssmt.runtime.output import write_lines
from ssmt.translation.translator import Translator


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="the translator to export")
    parser.add_argument("-o", "--output", metavar="FOLDER", help="the folder to write; with --text, a file")
    parser.add_argument("--text", metavar="FILE", help="source text to prepare for the exported system")
    options.add_encoding(parser)
    options.add_threads(parser)


def run(args: Namespace) -> None:
    if args.text is not None:
        options.check_files(args.output, args.model, args.text)
        lines = read_lines(args.text, args.encoding)
        write_lines(args.output, moses_input(Translator.load(args.model, threads=args.threads), lines))
    elif args.output in (None, "-"):
        raise InputError("a Moses system is several files; name their folder with -o")
    else:
        export_moses(Translator.load(args.model, threads=args.threads), args.output, threads=args.threads)
