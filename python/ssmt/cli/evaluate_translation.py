"""Score translations by BLEU and chrF, from 0 to 100.

With a baseline, a paired bootstrap gives the p-value of each difference.

examples:
  ssmt evaluate translation output.en test.en
  ssmt evaluate translation new.en first.en second.en --baseline old.en --json
"""

from argparse import ArgumentParser, Namespace

from ssmt.cli import options
from ssmt.evaluation.translation import evaluate_translation
from ssmt.formats.lines import read_lines


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("translations", metavar="OUTPUT", help="the translations, one a line")
    parser.add_argument("references", nargs="+", metavar="REFERENCE", help="a file for each reference")
    parser.add_argument("--baseline", metavar="OUTPUT", help="another system's translations, to compare with")
    parser.add_argument("--tokenized", action="store_true", help="BLEU splits on whitespace alone")
    parser.add_argument(
        "--target-lang", metavar="L", help="chooses BLEU's tokeniser (default: by the reference's script)"
    )
    options.add_report(parser)
    options.add_encoding(parser)
    options.add_seed(parser)


def run(args: Namespace) -> None:
    paths = [args.translations, *args.references, args.baseline]
    options.check_files(args.output, *paths)
    output, *references = (list(read_lines(path, args.encoding)) for path in paths[:-1])
    baseline = None if args.baseline is None else list(read_lines(args.baseline, args.encoding))
    with options.naming_files_in_errors(*paths):
        scores = evaluate_translation(
            output, references, baseline=baseline, **options.given(args, "tokenized", "target_lang", "seed")
        )
    options.write_report(args, str(scores), scores.as_dict())
