"""Adapting a translator to monolingual text."""

from collections.abc import Iterable
from typing import Any

from ssmt.arguments import lines_argument, one_of
from ssmt.corpus import Corpus
from ssmt.errors import InputError
from ssmt.semisupervised import mt_yarowsky
from ssmt.translator import Translator

METHODS = ("auto", "yarowsky")


def adapt(
    model: Translator,
    *,
    source_text: Iterable[str] = (),
    target_text: Iterable[str] = (),
    method: str = "auto",
    corpus: Corpus | Iterable[tuple[str, str]] | None = None,
    **options: Any,
) -> Translator:
    """A new model that has learned from `source_text`; `model` is unchanged.

    `options` are those of `ssmt.semisupervised.mt_yarowsky`.
    """
    one_of("the method", method, METHODS)
    if any(lines_argument("target_text", target_text)):
        raise InputError("MT-Yarowsky learns from source text alone; give --target-text when training")
    if corpus is None:
        raise InputError(
            "MT-Yarowsky retrains the model, which keeps no sentences; "
            "give its parallel text again with --corpus"
        )
    return mt_yarowsky(model, corpus, source_text, **options)
