"""Sentence alignment of documents and their translations."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from ssmt.alignment.aligner import Aligner
from ssmt.data.dictionary import Dictionary
from ssmt.documents.search import Knowledge
from ssmt.documents.sentences import Document, Sentences, joined, sentences_of
from ssmt.errors import InputError, warn
from ssmt.runtime.jobs import Job

# A warning names this many pairs of documents, so that it fits a line.
_DOCUMENTS_NAMED = 3


class Bead(NamedTuple):
    """A group of sentences and its translation. One side is empty if the other has no translation.

    `confidence` is the probability that exactly these sentences belong together. Indexes count from 0.
    """

    source: str
    target: str
    confidence: float
    source_indexes: tuple[int, ...]
    target_indexes: tuple[int, ...]


def align_sentences(
    source: Document,
    target: Document,
    *,
    aligner: Aligner | None = None,
    dictionary: Dictionary | None = None,
    encoder: str | None = None,
    threads: int | None = None,
) -> list[Bead]:
    """Aligns a document with its translation. Each is running text in one string, or a list of sentences.

    The languages are learned from the documents. `aligner`, `dictionary` and `encoder` add to that.
    """
    return align_named(
        [(source, target)], ["the documents"], Knowledge(aligner, dictionary, encoder), threads
    )[0]


def align_documents(
    pairs: Iterable[tuple[Document, Document]],
    *,
    aligner: Aligner | None = None,
    dictionary: Dictionary | None = None,
    encoder: str | None = None,
    threads: int | None = None,
) -> list[list[Bead]]:
    """Like `align_sentences`, for several pairs of documents, which it learns from together."""
    listed = list(pairs)
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in listed):
        raise InputError("align_documents takes (source, target) pairs of documents")
    names = [f"pairs[{index}]" for index in range(len(listed))]
    return align_named(listed, names, Knowledge(aligner, dictionary, encoder), threads)


def align_named(
    pairs: Sequence[tuple[Document, Document]],
    names: Sequence[str],
    knowledge: Knowledge,
    threads: int | None,
) -> list[list[Bead]]:
    """Documents that are not translations get no pairs. If none are, that is an error."""
    sides = [sentences_of([pair[side] for pair in pairs], threads) for side in (0, 1)]
    sizes = [(len(source.texts), len(target.texts)) for source, target in zip(*sides, strict=True)]
    search = knowledge.search(
        [list(chain.from_iterable(one.texts for one in side)) for side in sides], threads
    )
    ends = [list(chain.from_iterable(one.ends_paragraph for one in side)) for side in sides]
    with Job(threads) as job:
        found = search.align(job, sizes, ends)
    _report_unrelated([name for name, rows in zip(names, found, strict=True) if rows is None], len(names))
    alignments, before = [], (0, 0)
    for source, target, rows in zip(*sides, found, strict=True):
        alignments.append(
            _unaligned(source, target) if rows is None else _beads(source, target, rows, before)
        )
        before = (before[0] + len(source.texts), before[1] + len(target.texts))
    return alignments


def _beads(
    source: Sentences,
    target: Sentences,
    rows: list[tuple[int, int, int, int, float]],
    before: tuple[int, int],
) -> list[Bead]:
    """The core numbers sentences through all documents, and `before` counts those of the earlier ones."""
    beads = []
    for source_start, source_end, target_start, target_end, confidence in rows:
        left = slice(source_start - before[0], source_end - before[0])
        right = slice(target_start - before[1], target_end - before[1])
        texts = joined(source.texts[left]), joined(target.texts[right])
        beads.append(Bead(*texts, confidence, tuple(source.indexes[left]), tuple(target.indexes[right])))
    return beads


def _unaligned(source: Sentences, target: Sentences) -> list[Bead]:
    return [
        *(
            Bead(text, "", 0.0, (index,), ())
            for text, index in zip(source.texts, source.indexes, strict=True)
        ),
        *(
            Bead("", text, 0.0, (), (index,))
            for text, index in zip(target.texts, target.indexes, strict=True)
        ),
    ]


def _report_unrelated(names: list[str], total: int) -> None:
    if not names:
        return
    more = f", and {len(names) - _DOCUMENTS_NAMED:,} more" if len(names) > _DOCUMENTS_NAMED else ""
    problem = (
        f"{'; '.join(names[:_DOCUMENTS_NAMED])}{more}: these are not translations of each other in one order"
    )
    remedy = (
        "check that they belong together, or look for pairs in any order with 'ssmt mine' (ssmt.mine_pairs)"
    )
    if len(names) == total:
        raise InputError(f"{problem}; {remedy}")
    warn(f"{problem}, so they give no pairs; {remedy}")
