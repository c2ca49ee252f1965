"""A weighted dictionary, which is a corpus of terms."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from ssmt.data.corpus import Corpus
from ssmt.errors import InputError
from ssmt.formats.pairs import Languages
from ssmt.formats.tables.frames import rows_of
from ssmt.formats.weights import HEADINGS
from ssmt.runtime.arguments import is_table
from ssmt.runtime.files import InputFile, StrPath

_Entry: TypeAlias = tuple[str, str] | tuple[str, str, float] | tuple[str, str, float, float, float]
Dictionary: TypeAlias = Corpus | Mapping[str, str] | Iterable[_Entry]


def read_dictionary(
    path: StrPath, *, source_lang: str | None = None, target_lang: str | None = None, encoding: str = "utf-8"
) -> Corpus:
    """Reads lines of a source term, a target term and an optional weight, split at tabs, `|||` or spaces.

    CSV, JSON Lines, TMX, XLIFF and PO are read too. The languages choose the sides, as in `Corpus.read`.
    """
    from ssmt.formats.dictionaries import read_terms

    file = InputFile(path, encoding, rereadable=True)
    return weighted_terms(read_terms(file, Languages(source_lang, target_lang)))


def weighted_terms(dictionary: Dictionary | None) -> Corpus:
    if dictionary is None:
        return Corpus([])
    if isinstance(dictionary, str | os.PathLike):
        raise InputError("a dictionary is a list of entries; to read a file, call ssmt.read_dictionary")
    if isinstance(dictionary, Corpus):
        return dictionary
    if is_table(dictionary):
        rows: list[Any] = list(rows_of(dictionary))
        key = next((key for row in rows[:1] for key in row if str(key).lower() in HEADINGS), None)
        weights = [row.pop(key, 1) for row in rows]
        return Corpus.of_text(Corpus(rows, weights))
    entries = list(map(_entry, dictionary.items() if isinstance(dictionary, Mapping) else dictionary))
    return Corpus([entry[:2] for entry in entries], [entry[2] if len(entry) == 3 else 1 for entry in entries])


def _entry(given: Any) -> Sequence[Any]:
    entry = given.tolist() if hasattr(given, "tolist") else given
    # A term and a lexicon's entry have further fields, and are weighted as their TSV files are.
    if isinstance(entry, tuple) and hasattr(entry, "probability"):
        entry = (*entry[:2], entry.probability)
    # A list in place of a term is refused, since it is likelier to hold synonyms than tokens.
    match entry:
        case (str(), str()) | (str(), str(), _):
            return list(entry)
    raise InputError(
        "a dictionary entry is (source, target) or (source, target, weight), "
        f"with one string for each term, not {entry!r:.60}"
    )
