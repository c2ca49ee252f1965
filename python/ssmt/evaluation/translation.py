"""BLEU and chrF. sacrebleu tokenises and computes the scores, and the core counts the n-grams."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cache, partial
from typing import Any, TypeAlias, cast

from ssmt import _core
from ssmt.errors import InputError, warn
from ssmt.formats.languages import base_language
from ssmt.runtime.arguments import DEFAULT_SEED
from ssmt.runtime.jobs import Job

# Each sentence has a row of n-gram counts. The rows of any sample sum to that sample's counts.
_Statistics: TypeAlias = list[list[int]]

# The bootstrap draws this many samples, which resolves p-values down to 0.001.
_RESAMPLES = 1000
# Resampling fewer lines than this says little about other text, so it gives a warning.
_MIN_BOOTSTRAP_LINES = 30

# These languages have no spaces between words. sacrebleu's own tokeniser for Japanese would need MeCab.
_TOKENIZERS = {"zh": "zh", **dict.fromkeys(["ja", "th", "lo", "km", "my", "bo"], "char")}
_HAN = "[\u3400-\u9fff]"
# This matches the Thai, Lao, Tibetan, Burmese, Khmer and kana scripts.
_OTHER_UNSPACED = "[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff]"


@dataclass(frozen=True)
class BaselineScores:
    """A baseline's scores, and for each the p-value of its difference from the output's."""

    bleu: float
    chrf: float
    bleu_p_value: float
    chrf_p_value: float


@dataclass(frozen=True)
class TranslationScores:
    """Scores from 0 to 100. Only those with the same signature can be compared."""

    bleu: float
    chrf: float
    bleu_signature: str
    chrf_signature: str
    baseline: BaselineScores | None = None

    def as_dict(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}

    def __str__(self) -> str:
        bleu, chrf = f"BLEU {self.bleu:6.2f}", f"chrF {self.chrf:6.2f}"
        if base := self.baseline:
            bleu += _comparison(self.bleu, base.bleu, base.bleu_p_value)
            chrf += _comparison(self.chrf, base.chrf, base.chrf_p_value)
        return f"{bleu}  {self.bleu_signature}\n{chrf}  {self.chrf_signature}"


def evaluate_translation(
    output: Sequence[str],
    references: Sequence[Sequence[str]] | Sequence[str],
    *,
    baseline: Sequence[str] | None = None,
    tokenized: bool = False,
    target_lang: str | None = None,
    seed: int = DEFAULT_SEED,
) -> TranslationScores:
    """Scores `output` against one list of sentences, or against several such lists, one for each reference.

    With another system's output as `baseline`, a paired bootstrap tests the differences. With `tokenized`,
    BLEU splits on whitespace alone; otherwise `target_lang` or the references' script chooses its tokeniser.
    """
    from sacrebleu.metrics.bleu import BLEU
    from sacrebleu.metrics.chrf import CHRF

    output = _sentences(output, "the output")
    if not output:
        raise InputError("the output has no lines; give at least one translation")
    streams = _reference_streams(references, len(output))
    if baseline is not None:
        baseline = _sentences(baseline, "the baseline", len(output))
    tokenizer = _tokenizer(streams[0], tokenized, target_lang)
    systems = [output] if baseline is None else [output, baseline]
    bleu, bleu_rows = sentence_statistics(partial(BLEU, tokenize=tokenizer, force=True), systems, streams)
    chrf, chrf_rows = sentence_statistics(CHRF, systems, streams)
    compared = None
    if baseline is not None:
        if len(output) < _MIN_BOOTSTRAP_LINES:
            warn(f"p-values mean little on fewer than {_MIN_BOOTSTRAP_LINES} lines; use a larger test set")
        p_values = bootstrap_p_value(bleu, bleu_rows, seed), bootstrap_p_value(chrf, chrf_rows, seed)
        compared = BaselineScores(_score(bleu, bleu_rows[1]), _score(chrf, chrf_rows[1]), *p_values)
    signatures = str(bleu.get_signature()), str(chrf.get_signature())
    return TranslationScores(_score(bleu, bleu_rows[0]), _score(chrf, chrf_rows[0]), *signatures, compared)


def _sentences(lines: Iterable[str], name: str, count: int | None = None) -> list[str]:
    sentences = list(lines)
    if isinstance(lines, str) or not all(isinstance(sentence, str) for sentence in sentences):
        raise InputError(f"{name} must be a list of strings, one for each sentence")
    if count is not None and len(sentences) != count:
        raise InputError(
            f"the output has {count} lines but {name} has {len(sentences)}; "
            "give one line for each sentence in both (blank lines count, even at the end)"
        )
    # An accent is the same whether it was saved as one character or two.
    return [unicodedata.normalize("NFC", sentence) for sentence in sentences]


def _reference_streams(references: Sequence[Sequence[str]], count: int) -> list[list[str]]:
    given: list[Sequence[str]] = list(references)
    if all(isinstance(reference, str) for reference in given):
        given = [references if isinstance(references, str) else cast(list[str], given)]
    streams = []
    for number, reference in enumerate(given, 1):
        name = "the reference" if len(given) == 1 else f"reference {number}"
        streams.append(_sentences(reference, name, count))
        if empty := [line for line, sentence in enumerate(streams[-1], 1) if not sentence.strip()]:
            more = f" (and {len(empty) - 1} more)" if len(empty) > 1 else ""
            warn(f"line {empty[0]} of {name} is empty{more}, and is scored as a reference of no words")
    return streams


def _tokenizer(reference: list[str], tokenized: bool, target_lang: str | None) -> str:
    """Chooses BLEU's tokeniser. The default one gives a BLEU near zero on text without spaces."""
    words = " ".join(reference).split()
    text = "".join(words)
    han, other = len(re.findall(_HAN, text)), len(re.findall(_OTHER_UNSPACED, text))
    # One such character is worth about three letters, so a quarter of the characters is half the content.
    unspaced = 4 * (han + other) > len(text)
    if tokenized:
        if unspaced and (len(text) > 8 * len(words) or len(words) <= len(reference)):
            warn("the reference is not split into words, so BLEU will be near zero; leave out --tokenized")
        return "none"
    if target_lang and base_language(target_lang) in _TOKENIZERS:
        return _TOKENIZERS[base_language(target_lang)]
    if unspaced:
        return "char" if 10 * other > han else "zh"
    return "13a"


