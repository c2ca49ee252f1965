"""The quality of ssmt's translations of held-out Django messages, compared with copying and a fuzzy match.

The distinct messages of a language are shuffled and cut into tenths. One tenth becomes an empty catalogue;
the others are the corpus and the translation memory. Settings are chosen on the dev tenth, and the test
tenth is reported. Needs Django, and gettext's msgfmt.
"""

import random
import re
import subprocess
import sys
import warnings
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import polib
import ssmt
from options import common_parser, parse
from report import OURS, Figure, Report

LANGUAGES = ("fr", "de", "ru")
TENTHS = {"test": 0, "dev": 1}
COPY, NEAREST = "copying the source", "the nearest match"
# This pattern is independent of ssmt's own placeholder rules, so that it can reveal their mistakes.
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[\d.]*[a-z%]|\{\w*\}|</?\w[^>]*>|https?://[^\s\"<]*\w")


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (COPY, NEAREST, OURS))
    parser.add_argument("--languages", nargs="+", default=LANGUAGES, help="from English into these")
    parser.add_argument("--tenth", choices=TENTHS, default="test", help="which messages to hold out")
    return parse(parser, languages=["fr"])


def main() -> None:
    options = parse_options()
    warnings.simplefilter("ignore", ssmt.SsmtWarning)
    report = Report(options.json)
    for language in options.languages:
        with TemporaryDirectory() as folder:
            measure(report, language, options, Path(folder))
    report.add_mean("All", options.languages, "chrF")
    print(report.table())


def measure(report: Report, language: str, options: Namespace, folder: Path) -> None:
    header, entries = django_messages(language)
    messages = sorted({entry.msgid for entry in entries})
    random.Random(1).shuffle(messages)
    held_out = set(messages[TENTHS[options.tenth] :: 10])
    wanted = [entry for entry in entries if entry.msgid in held_out]
    # A held-out plural can also be a message of its own.
    texts = held_out | {entry.msgid_plural for entry in wanted if entry.msgid_plural}
    known = [entry for entry in entries if not {entry.msgid, entry.msgid_plural} & texts]
    write(folder / "memory.po", header, known)
    write(folder / "empty.po", header, [emptied(entry) for entry in wanted])

    corpus = ssmt.Corpus.read(folder / "memory.po")
    sources, references = zip(*(pair for entry in wanted for pair in forms(entry)), strict=True)
    memory = dict(corpus)
    outputs = {COPY: list(sources)}
    if NEAREST in options.systems:
        outputs[NEAREST] = [memory[get_close_matches(source, memory, 1, 0)[0]] for source in sources]
    if OURS in options.systems:
        model = ssmt.Translator.train(corpus, source_lang="en", target_lang=language)
        filled = folder / "filled.po"
        ssmt.translate_catalogue(model, folder / "empty.po", filled, memory=folder / "memory.po")
        outputs[OURS] = [text for entry in polib.pofile(str(filled)) for _, text in forms(entry)]
        report.add(Figure(language, "Errors from msgfmt", OURS, msgfmt_errors(filled)))
    for system in options.systems:
        chrf = ssmt.evaluate_translation(outputs[system], list(references), target_lang=language).chrf
        report.add(Figure(language, "chrF", system, chrf, note=f"{len(sources)} texts"))
        kept = [
            Counter(PLACEHOLDER.findall(source)) == Counter(PLACEHOLDER.findall(output))
            for source, output in zip(sources, outputs[system], strict=True)
            if PLACEHOLDER.search(source + output)
        ]
        share = 100 * sum(kept) / len(kept)
        report.add(Figure(language, "Placeholders right, %", system, share, note=f"{len(kept)} texts"))


def django_messages(language: str) -> tuple[dict[str, str], list[polib.POEntry]]:
    """The main catalogue's header, and the first translation of each message in each context."""
    root = Path(django.__file__).parent
    header = polib.pofile(str(root / "conf/locale" / language / "LC_MESSAGES/django.po")).metadata
    count = int(re.findall(r"\d+", header["Plural-Forms"])[0])
    entries: dict[tuple[str | None, str], polib.POEntry] = {}
    for path in sorted(root.glob(f"**/{language}/LC_MESSAGES/*.po")):
        for entry in polib.pofile(str(path)).translated_entries():
            # The French catalogues have one more plural form than their header allows.
            entry.msgstr_plural = {form: text for form, text in entry.msgstr_plural.items() if form < count}
            entries.setdefault((entry.msgctxt, entry.msgid), entry)
    return header, list(entries.values())


def emptied(entry: polib.POEntry) -> polib.POEntry:
    kept = {name: getattr(entry, name) for name in ("msgctxt", "msgid", "msgid_plural", "flags")}
    return polib.POEntry(**kept, msgstr_plural=dict.fromkeys(entry.msgstr_plural, ""))


def forms(entry: polib.POEntry) -> Iterator[tuple[str, str]]:
    """The source text and the translation of a message, or of each of its plural forms."""
    if not entry.msgid_plural:
        yield entry.msgid, entry.msgstr
    for form, text in sorted(entry.msgstr_plural.items()):
        yield entry.msgid_plural if form else entry.msgid, text


def write(path: Path, header: dict[str, str], entries: list[polib.POEntry]) -> None:
    catalogue = polib.POFile()
    catalogue.metadata = header
    catalogue.extend(entries)
    catalogue.save(str(path))


def msgfmt_errors(path: Path) -> int:
    command = ["msgfmt", "--check", "--use-fuzzy", "-o", path.with_suffix(".mo"), path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    sys.stderr.write(done.stderr)
    return max(1, done.stderr.count(path.name)) if done.returncode else 0


if __name__ == "__main__":
    main()
