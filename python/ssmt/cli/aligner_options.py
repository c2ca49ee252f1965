"""How a command gets its aligner: by loading one, or by training on its corpus.

The command calls `options.add_general` itself.
"""

from argparse import ArgumentParser, Namespace, _ActionsContainer
from typing import Any

from ssmt.alignment.aligner import Aligner
from ssmt.alignment.training import LABELLED_METHODS, METHODS, AlignerOptions
from ssmt.cli import options
from ssmt.data.corpus import Corpus
from ssmt.data.dictionary import read_dictionary
from ssmt.data.gold import GoldCorpus
from ssmt.errors import InputError
from ssmt.formats.weights import read_weights

_LABELLED_OPTIONS = ("alpha", "gamma", "l2", "optimizer", "unlabelled", "encoder", "mixture_weight")
TRAINING_OPTIONS = (
    "method",
    "dictionary",
    "weights",
    "sample",
    "memory",
    "max_length",
    "labelled",
    *_LABELLED_OPTIONS,
)


def add_aligner_options(parser: ArgumentParser) -> None:
    """`args.raw` is True or None. Pass it on when aligning, since it also overrides a saved model's."""
    defaults = AlignerOptions()
    group = parser.add_argument_group("aligner")
    group.add_argument("--model", metavar="MODEL", help="apply a saved aligner instead of training one")
    group.add_argument(
        "--raw",
        action="store_true",
        default=None,
        help="tokenise the text first (default: split at white space, or as the model was trained)",
    )
    group.add_argument(
        "--method",
        choices=METHODS + LABELLED_METHODS,
        help=f"(default: {defaults.method}, or bitg with --labelled)",
    )
    add_dictionary(group)
    group.add_argument("--weights", metavar="FILE", help="how much each pair counts, a number a line")
    group.add_argument("--sample", type=options.count, metavar="N", help="train on N pairs drawn at random")
    group.add_argument(
        "--memory", type=options.megabytes, metavar="SIZE", help="a budget, such as 500M or 2G"
    )
    group.add_argument(
        "--max-length",
        type=options.count,
        metavar="N",
        help=f"pairs with a side of more tokens get no links (default: {defaults.max_length})",
    )
    learning = parser.add_argument_group("learning from labelled pairs")
    learning.add_argument(
        "--labelled", nargs=3, metavar=("SOURCE", "TARGET", "GOLD"), help="tokenised pairs and their links"
    )
    for option, meaning in [
        ("--alpha", "the order of the entropy, from 0 to inf"),
        ("--gamma", "the weight of the entropy; 0 is supervised"),
        ("--l2", "the weight of the L2 penalty"),
        ("--mixture-weight", "the labelled pairs' share in --method mixture"),
    ]:
        learning.add_argument(
            option, type=float, metavar="X", help=f"{meaning} (default: by cross-validation)"
        )
    learning.add_argument("--optimizer", choices=["lbfgs", "gradient-descent"], help="(default: lbfgs)")
    learning.add_argument(
        "--unlabelled", type=options.count, metavar="N", help="pairs drawn for the entropy (default: 1000)"
    )
    learning.add_argument(
        "--encoder", metavar="NAME_OR_FOLDER", help="a multilingual encoder, for more link features"
    )


def add_dictionary(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--dictionary", metavar="FILE", help="known translations: source, target and perhaps a weight"
    )


def aligner_inputs(args: Namespace) -> list[str | None]:
    """The files that these options name, for `options.check_files`."""
    return [args.model, args.dictionary, args.weights, *(args.labelled or ())]


def obtain_aligner(args: Namespace, corpus: Corpus, **more: Any) -> Aligner:
    """Loads `--model`, or trains on `corpus`. `more` holds further options of `Aligner.train`."""
    if args.model is not None:
        return load_aligner(args)
    settings = options.given(args, "method", "raw", "max_length", *_LABELLED_OPTIONS)
    if args.labelled is None:
        options.refuse(
            args, _LABELLED_OPTIONS, "is for learning from labelled pairs, and there is no --labelled"
        )
    else:
        settings["labelled"] = GoldCorpus.read(*args.labelled, encoding=args.encoding)
        # Forced links then bind only the output.
        more.pop("forced", None)
    return Aligner.train(weighted(args, corpus), **settings, **_training_options(args), **more)


def load_aligner(args: Namespace) -> Aligner:
    options.refuse(args, TRAINING_OPTIONS, "is for training, and --model is applied as it was trained")
    return Aligner.load(args.model, threads=args.threads)


def update_aligner(args: Namespace, corpus: Corpus, **more: Any) -> Aligner:
    """Loads `--model`, and gives a new one that has learnt from `corpus` as well."""
    options.refuse(args, ["method", "labelled", *_LABELLED_OPTIONS], "cannot change in an update")
    start = Aligner.load(args.model, threads=args.threads)
    settings = options.given(args, "raw", "max_length")
    return start.update(weighted(args, corpus), **settings, **_training_options(args), **more)


def dictionary_of(args: Namespace) -> Corpus | None:
    if args.dictionary is None:
        return None
    languages = options.given(args, "source_lang", "target_lang")
    return read_dictionary(args.dictionary, encoding=args.encoding, **languages)


def _training_options(args: Namespace) -> dict[str, Any]:
    return {"dictionary": dictionary_of(args), **options.given(args, "sample", "memory", "seed", "threads")}


def weighted(args: Namespace, corpus: Corpus) -> Corpus:
    if args.weights is None:
        return corpus
    weights = read_weights(args.weights, args.encoding)
    if len(weights) != len(corpus):
        raise InputError(
            f"{args.weights} has {len(weights):,} weights for the {len(corpus):,} pairs of {corpus.name}; "
            "give one line a pair"
        )
    return corpus.weighted(weights)
