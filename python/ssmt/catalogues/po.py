"""A gettext catalogue to fill in. Only the lines that must change are rewritten."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ssmt.catalogues.directives import syntaxes
from ssmt.catalogues.document import Edit, Message, Origin, Suggestion, edited
from ssmt.catalogues.po_comments import comment_edits
from ssmt.errors import InputError, warn
from ssmt.formats.gettext.plurals import PluralRule, parse_plural_forms, usual_plural_forms
from ssmt.formats.gettext.po import ParsedCatalogue, Plural
from ssmt.formats.gettext.syntax import ESCAPED, Entry
from ssmt.formats.languages import gettext_locale
from ssmt.formats.pairs import Languages
from ssmt.runtime.files import InputFile

# New strings are wrapped at this column, as gettext's tools wrap them.
_WIDTH = 79
_ESCAPES = {code: f"\\{code:03o}" for code in range(32)} | {
    ord(character): f"\\{letter}" for letter, character in ESCAPED.items()
}
_NEW_HEADER = {"MIME-Version": "1.0", "Content-Transfer-Encoding": "8bit"}
_UTF8_FIELD = {"Content-Type": "text/plain; charset=UTF-8"}


class _Untranslated(NamedTuple):
    """An entry, and the message for each of its forms that is empty."""

    entry: Entry
    messages: dict[int, Message]


class PoDocument:
    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._parsed = ParsedCatalogue(file)
        if self._parsed.text is None:
            raise InputError(
                f"{file.name}: the catalogue is compiled; give the PO file that it was made from"
            )
        if not self._parsed.entries and not self._parsed.header:
            raise InputError(f"{file.name}: the catalogue is empty, without even a header; export it again")
        self._text = self._parsed.text
        end = "\r" if "\r" in self._text and "\n" not in self._text else "\n"
        self._newline = "\r\n" if self._text.partition(end)[0].endswith("\r") else end
        self._wraps = not any(_is_overlong(line.strip()) for line in self._text.split(end))
        self._untranslated: list[_Untranslated] = []
        self._new_fields: dict[str, str] = {}
        source = self._parsed.fields.get("X-Source-Language")
        # Qt's tools write the locale C for text of no stated language.
        self.languages = [Languages(None if source == "C" else source, self._parsed.language)]

    def missing(self, target_lang: str | None) -> list[Message]:
        language = self._parsed.language or target_lang
        fields = self._parsed.fields
        if language and (not any(fields) or fields.get("Language") in ("", "LANGUAGE")):
            self._new_fields["Language"] = gettext_locale(language)
        entries = [entry for entry in self._parsed.entries if entry.msgid]
        rule = self._parsed.plural_rule
        if rule is None and any(entry.msgid_plural for entry in entries):
            rule = self._usual_rule(language)
        items = (_Untranslated(entry, dict(_empty_forms(entry, rule))) for entry in entries)
        self._untranslated = [item for item in items if item.messages]
        return [message for item in self._untranslated for message in item.messages.values()]

    def filled(self, suggestions: Sequence[Suggestion | None]) -> bytes:
        edits, remaining = [], iter(suggestions)
        for entry, messages in self._untranslated:
            taken = zip(messages, islice(remaining, len(messages)), strict=True)
            forms = {form: suggestion for form, suggestion in taken if suggestion}
            if len(forms) == len(messages):
                texts = {form: _text_of(one, messages[form]) for form, one in forms.items()}
                edits += comment_edits(self._text, entry, forms, self._newline)
                edits.append(self._translation_edit(entry, texts))
        encoding, fields = self._file.encoding, self._new_fields
        content_type = self._parsed.fields.get("Content-Type", "")
        if "charset=" not in content_type.removesuffix("charset=CHARSET"):
            encoding, fields = "utf-8", fields | _UTF8_FIELD
        try:
            return edited(self._text, [*self._header_edits(fields), *edits]).encode(encoding)
        except UnicodeEncodeError:
            warn(f"{self._file.name}: {encoding} cannot hold the translations, so they are written in UTF-8")
            return edited(self._text, [*self._header_edits(fields | _UTF8_FIELD), *edits]).encode()

    def _usual_rule(self, language: str | None) -> PluralRule | None:
        if not (field := language and usual_plural_forms(language)):
            remedy = f"add a valid one for {language!r}" if language else "add one, or give --target-lang"
            raise InputError(f"{self._file.name}: the header has no rule in Plural-Forms; {remedy}")
        self._new_fields["Plural-Forms"] = field
        return parse_plural_forms(field)

    def _translation_edit(self, entry: Entry, texts: dict[int, str]) -> Edit:
        """Writes the missing forms and keeps the others' lines. It may change the number of forms."""
        wraps = self._wraps and "no-wrap" not in entry.flags
        new: list[str] = []
        for form in sorted(texts.keys() | {form for form, text in entry.forms.items() if text}):
            if form in texts:
                new += _quoted(
                    f"msgstr[{form}]" if entry.msgid_plural else "msgstr", texts[form], wraps=wraps
                )
            else:
                new.append(self._text[slice(*entry.form_spans[form])])
        spans = entry.form_spans.values()
        return min(spans)[0], max(spans)[1], self._newline.join(new)

    def _header_edits(self, fields: dict[str, str]) -> list[Edit]:
        if not fields:
            return []
        if self._parsed.header is None:
            new = [_field_line(name, value) for name, value in (_NEW_HEADER | fields).items()]
            start = int(self._text.startswith("\ufeff"))
            return [(start, start, self._newline.join(['msgid ""', 'msgstr ""', *new, "", ""]))]
        start, end = min(self._parsed.header.form_spans.values())
        header = self._text[start:end]
        if not re.search(r'(\\n"|"")$', header):
            header = header[:-1] + '\\n"'
        for name, value in fields.items():
            # A field starts a string or follows a line break, and may be wrapped.
            old = re.search(rf'(?s)(?:(?<=")|(?<=\\n)){name}:.*?\\n', header)
            line = _field_line(name, value)
            header = edited(header, [(*old.span(), line[1:-1])]) if old else header + self._newline + line
        return [(start, end, header)]


