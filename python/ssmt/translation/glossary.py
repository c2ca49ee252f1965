"""Terms whose translations are forced."""

from ssmt import _core
from ssmt.data.dictionary import Dictionary, weighted_terms

_BATCH = 16_384


class Glossary:
    """A dictionary that is indexed once, for any number of calls of `Translator.translate`.

    If a term has several entries, that with the highest weight wins, and then the first. Weight 0 is ignored.
    """

    def __init__(self, dictionary: Dictionary) -> None:
        entries = [
            entry
            for sources, targets, weights in weighted_terms(dictionary).batches(_BATCH)
            for entry in zip(sources, targets, weights or [1.0] * len(sources), strict=True)
        ]
        entries.sort(key=lambda entry: -entry[2])
        self._entries = [(term, translation) for term, translation, weight in entries if weight]
        self._indexes: dict[str, _core.Glossary] = {}

    @classmethod
    def of(cls, glossary: "Glossary | Dictionary") -> "Glossary":
        return glossary if isinstance(glossary, Glossary) else cls(glossary)

    def indexed(self, tokenizer: str) -> _core.Glossary:
        if tokenizer not in self._indexes:
            self._indexes[tokenizer] = _core.Glossary(self._entries, tokenizer)
        return self._indexes[tokenizer]

    def __reduce__(self) -> tuple[type["Glossary"], tuple[list[tuple[str, str]]]]:
        return Glossary, (self._entries,)
