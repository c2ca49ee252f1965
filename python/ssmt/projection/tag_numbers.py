"""Tags that are integers, as Hugging Face's data sets have them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

from ssmt.errors import InputError, warn
from ssmt.projection.schemes import OUTSIDE, PLAIN, UNTAGGED

# Hugging Face's losses and metrics pass over a token with this number.
IGNORED = -100

_GIVE_NAMES = 'give their names, as with names=dataset.features["ner_tags"].feature.names'


def plain_rows(name: str, rows: Iterable[Any]) -> list[list[Any]]:
    """Each row as a list of Python's own values, also if it is an array or a tensor."""
    found = []
    for index, row in enumerate(rows):
        if isinstance(row, str | Mapping) or not isinstance(row, Iterable):
            raise InputError(f"{name}[{index}] is {row!r:.60}; give a list for each sentence")
        found.append(row.tolist() if hasattr(row, "tolist") else list(row))
    return found


class TagNumbers:
    """The names of integer tags, and their `scheme` if that is known.

    Without names, the tags are read as CoNLL-2003's are, if they fit: 0 is O, an odd number is a B- tag, and
    the next is its I- tag. Tags that mark spans in another order are refused, and the rest are plain classes.
    """

    def __init__(self, names: Mapping[int, str], scheme: str | None = None) -> None:
        self.scheme = scheme
        self._names = dict(names)
        self._numbers = {UNTAGGED: IGNORED} | {name: number for number, name in self._names.items()}
        self._names.setdefault(IGNORED, OUTSIDE if OUTSIDE in self._numbers else UNTAGGED)
        # Without an I- tag in the input, nothing shows that the odd numbers start spans.
        self._is_unconfirmed = False

    @classmethod
    def of(
        cls, rows: list[list[Any]], names: Sequence[str] | Mapping[int, str] | None, scheme: str | None
    ) -> "TagNumbers | None":
        """None if the tags are strings."""
        counts = Counter(tag if isinstance(tag, str | Integral) else None for row in rows for tag in row)
        if all(isinstance(tag, str) for tag in counts):
            return None
        if not all(isinstance(tag, Integral) for tag in counts):
            raise InputError("the tags must be all strings or all integers")
        if names is not None:
            given = names.items() if isinstance(names, Mapping) else enumerate(getattr(names, "names", names))
            return cls({int(number): name for number, name in given})
        numbers = {int(tag) for tag in counts} - {IGNORED}  # type: ignore[arg-type]
        inner = _inner_tags(rows, numbers)
        if scheme not in (None, "bio", PLAIN):
            raise InputError(f"integers do not say which tags of {scheme} they are; {_GIVE_NAMES}")
        evens = [number for number in numbers if number and number % 2 == 0]
        if scheme != PLAIN and min(numbers, default=0) >= 0 and all(inner.get(n) == n - 1 for n in evens):
            found = cls({0: OUTSIDE}, "bio")
            found._is_unconfirmed = not evens and scheme is None
            return found
        commonest = counts.most_common(1)[0][0]
        if scheme == "bio" or (scheme is None and any(commonest not in link for link in inner.items())):
            raise InputError(
                f"the integer tags may mark spans, but not as 0 for O, 1 for B-X, 2 for I-X; {_GIVE_NAMES}, "
                'or scheme="plain" if each is a class of its own'
            )
        if scheme is None:
            warn(f"each integer tag is taken for a class of its own; if they mark spans, {_GIVE_NAMES}")
        is_background = 2 * counts[commonest] > counts.total()
        return cls({n: OUTSIDE if is_background and n == commonest else str(n) for n in numbers}, PLAIN)

    def named(self, rows: list[list[Any]]) -> list[list[str]]:
        """Tags that are strings already stay as they are."""
        return [[tag if isinstance(tag, str) else self._name(tag) for tag in row] for row in rows]

    def _name(self, number: int) -> str:
        if number not in self._names and self.scheme == "bio":
            kind = (number + 1) // 2
            for tag, name in ((2 * kind - 1, f"B-{2 * kind - 1}"), (2 * kind, f"I-{2 * kind - 1}")):
                self._names[tag], self._numbers[name] = name, tag
        if number not in self._names:
            raise InputError(f"the tag {number} is not among the names; give a name to each")
        return self._names[number]

    def numbered(self, tags: list[str]) -> list[int]:
        if self._is_unconfirmed and any(tag.startswith("I-") for tag in tags):
            self._is_unconfirmed = False
            warn(f"odd tags are taken for B- tags, and the next numbers for their I- tags; {_GIVE_NAMES}")
        try:
            return [self._numbers[tag] for tag in tags]
        except KeyError as error:
            raise InputError(f"a translation needs the tag {error}; add it to the names") from None


def _inner_tags(rows: list[list[Any]], numbers: set[int]) -> dict[int, int]:
    """The tags whose runs always follow one other tag, as an I- tag's do, each with that tag."""
    before: dict[int, set[int | None]] = {number: set() for number in numbers}
    for row in rows:
        tags = [tag for tag in row if tag != IGNORED]
        for previous, tag in zip([None, *tags], tags, strict=False):
            before[tag] |= {previous} - {tag}
    only = {number: found.pop() for number, found in before.items() if len(found) == 1}
    return {number: first for number, first in only.items() if first is not None}
