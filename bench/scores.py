"""BLEU, straight from sacrebleu."""

from collections.abc import Iterable, Sequence
from functools import partial

from sacrebleu.metrics.bleu import BLEU
from ssmt.evaluation.translation import _p_value, _statistics


def bleu(output: Iterable[str], references: Sequence[str], *, tokenized: bool = True) -> float:
    """Tokenised text is scored as it is, and raw text by sacrebleu's usual tokeniser."""
    # sacrebleu accepts unequal line counts without a word.
    lines = [line for line, _ in zip(output, references, strict=True)]
    metric = BLEU(tokenize="none" if tokenized else "13a", force=True)
    return float(metric.corpus_score(lines, [references]).score)


def p_value(output: Sequence[str], baseline: Sequence[str], references: Sequence[str]) -> float:
    """Of the difference in tokenised BLEU, by ssmt's paired bootstrap."""
    metric, rows = _statistics(partial(BLEU, tokenize="none", force=True), [output, baseline], [references])
    return _p_value(metric, *rows, seed=1)
