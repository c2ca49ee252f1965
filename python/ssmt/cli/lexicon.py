"""Extract a glossary of terms (--terms), or a dictionary of single words.

With --terms, it lists the text's terms of one or more words, most typical
first, each with its translation. 'ssmt translate --glossary' reads the list.

Without it, it lists every word with its translations, as a table that
--dictionary reads, or as a lexical table for Marian or Sockeye.

--model is an aligner or a translator. With no corpus, its own words are listed.

examples:
  ssmt lexicon train.fr train.en --terms -o terms.tsv
  ssmt lexicon memory.tmx --terms --general-text news.fr --min-words 2 --limit 500
  ssmt lexicon --model fr-en.ssmt --terms
  ssmt lexicon train.fr train.en -o fr-en.tsv
  ssmt lexicon --model fr-en.aligner --top 3 --min-count 5
  ssmt lexicon train.fr train.en --format marian --top 100 -o lex.s2t.gz
"""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ssmt.alignment.aligner import Aligner
from ssmt.alignment.untokenized import decide_raw
from ssmt.cli import aligner_options, options
from ssmt.corpora import lexicon
from ssmt.corpora.terms import TermOptions, extract_terms
from ssmt.data.corpus import Corpus
from ssmt.errors import InputError
from ssmt.runtime.model_file import opened

if TYPE_CHECKING:
    from ssmt.translation.translator import Translator

_PRUNING = ("top", "min_count", "min_probability")
_TERM_OPTIONS = ("min_words", "max_words", "limit")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="*", metavar="CORPUS", help=options.CORPUS_FORMS)
    options.add_output(parser)
    add = parser.add_argument_group("terms").add_argument
    add("--terms", action="store_true", help="list terms, of one or more words, most typical first")
    add(
        "--general-text",
        action="append",
        metavar="FILE",
        help="a reference corpus in the source language, to rank against; may be repeated",
    )
    for option, meaning in [
        ("--min-words", f"the fewest words of a term (default: {TermOptions.min_words})"),
        ("--max-words", f"the most words of a term (default: {TermOptions.max_words})"),
        ("--limit", "list only the N most typical terms"),
    ]:
        add(option, type=options.count, metavar="N", help=meaning)
    add = parser.add_argument_group("terms and words").add_argument
    add("--format", choices=lexicon.FORMATS, default="tsv", help="terms are always tsv (default: tsv)")
    add("--top", type=options.count, metavar="K", help="keep the K best translations (default: 1 for terms)")
    for option, metavar, which, defaults in [
        ("--min-count", "C", "rarer entries", (TermOptions.min_count, lexicon.DICTIONARY_MIN_COUNT)),
        (
            "--min-probability",
            "P",
            "less likely translations",
            (TermOptions.min_probability, lexicon.DICTIONARY_MIN_PROBABILITY),
        ),
    ]:
        default = f"{defaults[0]} for terms, {defaults[1]} for words in tsv, else 0"
        add(option, type=float, metavar=metavar, help=f"drop {which} (default: {default})")
    aligner_options.add_aligner_options(parser)
    options.add_general(parser)


def run(args: Namespace) -> None:
    inputs = [*args.corpus, *(args.general_text or []), *aligner_options.aligner_inputs(args)]
    options.check_files(args.output, *inputs)
    if not args.corpus and args.model is None:
        raise InputError("give a corpus, a --model or both")
    if not args.corpus and args.raw:
        options.refuse_if_given(args, ["raw"], "needs a corpus")
    if args.terms or options.given(args, "general_text", *_TERM_OPTIONS):
        _write_terms(args)
    else:
        _write_words(args)


def _write_terms(args: Namespace) -> None:
    if args.format != "tsv":
        raise InputError(f"--format {args.format} holds single words, not terms; leave it out")
    settings = options.given(args, *_PRUNING, *_TERM_OPTIONS)
    TermOptions(**settings)
    general = args.general_text and options.read_text(args, args.general_text)
    corpus, model = _corpus_and_model(args)
    terms = extract_terms(corpus, model, general_text=general, raw=args.raw, threads=args.threads, **settings)
    terms.write(args.output)


def _write_words(args: Namespace) -> None:
    pruning = options.given(args, *_PRUNING)
    lexicon.pruning_settings(**pruning)
    corpus, model = _corpus_and_model(args)
    if corpus is None:
        words = lexicon.Lexicon.of_model(model, threads=args.threads)
    else:
        words = lexicon.Lexicon.of_corpus(corpus, model, raw=args.raw, threads=args.threads)
    words.write(args.output, args.format, **pruning)


def _corpus_and_model(args: Namespace) -> tuple[Corpus | None, "Aligner | Translator"]:
    if not args.corpus:
        return None, _saved_model(args)
    corpus = aligner_options.weighted(args, options.read_corpus(args, args.corpus))
    _, args.raw = decide_raw(corpus, args.raw)
    # The weights are read once, for training and for counting.
    unweighted = Namespace(**vars(args) | {"weights": None})
    if args.model is None or _is_aligner(args.model):
        return corpus, aligner_options.obtain_aligner(unweighted, corpus)
    return corpus, _saved_model(unweighted)


def _is_aligner(path: str) -> bool:
    with opened(path) as file:
        return file.kind == "aligner"


def _saved_model(args: Namespace) -> "Aligner | Translator":
    if _is_aligner(args.model):
        return aligner_options.load_aligner(args)
    from ssmt.translation.translator import Translator

    options.refuse_if_given(args, aligner_options.TRAINING_OPTIONS, "is for aligners, not for a translator")
    return Translator.load(args.model, threads=args.threads)
