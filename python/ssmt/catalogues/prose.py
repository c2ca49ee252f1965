"""Splits a message into prose, which is translated, and layout and syntax, which are copied."""

import re
from collections.abc import Iterator, Sequence

from ssmt import _core
from ssmt.catalogues.accelerators import without_accelerator
from ssmt.catalogues.directives import Syntax, syntaxes
from ssmt.catalogues.document import Message
from ssmt.catalogues.masks import Masks

# Layout is a line break, a tab, or a run of spaces that lines up columns.
_LAYOUT = re.compile(r"(\s{2,}|[^\S \xa0\u202f])")
# The tokeniser does not recognise a terminal's colour codes, or a tag that runs over several lines.
_ALWAYS_MASKED = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|<\w[^<>\n]*\n[^<>]*>")

_ICU_CASE = r"\s*(?:=\d+|\w+)\s*\{"
_ICU_START = re.compile(r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\d+)?" + _ICU_CASE)
# A plain argument is matched too, so that its brace is not taken for the end of a case.
_ICU_PART = re.compile(rf"({_ICU_START.pattern}|\}}{_ICU_CASE}|\}}\s*\}})|\{{[^{{}}]*\}}")


class Prose:
    """A stretch of prose, without its accelerator and with masks for what the tokeniser would cut up."""

    def __init__(self, text: str, formats: Sequence[Syntax], masks: Masks) -> None:
        self._source = text
        self._formats = formats
        self._masks = masks
        self._inner_masks = Masks(text)
        for syntax in formats:
            text = self._with_masks(text, syntax)
        self._apostrophe = "''" if any(syntax.doubles_apostrophes for syntax in formats) else "'"
        text = text.replace(self._apostrophe, "'")
        self.text, self._accelerator = without_accelerator(text)

    def restore(self, translation: str) -> str | None:
        """Restores the accelerator and the masks. Returns None if the result is no valid format string."""
        if self._accelerator:
            translation = self._accelerator.put_into(translation)
        translation = self._inner_masks.restore(translation.replace("'", self._apostrophe))
        fits = all(syntax.fits(self._source, translation, may_omit=False) for syntax in self._formats)
        return self._masks.restore(translation) if fits and translation else None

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
    parts: list[Prose | str] = []
    for case, syntax in _icu_cases(text, masks):
        for part in _LAYOUT.split(case):
            before, prose, after = split_margins(part)
            parts += [before, Prose(prose, formats, masks) if prose else "", after]
        parts.append(syntax)
    return parts


def split_margins(text: str) -> tuple[str, str, str]:
    """Splits `text` into its leading white space, its content and its trailing white space."""
    start = len(text) - len(text.lstrip())
    core = text.strip()
    return text[:start], core, text[start + len(core) :]


def _icu_cases(text: str, masks: Masks) -> Iterator[tuple[str, str]]:
    """Each text of `{n, plural, one {# file} other {# files}}`, with the syntax that follows it."""
    if not _ICU_START.search(text):
        yield text, ""
        return
    start = 0
    for part in _ICU_PART.finditer(text):
        if part[1]:
            yield re.sub("#", lambda sign: masks.value(sign[0]), text[start : part.start()]), part[1]
            start = part.end()
    yield text[start:], ""
