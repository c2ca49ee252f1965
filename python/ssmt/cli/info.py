"""Verify a model's checksums, and show its settings, sizes and weights.

examples:
  ssmt info fr-en.ssmt
  ssmt info fr-en.aligner --json
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping

from ssmt.alignment.aligner import Aligner
from ssmt.cli import options
from ssmt.lm.model import LanguageModel
from ssmt.runtime.model_file import opened
from ssmt.translation.translator import Translator

_KINDS: dict[str, type[Aligner | LanguageModel | Translator]] = {
    "aligner": Aligner,
    "language model": LanguageModel,
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model file")
    options.add_report(parser)
    options.add_threads(parser)


def run(args: Namespace) -> None:
    options.check_files(args.output, args.model)
    with opened(args.model) as file:
        kind = _KINDS.get(file.kind, Translator)
    info = kind.load(args.model, threads=args.threads).info()
    options.write_report(args, "\n".join(_outline(info)), info)


def _outline(fields: Mapping[str, object]) -> Iterator[str]:
    for name, value in fields.items():
        if isinstance(value, Mapping):
            yield f"{name}:"
            yield from (f"  {line}" for line in _outline(value))
        elif value is not None:
            yield f"{name}: {value:.5g}" if isinstance(value, float) else f"{name}: {value}"
