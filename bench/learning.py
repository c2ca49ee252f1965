"""Learning from corrections, on raw text. SSMT_DATA names the folder of data sets.

A document is translated a sentence at a time, and each reference is then learned. The rival trains on the
corpus and all references so far after every 25 sentences, and has the first model's weights.
"""

import time
import warnings
from argparse import Namespace
from collections import Counter

import numpy as np
import ssmt
from data import Bitext, bitext
from options import base_parser, count, parse
from ssmt.translation.word_choices import CANDIDATES, DOUBTFUL, Choices

# The corpus with its languages and pairs, and the document's folder.
SETTINGS = {
    "emea-3k": ("europarl", "fr", "en", 3_000, "emea"),
    "emea-25k": ("europarl", "fr", "en", 25_000, "emea"),
    "fr-bam": ("small-languages/fr-bam", "fr", "bam", None, "small-languages/fr-bam"),
    "en-yor": ("small-languages/en-yor", "en", "yor", None, "small-languages/en-yor"),
}
RETRAINING_PERIOD = 25
TIMED_PAIRS = 200


def main() -> None:
    parser = base_parser(__doc__)
    parser.add_argument(
        "--tables", nargs="+", choices=["quality", "words", "time"], default=["quality", "words", "time"]
    )
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=SETTINGS)
    parser.add_argument(
        "--split", choices=["test", "dev"], default="test", help="which documents to translate"
    )
    parser.add_argument("--sentences", type=count, default=1_000, help="the first so many of each document")
    parser.add_argument(
        "--sizes", nargs="+", type=count, default=[25_000, 500_000], help="pairs of the timed models"
    )
    parser.add_argument("--corrections", type=count, default=10_000, help="learned before the second timing")
    parser.add_argument(
        "--fit", action="store_true", help="fit the word confidences' weights; give --split dev"
    )
    options = parse(parser, settings=["fr-bam"], sentences=30, sizes=[300], corrections=20)
    warnings.simplefilter("ignore", ssmt.SsmtWarning)
    trained = {name: prepared(name, options) for name in options.settings if options.tables != ["time"]}
    if "quality" in options.tables:
        print("| BLEU | No learning | Retraining | `learn` | Come back, % | Old domain | After |")
        print("|---" * 7 + "|")
        for name, setting in trained.items():
            print(f"| {name} | {' | '.join(quality(name, *setting, options))} |", flush=True)
    if "words" in options.tables:
        word_confidences(trained, fit=options.fit)
    if "time" in options.tables:
        print("\n| ms: median, 95th percentile | `learn` | `complete` | Later: `learn` | `complete` |")
        print("|---" * 5 + "|")
        for size in options.sizes:
            print(f"| {size:,} pairs | {' | '.join(times(size, options))} |", flush=True)


def prepared(name: str, options: Namespace) -> tuple[ssmt.Translator, Bitext, Bitext]:
    folder, source, target, pairs, document = SETTINGS[name]
    corpus = bitext(f"{folder}/train", f"{source}.xz", f"{target}.xz", 300 if options.quick else pairs)
    text = bitext(f"{document}/{options.split}", source, target)
    kept = [pair for pair in text.pairs() if all(map(str.strip, pair))][: options.sentences]
    return (
        ssmt.Translator.train(corpus.pairs(), threads=1),
        corpus,
        Bitext(*map(list, zip(*kept, strict=True))),
    )


def bleu(output: list[str], text: Bitext) -> str:
    return f"{ssmt.evaluate_translation(output, text.targets).bleu:.1f}"


def quality(name: str, model: ssmt.Translator, corpus: Bitext, text: Bitext, options: Namespace) -> list[str]:
    learner, learned, retrained = model, [], []
    for pair in text.pairs():
        learned += learner.translate([pair[0]], threads=1)
        learner = learner.learn([pair], threads=1)
    for start in range(0, len(text), RETRAINING_PERIOD):
        rival = ssmt.Translator.train((corpus + text[:start]).pairs(), tune=False, threads=1)
        retrained += rival.with_weights(model.weights).translate(
            text.sources[start : start + RETRAINING_PERIOD], threads=1
        )
    latest = {" ".join(source.split()): target.strip() for source, target in text.pairs()}
    returned = np.mean([a == b for a, b in zip(learner.translate(latest), latest.values(), strict=True)])
    cells = [bleu(output, text) for output in (model.translate(text.sources), retrained, learned)]
    old = bitext(f"europarl/{options.split}", "fr", "en") if name.startswith("emea") else None
    of_old = [bleu(one.translate(old.sources), old) if old else "" for one in (model, learner)]
    return [*cells, f"{100 * returned:.0f}", *of_old]


def word_confidences(trained: dict[str, tuple[ssmt.Translator, Bitext, Bitext]], *, fit: bool) -> None:
    """A word is right if the reference has it."""
    print(
        "\n| Words | Right, % | Mean confidence | Doubtful, % | Right among those, % |\n" + "|---" * 5 + "|"
    )
    rows, labels = [], []
    for name, (model, _, text) in trained.items():
        confidences, right = [], []
        for line, reference in text.pairs():
            choices = Choices(model.core, line, model.nbest([line], CANDIDATES, threads=1)[0])
            places = ssmt._core.token_offsets(reference, model.core.tokenizer, is_target=True)
            unused, (output, words) = (
                Counter(reference[slice(*at)].lower() for at in places),
                choices.rated(0),
            )
            for word in words:
                right.append(unused[spelling := output[word.start : word.end].lower()] > 0)
                unused[spelling] -= 1
                confidences.append(word.confidence)
            rows += choices.predictors()
        labels += right
        doubtful = np.array(confidences) < DOUBTFUL
        figures = (
            np.mean(right),
            np.mean(confidences),
            doubtful.mean(),
            np.sum(doubtful & right) / max(doubtful.sum(), 1),
        )
        print(f"| {name} | {' | '.join(f'{100 * figure:.0f}' for figure in figures)} |", flush=True)
    if fit:
        from sklearn.linear_model import LogisticRegression

        print("Weights", LogisticRegression(fit_intercept=False).fit(rows, labels).coef_[0].round(2).tolist())


def times(size: int, options: Namespace) -> list[str]:
    """Europarl is learned from and timed in its tokenised form, of which there are enough pairs."""
    model = ssmt.Translator.train(
        bitext("europarl/train.tok", "fr.xz", "en.xz", size).pairs(), tokenized=True, tune=False
    )
    news = sum(
        (bitext(f"news/newstest{year}.tok", "fr", "en") for year in (2010, 2011, 2012)),
        bitext("emea/pool.tok", "fr", "en"),
    )
    pairs = [pair for pair in news.pairs() if all(pair)]
    timed, cells = pairs[-(20 if options.quick else TIMED_PAIRS) :], []
    for learner in (model, model.learn(pairs[: options.corrections])):
        seconds = np.zeros((len(timed), 2))
        for row, (source, target) in zip(seconds, timed, strict=True):
            start = time.perf_counter()
            learner.complete(source, target[: len(target) // 2])
            middle = time.perf_counter()
            learner = learner.learn([(source, target)])
            row[:] = time.perf_counter() - middle, middle - start
        cells += ["{:.1f}, {:.1f}".format(*np.percentile(1000 * column, [50, 95])) for column in seconds.T]
    return cells


if __name__ == "__main__":
    main()
