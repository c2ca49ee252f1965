"""BLEU, straight from sacrebleu."""

from collections.abc import Iterable, Sequence

from sacrebleu.metrics.bleu import BLEU


def bleu(output: Iterable[str], references: Sequence[str], *, tokenized: bool = True) -> float:
    """Tokenised text is scored as it is, and raw text by sacrebleu's usual tokeniser."""
    # sacrebleu accepts unequal line counts without a word.
    lines = [line for line, _ in zip(output, references, strict=True)]
    metric = BLEU(tokenize="none" if tokenized else "13a", force=True)
    return float(metric.corpus_score(lines, [references]).score)
