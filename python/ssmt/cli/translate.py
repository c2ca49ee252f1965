"""Translate text, a sentence a line. Through a pipe, each line is answered
as it arrives.

With --nbest, each translation is a line in Moses' format, best first:
  sentence number ||| text ||| name= value ... ||| score ||| links
Sentences and the tokens that links join are counted from 0. With --json, each
input line gives one object, with "source" and its "translations".

examples:
  ssmt translate fr-en.ssmt test.fr -o test.en
  echo "Bonjour." | ssmt translate fr-en.ssmt
  ssmt translate fr-en.ssmt test.fr --nbest 10 --json
"""

import json
import os
import stat
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from dataclasses import fields

from ssmt.arguments import batched
from ssmt.cli import options
from ssmt.formats.files import InputFile
from ssmt.formats.lines import line_blocks, lines_of
from ssmt.formats.output import write_lines
from ssmt.nbest_lists import moses_lines
from ssmt.translator import Translation, Translator

# Memory is bounded by this, and the decoder's caches last for a batch.
_TRANSLATIONS_PER_BATCH = 16_384


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="from 'ssmt train' or 'ssmt adapt'")
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="(default: standard input)")
    options.add_output(parser)
    parser.add_argument(
        "--nbest", type=options.count, metavar="N", help="list up to N different translations of each line"
    )
    parser.add_argument("--json", action="store_true", help="write the lists as JSON Lines")
    parser.add_argument(
        "--beam", type=options.count, metavar="N", help="a wider beam searches longer (default: the model's)"
    )
    options.add_encoding(parser)
    options.add_threads(parser)


def run(args: Namespace) -> None:
    options.check_files(args.output, args.model, args.file)
    file = InputFile(args.file, args.encoding)
    model = Translator.load(args.model, threads=args.threads)
    n = args.nbest or 1
    size = max(1, _TRANSLATIONS_PER_BATCH // n)
    # Whoever writes to a pipe or a terminal may wait for the answer before writing more.
    waits = not stat.S_ISREG((file.path.stat() if file.path else os.fstat(0)).st_mode)
    blocks: Iterable[Iterable[str]] = line_blocks(file) if waits else [lines_of(file)]
    batches = (batch for block in blocks for batch in batched(block, size))
    search = options.given(args, "beam", "threads")
    if args.nbest or args.json:
        lists = (row for batch in batches for row in zip(batch, model.nbest(batch, n, **search), strict=True))
        lines = _json_lines(lists) if args.json else moses_lines(lists)
    else:
        lines = (line for batch in batches for line in model.translate(batch, **search))
    write_lines(args.output, lines, flush=waits)


def _json_lines(lists: Iterable[tuple[str, list[Translation]]]) -> Iterator[str]:
    # `asdict` would copy every link.
    names = [field.name for field in fields(Translation)]
    for source, translations in lists:
        entries = [{name: getattr(found, name) for name in names} for found in translations]
        yield json.dumps({"source": source, "translations": entries}, ensure_ascii=False)
