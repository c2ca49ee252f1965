"""A weighted dictionary, which is a corpus of terms."""

import os
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from ssmt.data.corpus import Corpus
from ssmt.errors import InputError
from ssmt.formats.pairs import Languages
from ssmt.runtime.files import InputFile, StrPath

Dictionary: TypeAlias = Corpus | Mapping[str, str] | Iterable[tuple[str, str] | tuple[str, str, float]]


def read_dictionary(
    path: StrPath, *, source_lang: str | None = None, target_lang: str | None = None, encoding: str = "utf-8"
) -> Corpus:
    """Reads lines of a source term, a target term and an optional weight, split at tabs, `|||` or spaces.

    CSV, JSON Lines, TMX, XLIFF and PO are read too. The languages choose the sides, as in `Corpus.read`.
    """
    from ssmt.formats.dictionaries import read_terms

    file = InputFile(path, encoding, rereadable=True)
    return weighted_terms(read_terms(file, Languages(source_lang, target_lang)))


def weighted_terms(dictionary: Dictionary) -> Corpus:
    if isinstance(dictionary, str | os.PathLike):
        raise InputError("a dictionary is a list of entries; to read a file, call ssmt.read_dictionary")
    if isinstance(dictionary, Corpus):
        return dictionary
    entries = list(dictionary.items() if isinstance(dictionary, Mapping) else dictionary)
    for entry in entries:
        if not isinstance(entry, tuple | list) or len(entry) not in (2, 3):
            raise InputError(
                f"a dictionary entry is (source, target) or (source, target, weight), not {entry!r:.60}"
            )
    return Corpus([entry[:2] for entry in entries], [entry[2] if len(entry) == 3 else 1 for entry in entries])
