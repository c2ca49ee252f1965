"""Print the lines of a text that are most worth translating, best first.

They are the lines whose words and phrases are common in the text and not yet
covered, by a line before them or by the model. Repeats and junk are left out.

examples:
  ssmt pick pool.fr --words 20000 -o batch1.fr
  ssmt pick pool.fr.gz --words 5000 --model fr-en.ssmt -o batch2.fr
"""

from argparse import ArgumentParser, Namespace

from ssmt.cli import options
from ssmt.corpora.picking import pick
from ssmt.errors import warn
from ssmt.runtime.files import input_name
from ssmt.runtime.output import write_lines
from ssmt.translation.translator import Translator


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="the text to choose from, a sentence a line")
    add("--words", type=options.count, required=True, metavar="N", help="the most words to pick in all")
    add("--model", metavar="MODEL", help="a translator, whose knowledge need not be picked again")
    options.add_output(parser)
    options.add_encoding(parser)
    options.add_threads(parser)


def run(args: Namespace) -> None:
    options.check_files(args.output, args.file, args.model)
    model = None if args.model is None else Translator.load(args.model)
    picked = pick(options.read_text(args, [args.file]), args.words, model, threads=args.threads)
    if not picked:
        warn(f"{input_name(args.file)}: no line was picked; each is junk, or longer than --words")
    write_lines(args.output, picked)
