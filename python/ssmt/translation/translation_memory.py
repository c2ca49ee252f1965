"""A translation memory, for exact matches."""

import unicodedata
from collections.abc import Iterable, Iterator

from ssmt.data.corpus import Corpus
from ssmt.formats.gettext.po import CataloguePairs, Plural, PluralForms
from ssmt.runtime.files import StrPath

# Editors substitute these characters while one types, so they must not prevent a match.
_TYPOGRAPHY = str.maketrans("\xa0\u202f\u2018\u2019\u201c\u201d", "  ''\"\"")


Matches = Corpus | Iterable[tuple[str, str]]


class Memory:
    """Pairs that are indexed once, for any number of translations. If two share a source, the first wins.

    Texts match up to NFC, no-break spaces, curly quotes and the white space around them. A gettext catalogue
    also gives its contexts and plural forms.
    """

    def __init__(self, corpus: Matches) -> None:
        self._texts: dict[tuple[str | None, str], str] = {}
        self._in_any_context: dict[str, str] = {}
        self._plurals: dict[tuple[str | None, str, str], PluralForms] = {}
        for reader in Corpus.of(corpus).readers:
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
        key = _key(text)
        found = self._texts.get((None, key)) or self._in_any_context.get(key)
        return found and " ".join(found.splitlines())

    def matches(self, text: str, context: str | None, plural: Plural | None) -> Iterator[str]:
        """The translations of a message, best first: in its own context, then in none, never in another."""
        for where in dict.fromkeys([context, None]):
            if plural and (forms := self._plurals.get((where, _key(plural.one), _key(plural.many)))):
                yield from filter(None, [forms.matching(plural).strip()])
            if (where, _key(text)) in self._texts:
                yield self._texts[where, _key(text)]

    def _add(self, context: str | None, source: str, target: str) -> None:
        if (key := _key(source)) and target.strip():
            self._texts.setdefault((context, key), target.strip())
            if context is not None:
                self._in_any_context.setdefault(key, target.strip())

    def _add_catalogue(self, catalogue: CataloguePairs) -> None:
        sources, targets, _ = catalogue.pairs
        for context, source, target in zip(catalogue.contexts, sources, targets, strict=True):
            self._add(context, source, target)
        for (context, one, many), forms in catalogue.plurals.items():
            self._plurals.setdefault((context, _key(one), _key(many)), forms)


def _key(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip()).translate(_TYPOGRAPHY)
