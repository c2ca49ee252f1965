"""Finds the letters that a dev set writes otherwise than the corpus does, such as `â` for `ã`.

Small languages often have several conventions for their diacritics, and a corpus may follow another one than
the user does.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

# A letter with the combining marks that NFC leaves after it.
LETTER = r"[^\W\d_][\u0300-\u036f]*"
# A letter is replaced if the dev set's words that the corpus writes with it occur this often, and keep it in
# at most this share of them.
_FEWEST_OCCURRENCES = 10
_MOST_KEPT = 0.15


def bare(text: str) -> str:
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def _words(lines: Iterable[str]) -> Counter[str]:
    return Counter(re.findall(f"(?:{LETTER})+", unicodedata.normalize("NFC", "\n".join(lines).lower())))


def replaced_letters(corpus: Iterable[str], dev: Iterable[str]) -> dict[str, str]:
    """Maps lower-case letters with diacritics to the letters that the dev set has in their place."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, count in _words(corpus).items():
        spellings[bare(word)][word] = count
    written: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for word, count in _words(dev).items():
        known = spellings[bare(word)]
        for spelling, known_count in known.items():
            for old, new in zip(re.findall(LETTER, spelling), re.findall(LETTER, word), strict=False):
                written[old][new] += count * known_count / known.total()
    return {
        old: max(counts, key=counts.__getitem__)
        for old, counts in sorted(written.items())
        if old != bare(old)
        and (total := sum(counts.values())) >= _FEWEST_OCCURRENCES
        and counts.get(old, 0) <= _MOST_KEPT * total
    }
