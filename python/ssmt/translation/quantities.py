"""Teaches a translator how its corpus writes numbers, units and symbols."""

import json
import re
from typing import Any

from ssmt import _core
from ssmt.data.corpus import Corpus
from ssmt.formats.languages import full_tag
from ssmt.formats.pairs import Languages
from ssmt.runtime.jobs import Job

# The sample has this many characters of the first pairs, and as many again of later pairs with digits.
_SAMPLE_CHARACTERS = 8_000_000
_BATCH = 4_096
_DIGIT = re.compile(r"\d")


def with_quantities(
    model: _core.Translator, corpus: Corpus, languages: Languages, threads: int | None
) -> _core.Translator:
    if model.tokenized:
        return model
    sides = _sample(corpus)
    locales = [_locales(language, lines) for language, lines in zip(languages, sides, strict=True)]
    with Job(threads) as job:
        return _core.with_quantities(job, model, (*sides, None), json.dumps(locales))


def _sample(corpus: Corpus) -> tuple[list[str], list[str]]:
    sources, targets, size = [], [], 0
    for batch in corpus.batches(_BATCH):
        for index, (source, target) in enumerate(zip(batch.sources, batch.targets, strict=True)):
            if (batch.weights is None or batch.weights[index]) and (
                size < _SAMPLE_CHARACTERS or _DIGIT.search(source)
            ):
                sources.append(source)
                targets.append(target)
                size += len(source) + len(target)
        if size >= 2 * _SAMPLE_CHARACTERS:
            break
    return sources, targets


def _locales(language: str | None, lines: list[str]) -> list[dict[str, Any]]:
    """The declared language or, failing that, guesses. English is one of them, since it lends its words."""
    # Only training needs this data, so translating does not pay for the import.
    from ssmt.translation.number_formats import describe

    if language and (declared := describe(full_tag(language))):
        return [{"language": declared, "is_guessed": False}]
    guess, is_clear = _core.guess_language(lines) or ("eng", True)
    guesses = dict.fromkeys([guess, "eng"] if is_clear else ["eng", guess])
    return [{"language": found, "is_guessed": True} for found in map(describe, guesses) if found]
