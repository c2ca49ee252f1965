"""Keyboard accelerators, which mark the letter that selects a menu item: `&Open`, `Save _As`, `E&xit`."""

import re
import unicodedata
from typing import NamedTuple

# A message with more words than this is a sentence, not a label, so its & or _ is ordinary text.
_MAX_LABEL_WORDS = 8
# An & counts at the start of a word or before a lower-case letter. That excludes R&D, and entities.
_AMPERSAND = re.compile(r"(?<![^\s(\"'])&(?=[^\W_])(?!\w+;)|(?<=[^\W\d_])&(?=[a-z])(?!\w+[;=])")
# An _ inside a word counts only if the word is capitalised, since user_name is an identifier.
_UNDERSCORE = re.compile(r"(?<!\S)(?:[A-Z][a-z]*)?_(?=[^\W\d_][a-z]*\b)")
_ORDINARY_WORD = re.compile(r"(?<!\S)(?:[^\W\d_]+['’-])*[^\W\d_]+(?=[.:…!?,]*(?!\S))")
_FINAL_PUNCTUATION = re.compile(r"[\s.:：…]*\Z")


class Accelerator(NamedTuple):
    """`mark` is & or _, `key` is the letter after it, and `word` is the source word with its mark."""

    mark: str
    key: str
    word: str

    def removed_from(self, label: str) -> str:
        return re.sub(rf"\({self.mark}\w\)|{self.mark}(?=\w)(?!\w+;)", "", label)

    def put_into(self, label: str) -> str:
        """Puts the mark before the same letter of `label` if it has one, preferably at a word's start."""
        # Remove any marks first, since a model that was trained on such labels writes its own.
        label = self.removed_from(label)
        # A word that was copied keeps its mark where it was. This also restores an identifier such as _meta.
        if copied := re.search(rf"\b{re.escape(self.word.replace(self.mark, ''))}\b", label):
            return label[: copied.start()] + self.word + label[copied.end() :]
        if any(unicodedata.east_asian_width(letter) == "W" for letter in label):
            letters = []
        else:
            words = _ORDINARY_WORD.finditer(label)
            letters = [(at, at == word.start()) for word in words for at in range(*word.span())]
        if not letters:
            # Chinese, Japanese and Korean characters have no keys, so programs append the key, as in (&O).
            return _FINAL_PUNCTUATION.sub(
                lambda tail: f"({self.mark}{self.key.upper()}){tail[0]}", label, count=1
            )
        at, _ = min(letters, key=lambda letter: (label[letter[0]].lower() != self.key.lower(), not letter[1]))
        return f"{label[:at]}{self.mark}{label[at:]}"


def without_accelerator(label: str) -> tuple[str, Accelerator | None]:
    if len(label.split(maxsplit=_MAX_LABEL_WORDS)) <= _MAX_LABEL_WORDS:
        for mark, pattern in (("&", _AMPERSAND), ("_", _UNDERSCORE)):
            if label.count(mark) == 1 and pattern.search(label):
                (before, _, after), plain = label.partition(mark), label.replace(mark, "")
                if mark == "&" or plain[0].isupper():
                    word = re.split(r"\W", before)[-1] + mark + re.split(r"\W", after)[0]
                    return plain, Accelerator(mark, after[0], word)
    return label, None
