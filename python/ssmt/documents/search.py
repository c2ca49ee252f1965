"""Gives the core the sentences to pair, with whatever the caller knows of the two languages."""

from dataclasses import dataclass

from ssmt import _core
from ssmt.alignment.aligner import Aligner
from ssmt.data.dictionary import Dictionary, weighted_terms
from ssmt.errors import InputError


@dataclass(frozen=True)
class Knowledge:
    """Each is optional. The aligner and the dictionary may be for either direction."""

    aligner: Aligner | None = None
    dictionary: Dictionary | None = None
    encoder: str | None = None

    def search(self, sides: list[list[str]], threads: int | None) -> _core.SentenceSearch:
        if not isinstance(self.aligner, Aligner | None):
            raise InputError("aligner takes an Aligner; to open a saved one, call Aligner.load")
        terms = weighted_terms(self.dictionary)
        entries = next(terms.batches(max(len(terms), 1)), None)
        vectors = None
        if self.encoder is not None:
            from ssmt.documents.sentence_vectors import sentence_vectors

            vectors = sentence_vectors(self.encoder, sides, threads)
        aligner = None if self.aligner is None else self.aligner.core
        return _core.SentenceSearch(sides, aligner, entries, vectors)
