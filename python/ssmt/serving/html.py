"""Prepares HTML for the translator, which keeps tags but takes one line, and makes its output safe HTML."""

import re

from ssmt.catalogues.masks import Masks

# White space matters in these, so they must not be made one line. One that is not closed runs to the end.
_VERBATIM = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(pre|script|style|textarea)\b.*?(?:</\1\s*>|\Z)")
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
_MARKUP = re.compile(r"""<(?:"[^"<]*"|'[^'<]*'|[^<>"'])*>|<|&(?!#?\w+;)""")


class HtmlLine:
    def __init__(self, html: str) -> None:
        self._masks = Masks(html)
        self.text = _WHITE_SPACE.sub(" ", _VERBATIM.sub(self._mask, html))
        self._own_markup = set(_MARKUP.findall(self.text))

    def restore(self, translation: str) -> str:
        """Markup that the source lacks comes from a corpus or a correction, and so is escaped as text."""
        return self._masks.restore(_MARKUP.sub(self._escaped, translation))

    def _mask(self, found: re.Match[str]) -> str:
        return self._masks.opening(found[0])

    def _escaped(self, found: re.Match[str]) -> str:
        if found[0] in self._own_markup:
            return found[0]
        return found[0].replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
