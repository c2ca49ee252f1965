"""Prepares raw text for training: entities are decoded, and the typography is made consistent."""

import logging
from collections.abc import Callable

from ssmt.data.corpus import Corpus
from ssmt.data.dev_set import DevSet
from ssmt.data.entities import unescaped
from ssmt.data.spelling import replaced_letters
from ssmt.data.typography import Typography

# Typography is judged on about this many pairs from all over the corpus.
_SAMPLE_PAIRS = 4_000
# A batch has at most about this many pairs, so that a large corpus takes no more memory.
_LARGEST_BATCH = 16_384
# A side is not worth rewriting if a smaller share of its lines would change.
_LEAST_CHANGED_SHARE = 0.01

_log = logging.getLogger(__name__)


def prepared(corpus: Corpus, wanted: DevSet | Typography | None) -> tuple[Corpus, Typography]:
    """The corpus to train on, and its translations' typography, which follows a dev set or a model."""
    step, sample, has_entities = 1 + len(corpus) // _SAMPLE_PAIRS, list[tuple[str, str]](), False
    for batch in corpus.batches(min(step * _SAMPLE_PAIRS // 10 + 1, step * (1 + _LARGEST_BATCH // step))):
        sample += zip(batch.sources[::step], batch.targets[::step], strict=True)
        lines = (*batch.sources, *batch.targets)
        has_entities = has_entities or any("&" in line and unescaped(line) != line for line in lines)
    sides = [[unescaped(pair[side]) for pair in sample] for side in (0, 1)]
    source, target = map(Typography.of, sides)
    if isinstance(wanted, Typography):
        target = wanted
    elif wanted:
        target = _following(target, sides[1], [found[0] for found in wanted.references])
    if has_entities:
        corpus = corpus.rewritten(unescaped, unescaped)
    changes = [
        _if_needed(typography, lines) for typography, lines in zip((source, target), sides, strict=True)
    ]
    return (corpus.rewritten(*changes) if any(changes) else corpus), target


def _following(typography: Typography, lines: list[str], references: list[str]) -> Typography:
    apostrophe = typography.apostrophe and (Typography.of(references).apostrophe or typography.apostrophe)
    if letters := replaced_letters(lines, references):
        _log.info(
            "spelling as the dev set does: %s", ", ".join(f"{new} for {old}" for old, new in letters.items())
        )
    return Typography(apostrophe, typography.closing_marks, letters)


def _if_needed(typography: Typography, lines: list[str]) -> Callable[[str], str] | None:
    changed = sum(typography(line) != line for line in lines)
    return typography if changed > _LEAST_CHANGED_SHARE * len(lines) else None
