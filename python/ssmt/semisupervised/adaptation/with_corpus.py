"""Adaptation that has the model's corpus, and so can run the whole recipe of training."""

import json
from typing import TYPE_CHECKING

from ssmt.alignment.aligner import Aligner, Pairs
from ssmt.data.dev_set import DevSet
from ssmt.data.forced_links import LinkRows
from ssmt.errors import InputError
from ssmt.translation.monolingual_training import MOST_ROUNDS
from ssmt.translation.training import TrainingOptions
from ssmt.translation.translator import Translator
from ssmt.translation.word_links import LinkSource

if TYPE_CHECKING:
    from distributed import Client


def trained_anew(
    model: Translator,
    corpus: Pairs,
    texts: tuple[list[str], list[str]],
    dev: DevSet | None,
    links: tuple[str | Aligner | None, LinkRows | None],
    max_rounds: int | None,
    seed: int,
    threads: int | None,
    client: "Client | None",
) -> Translator:
    """A new model with the settings, languages, dictionary and learned pairs of `model`."""
    core, (aligner, alignments) = model.core, links
    if len(core.language_models) > 1 and not texts[1]:
        raise InputError(
            "training anew would lose what the model has learned from target text; give that text again"
        )
    source = LinkSource.for_retraining(model.notes, aligner, alignments)
    source_lang, target_lang = model.languages()
    trained = Translator.train(
        corpus,
        dev,
        source_text=texts[0],
        target_text=texts[1],
        dictionary=core.dictionary() or None,
        aligner=source.name if source.is_method else aligner,
        alignments=alignments,
        tokenized=core.tokenized,
        order=len(core.language_models[0][1]) if core.language_models else TrainingOptions.order,
        phrase_length=max(TrainingOptions.phrase_length, core.longest_phrase),
        distortion_limit=json.loads(core.search)["distortion_limit"],
        source_lang=source_lang,
        target_lang=target_lang,
        max_rounds=MOST_ROUNDS if max_rounds is None else max_rounds,
        seed=seed,
        threads=threads,
        client=client,
    )
    return trained.learn(model.learned_pairs, threads=threads)
