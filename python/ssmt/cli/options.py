"""Options that several commands share, and functions that read the files they name."""

import json
import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from itertools import chain
from typing import Any, Protocol

from ssmt.corpora.cutoff import Cutoff
from ssmt.data.corpus import Corpus
from ssmt.data.dev_set import DevSet
from ssmt.errors import InputError
from ssmt.runtime.arguments import DEFAULT_SEED
from ssmt.runtime.files import InputFile, input_name
from ssmt.runtime.output import check_output, write_lines

CORPUS_FORMS = (
    "two line-parallel files, or any number of these: TSV, CSV, JSON Lines, Parquet, TMX, XLIFF, PO, MO, "
    "'source ||| target', or a folder of catalogues or memories"
)

_MEGABYTES = {"M": 1, "G": 1_000, "T": 1_000_000}


def count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"give a whole number, 1 or more, not {text!r}")
    return int(text)


def megabytes(text: str) -> int:
    if not (match := re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([MGT])B?", text.upper())):
        raise ArgumentTypeError(f"give a size with its unit, such as 500M or 2G, not {text!r}")
    return round(float(match[1]) * _MEGABYTES[match[2]])


def given(args: Namespace, *names: str) -> dict[str, Any]:
    """Returns only the options that the user set, so that the Python API supplies the defaults."""
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def refuse_if_given(args: Namespace, names: Iterable[str], reason: str) -> None:
    """Raises if the user set one of these options, which would otherwise be ignored."""
    for name in given(args, *names):
        raise InputError(f"--{name.replace('_', '-')} {reason}; leave it out")


def add_threads(parser: ArgumentParser) -> None:
    parser.add_argument("--threads", type=count, metavar="N", help="threads to use (default: all cores)")


def add_scheduler(parser: ArgumentParser, work: str) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help=f"a Dask cluster whose workers {work}")


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=int, default=DEFAULT_SEED, metavar="N", help="the random seed (default: %(default)s)"
    )


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", default="utf-8", metavar="NAME", help="the input's encoding (default: %(default)s)"
    )


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="where to write (default: standard output)")


def add_report(parser: ArgumentParser) -> None:
    add_output(parser)
    parser.add_argument("--json", action="store_true", help="write one JSON object")


def write_report(args: Namespace, text: str, fields: Mapping[str, Any]) -> None:
    write_lines(args.output, [json.dumps(fields) if args.json else text])


class _ParserOrGroup(Protocol):
    def add_argument(self, name: str, /, *, action: str, default: Any, metavar: str, help: str) -> object: ...


def add_text(parser: _ParserOrGroup, side: str) -> None:
    parser.add_argument(
        f"--{side}-text",
        action="append",
        default=[],
        metavar="FILE",
        help=f"monolingual text in the {side} language; may be repeated",
    )


def read_text(args: Namespace, paths: Iterable[str]) -> Iterator[str]:
    from ssmt.formats.readers import read_sentences

    # The files are opened in a list, so that a missing one is reported before any work starts.
    return chain.from_iterable([read_sentences(path, args.encoding) for path in _unstructured(args, paths)])


def _unstructured(args: Namespace, paths: Iterable[str]) -> Iterator[str]:
    """Refuses the files, such as subtitles or HTML, that would pass for sentences."""
    from ssmt.formats.readers import format_of_head
    from ssmt.formats.structured import refuse_as_sentences

    for path in paths:
        if os.path.isfile(path):  # noqa: PTH113 (Path.is_file may raise)
            file = InputFile(path, args.encoding)
            # The readers know the other formats, and either read them or refuse them.
            if format_of_head(file.head()) in (None, "other XML"):
                refuse_as_sentences(file)
        yield path


def add_languages(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("languages, which choose the sides of a one-file corpus or dev set")
    group.add_argument("--source-lang", metavar="L", help="the source language, such as fr or French")
    group.add_argument("--target-lang", metavar="L", help="the target language, such as en or English")


def add_general(parser: ArgumentParser) -> None:
    """Adds the options of every command that may train on a corpus."""
    add_languages(parser)
    add_encoding(parser)
    add_seed(parser)
    add_threads(parser)


def add_cutoff(parser: ArgumentParser, item: str, threshold: float) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--threshold", type=float, metavar="SCORE", help=f"the lowest score to keep (default: {threshold})")
    add("--keep-share", type=float, metavar="SHARE", help=f"keep the best share of the {item}s, from 0 to 1")
    add("--keep-count", type=count, metavar="N", help=f"keep the best N {item}s")
    add("--scores", action="store_true", help=f"drop nothing, and write a score for each {item} instead")


def read_cutoff(args: Namespace) -> dict[str, Any]:
    """Returns the `threshold`, `share` and `count` keywords. Call it before training, as it checks them."""
    return asdict(Cutoff(threshold=args.threshold, share=args.keep_share, count=args.keep_count))


def write_scores(output: str | None, scores: Iterable[float]) -> None:
    write_lines(output, (f"{score:.4f}" for score in scores))


def read_corpus(args: Namespace, paths: list[str], *, once: bool = False) -> Corpus:
    return Corpus.read(
        *_unstructured(args, paths),
        encoding=args.encoding,
        once=once,
        **given(args, "source_lang", "target_lang"),
    )


def add_dev(parser: ArgumentParser, purpose: str) -> None:
    group = parser.add_argument_group(f"dev set, {purpose}")
    for option, meaning in [
        ("--dev", "a corpus in one file"),
        ("--dev-source", "the source sentences, instead of --dev"),
        ("--dev-target", "the translations of --dev-source; repeat it for each reference"),
    ]:
        group.add_argument(option, action="append", default=[], metavar="FILE", help=meaning)


def dev_paths(args: Namespace) -> list[str]:
    return [*args.dev, *args.dev_source, *args.dev_target]


def read_dev(args: Namespace) -> DevSet | None:
    match args.dev, args.dev_source, args.dev_target:
        case [], [], []:
            return None
        case [path], [], []:
            return DevSet.of(read_corpus(args, [path]))
        case [], [source], [_, *_] as references:
            return DevSet.read(*_unstructured(args, [source, *references]), encoding=args.encoding)
    raise InputError(
        "give the dev set as one --dev FILE, "
        "or as one --dev-source FILE with a --dev-target FILE for each reference"
    )


def check_files(output: str | None, *inputs: str | None) -> None:
    """Checks that the output is writable and is not an input. Every command calls this first."""
    if inputs.count("-") > 1:
        raise InputError("standard input (-) can be only one of the inputs; name files for the others")
    check_output(output, inputs)


@contextmanager
def naming_files_in_errors(*paths: str | None, kind: type[InputError] = InputError) -> Iterator[None]:
    """Puts the file names before an error raised by code that sees only the files' contents."""
    try:
        yield
    except kind as error:
        names = ", ".join(input_name(path) for path in paths if path is not None)
        raise InputError(f"{names}: {error}") from None
