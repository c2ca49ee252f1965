"""Makes training text consistent in its apostrophes and in the space before punctuation.

Corpora are gathered from many sources, and some of their text has been tokenised. Each variant of a word
would be a word of its own to the model, and could come out in translations.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ssmt.data.spelling import LETTER, bare

# A model writes the commonest of these. The others are typed in their place, as keyboards allow.
_APOSTROPHES = "'’ʼ"
_ANY_APOSTROPHE = f"[{_APOSTROPHES}‘´`]"
_INNER_APOSTROPHE = rf"{_ANY_APOSTROPHE}(?<=[^\W\d].)(?=[^\W\d])"
_CLOSING_MARKS = ",.;:?!)"
# Apostrophes are left alone unless this share of the lines has one inside a word, since spaced ones may be
# quotes.
_LEAST_SHARE = 0.05
# A mark is joined to the word before it if it is so written this many times as often as with a space.
_JOINED_RATIO = 2


@dataclass(frozen=True)
class Typography:
    """The apostrophe inside words, if any, the marks without a space before them, and letters to replace."""

    apostrophe: str = ""
    closing_marks: str = ""
    letters: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, lines: Sequence[str]) -> "Typography":
        text = "\n".join(lines)
        inner = "".join(re.findall(_INNER_APOSTROPHE, text))
        apostrophe = max(_APOSTROPHES, key=inner.count)
        is_common = inner.count(apostrophe) > _LEAST_SHARE * len(lines)
        spaced = {mark: text.count(f" {mark}") for mark in _CLOSING_MARKS}
        joined = (mark for mark, count in spaced.items() if text.count(mark) - count > _JOINED_RATIO * count)
        return cls(apostrophe if is_common else "", "".join(joined))

    @classmethod
    def recorded(cls, record: object) -> "Typography":
        """From a model's notes. They become part of a pattern, so only the usual marks are taken."""
        fields = record if isinstance(record, dict) else {}
        apostrophe, marks = (str(fields.get(name, "")) for name in ("apostrophe", "closing_marks"))
        letters = found if isinstance(found := fields.get("letters"), dict) else {}
        return cls(
            apostrophe if apostrophe in set(_APOSTROPHES) else "",
            "".join(m for m in _CLOSING_MARKS if m in marks),
            {old: new for old, new in letters.items() if _are_one_letter(old, new)},
        )

    @cached_property
    def _rules(self) -> list[tuple[re.Pattern[str], str]]:
        rules = []
        if self.apostrophe:
            # Each pattern starts with the character that it changes, which makes the search fast.
            rules.append((re.compile(rf" (?<=[^\W\d] ){_ANY_APOSTROPHE} (?=[^\W\d])"), self.apostrophe))
            rules.append((re.compile(_INNER_APOSTROPHE), self.apostrophe))
        if self.closing_marks:
            rules.append((re.compile(rf" (?=[{self.closing_marks}](?: |$))"), ""))
        for old, new in self.letters.items():
            for case in (str.lower, str.upper):
                rules.append((re.compile(rf"{case(old)}(?![\u0300-\u036f])"), case(new)))
        return rules

    def __call__(self, line: str) -> str:
        if self.letters:
            line = unicodedata.normalize("NFC", line)
        for pattern, replacement in self._rules:
            line = pattern.sub(replacement, line)
        return line


def _are_one_letter(old: str, new: object) -> bool:
    return (
        isinstance(new, str)
        and bare(old) == bare(new)
        and all(re.fullmatch(LETTER, one) for one in (old, new))
    )
