"""BLEU, straight from sacrebleu."""

from collections.abc import Iterable, Sequence
from functools import partial

from sacrebleu.metrics.bleu import BLEU
from ssmt.evaluation.translation import bootstrap_p_value, sentence_statistics


def bleu(output: Iterable[str], references: Sequence[str], *, tokenized: bool = True) -> float:
    """Tokenised text is scored as it is, and raw text by sacrebleu's usual tokeniser."""
    # sacrebleu accepts unequal line counts silently, so zip checks them.
    lines = [line for line, _ in zip(output, references, strict=True)]
    metric = BLEU(tokenize="none" if tokenized else "13a", force=True)
    return float(metric.corpus_score(lines, [references]).score)


def p_value(output: Sequence[str], baseline: Sequence[str], references: Sequence[str]) -> float:
    """The p-value of the difference in tokenised BLEU, by ssmt's paired bootstrap."""
    metric, rows = sentence_statistics(
        partial(BLEU, tokenize="none", force=True), [output, baseline], [references]
    )
    return bootstrap_p_value(metric, rows, seed=1)
