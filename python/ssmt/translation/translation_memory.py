"""A translation memory, for exact and near matches."""

import threading
import unicodedata
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ssmt.data.corpus import Corpus
from ssmt.formats.gettext.po import CataloguePairs, Plural, PluralForms
from ssmt.runtime.arguments import whole_number
from ssmt.runtime.files import StrPath

if TYPE_CHECKING:
    from ssmt.translation.similar_texts import SimilarTexts

# Editors substitute these characters while one types, so they must not prevent a match.
_TYPOGRAPHY = str.maketrans("\xa0\u202f\u2018\u2019\u201c\u201d", "  ''\"\"")


Matches = Corpus | Iterable[tuple[str, str]]


class NearMatch(NamedTuple):
    """A pair of the memory. `score`, from 0.7 to 1, is how similar its source is to the text looked up."""

    source: str
    target: str
    score: float


class Memory:
    """Pairs that are indexed once, for any number of translations. If two share a source, the first wins.

    Texts match up to NFC, no-break spaces, curly quotes and the white space around them. A gettext catalogue
    also gives its contexts and plural forms. Threads may read a memory while others add to it.
    """

    def __init__(self, corpus: Matches) -> None:
        self._texts: dict[tuple[str | None, str], str] = {}
        self._in_any_context: dict[str, str] = {}
        self._plurals: dict[tuple[str | None, str, str], PluralForms] = {}
        self._plural_of: dict[str, tuple[str, str, PluralForms]] = {}
        # These are the sources that differ from their keys.
        self._spellings: dict[str, str] = {}
        # These are the keys that `add` was given, oldest first.
        self._added: dict[str, None] = {}
        self._index: SimilarTexts | None = None
        self._lock = threading.Lock()
        for reader in Corpus.of_text(corpus).readers:
            if isinstance(reader, CataloguePairs):
                self._add_catalogue(reader)
                continue
            for sources, targets, weights in reader.blocks():
                for index, (source, target) in enumerate(zip(sources, targets, strict=True)):
                    if weights is None or weights[index]:
                        self._add(None, source, target)

    @classmethod
    def read(
        cls,
        *paths: StrPath,
        source_lang: str | None = None,
        target_lang: str | None = None,
        encoding: str = "utf-8",
    ) -> "Memory":
        """Each path is a corpus in one file, or a folder of catalogues."""
        corpora = (
            Corpus.read(path, source_lang=source_lang, target_lang=target_lang, encoding=encoding)
            for path in paths
        )
        return cls(sum(corpora, Corpus([])))

    @classmethod
    def of(cls, memory: "Memory | Matches") -> "Memory":
        return memory if isinstance(memory, Memory) else cls(memory)

    def line(self, text: str) -> str | None:
        """The translation of a line of plain text, which has no message context, as one line."""
        found = self._target(_key(text))
        return found and " ".join(found.splitlines())

    def matches(self, text: str, context: str | None, plural: Plural | None) -> Iterator[str]:
        """The translations of a message, best first: in its own context, then in none, never in another."""
        for where in dict.fromkeys([context, None]):
            if plural and (forms := self._plurals.get((where, _key(plural.one), _key(plural.many)))):
                yield from filter(None, [forms.matching(plural).strip()])
            if (where, _key(text)) in self._texts:
                yield self._texts[where, _key(text)]

    def near(self, text: str, n: int = 3, *, plural: Plural | None = None) -> list[NearMatch]:
        """Up to `n` pairs whose sources are most like `text`, best first, in any context.

        With `plural`, a match that has plural forms gives the one for the same numbers. The first call
        indexes the memory.
        """
        n = whole_number("the number of matches", n, 1, 1 << 31)
        with self._lock:
            if self._index is None:
                self._index = self._indexed()
            return [
                NearMatch(
                    self._spellings.get(key, key),
                    self._form(key, text, plural) or self._target(key) or "",
                    score,
                )
                for key, score in self._index.nearest(_key(text), n)
            ]

    def add(self, source: str, target: str, *, context: str | None = None) -> None:
        """Adds a pair, which replaces any with the same source and context. A blank one is ignored."""
        if not (key := _key(source)) or not target.strip():
            return
        with self._lock:
            self._texts[context, key] = self._in_any_context[key] = target.strip()
            self._spellings[key] = source.strip()
            self._added.pop(key, None)
            self._added[key] = None
            if self._index is not None:
                self._index.add(key)

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            return {name: value.copy() for name, value in vars(self).items() if isinstance(value, dict)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _index=None, _lock=threading.Lock())

    def _target(self, key: str) -> str | None:
        return self._texts.get((None, key)) or self._in_any_context.get(key)

    def _form(self, key: str, text: str, plural: Plural | None) -> str | None:
        if plural is None or key in self._added or key not in self._plural_of:
            return None
        one, many, forms = self._plural_of[key]
        is_alike = key == (many if _key(text) == _key(plural.many) else one)
        return forms.matching(plural).strip() if is_alike else None

    def _indexed(self) -> "SimilarTexts":
        # The import waits until now, so that exact matches do not pay for it.
        from ssmt.translation.similar_texts import SimilarTexts

        index = SimilarTexts()
        given = dict.fromkeys(key for _, key in self._texts if key not in self._added)
        for key in [*reversed(given), *self._added]:
            index.add(key)
        return index

    def _add(self, context: str | None, source: str, target: str) -> None:
        if (key := _key(source)) and target.strip():
            if key != source and self._target(key) is None:
                self._spellings[key] = source.strip()
            self._texts.setdefault((context, key), target.strip())
            if context is not None:
                self._in_any_context.setdefault(key, target.strip())

    def _add_catalogue(self, catalogue: CataloguePairs) -> None:
        sources, targets, _ = catalogue.pairs
        for context, source, target in zip(catalogue.contexts, sources, targets, strict=True):
            self._add(context, source, target)
        for (context, one, many), forms in catalogue.plurals.items():
            self._plurals.setdefault((context, _key(one), _key(many)), forms)
            for source in (one, many):
                self._plural_of.setdefault(_key(source), (_key(one), _key(many), forms))


def _key(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip()).translate(_TYPOGRAPHY)
