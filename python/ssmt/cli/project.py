"""Carry labels over from a text to its translation.

LABELLED is CoNLL (a token and its tags a line) or JSON Lines (a text and spans
of its characters). The output is the translations, labelled in the same format.
With no --model or --links, an aligner is trained on the two files and on any
--corpus. More parallel text gives better labels.

examples:
  ssmt project ner.en.conll ner.fr --corpus train.en --corpus train.fr -o ner.fr.conll
  ssmt project spans.en.jsonl texts.fr --model en-fr.aligner
  ssmt project pos.en.conllu text.fr --links text.links --confidence
"""

import logging
from argparse import ArgumentParser, Namespace

from ssmt.alignment.aligner import Aligner
from ssmt.alignment.untokenized import is_untokenized
from ssmt.cli import aligner_options, options
from ssmt.data.forced_links import LinkRows
from ssmt.errors import LinkError
from ssmt.formats.links import read_links
from ssmt.projection.labelled import FORMATS, LabelledText
from ssmt.projection.projector import DEFAULT_MIN_CONFIDENCE, Projector
from ssmt.projection.schemes import SCHEMES
from ssmt.runtime.arguments import share

_CONLL_OPTIONS = ("token_column", "label_columns", "scheme", "confidence")
_JSON_LINES_OPTIONS = ("text_field", "spans_field", "disjoint")
_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("annotated", metavar="LABELLED", help="the source text with its labels")
    add(
        "translations",
        metavar="TRANSLATIONS",
        help="the translations: one a line, or CoNLL, whose tokens are kept",
    )
    options.add_output(parser)
    add("--format", choices=FORMATS, help="the format of LABELLED (default: from its name and first line)")
    add("--corpus", action="append", metavar="FILE", help="more text to train on; twice for two files")
    add("--links", metavar="FILE", help="project through these links, i-j, instead of aligning")
    add(
        "--min-confidence",
        type=float,
        default=DEFAULT_MIN_CONFIDENCE,
        metavar="C",
        help="drop labels with a lower confidence (default: %(default)s)",
    )
    add = parser.add_argument_group("CoNLL").add_argument
    add(
        "--token-column",
        type=options.count,
        metavar="N",
        help="the column of tokens, counted from 1 (default: 1, or 2 if tokens are numbered)",
    )
    add(
        "--label-column",
        dest="label_columns",
        action="append",
        type=options.count,
        metavar="N",
        help="a column of labels; may be repeated (default: the last, or UPOS in CoNLL-U)",
    )
    add("--scheme", choices=SCHEMES, help="the tagging scheme to write (default: the input's)")
    add("--confidence", action="store_true", help="write a confidence after each label")
    add = parser.add_argument_group("JSON Lines").add_argument
    add("--text-field", metavar="NAME", help="the field that holds the text (default: text)")
    add("--spans-field", metavar="NAME", help="the spans' field (default: spans, entities, labels or label)")
    add("--disjoint", action="store_true", help="do not let projected spans overlap")
    aligner_options.add_aligner_options(parser)
    options.add_general(parser)


def run(args: Namespace) -> None:
    inputs = [args.annotated, args.translations, args.links, *(args.corpus or [])]
    options.check_files(args.output, *inputs, *aligner_options.aligner_inputs(args))
    share("--min-confidence", args.min_confidence)
    reading = options.given(args, "format", "encoding", *_CONLL_OPTIONS, *_JSON_LINES_OPTIONS)
    text = LabelledText(args.annotated, args.translations, **reading)
    through, raw = _given_links(args) if args.links is not None else _aligner(args, text)
    projector = Projector(through, raw=raw, **options.given(args, "min_confidence", "threads"))
    with options.naming_files_in_errors(args.links, kind=LinkError):
        text.project(projector, args.output)
    _log.info(projector.counts)


def _given_links(args: Namespace) -> tuple[LinkRows, bool | None]:
    unused = ("model", "corpus", "count_from", *aligner_options.TRAINING_OPTIONS)
    options.refuse_if_given(args, unused, "is for aligning, which --links replaces")
    return read_links(args.links, args.encoding), args.raw


def _aligner(args: Namespace, text: LabelledText) -> tuple[Aligner, bool | None]:
    """Also says whether to tokenise the labelled text, which may be tokenised where --corpus is raw."""
    raw = text.decide_raw(args.raw)
    if args.model is not None:
        options.refuse_if_given(args, ["corpus"], "is for training, and --model is applied as it was trained")
        return aligner_options.obtain_aligner(args, text.pairs), raw
    pairs, trains_raw = text.pairs, raw
    if args.corpus:
        corpus = options.read_corpus(args, args.corpus)
        pairs += corpus
        trains_raw = is_untokenized(corpus) if raw is None else raw
    return aligner_options.obtain_aligner(Namespace(**vars(args) | {"raw": bool(trains_raw)}), pairs), bool(
        raw
    )
