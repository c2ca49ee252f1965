"""The sentences of a document, which is running text or has been split already."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from ssmt import _core
from ssmt.errors import InputError
from ssmt.runtime.arguments import lines_argument
from ssmt.runtime.jobs import Job

# One string is running text, and anything else holds a sentence in each item.
Document: TypeAlias = str | Iterable[str]

# Chinese and Japanese put no space between sentences.
_UNSPACED = re.compile("[\u2e80-\u9fff\uff00-\uff60]")
# Justified and indented text has runs of spaces, which mean nothing in a sentence.
_SPACES = re.compile("[ \t]{2,}|\t")


class Sentences(NamedTuple):
    """Each sentence that is not blank, its index in its document, and whether it ends a paragraph."""

    texts: list[str]
    indexes: Sequence[int]
    ends_paragraph: list[bool]


def split_sentences(text: str, *, threads: int | None = None) -> list[str]:
    """The sentences of running text, which may be hard-wrapped. Abbreviations are learned from the text."""
    if not isinstance(text, str):
        raise InputError("split_sentences takes the text as one string")
    return sentences_of([text], threads)[0].texts


def sentences_of(documents: Sequence[Document], threads: int | None) -> list[Sentences]:
    """The documents must be in one language, since the splitter learns from all of them together."""
    lines = [text.removeprefix("\ufeff").splitlines() for text in documents if isinstance(text, str)]
    with Job(threads) as job:
        split = iter(_core.split_sentences(job, lines))
    return [_tidied(*next(split)) if isinstance(one, str) else _as_given(one) for one in documents]


def joined(sentences: Sequence[str]) -> str:
    text = sentences[0] if sentences else ""
    for sentence in sentences[1:]:
        # The last character may be a quotation mark, which all scripts share.
        text += sentence if _UNSPACED.search(text[-2:]) else f" {sentence}"
    return text


def _tidied(texts: list[str], ends_paragraph: list[bool]) -> Sentences:
    texts = [_SPACES.sub(" ", text) if "  " in text or "\t" in text else text for text in texts]
    return Sentences(texts, range(len(texts)), ends_paragraph)


def _as_given(document: Iterable[str]) -> Sentences:
    lines = list(lines_argument("a document that is not running text", document))
    if not all(isinstance(line, str) for line in lines):
        raise InputError(
            "a document is running text in one string, or a list with a string for each sentence"
        )
    indexes = [index for index, line in enumerate(lines) if line and not line.isspace()]
    return Sentences([lines[index].strip() for index in indexes], indexes, [False] * len(indexes))
