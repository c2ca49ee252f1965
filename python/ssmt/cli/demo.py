"""Train a translator on the translations that ship with Django, and translate
messages that it has not seen, without and with them as source text. With
under a thousand pairs, it stands for a small language. Needs the 'demo' extra.

examples:
  ssmt demo
  ssmt demo --target-lang ru -o en-ru.ssmt
"""

import warnings
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

import ssmt
from ssmt.cli import options
from ssmt.errors import InputError, SsmtWarning
from ssmt.runtime.output import write_lines

# Every tenth message is held out as test data, and a few of those are shown, to fit on one screen.
_HELD_OUT_EVERY = 10
_SHOWN = 5


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--target-lang", default="fr", metavar="L", help="the language to translate into (default: fr)"
    )
    parser.add_argument("-o", "--output", metavar="MODEL", help="save the translator in this file")
    options.add_threads(parser)


def run(args: Namespace) -> None:
    options.check_files(args.output)
    django = find_spec("django")
    if django is None or django.origin is None:
        raise InputError("the demo's text comes from Django; install it with 'pip install django'")
    with warnings.catch_warnings():
        # The user can do nothing about warnings that the catalogues are small and partly untranslated.
        warnings.simplefilter("ignore", SsmtWarning)
        pairs = list(dict(ssmt.Corpus.read(Path(django.origin).parent, target_lang=args.target_lang)).items())
        corpus = ssmt.Corpus(pair for index, pair in enumerate(pairs, 1) if index % _HELD_OUT_EVERY)
        unseen = dict(pairs[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY])
        model, adapted = (
            ssmt.Translator.train(
                corpus, source_text=text, source_lang="en", target_lang=args.target_lang, threads=args.threads
            )
            for text in ((), unseen)
        )
    if args.output:
        model.save(args.output, threads=args.threads)

    lines = [f"Trained on {len(corpus):,} of Django's messages. Some of the {len(unseen)} others:", ""]
    shown = [source for source in unseen if 4 <= len(source.split()) <= 9][:_SHOWN]
    for source, output in zip(shown, model.translate(shown), strict=True):
        lines += [f"  English  {source}", f"  ssmt     {output}", f"  Django   {unseen[source]}", ""]
    for name, outputs in [
        ("copying the English", list(unseen)),
        ("the translator", model.translate(unseen)),
        ("with the English as source text", adapted.translate(unseen)),
    ]:
        scores = ssmt.evaluate_translation(outputs, list(unseen.values()), target_lang=args.target_lang)
        lines.append(f"chrF {scores.chrf:5.1f}  {name}")
    write_lines(None, lines)
