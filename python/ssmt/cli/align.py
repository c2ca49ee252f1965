"""Link the words of sentence pairs. With no options, train on the corpus and
print its best links, a line for each pair: i-j, counted from 0, source first.

Text is taken as tokenised: tokens are separated by white space.

examples:
  ssmt align train.fr train.en > train.links
  ssmt align train.fr train.en --save fr-en.aligner -o train.links
  ssmt align new.fr new.en --model fr-en.aligner
"""

from argparse import ArgumentParser, Namespace

from ssmt.aligner import Aligner
from ssmt.aligner_training import METHODS
from ssmt.cli import options
from ssmt.formats.output import write_lines


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help=options.CORPUS_FORMS)
    options.add_output(parser)
    parser.add_argument("--save", metavar="MODEL", help="write the trained model")
    parser.add_argument("--model", metavar="MODEL", help="apply a saved model instead of training")
    parser.add_argument("--method", choices=METHODS, help="(default: joint)")
    options.add_languages(parser)
    options.add_encoding(parser)
    options.add_seed(parser)
    options.add_threads(parser)


def run(args: Namespace) -> None:
    options.check_files(args.output, *args.corpus, args.model)
    corpus = options.read_corpus(args, args.corpus)
    if args.model:
        aligner = Aligner.load(args.model, threads=args.threads)
    else:
        aligner = Aligner.train(corpus, **options.given(args, "method", "seed", "threads"))
    if args.save:
        aligner.save(args.save, threads=args.threads)
    write_lines(args.output, aligner.pharaoh(corpus, threads=args.threads))