def _empty_forms(entry: Entry, rule: PluralRule | None) -> Iterator[tuple[int, Message]]:
    flags = tuple(entry.flags)
    if rule is None or not entry.msgid_plural:
        if not entry.forms.get(0):
            yield 0, Message(entry.msgid, entry.msgctxt, None, flags)
        return
    # A finished entry stays as it is, even if the rule has gained a form since.
    if all(entry.forms.values()):
        return
    for form in range(len(rule.numbers)):
        if not entry.forms.get(form):
            plural = Plural(entry.msgid, entry.msgid_plural, rule, form)
            yield form, Message(_source_of(plural, flags), entry.msgctxt, plural, flags)


def _source_of(plural: Plural, flags: tuple[str, ...]) -> str:
    """Chooses the msgid or its plural. In Russian the singular also serves 21, so "One file" will not do."""
    if plural.form != plural.rule.form_of(1) or len(plural.rule.numbers) == 1:
        return plural.many
    # Without a format flag, anything that looks like %d or {n} is treated as a directive.
    formats = syntaxes(flags) or syntaxes(["c-format", "python-brace-format"])
    may_omit = plural.is_for_few_numbers
    fits = all(syntax.fits(plural.many, plural.one, may_omit=may_omit) for syntax in formats)
    return plural.one if fits else plural.many


def _text_of(suggestion: Suggestion, message: Message) -> str:
    """msgfmt refuses a finished translation that differs from its source in a first or last line break."""
    if suggestion.origin is not Origin.PERSON:
        return suggestion.text
    text = suggestion.text
    if text.startswith("\n") != message.text.startswith("\n"):
        text = text.lstrip("\n") if text.startswith("\n") else f"\n{text}"
    if text.endswith("\n") != message.text.endswith("\n"):
        text = text.rstrip("\n") if text.endswith("\n") else f"{text}\n"
    return text


def _quoted(keyword: str, text: str, *, wraps: bool) -> list[str]:
    """Lays a string out as gettext does: on the keyword's line if it fits, or else broken after spaces."""
    rows = [row.translate(_ESCAPES) for row in re.findall(r"[^\n]*\n|[^\n]+", text)]
    if len(rows) == 1 and not (wraps and len(f'{keyword} "{rows[0]}"') > _WIDTH):
        return [f'{keyword} "{rows[0]}"']
    lines: list[str] = []
    for row in rows:
        lines.append("")
        for word in re.findall(r"[^ ]* +|[^ ]+", row):
            if wraps and lines[-1] and len(f'"{lines[-1]}{word}"') > _WIDTH:
                lines.append("")
            lines[-1] += word
    return [f'{keyword} ""', *(f'"{line}"' for line in lines)]


def _is_overlong(line: str) -> bool:
    """Whether a line is so long that the file must have been written without wrapping."""
    return line.startswith("msgid ") and len(line) > _WIDTH + 1


def _field_line(name: str, value: str) -> str:
    return f'"{name}: {value}\\n"'