# sacrebleu has no public API for sentence statistics. Its own significance tests use these private methods.
def sentence_statistics(
    new_metric: Callable[..., Any], systems: Sequence[Sequence[str]], references: Sequence[Sequence[str]]
) -> tuple[Any, list[_Statistics]]:
    """Returns sacrebleu's default BLEU or CHRF, made by `new_metric`, and each system's row for each line."""
    # A metric learns the number of references, which its signature gives, only from references of its own.
    metric = new_metric(references=[lines[:1] for lines in references])
    count = _chrf_rows if hasattr(metric, "char_order") else _bleu_rows
    with Job(None) as job:
        return metric, count(job, metric, systems, references)


def _bleu_rows(
    job: _core.Job, metric: Any, systems: Sequence[Sequence[str]], references: Sequence[Sequence[str]]
) -> list[_Statistics]:
    def of_text(text: str) -> str:
        return " ".join(metric._preprocess_segment(text).split())

    of_word = cache(of_text)

    def tokenized(line: str) -> str:
        # 13a looks past white space only at a line break, so each distinct word need be tokenised only once.
        if metric.tokenizer_signature == "13a" and "\n" not in line:
            return " ".join(filter(None, map(of_word, line.split())))
        return of_text(line)

    by_line = list(zip(*(map(tokenized, lines) for lines in references), strict=True))
    paired = (zip(map(tokenized, lines), by_line, strict=True) for lines in systems)
    return [_core.bleu_statistics(job, list(lines)) for lines in paired]


def _chrf_rows(
    job: _core.Job, metric: Any, systems: Sequence[Sequence[str]], references: Sequence[Sequence[str]]
) -> list[_Statistics]:
    """Each line is scored against the reference that suits it best."""

    def rows(*sides: Sequence[str]) -> _Statistics:
        pairs = zip(*sides, strict=True)
        return _core.chrf_statistics(job, [("".join(a.split()), "".join(b.split())) for a, b in pairs])

    def best(choices: tuple[list[int], ...]) -> list[int]:
        return choices[0] if len(choices) == 1 else max(choices, key=metric._compute_f_score)

    by_reference = ([rows(lines, reference) for reference in references] for lines in systems)
    return [list(map(best, zip(*choices, strict=True))) for choices in by_reference]


def _score(metric: Any, rows: _Statistics) -> float:
    return float(metric._compute_score_from_stats(list(map(sum, zip(*rows, strict=True)))).score)


def bootstrap_p_value(metric: Any, two_systems: list[_Statistics], seed: int) -> float:
    """A two-sided paired bootstrap: how often a sample's difference strays from the observed one by its size.

    Ties count, so identical systems get 1. sacrebleu's test leaves ties out and gives such systems 0.001.
    """
    import numpy as np

    ours, theirs = two_systems
    observed = _score(metric, ours) - _score(metric, theirs)
    # Floats hold these sums exactly, and numpy multiplies them much faster than integers.
    both = np.array([ours, theirs], dtype=float)
    random = np.random.default_rng(seed % 2**64)
    as_far = 0
    for _ in range(_RESAMPLES):
        draws = np.bincount(random.integers(len(ours), size=len(ours)), minlength=len(ours))
        our_sum, their_sum = (draws.astype(float) @ both).astype(np.int64).tolist()
        difference = _score(metric, [our_sum]) - _score(metric, [their_sum])
        as_far += abs(difference - observed) >= abs(observed)
    return (as_far + 1) / (_RESAMPLES + 1)


def _comparison(score: float, baseline: float, p_value: float) -> str:
    return f"  baseline {baseline:6.2f}  {score - baseline:+6.2f}  p = {p_value:.3f}"
