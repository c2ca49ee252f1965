"""How well `Translator.translate_with_confidence` predicts each sentence's chrF, on raw text.

SSMT_DATA names the folder of data sets. One model is trained on Europarl and one on German captions.
"""

import numpy as np
from data import bitext
from options import base_parser
from sacrebleu import CHRF
from ssmt import Translator
from ssmt.translation.decoding import Search, as_lines, decode

# The corpus, its pairs and languages, and by domain a dev set and a test set.
SYSTEMS = {
    ("europarl/train", 25_000, "fr"): {
        "Europarl": ("europarl/dev", "europarl/test"),
        "News": ("news/newstest2010", "news/newstest2012"),
        "Medicine": ("emea/dev", "emea/test"),
    },
    ("multi30k/train", 5_000, "de"): {"Captions": ("multi30k/dev", "multi30k/test")},
}


def main() -> None:
    parser = base_parser(__doc__)
    parser.add_argument(
        "--fit", action="store_true", help="fit the formula's weights on the dev sets instead"
    )
    options, problems = parser.parse_args(), []
    lines = 50 if options.quick else None
    print(
        "| Set | Pearson's r | Mean confidence | Mean chrF | Least confident fifth | Most confident fifth |"
    )
    print("|---" * 6 + "|")
    for (stem, pairs, language), domains in SYSTEMS.items():
        corpus = bitext(stem, f"{language}.xz", "en.xz", 300 if options.quick else pairs)
        model = Translator.train(corpus.pairs(), tune=not options.quick)
        for domain, (dev, test) in domains.items():
            text = bitext(dev if options.fit else test, language, "en")[:lines]
            found = []
            decode(model, text.sources, Search(with_confidence=True), as_lines, found.extend)
            chrf = sentence_chrf([line.text for line in found], text.targets)
            print(f"| {domain} | {measured([line.confidence for line in found], chrf)} |", flush=True)
            # The rows are scaled so that every domain counts alike in the fit.
            columns = [chrf, np.ones(len(text)), np.array([line.confidence_predictors for line in found])]
            problems.append(np.column_stack(columns) / np.sqrt(len(text)))
    if options.fit:
        rows = np.vstack(problems)
        intercept, *weights = np.linalg.lstsq(rows[:, 1:], rows[:, 0], rcond=None)[0].round(3).tolist()
        print(f"Intercept {intercept}, weights {weights}")


def sentence_chrf(translations: list[str], references: list[str]) -> np.ndarray:
    metric, pairs = CHRF(), zip(translations, references, strict=True)
    return np.array([metric.sentence_score(text, [reference]).score / 100 for text, reference in pairs])


def measured(confidences: list[float], chrf: np.ndarray) -> str:
    lowest, *_, highest = np.array_split(chrf[np.argsort(confidences, kind="stable")], 5)
    figures = (
        np.corrcoef(confidences, chrf)[0, 1],
        np.mean(confidences),
        chrf.mean(),
        lowest.mean(),
        highest.mean(),
    )
    return " | ".join(f"{figure:.2f}" for figure in figures)


if __name__ == "__main__":
    main()
