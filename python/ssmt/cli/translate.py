"""Translate text, a sentence or more a line, or fill in a PO or XLIFF file.
Through a pipe, each line of text is answered as it arrives. Placeholders, tags,
URLs and numbers come out as they went in.

A catalogue is written again with its missing translations, which are marked as
needing review. Everything else in it stays as it is.

With --nbest, each translation is a line in Moses' format, best first:
  sentence number ||| text ||| name= value ... ||| score ||| links
Sentences and the tokens that links join are counted from 0. With --json, each
input line gives one object, with "source" and its "translations".

With --confidence, each line ends in a tab and a number from 0 to 1, which is
higher for better translations. With --json, it is the object's "confidence".

With --adapt, the model first learns from the text that it is to translate, as
'ssmt adapt' would have it do. The model's file is not changed.

examples:
  ssmt translate fr-en.ssmt test.fr -o test.en
  echo "Bonjour." | ssmt translate fr-en.ssmt
  ssmt translate fr-en.ssmt test.fr --nbest 10 --json
  ssmt translate fr-en.ssmt leaflet.fr --adapt --target-text leaflets.en
  ssmt translate en-fr.ssmt app.pot -o fr.po --memory old.po --glossary terms.tsv
"""

import json
import os
import stat
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import fields
from functools import partial
from typing import TYPE_CHECKING, Any

from ssmt.cli import options
from ssmt.data.dictionary import read_dictionary
from ssmt.errors import InputError
from ssmt.formats.lines import line_blocks, lines_of
from ssmt.formats.readers import is_catalogue
from ssmt.runtime.cluster import connected
from ssmt.runtime.files import InputFile
from ssmt.runtime.output import block_writer, write_lines
from ssmt.translation.glossary import Glossary
from ssmt.translation.translation_memory import Memory
from ssmt.translation.translator import Translation, Translator, in_batches

if TYPE_CHECKING:
    from distributed import Client


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="from 'ssmt train' or 'ssmt adapt'")
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="(default: standard input)")
    options.add_output(parser)
    parser.add_argument("--glossary", metavar="FILE", help="terms and the translations that they must get")
    parser.add_argument(
        "--memory",
        action="append",
        metavar="FILE",
        help="a one-file corpus whose exact matches win over the model; may be repeated, best first",
    )
    parser.add_argument(
        "--nbest", type=options.count, metavar="N", help="list up to N different translations of each line"
    )
    parser.add_argument("--json", action="store_true", help="write the lists as JSON Lines")
    parser.add_argument("--confidence", action="store_true", help="rate each line's best translation")
    parser.add_argument(
        "--beam", type=options.count, metavar="N", help="a wider beam searches longer (default: the model's)"
    )
    group = parser.add_argument_group("adaptation")
    group.add_argument(
        "--adapt", action="store_true", help="learn from the text first, and from any of these:"
    )
    options.add_text(group, "source")
    options.add_text(group, "target")
    group = parser.add_argument_group("languages, where neither the model nor the catalogue names them")
    group.add_argument("--source-lang", metavar="L", help="chooses a side of a memory or a glossary")
    group.add_argument("--target-lang", metavar="L", help="likewise, and a template's plural forms")
    options.add_encoding(parser)
    options.add_threads(parser)
    options.add_scheduler(parser, "translate")


def run(args: Namespace) -> None:
    texts = [*args.source_text, *args.target_text]
    options.check_files(args.output, args.model, args.file, args.glossary, *args.memory or [], *texts)
    if texts and not args.adapt:
        raise InputError("--source-text and --target-text are for adapting; add --adapt")
    if args.confidence and args.nbest and not args.json:
        raise InputError("Moses' n-best format has no place for --confidence; add --json")
    file = InputFile(args.file, args.encoding)
    model = Translator.load(args.model, threads=args.threads)
    source, target = model.languages(args.source_lang, args.target_lang)
    reading = {"source_lang": source, "target_lang": target, "encoding": args.encoding}
    search = options.given(args, "beam")
    if args.glossary:
        search["glossary"] = Glossary(read_dictionary(args.glossary, **reading))
    if is_catalogue(file):
        from ssmt.catalogues.translation import translate_catalogue

        if args.nbest or args.json:
            raise InputError(
                f"{file.name}: a catalogue takes one translation a message; leave out --nbest and --json"
            )
        if args.confidence or args.scheduler is not None:
            raise InputError(f"{file.name}: --confidence and --scheduler take plain text; leave them out")
        if args.adapt:
            raise InputError(f"{file.name}: --adapt takes plain text; make a model with 'ssmt adapt' first")
        search["threads"] = args.threads
        translate_catalogue(
            model, args.file, args.output or "-", memory=args.memory or (), **reading, **search
        )
        return
    if args.nbest or args.json:
        options.refuse(args, ["memory"], "gives no scores for --nbest or --json to list")
    elif args.memory:
        search["memory"] = Memory.read(*args.memory, **reading)
    with connected(args.scheduler) as client:
        _translate_lines(args, file, model, search, client)


def _translate_lines(
    args: Namespace, file: InputFile, model: Translator, search: dict[str, Any], client: "Client | None"
) -> None:
    n, where = args.nbest or 1, {"threads": args.threads, "client": client}
    # Whoever writes to a pipe or a terminal may wait for the answer before writing more.
    waits = client is None and not stat.S_ISREG((file.path.stat() if file.path else os.fstat(0)).st_mode)
    blocks: Iterable[Iterable[str]] = line_blocks(file) if waits else [lines_of(file)]
    if args.adapt:
        blocks = [document := [line for block in blocks for line in block]]
        model = _adapted(args, model, document, where)
    if args.nbest and not args.json:
        with block_writer(args.output, flush=waits) as write:
            first = 0
            for block in blocks:
                first += model.write_moses_lists(block, n, write, first=first, **search, **where)
        return
    if args.json:
        work = partial(_json_lines, model, n, args.confidence, **search)
    else:
        work = (
            partial(_rated_lines, model, **search) if args.confidence else partial(model.translate, **search)
        )
    lines = (line for block in blocks for line in in_batches(work, block, n, **where))
    write_lines(args.output, lines, flush=waits)


def _adapted(args: Namespace, model: Translator, document: list[str], where: dict[str, Any]) -> Translator:
    from ssmt.semisupervised.adaptation.methods import adapt

    if not any(map(str.strip, document)):
        return model
    sources, targets = (options.read_text(args, paths) for paths in (args.source_text, args.target_text))
    return adapt(model, source_text=[*sources, *document], target_text=targets, **where)


def _rated_lines(model: Translator, lines: list[str], **search: Any) -> list[str]:
    return [f"{text}\t{number:.3f}" for text, number in model.translate_with_confidence(lines, **search)]


def _json_lines(model: Translator, n: int, rated: bool, lines: list[str], **search: Any) -> list[str]:
    # `asdict` would copy every link.
    names = [field.name for field in fields(Translation)]
    objects: list[dict[str, Any]] = [
        {"source": source, "translations": [{name: getattr(one, name) for name in names} for one in found]}
        for source, found in zip(lines, model.nbest(lines, n, **search), strict=True)
    ]
    if rated:
        for entry, (_, number) in zip(objects, model.translate_with_confidence(lines, **search), strict=True):
            entry["confidence"] = number
    return [json.dumps(entry, ensure_ascii=False) for entry in objects]
