"""Splits a message into prose, which is translated, and layout and syntax, which are copied."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ssmt import _core
from ssmt.catalogues.accelerators import without_accelerator
from ssmt.catalogues.directives import Syntax, syntaxes
from ssmt.catalogues.document import Message
from ssmt.catalogues.masks import MASK, Masks

# Layout is a line break, a tab, or a run of spaces that lines up columns.
_LAYOUT = re.compile(r"(\s{2,}|[^\S \xa0\u202f])")
# The tokeniser does not recognise a terminal's colour codes, or a tag that runs over several lines.
_ALWAYS_MASKED = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|<\w[^<>\n]*\n[^<>]*>")


class Prose:
    """A stretch of prose, without its accelerator and with masks for what the tokeniser would cut up."""

    def __init__(self, text: str, formats: Sequence[Syntax], masks: Masks, apostrophe: str) -> None:
        """`apostrophe` is how the message's syntax writes one."""
        self._source = text
        self._formats = formats
        self._masks = masks
        self._inner_masks = Masks(text)
        for syntax in formats:
            text = self._with_masks(text, syntax)
        self._apostrophe = apostrophe
        text = text.replace(self._apostrophe, "'")
        self.text, self.accelerator = without_accelerator(text)

    def restore(self, translation: str) -> str | None:
        """Restores the accelerator and the masks. Returns None if the result is no valid format string."""
        if self.accelerator:
            translation = self.accelerator.put_into(translation)
        translation = self._inner_masks.restore(translation.replace("'", self._apostrophe))
        fits = all(syntax.fits(self._source, translation, may_omit=False) for syntax in self._formats)
        return self._masks.restore(translation) if fits and translation else None

    def originals(self) -> dict[str, str]:
        """What each mask in `text` stands for."""
        return {
            mask: self._masks.restore(self._inner_masks.restore(mask)) for mask in MASK.findall(self.text)
        }

    def _with_masks(self, text: str, syntax: Syntax) -> str:
        # A directive that the tokeniser keeps whole is not masked, since the model may know it in phrases.
        tokens = set(_core.token_offsets(text, "unicode-1"))
        return syntax.directive.sub(
            lambda found: found[0] if found.span() in tokens else self._inner_masks.value(found[0]), text
        )


def split_message(message: Message) -> list[Prose | str]:
    """Returns the parts of a message in order. Those that are plain strings are not to be translated."""
    masks = Masks(message.text)
    text = _ALWAYS_MASKED.sub(lambda found: masks.value(found[0]), message.text)
    formats = syntaxes(message.flags)
    cases = list(_icu_cases(text, masks))
    is_doubled = any(syntax.doubles_apostrophes for syntax in formats) or (len(cases) > 1 and "''" in text)
    apostrophe = "''" if is_doubled else "'"
    parts: list[Prose | str] = []
    for case, syntax in cases:
        for part in _LAYOUT.split(case):
            before, prose, after = split_margins(part)
            parts += [before, Prose(prose, formats, masks, apostrophe) if prose else "", after]
        parts.append(syntax)
    return parts


def prose_of(parts: Iterable[Prose | str]) -> list[Prose]:
    return [part for part in parts if isinstance(part, Prose)]


def split_margins(text: str) -> tuple[str, str, str]:
    """Splits `text` into its leading white space, its content and its trailing white space."""
    start = len(text) - len(text.lstrip())
    core = text.strip()
    return text[:start], core, text[start + len(core) :]


def _icu_cases(text: str, masks: Masks) -> Iterator[tuple[str, str]]:
    """Each text of `{n, plural, one {# file} other {# files}}`, with the syntax that follows it."""
    data, case, done = text.encode(), "", 0
    for start, end, is_value in _core.message_format_parts(text):
        case, part, done = case + data[done:start].decode(), data[start:end].decode(), end
        if is_value:
            case += masks.value(part)
        else:
            yield case, part
            case = ""
    yield case + data[done:].decode(), ""
