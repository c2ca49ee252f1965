"""Score entities or other spans by precision, recall and F1, in percent.

Each file is CoNLL or JSON Lines. As in conlleval and seqeval, a span is right
if its label and both its ends are. The scores are also given for each label.

examples:
  ssmt evaluate spans output.conll gold.conll
  ssmt evaluate spans output.jsonl gold.jsonl --json
"""

from argparse import ArgumentParser, Namespace

from ssmt.cli import options
from ssmt.projection.evaluation import evaluate_spans


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("spans", metavar="OUTPUT", help="the spans to score")
    add("gold", metavar="GOLD", help="the same sentences with their gold spans")
    options.add_report(parser)
    options.add_encoding(parser)
    add = parser.add_argument_group("CoNLL, with columns counted from 1").add_argument
    add("--token-column", type=options.count, metavar="N", help="(default: 1, or 2 if tokens are numbered)")
    add("--label-column", type=options.count, metavar="N", help="(default: the last with span tags)")
    add = parser.add_argument_group("JSON Lines").add_argument
    add("--text-field", metavar="NAME", help="the field that holds the text (default: text)")
    add("--spans-field", metavar="NAME", help="the spans' field (default: spans, entities, labels or label)")


def run(args: Namespace) -> None:
    options.check_files(args.output, args.spans, args.gold)
    reading = options.given(args, "token_column", "label_column", "text_field", "spans_field", "encoding")
    scores = evaluate_spans(args.spans, args.gold, **reading)
    options.write_report(args, str(scores), scores.as_dict())
