"""Translate text, a sentence or more a line, or fill in a PO or XLIFF file.
Through a pipe, each line of text is answered as it arrives. Placeholders, tags
and URLs come out as they went in, and quantities keep their value.

A catalogue gets its missing translations, which are marked as needing
review. Everything else in it stays as it is.

With --nbest, each translation is a line in Moses' format, best first:
  sentence number ||| text ||| name= value ... ||| score ||| links
Sentences and the tokens that links join are counted from 0. With --json, each
input line gives one object, with "source" and its "translations". Each of
those lists its "guesses": words that were translated without a pair to go by.

With --confidence, each line ends in a tab and a number from 0 to 1, which is
higher for better translations. With --json, it is the object's "confidence".

With --adapt, the model first learns from the text that it is to translate, as
'ssmt adapt' does. The model's file is not changed.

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
from collections.abc import Callable, Iterable
from dataclasses import fields
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from ssmt import _core
from ssmt.cli import options
from ssmt.data.dictionary import read_dictionary
from ssmt.errors import InputError
from ssmt.formats.readers import is_catalogue
from ssmt.formats.structured import prose_blocks
from ssmt.runtime.cluster import connected
from ssmt.runtime.files import InputFile
from ssmt.runtime.output import block_writer
from ssmt.translation.decoding import Batch, Output, Search, TranslatedLine, as_lines, as_moses_lists, decode
from ssmt.translation.glossary import Glossary
from ssmt.translation.translation_memory import Memory
from ssmt.translation.translator import Translator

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
        help="a one-file corpus whose exact matches win and near ones are repaired; may be repeated",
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
        "--adapt", action="store_true", help="first learn from the text itself, and from any further text"
    )
    options.add_text(group, "source")
    options.add_text(group, "target")
    group = parser.add_argument_group("languages, where neither the model nor the catalogue names them")
    group.add_argument("--source-lang", metavar="L", help="chooses a side of a memory or a glossary")
    group.add_argument(
        "--target-lang", metavar="L", help="chooses the other side, and a template's plural forms"
    )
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
    glossary = Glossary(read_dictionary(args.glossary, **reading)) if args.glossary else None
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
        output, memories = args.output or "-", args.memory or ()
        settings = options.given(args, "beam", "threads")
        translate_catalogue(
            model, args.file, output, memory=memories, glossary=glossary, **reading, **settings
        )
        return
    if args.nbest or args.json:
        options.refuse_if_given(args, ["memory"], "gives no scores for --nbest or --json to list")
    memory = Memory.read(*args.memory, **reading) if args.memory else None
    search = Search(args.nbest or 1, args.beam, glossary, memory, with_confidence=args.confidence)
    with connected(args.scheduler) as client:
        _translate_lines(args, file, model, search, client)


def _translate_lines(
    args: Namespace, file: InputFile, model: Translator, search: Search, client: "Client | None"
) -> None:
    # Whoever writes to a pipe or a terminal may wait for the answer before writing more.
    waits = client is None and not stat.S_ISREG((file.path.stat() if file.path else os.fstat(0)).st_mode)
    blocks: Iterable[Iterable[str]] = (
        prose_blocks(file) if waits else [chain.from_iterable(prose_blocks(file))]
    )
    if args.adapt:
        blocks = [document := [line for block in blocks for line in block]]
        model = _adapted(args, model, document, client)
    output: Output[bytes] = as_moses_lists if args.nbest and not args.json else partial(_as_text, args.json)
    with block_writer(args.output, flush=waits) as write:
        first = 0
        for block in blocks:
            first += decode(
                model, block, search, output, write, first=first, threads=args.threads, client=client
            )


def _adapted(args: Namespace, model: Translator, document: list[str], client: "Client | None") -> Translator:
    from ssmt.semisupervised.adaptation.methods import adapt

    if not any(map(str.strip, document)):
        return model
    sources, targets = (options.read_text(args, paths) for paths in (args.source_text, args.target_text))
    return adapt(
        model, source_text=[*sources, *document], target_text=targets, threads=args.threads, client=client
    )


def _as_text(
    is_json: bool,
    core: _core.Translator,
    job: _core.Job,
    search: Search,
    batch: Batch,
    take: Callable[[bytes], object],
) -> None:
    def written(line: TranslatedLine) -> str:
        if not is_json:
            return f"{line.text}\t{line.confidence:.3f}\n" if search.with_confidence else f"{line.text}\n"
        # `asdict` would copy every link.
        entries = [{field.name: getattr(one, field.name) for field in fields(one)} for one in line.nbest]
        for entry in entries:
            entry["guesses"] = [guess._asdict() for guess in entry["guesses"]]
        rating = {"confidence": line.confidence} if search.with_confidence else {}
        return (
            json.dumps({"source": line.source, "translations": entries, **rating}, ensure_ascii=False) + "\n"
        )

    as_lines(core, job, search, batch, lambda lines: take("".join(map(written, lines)).encode()))
