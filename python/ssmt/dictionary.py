"""A weighted dictionary, which is a corpus of terms."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from ssmt.corpus import Corpus
from ssmt.errors import InputError

Dictionary: TypeAlias = Corpus | Mapping[str, str] | Iterable[tuple[str, str] | tuple[str, str, float]]


def weighted_terms(dictionary: Dictionary) -> Corpus:
    if isinstance(dictionary, Corpus):
        return dictionary
    entries = list(dictionary.items() if isinstance(dictionary, Mapping) else dictionary)
    for entry in entries:
        if not isinstance(entry, tuple | list) or len(entry) not in (2, 3):
            raise InputError(
                f"a dictionary entry is (source, target) or (source, target, weight), not {entry!r:.60}"
            )
    return Corpus([entry[:2] for entry in entries], [entry[2] if len(entry) == 3 else 1 for entry in entries])
