"""How often a translation loses or invents a negation, and how many such cases the confidence points out.

The checker has its own lists of negation words, and shares nothing with ssmt. It counts a case only if the
reference agrees with the source. One model is trained on raw Europarl, from the folder that SSMT_DATA names.
The others are trained on three fifths of the messages of Django, or of the programs whose catalogues are in
--locales; another fifth is for development, and the last is reported. Needs Django.
"""

import random
import re
import shlex
import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import polib
from data import Bitext, bitext
from options import base_parser
from sacrebleu import BLEU

NEGATION = {
    "en": r"\b(not|no|never|nothing|none|nobody|nowhere|neither|nor|cannot|without)\b|n['’]t\b",
    "fr": r"\b(ne|pas|non|jamais|rien|aucune?|ni|nulle|nul|sans)\b|\bn['’]",
    "de": r"\b(nicht|nichts|kein\w*|nie|niemals|niemand\w*|nirgend\w*|weder|nein|ohne)\b",
    "ja": r"ません|ない|なかっ|なく|なし|無し|[^ま必]ず|いいえ",
}
PROGRAMS = ("coreutils", "glib20", "gtk30", "bash")
# Longer messages are pages of help.
LONGEST_MESSAGE = 200
TATOEBA_DEV = 2_000

# The languages, the corpus, and the sets to translate by name.
System = tuple[str, str, Bitext, dict[str, Bitext]]


def main() -> None:
    parser = base_parser(__doc__)
    parser.add_argument("--dev", action="store_true", help="translate the dev sets, not the test sets")
    parser.add_argument("--program", default=f"{sys.executable} -m ssmt", help="to measure another release")
    parser.add_argument("--locales", type=Path, default="/usr/share/locale", help="a folder of catalogues")
    parser.add_argument("--show", action="store_true", help="also print each case, to standard error")
    options = parser.parse_args()
    print("| Set | Lines | Lost | Invented | In the least confident tenth | BLEU |")
    print("|---" * 6 + "|")
    for source, target, corpus, sets in systems(options):
        with TemporaryDirectory() as folder:
            for name, lines in (("sources", corpus.sources), ("targets", corpus.targets)):
                Path(folder, name).write_text("\n".join(lines) + "\n", encoding="utf-8")
            run(options, f"train sources targets -o model {'--no-tune' * options.quick}", folder)
            for name, text in sets.items():
                output = run(options, "translate model --confidence", folder, text.sources)
                rated = [(line, float(value)) for line, value in (row.rsplit("\t", 1) for row in output)]
                print(f"| {name} | {measured(text, rated, source, target, show=options.show)} |", flush=True)


def systems(options: Namespace) -> Iterator[System]:
    tatoeba, lines = bitext("tatoeba/test", "fr", "en"), 50 if options.quick else None
    sets = {
        "Tatoeba": (tatoeba[:TATOEBA_DEV] if options.dev else tatoeba[TATOEBA_DEV:])[:lines],
        "Medicine": bitext("emea/dev" if options.dev else "emea/test", "fr", "en")[:lines],
    }
    yield "fr", "en", bitext("europarl/train", "fr.xz", "en.xz", 300 if options.quick else 25_000), sets
    for language in ("ja",) if options.quick else ("ja", "de"):
        catalogues = {"Django": sorted(Path(django.__file__).parent.glob(f"**/{language}/LC_MESSAGES/*.mo"))}
        paths = [options.locales / language / "LC_MESSAGES" / f"{program}.mo" for program in PROGRAMS]
        if all(path.exists() for path in paths) and not options.quick:
            catalogues["Programs"] = paths
        for name, files in catalogues.items():
            pairs = messages(files)
            corpus = Bitext(
                *map(list, zip(*(pair for at, pair in enumerate(pairs) if at % 5 > 1), strict=True))
            )
            held_out = Bitext(*map(list, zip(*pairs[options.dev :: 5], strict=True)))
            yield "en", language, corpus, {f"{name}, {language}": held_out}


def messages(paths: Iterable[Path]) -> list[tuple[str, str]]:
    """The first translation of each message, each on one line, in a random order."""
    found: dict[str, str] = {}
    for entry in (entry for path in paths for entry in polib.mofile(str(path))):
        if entry.msgstr and len(entry.msgid) < LONGEST_MESSAGE:
            found.setdefault(" ".join(entry.msgid.split()), " ".join(entry.msgstr.split()))
    pairs = sorted(pair for pair in found.items() if all(pair))
    random.Random(1).shuffle(pairs)
    return pairs


def run(options: Namespace, arguments: str, folder: str, lines: Iterable[str] = ()) -> list[str]:
    command, text = (
        [*shlex.split(options.program), *arguments.split()],
        "".join(f"{line}\n" for line in lines),
    )
    done = subprocess.run(command, input=text, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout.split("\n")[:-1]


def is_negative(line: str, language: str) -> bool:
    return bool(re.search(NEGATION[language], line, re.IGNORECASE))


def measured(text: Bitext, rated: list[tuple[str, float]], source: str, target: str, *, show: bool) -> str:
    least_confident = set(sorted(range(len(text)), key=lambda at: rated[at][1])[: len(text) // 10])
    cases: dict[int, bool] = {}
    for at, ((line, reference), (output, confidence)) in enumerate(zip(text.pairs(), rated, strict=True)):
        if is_negative(line, source) == is_negative(reference, target) != is_negative(output, target):
            cases[at] = is_negative(line, source)
            if show:
                print(line, output, confidence, sep="\t", file=sys.stderr)
    metric = BLEU(tokenize="char" if target == "ja" else "13a", force=True)
    bleu, lost = (
        metric.corpus_score([output for output, _ in rated], [text.targets]).score,
        sum(cases.values()),
    )
    return (
        f"{len(text):,} | {lost} | {len(cases) - lost} | {len(least_confident & cases.keys())} | {bleu:.2f}"
    )


if __name__ == "__main__":
    main()
