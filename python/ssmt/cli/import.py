"""Make a translator of a phrase-based Moses system.

The moses.ini must name text phrase tables, reordering tables and ARPA files,
which may be compressed. The model gives Moses2's scores, and takes text as
Moses did: tokenised, and with any escapes such as &apos;. A feature or option
that ssmt lacks is refused by name.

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
