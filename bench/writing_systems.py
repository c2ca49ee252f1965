"""What the tokeniser's rules for writing systems gain, each against the other way of making tokens.

SSMT_DATA names the folder of data sets. Every figure is from one run, with sacreBLEU's default settings.

`case` trains on Cherokee and English in both directions, without monolingual text. `apostrophes` trains with
the apostrophe as a letter and as the sign of a clitic, and marks the one that the corpus chooses. `spans`
projects labelled spans into Chinese and Japanese, with their given segmentation and with the spaces removed.
`unspaced` trains on Chinese novels by words and by characters, and scores their first four chapters.
"""

import json
import re
import warnings
from argparse import Namespace
from collections.abc import Iterator
from itertools import accumulate, groupby
from unittest import mock

import data
import sacrebleu
import ssmt
from data import Bitext
from options import base_parser, count, parse
from report import OURS, Figure, Report
from ssmt.data.tokenizers import tokenizer_for
from ssmt.projection.projector import Projector
from ssmt.projection.schemes import decode

JOBS = ("case", "apostrophes", "spans", "unspaced")
APOSTROPHE_SETS = ("gn-es", "es-gn", "aym-es", "es-aym", "bam-fr", "fr-en")
# These many lines at the end of each set are for development.
SPAN_DEV_LINES = {"zh": 300, "ja": 150}
CHAPTERS, DEV_CHAPTERS = 24, 4

Span = tuple[int, int, str]


def parse_options() -> Namespace:
    parser = base_parser(__doc__)
    add = parser.add_argument
    add("--jobs", nargs="+", choices=JOBS, default=JOBS, help="what to measure")
    add("--split", choices=("dev", "test"), default="test", help="what `case` and `spans` score")
    add("--sets", nargs="+", choices=APOSTROPHE_SETS, default=APOSTROPHE_SETS, help="for `apostrophes`")
    add("--pairs", type=count, default=12_000, help="the most pairs to train on")
    add("--lines", type=count, default=1_000, help="the most lines to score")
    return parse(parser, sets=["gn-es"], pairs=100, lines=20)


def main() -> None:
    options, report = parse_options(), Report(None)
    warnings.simplefilter("ignore", ssmt.SsmtWarning)
    for job in options.jobs:
        measure = {"case": case, "apostrophes": apostrophes, "spans": spans, "unspaced": unspaced}[job]
        for figure in measure(options):
            report.add(figure)
    print(report.table())


def small_language(pair: str, part: str, lines: int) -> Bitext:
    source, target = pair.split("-")
    folders = {"chr": "chr-en", "gn": "es-gn", "aym": "es-aym", "bam": "fr-bam"}
    folder = folders.get(source) or folders.get(target)
    stem, packed = f"small-languages/{folder}" if folder else "europarl", ".xz" if part == "train" else ""
    return data.bitext(f"{stem}/{part}", source + packed, target + packed)[:lines]


def scores(case: str, model: ssmt.Translator, text: Bitext, tokenize: str = "13a") -> Iterator[Figure]:
    output = model.translate(text.sources)
    yield Figure(case, "BLEU", OURS, sacrebleu.corpus_bleu(output, [text.targets], tokenize=tokenize).score)
    yield Figure(case, "chrF", OURS, sacrebleu.corpus_chrf(output, [text.targets]).score)


def untuned(text: Bitext, tokenizer: str) -> ssmt.Translator:
    """The weights are the default ones, so that the noise of tuning does not hide a small difference."""
    with mock.patch("ssmt.translation.training.tokenizer_for", return_value=tokenizer):
        return ssmt.Translator.train(text.pairs(), tune=False)


def case(options: Namespace) -> Iterator[Figure]:
    for pair in ("chr-en", "en-chr"):
        train, dev = small_language(pair, "train", options.pairs), small_language(pair, "dev", options.lines)
        model = ssmt.Translator.train(train.pairs(), dev.pairs())
        yield from scores(pair, model, small_language(pair, options.split, options.lines))


