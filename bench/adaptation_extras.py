"""Co-training, and the speed of adaptation."""

import time
from collections.abc import Callable
from dataclasses import replace
from statistics import median

import data
import numpy as np
import ssmt
from programs import THREADS
from ssmt import Translator
from ssmt.semisupervised import ImportanceSampling, Mixture, NbestLists, Sample, co_train, length_normalized
from ssmt.semisupervised.monolingual import MonolingualText
from ssmt.semisupervised.self_training.nbest_lists import total_variation

# The languages, and how many labelled pairs each has.
CO_TRAINING = {"multi30k": (("de", "fr", "cs"), 2_000), "news": (("de", "fr", "es", "cs"), 600)}
_NEWS_TUNING = 500


def _parts(name: str, language: str, split: str) -> tuple[data.Bitext, data.Bitext, data.Bitext]:
    """The text to train on, to tune on and to score."""
    if name == "multi30k":
        text, tune = (data.tokenized(f"multi30k/{part}", language) for part in ("train", "dev"))
        return text, tune, data.tokenized("multi30k/test", language) if split == "test" else tune
    years = [data.tokenized(f"news/newstest{year}", language) for year in (2010, 2011, 2012)]
    # The files are ordered by original language, so the lines are dealt out evenly.
    text = sum(((years[0] + years[1])[start::11] for start in range(11)), data.Bitext([], []))
    return text[_NEWS_TUNING:], text[:_NEWS_TUNING], years[2] if split == "test" else text[:_NEWS_TUNING]


def co_training(name: str, split: str, quick: bool) -> list[str]:
    """Each language has labelled pairs of its own. No dev set chooses the round."""
    languages, size = CO_TRAINING[name]
    parts = {language: _parts(name, language, split) for language in languages}
    if quick:
        size, parts = 50, {code: (own[0][:200], own[1][:10], own[2][:20]) for code, own in parts.items()}
    labelled = {
        code: parts[code][0][at * size : (at + 1) * size].pairs() for at, code in enumerate(languages)
    }
    unlabelled = {code: parts[code][0].sources[len(languages) * size :] for code in languages}
    models = {
        code: Translator.train(labelled[code], parts[code][1].pairs(), tokenized=True, threads=1)
        for code in languages
    }
    rounds = []
    trained = co_train(
        models, labelled, unlabelled, on_round=lambda done: rounds.append(done.models), threads=1
    )
    kept = next((number for number, found in enumerate(rounds, 1) if found == trained), 0)

    def scores(code: str) -> str:
        return ", ".join(
            f"{m[code].dev_bleu(parts[code][2].pairs(), threads=1):.2f}" for m in [models, *rounds]
        )

    return [
        f"Co-training on {name}, {code}: BLEU by round {scores(code)}; round {kept} is returned"
        for code in languages
    ]


def speed(repeats: int, quick: bool) -> list[str]:
    def seconds(job: Callable[[], object], repeats: int = repeats) -> float:
        times = []
        for _ in range(repeats):
            start = time.perf_counter()
            job()
            times.append(time.perf_counter() - start)
        return median(times)

    text = data.adaptation_set("news", "test")
    if quick:
        text = replace(
            text,
            train=text.train[:200],
            tune=text.tune[:10],
            scored=text.scored[:30],
            targets=text.targets[:100],
        )
    model = Translator.train(text.train.pairs(), text.tune.pairs(), tokenized=True, threads=THREADS)
    sentences = text.scored.sources[:3_000]
    monolingual, lines = MonolingualText(model, sentences, threads=THREADS), []
    for n in (1, 21):

        def mixture_round(n: int = n) -> None:
            lists = NbestLists(monolingual, monolingual.model, n)
            labels = lists.keys, lists.log_probabilities
            total_variation(labels, labels, len(sentences))
            drawn = ImportanceSampling()(lists, length_normalized(lists), np.random.default_rng(1))
            Mixture()(monolingual.model, Sample(lists, drawn))

        decoding, whole = (
            seconds(lambda n=n: NbestLists(monolingual, monolingual.model, n)),
            seconds(mixture_round),
        )
        lines.append(f"A mixture round, n = {n}: {whole:.2f} s, {whole / decoding:.2f} times its decoding")
    for title, targets in (("source text", []), ("source and target text", text.targets)):
        took = seconds(
            lambda t=targets: ssmt.adapt(model, source_text=sentences, target_text=t, threads=THREADS), 1
        )
        lines.append(f"The default recipe on {len(sentences):,} sentences of {title}: {took:.0f} s")
    return lines
