"""Stand-ins that a translator protects, for whatever it would not recognise by itself."""

import re
from collections.abc import Callable
from itertools import count


class Masks:
    def __init__(self, text: str) -> None:
        """The stand-ins will differ from everything in `text`."""
        taken = set(re.findall(r"m([0-9]+)_", text))
        self._stem = next(f"m{number}_" for number in count() if str(number) not in taken)
        self._originals: dict[str, str] = {}

    def value(self, original: str) -> str:
        """A placeholder that moves with the sentence, but never past another one."""
        return self._add(f"{{:{self._name()}}}", original)

    def opening(self, original: str) -> str:
        """A tag. Unless it gets a `closing`, no word crosses it."""
        return self._add(f"<{self._name()}>", original)

    def closing(self, opening: str, original: str) -> str:
        return self._add(f"</{opening[1:]}", original)

    def restore(self, text: str, escape: Callable[[str], str] = str) -> str:
        """`escape` is applied to the text between the stand-ins."""
        parts = re.split(rf"(\{{:{self._stem}[0-9]+\}}|</?{self._stem}[0-9]+>)", text)
        return "".join(self._originals[part] if part in self._originals else escape(part) for part in parts)

    def _name(self) -> str:
        return f"{self._stem}{len(self._originals)}"

    def _add(self, mask: str, original: str) -> str:
        self._originals[mask] = original
        return mask