def apostrophes(options: Namespace) -> Iterator[Figure]:
    for pair in options.sets:
        train, dev = small_language(pair, "train", options.pairs), small_language(pair, "dev", options.lines)
        learned = tokenizer_for(ssmt.Corpus(train.pairs()), raw=True)
        setting = f"{'target' if pair.startswith('es') else 'source'}:apostrophe-letter"
        clitic = learned.replace(f" {setting}", "")
        for name, tokenizer in (("letter", f"{clitic} {setting}"), ("clitic", clitic)):
            chosen = ", chosen" if (setting in tokenizer) == (setting in learned) else ""
            yield from scores(f"{pair}, {name}{chosen}", untuned(train, tokenizer), dev)


def labelled_sentences(name: str, joiner: str) -> list[tuple[str, list[Span]]]:
    """Each sentence of a CoNLL file, with its spans in characters."""
    sentences = []
    for has_text, lines in groupby(data.lines(name), bool):
        if has_text:
            words, tags = zip(*(line.split("\t") for line in lines), strict=True)
            starts = [0, *accumulate(len(word + joiner) for word in words)]
            found = [(starts[start], starts[end] - len(joiner), label) for start, end, label in decode(tags)]
            sentences.append((joiner.join(words), found))
    return sentences


def spans(options: Namespace) -> Iterator[Figure]:
    for language, dev_lines in SPAN_DEV_LINES.items():
        sources = labelled_sentences(f"projection/slots-{language}/source.conll", " ")[-options.pairs :]
        scored = slice(-dev_lines, None) if options.split == "dev" or options.quick else slice(-dev_lines)
        for name, joiner, tokenizer in (
            ("segmented", " ", "whitespace"),
            ("words", "", "unicode-2"),
            ("characters", "", "unicode-2 target:characters"),
        ):
            targets = labelled_sentences(f"projection/slots-{language}/target.gold.conll", joiner)
            targets = targets[-options.pairs :]
            pairs = [(source, target) for (source, _), (target, _) in zip(sources, targets, strict=True)]
            with mock.patch("ssmt.alignment.training.tokenizer_for", return_value=tokenizer):
                aligner = ssmt.Aligner.train(pairs, raw=not joiner)
            asked = ([span[:2] for span in row] for _, row in sources)
            places = list(Projector(aligner).spans(pairs, asked, disjoint=True))
            right = total = 0
            for (_, row), found, (_, gold) in list(zip(sources, places, targets, strict=True))[scored]:
                given = {(at.start, at.end, span[2]) for span, at in zip(row, found, strict=True) if at}
                right, total = right + len(given & set(gold)), total + len(given) + len(gold)
            yield Figure(f"slots-{language}, {name}", "Span F1", OURS, 200 * right / total)


def chapters(numbers: range) -> Bitext:
    """The sentences of these chapters, paired by their gold links."""
    text = Bitext([], [])
    for stem in (f"documents/mac/{number:03}" for number in numbers):
        chinese, english = data.lines(f"{stem}.zh"), data.lines(f"{stem}.en")
        for bead in data.lines(f"{stem}.gold"):
            sources, targets = map(json.loads, re.findall(r"\[.*?\]", bead))
            if sources and targets:
                text.sources.append("".join(chinese[index] for index in sources))
                text.targets.append(" ".join(english[index] for index in targets))
    return text


def unspaced(options: Namespace) -> Iterator[Figure]:
    train = chapters(range(DEV_CHAPTERS + 1, CHAPTERS + 1))[: options.pairs]
    dev = chapters(range(1, DEV_CHAPTERS + 1))[: options.lines]
    for pair, side, tokenize in (("zh-en", "source", "13a"), ("en-zh", "target", "zh")):
        for name, tokenizer in (("words", "unicode-2"), ("characters", f"unicode-2 {side}:characters")):
            yield from scores(f"{pair}, {name}", untuned(train, tokenizer), dev, tokenize)
        train, dev = Bitext(train.targets, train.sources), Bitext(dev.targets, dev.sources)


if __name__ == "__main__":
    main()
