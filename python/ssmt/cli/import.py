"""Import a phrase-based Moses system as a translator.

The moses.ini must name text phrase tables, reordering tables and ARPA files,
which may be compressed. The model gives the same scores as Moses2. Give it
text as you gave it to Moses: tokenised, with any escapes such as &apos;. If
a feature or option is not supported, the error names it.

examples:
  ssmt import mert-work/moses.ini -o fr-en.ssmt
  ssmt translate fr-en.ssmt test.tok.fr
"""

from argparse import ArgumentParser, Namespace

from ssmt.cli import options
from ssmt.moses.importing import import_moses
from ssmt.moses.system import read_system


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ini", metavar="MOSES_INI", help="the system's configuration")
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the model file to write")
    options.add_encoding(parser)
    options.add_threads(parser)


def run(args: Namespace) -> None:
    system = read_system(args.ini, args.encoding)
    options.check_files(args.output, args.ini, *map(str, system.paths()))
    import_moses(system, encoding=args.encoding, threads=args.threads).save(args.output, threads=args.threads)
