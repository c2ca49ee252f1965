"""Finds the translations in two texts that are only partly parallel, in any order."""

from collections.abc import Iterable, Sequence
from itertools import chain

from ssmt.alignment.aligner import Aligner
from ssmt.data.dictionary import Dictionary
from ssmt.documents.alignment import Bead
from ssmt.documents.search import Knowledge
from ssmt.documents.sentences import Document, Sentences, sentences_of
from ssmt.runtime.arguments import share
from ssmt.runtime.jobs import Job

DEFAULT_THRESHOLD = 0.5


def mine_pairs(
    source: Document,
    target: Document,
    *,
    aligner: Aligner | None = None,
    dictionary: Dictionary | None = None,
    encoder: str | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    threads: int | None = None,
) -> list[Bead]:
    """The pairs of single sentences with a confidence of at least `threshold`, in the order of the source.

    Each text is running text in one string, or a list of sentences. A repeated sentence is paired once, where
    it first stands. A sentence that both texts have is taken as untranslated, and is not paired.
    """
    return mine_documents([source], [target], Knowledge(aligner, dictionary, encoder), threshold, threads)


def mine_documents(
    sources: Sequence[Document],
    targets: Sequence[Document],
    knowledge: Knowledge,
    threshold: float,
    threads: int | None,
) -> list[Bead]:
    """Each side's documents are searched as one text, and indexes count on through them."""
    share("threshold", threshold)
    firsts = [_first_indexes(sentences_of(side, threads)) for side in (sources, targets)]
    left, right = ([text for text in firsts[side] if text not in firsts[1 - side]] for side in (0, 1))
    search = knowledge.search([left, right], threads)
    with Job(threads) as job:
        rows = search.mine(job)
    return [
        Bead(left[i], right[j], confidence, (firsts[0][left[i]],), (firsts[1][right[j]],))
        for i, _, j, _, confidence in rows
        if confidence >= threshold
    ]


def _first_indexes(documents: Iterable[Sentences]) -> dict[str, int]:
    firsts: dict[str, int] = {}
    before = 0
    for texts, indexes, _ in documents:
        for text, index in zip(texts, indexes, strict=True):
            firsts.setdefault(text, before + index)
        before += max(chain([-1], indexes)) + 1
    return firsts
