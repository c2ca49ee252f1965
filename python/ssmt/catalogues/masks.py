"""Masks: placeholders and tags that replace markup which the translator would not recognise and keep."""

import re
from collections.abc import Callable
from itertools import count

MASK = re.compile(r"\{:m[0-9]+_[0-9]+\}|</?m[0-9]+_[0-9]+>")


class Masks:
    def __init__(self, text: str) -> None:
        """The masks get names that do not occur in `text`."""
        taken = set(re.findall(r"m([0-9]+)_", text))
        self._stem = next(f"m{number}_" for number in count() if str(number) not in taken)
        self._originals: dict[str, str] = {}

    def value(self, original: str) -> str:
        """Returns a placeholder, which may move in the sentence but never past another placeholder."""
        return self._add(f"{{:{self._name()}}}", original)

    def opening(self, original: str) -> str:
        """Returns an opening tag. Unless it is paired by `closing`, no word moves across it."""
        return self._add(f"<{self._name()}>", original)

    def closing(self, opening: str, original: str) -> str:
        return self._add(f"</{opening[1:]}", original)

    def found_in(self, text: str) -> tuple[str, ...]:
        return tuple(mask for mask in MASK.findall(text) if mask in self._originals)

    def restore(self, text: str, escape: Callable[[str], str] = str) -> str:
        """Puts the originals back in place of the masks, and applies `escape` to the text between them."""
        parts = re.split(rf"(\{{:{self._stem}[0-9]+\}}|</?{self._stem}[0-9]+>)", text)
        return "".join(self._originals[part] if part in self._originals else escape(part) for part in parts)

    def _name(self) -> str:
        return f"{self._stem}{len(self._originals)}"

    def _add(self, mask: str, original: str) -> str:
        self._originals[mask] = original
        return mask
