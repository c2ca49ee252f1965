"""How a command gets its aligner: by loading one, or by training on its corpus.

The command calls `options.add_general` itself.
"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from typing import Any

from ssmt.alignment.aligner import Aligner
from ssmt.alignment.training import LABELLED_METHODS, METHODS, OPTIMIZERS, UNLABELLED_PAIRS, AlignerOptions
from ssmt.cli import options
from ssmt.cli.gold_options import add_count_from
from ssmt.data.corpus import Corpus
from ssmt.data.dictionary import read_dictionary
from ssmt.data.forced_links import LinkRows
from ssmt.data.gold import GoldCorpus
from ssmt.errors import InputError
from ssmt.formats.weights import read_weights

_LABELLED_OPTIONS = ("alpha", "gamma", "l2", "optimizer", "unlabelled", "mixture_weight")
_EM_OPTIONS = ("method", "encoder", "dictionary", "weights", "sample", "memory", "max_length")
TRAINING_OPTIONS = (*_EM_OPTIONS, "labelled", *_LABELLED_OPTIONS)


def add_aligner_options(parser: ArgumentParser) -> None:
    """`args.raw` is None unless given. Pass it on when aligning, since it also overrides a saved model's."""
    group = parser.add_argument_group("aligner")
    group.add_argument("--model", metavar="MODEL", help="apply a saved aligner instead of training one")
    add = group.add_mutually_exclusive_group().add_argument
    add("--raw", action="store_true", default=None, help="tokenise the text first")
    spaces = "split at white space, even if the text seems raw"
    add("--tokenized", dest="raw", action="store_false", default=None, help=spaces)
    methods = f"how to train (default: {METHODS[0]}, or {LABELLED_METHODS[0]} with --labelled)"
    group.add_argument("--method", choices=METHODS + LABELLED_METHODS, help=methods)
    encoder = "a multilingual encoder, such as sentence-transformers/LaBSE, for better but slower links"
    group.add_argument("--encoder", metavar="NAME_OR_FOLDER", help=encoder)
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
        help=f"pairs with a side of more tokens get no links (default: {AlignerOptions.max_length})",
    )
    learning = parser.add_argument_group("learning from labelled pairs")
    learning.add_argument(
        "--labelled", nargs=3, metavar=("SOURCE", "TARGET", "GOLD"), help="tokenised pairs and their links"
    )
    add_count_from(learning)
    for option, kind, metavar, meaning in [
        ("--gamma", _number_or_auto, "X", "the entropy term's weight, or auto; 0 also stops self-training"),
        ("--alpha", float, "X", "the order of the entropy, from 0 to inf; alone, it implies --gamma auto"),
        ("--l2", float, "X", "the weight of the L2 penalty (default: by cross-validation)"),
        (
            "--mixture-weight",
            float,
            "X",
            "the gold tables' share in a mixture (default: by cross-validation)",
        ),
        ("--unlabelled", options.count, "N", f"pairs drawn to self-train on (default: {UNLABELLED_PAIRS})"),
    ]:
        learning.add_argument(option, type=kind, metavar=metavar, help=meaning)
    learning.add_argument("--optimizer", choices=OPTIMIZERS, help=f"(default: {OPTIMIZERS[0]})")


def _number_or_auto(text: str) -> float | str:
    try:
        return text if text == "auto" else float(text)
    except ValueError:
        raise ArgumentTypeError(f"give a number or auto, not {text!r}") from None


def add_dictionary(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--dictionary", metavar="FILE", help="known translations: source, target and perhaps a weight"
    )


def aligner_inputs(args: Namespace) -> list[str | None]:
    """The files that these options name, for `options.check_files`."""
    return [args.model, args.dictionary, args.weights, *(args.labelled or ())]


def obtain_aligner(
    args: Namespace, corpus: Corpus, forced: LinkRows | None = None, *, noisy: bool = False
) -> Aligner:
    """Loads `--model`, or trains on `corpus`."""
    if args.model is not None:
        _check_count_from(args)
        return load_aligner(args)
    keywords = training_keywords(args, forced)
    return Aligner.train(weighted(args, corpus), noisy=noisy, **keywords)


def _check_count_from(args: Namespace) -> None:
    if args.labelled is None:
        options.refuse_if_given(args, ["count_from"], "is for gold links, and there are none")


def training_keywords(args: Namespace, forced: LinkRows | None = None) -> dict[str, Any]:
    """Those of `Aligner.train`."""
    _check_count_from(args)
    settings = options.given(args, "method", "encoder", "raw", "max_length", *_LABELLED_OPTIONS)
    if args.labelled is None:
        options.refuse_if_given(args, _LABELLED_OPTIONS, "is for labelled pairs, and there is no --labelled")
        settings["forced"] = forced
    else:
        # Forced links then apply only to the output, not to training.
        settings["labelled"] = GoldCorpus.read(
            *args.labelled, encoding=args.encoding, count_from=args.count_from
        )
    return settings | _training_options(args)


def load_aligner(args: Namespace) -> Aligner:
    unused = [name for name in TRAINING_OPTIONS if name != "encoder"]
    options.refuse_if_given(args, unused, "is for training, and --model is applied as it was trained")
    return Aligner.load(args.model, encoder=args.encoder, threads=args.threads)


def update_aligner(args: Namespace, corpus: Corpus, forced: LinkRows | None = None) -> Aligner:
    """Loads `--model`, and gives a new one that has learnt from `corpus` as well."""
    options.refuse_if_given(args, ["method", "labelled", *_LABELLED_OPTIONS], "cannot change in an update")
    start = Aligner.load(args.model, encoder=args.encoder, threads=args.threads)
    settings = options.given(args, "raw", "max_length")
    return start.update(weighted(args, corpus), forced=forced, **settings, **_training_options(args))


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
