"""The mark before the letter that selects a menu item or a button: `&Open`, `Save _As`, `E&xit`."""

import re
import unicodedata
from typing import NamedTuple

_LONGEST_LABEL_WORDS = 8
# At the start of a word, or inside one that is not in capitals, as R&D is. An entity is no accelerator.
_AMPERSAND = re.compile(r"(?<![^\s(\"'])&(?=[^\W_])(?!\w+;)|(?<=[^\W\d_])&(?=[a-z])(?!\w+[;=])")
# Inside a word that starts with a capital, since user_name is an identifier.
_UNDERSCORE = re.compile(r"(?<!\S)(?:[A-Z][a-z]*)?_(?=[^\W\d_][a-z]*\b)")
_ORDINARY_WORD = re.compile(r"(?<!\S)(?:[^\W\d_]+['’-])*[^\W\d_]+(?=[.:…!?,]*(?!\S))")
_TAIL = re.compile(r"[\s.:：…]*\Z")


class Accelerator(NamedTuple):
    mark: str
    key: str
    # With its mark.
    word: str

    def put_into(self, label: str) -> str:
        """Before the same letter if the label has it, at the start of a word if it can be."""
        # A model that was trained on such labels writes marks of its own.
        label = re.sub(rf"\({self.mark}\w\)|{self.mark}(?=\w)(?!\w+;)", "", label)
        # A word that was copied keeps its own, which also mends an identifier such as _meta.
        if copied := re.search(rf"\b{re.escape(self.word.replace(self.mark, ''))}\b", label):
            return label[: copied.start()] + self.word + label[copied.end() :]
        if any(unicodedata.east_asian_width(letter) == "W" for letter in label):
            letters = []
        else:
            words = _ORDINARY_WORD.finditer(label)
            letters = [(at, at == word.start()) for word in words for at in range(*word.span())]
        if not letters:
            # As Chinese, Japanese and Korean programs do, whose letters have no keys.
            return _TAIL.sub(lambda tail: f"({self.mark}{self.key.upper()}){tail[0]}", label, count=1)
        at, _ = min(letters, key=lambda letter: (label[letter[0]].lower() != self.key.lower(), not letter[1]))
        return f"{label[:at]}{self.mark}{label[at:]}"


def without_accelerator(label: str) -> tuple[str, Accelerator | None]:
    if len(label.split(maxsplit=_LONGEST_LABEL_WORDS)) <= _LONGEST_LABEL_WORDS:
        for mark, pattern in (("&", _AMPERSAND), ("_", _UNDERSCORE)):
            if label.count(mark) == 1 and pattern.search(label):
                (before, _, after), plain = label.partition(mark), label.replace(mark, "")
                if mark == "&" or plain[0].isupper():
                    word = re.split(r"\W", before)[-1] + mark + re.split(r"\W", after)[0]
                    return plain, Accelerator(mark, after[0], word)
    return label, None
