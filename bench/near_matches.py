"""The chrF of repaired near matches, against the model alone and the match alone, on Django's catalogues.

Each tenth of a language's messages is held out in turn. The others are the corpus and the translation memory.
The held-out messages that have a near match, and no exact one, are scored together. Settings are chosen on
the dev languages. Needs Django.
"""

import random
import warnings
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import polib
import ssmt
from catalogues import django_messages, emptied, forms, write
from options import common_parser, count, parse
from report import OURS, Figure, Report
from ssmt.catalogues.translation import open_catalogue, suggest

LANGUAGES = {"dev": ("es", "pl", "tr"), "test": ("fr", "de", "ru", "ja")}
MODEL, MATCH, REFERENCE = "the model alone", "the match alone", "reference"


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,))
    parser.add_argument("--split", choices=LANGUAGES, default="test", help="which languages to score")
    parser.add_argument("--languages", nargs="+", help="from English into these, in place of the split's")
    parser.add_argument("--tenths", type=count, default=10, help="hold out only this many of the tenths")
    parser.add_argument("--no-tune", action="store_true", help="train with the default weights")
    return parse(parser, languages=["es"], tenths=1, no_tune=True)


def main() -> None:
    options = parse_options()
    warnings.simplefilter("ignore", ssmt.SsmtWarning)
    print(f"Django {django.__version__}")
    report, languages = Report(options.json), options.languages or LANGUAGES[options.split]
    for language in languages:
        texts = defaultdict(list)
        for tenth in range(min(options.tenths, 10)):
            with TemporaryDirectory() as folder:
                for row in translations(language, tenth, Path(folder), tune=not options.no_tune):
                    for system, text in row.items():
                        texts[system].append(text)
        for system in (MODEL, MATCH, OURS):
            chrf = ssmt.evaluate_translation(texts[system], texts[REFERENCE], target_lang=language).chrf
            report.add(Figure(language, "chrF", system, chrf, note=f"{len(texts[system])} texts"))
    report.add_mean("All", languages, "chrF")
    print(report.table())


def translations(language: str, tenth: int, folder: Path, *, tune: bool) -> Iterator[dict[str, str]]:
    """What each system gives for each message of the tenth that has a near match."""
    header, entries = django_messages(language)
    held_out, known = divided(entries, tenth)
    write(folder / "memory.po", header, known)
    write(folder / "empty.po", header, [emptied(entry) for entry in held_out])
    corpus = ssmt.Corpus.read(folder / "memory.po")
    model = ssmt.Translator.train(corpus, source_lang="en", target_lang=language, tune=tune, threads=1)
    memory, messages = ssmt.Memory(corpus), open_catalogue(model, folder / "empty.po").messages
    references = {
        (entry.msgctxt, entry.msgid, form): text
        for entry in held_out
        for form, (_, text) in enumerate(forms(entry))
    }
    alone, repaired = suggest(model, messages, threads=1), suggest(model, messages, memory, threads=1)
    for message, guess, suggestion in zip(messages, alone, repaired, strict=True):
        plural = message.plural
        key = (message.context, plural.one, plural.form) if plural else (message.context, message.text, 0)
        near = memory.near(message.text, 1, plural=plural)
        if near and near[0].score < 1 and key in references:
            yield {
                REFERENCE: references[key],
                MATCH: near[0].target,
                MODEL: guess.text if guess else "",
                OURS: suggestion.text if suggestion else "",
            }


def divided(entries: list[polib.POEntry], tenth: int) -> tuple[list[polib.POEntry], list[polib.POEntry]]:
    """The entries of one tenth of the messages, and the entries that share no text with them."""
    messages = sorted({entry.msgid for entry in entries})
    random.Random(1).shuffle(messages)
    chosen = set(messages[tenth::10])
    held_out = [entry for entry in entries if entry.msgid in chosen]
    texts = chosen | {entry.msgid_plural for entry in held_out if entry.msgid_plural}
    return held_out, [entry for entry in entries if not {entry.msgid, entry.msgid_plural} & texts]


if __name__ == "__main__":
    main()
