"""How well `Translator.translate_with_confidence` foretells each sentence's chrF, on raw text.

SSMT_DATA names the folder of data sets. One model is trained on Europarl and one on German captions.
"""

from argparse import ArgumentParser

import numpy as np
from data import Bitext, bitext
from sacrebleu import CHRF
from ssmt import Translator
from ssmt.translation.confidence import CANDIDATES, Evidence, evidence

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
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--fit", action="store_true", help="fit the formula's weights on the dev sets instead"
    )
    fits = parser.parse_args().fit
    problems = []
    for (stem, pairs, language), domains in SYSTEMS.items():
        model = Translator.train(bitext(stem, f"{language}.xz", "en.xz", pairs).pairs())
        for domain, (dev, test) in domains.items():
            if fits:
                problems.append(least_squares_rows(model, bitext(dev, language, "en")))
            else:
                print(f"{domain}: {measured(model, bitext(test, language, 'en'))}", flush=True)
    if fits:
        rows = np.vstack(problems)
        weights = np.linalg.lstsq(rows[:, 1:], rows[:, 0], rcond=None)[0]
        print(dict(zip(("base", *Evidence._fields), weights.round(3).tolist(), strict=True)))


def sentence_chrf(translations: list[str], references: list[str]) -> np.ndarray:
    metric, pairs = CHRF(), zip(translations, references, strict=True)
    return np.array([metric.sentence_score(text, [reference]).score / 100 for text, reference in pairs])


def least_squares_rows(model: Translator, text: Bitext) -> np.ndarray:
    """chrF, a constant and the evidence, scaled so that every domain counts alike."""
    lists = model.nbest(text.sources, CANDIDATES)
    chrf = sentence_chrf([found[0].text for found in lists], text.targets)
    columns = [chrf, np.ones(len(text)), np.array(evidence(model.core, text.sources, lists, None))]
    return np.column_stack(columns) / np.sqrt(len(text))


def measured(model: Translator, text: Bitext) -> str:
    translations, numbers = zip(*model.translate_with_confidence(text.sources), strict=True)
    chrf = sentence_chrf(list(translations), text.targets)
    lowest, *_, highest = np.array_split(chrf[np.argsort(numbers, kind="stable")], 5)
    return (
        f"Pearson's r {np.corrcoef(numbers, chrf)[0, 1]:.2f}; mean confidence {np.mean(numbers):.2f} and "
        f"chrF {chrf.mean():.2f}; chrF of the least and the most confident fifth {lowest.mean():.2f} and "
        f"{highest.mean():.2f}"
    )


if __name__ == "__main__":
    main()
