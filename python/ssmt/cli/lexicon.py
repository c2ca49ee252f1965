"""Write a bilingual dictionary, or a lexical table for Marian or Sockeye.

Words are spelled as in the corpus. With --model and no corpus, they are the
model's own, in lower case. --dictionary reads the tsv format back.

examples:
  ssmt lexicon train.fr train.en -o fr-en.tsv
  ssmt lexicon --model fr-en.aligner --top 3 --min-count 5
  ssmt lexicon train.fr train.en --format marian --top 100 -o lex.s2t.gz
  ssmt lexicon train.fr train.en --format sockeye --top 200 -o lex.table
"""

from argparse import ArgumentParser, Namespace

from ssmt.alignment.untokenized import decide_raw
from ssmt.cli import aligner_options, options
from ssmt.corpora import lexicon
from ssmt.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", nargs="*", metavar="CORPUS", help=options.CORPUS_FORMS)
    options.add_output(parser)
    add("--format", choices=lexicon.FORMATS, default="tsv", help="the format to write (default: %(default)s)")
    add("--top", type=options.count, metavar="K", help="keep each word's K best translations")
    for option, metavar, which, default in [
        ("--min-count", "C", "entries with fewer than C links", lexicon.DICTIONARY_MIN_COUNT),
        ("--min-probability", "P", "entries less likely than P", lexicon.DICTIONARY_MIN_PROBABILITY),
    ]:
        add(option, type=float, metavar=metavar, help=f"drop {which} (default: {default} in tsv, else 0)")
    aligner_options.add_aligner_options(parser)
    options.add_general(parser)


def run(args: Namespace) -> None:
    options.check_files(args.output, *args.corpus, *aligner_options.aligner_inputs(args))
    pruning = options.given(args, "top", "min_count", "min_probability")
    lexicon.pruning_settings(**pruning)
    _lexicon(args).write(args.output, args.format, **pruning)


def _lexicon(args: Namespace) -> lexicon.Lexicon:
    if args.corpus:
        # The weights are read once, for training and for counting.
        corpus = aligner_options.weighted(args, options.read_corpus(args, args.corpus))
        _, args.raw = decide_raw(corpus, args.raw)
        aligner = aligner_options.obtain_aligner(Namespace(**vars(args) | {"weights": None}), corpus)
        return lexicon.Lexicon.of_corpus(corpus, aligner, raw=args.raw, threads=args.threads)
    if args.model is None:
        raise InputError("give a corpus, a --model or both")
    if args.raw:
        options.refuse_if_given(args, ["raw"], "needs a corpus")
    return lexicon.Lexicon.of_model(aligner_options.load_aligner(args), threads=args.threads)
