"""A gettext catalogue to fill in. Only the lines that must change are rewritten."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from polib import POEntry

from ssmt.catalogues.directives import syntaxes
from ssmt.catalogues.document import Edit, Message, Suggestion, edited
from ssmt.errors import InputError, warn
from ssmt.formats.gettext.plurals import PluralRule, parse_plural_forms, usual_plural_forms
from ssmt.formats.gettext.po import ParsedCatalogue, Plural
from ssmt.formats.languages import written_tag
from ssmt.formats.pairs import Languages
from ssmt.runtime.files import InputFile

# New strings are wrapped at this column, as gettext's tools wrap them.
_WIDTH = 79
_ESCAPES = {code: f"\\{code:03o}" for code in range(32)} | {
    ord(character): f"\\{letter}" for character, letter in zip('\\"\a\b\t\n\v\f\r', '\\"abtnvfr', strict=True)
}
_NEW_HEADER = {"MIME-Version": "1.0", "Content-Transfer-Encoding": "8bit"}
_UTF8_FIELD = {"Content-Type": "text/plain; charset=UTF-8"}


class _Untranslated(NamedTuple):
    """An entry, and the message for each of its forms that is empty."""

    entry: POEntry
    messages: dict[int, Message]


class PoDocument:
    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._parsed = ParsedCatalogue(file)
        if not self._parsed.entries and not self._parsed.entries.metadata:
            raise InputError(f"{file.name}: the catalogue is empty, without even a header; export it again")
        self._text = b"".join(file.chunks()).decode(file.encoding)
        end = "\r" if "\r" in self._text and "\n" not in self._text else "\n"
        self._newline = "\r\n" if self._text.partition(end)[0].endswith("\r") else end
        self._starts = [0, *accumulate(len(line) + 1 for line in self._text.split(end))]
        self._starts[0] = int(self._text.startswith("\ufeff"))
        self._wraps = not any(_is_overlong(line) for line in self._parsed.lines)
        self._untranslated: list[_Untranslated] = []
        self._new_fields: dict[str, str] = {}
        source = self._parsed.entries.metadata.get("X-Source-Language")
        # Qt's tools write the locale C for text of no stated language.
        self.languages = [Languages(None if source == "C" else source, self._parsed.language)]

    def missing(self, target_lang: str | None) -> list[Message]:
        language = self._parsed.language or target_lang
        header = self._parsed.entries.metadata
        if language and (not header or header.get("Language") in ("", "LANGUAGE")):
            self._new_fields["Language"] = written_tag(language).replace("-", "_")
        entries = [entry for entry in self._parsed.entries if entry.msgid and not entry.obsolete]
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
            texts = {form: suggestion.text for form, suggestion in taken if suggestion}
            if len(texts) == len(messages):
                edits += [*self._flag_edits(entry), *self._translation_edits(entry, texts)]
        encoding, fields = self._file.encoding, self._new_fields
        content_type = self._parsed.entries.metadata.get("Content-Type", "")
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

    def _edit(self, lines: range, new: list[str]) -> Edit:
        """The edit that replaces `lines`, which count from 0, with `new`."""
        text = "".join(line + self._newline for line in new)
        start, end = self._starts[lines.start], self._starts[lines.stop]
        if start > len(self._text):
            text = self._newline + text
        return start, end, text.removesuffix(self._newline) if end > len(self._text) else text

    def _flag_edits(self, entry: POEntry) -> list[Edit]:
        if entry.fuzzy:
            return []
        lines = self._parsed.lines
        first = place = self._parsed.first_line(entry)
        # Flags follow the other comments, but come before those that hold an earlier msgid.
        for number in range(first - 1, -1, -1):
            if lines[number].startswith("#,"):
                flags = ", ".join(filter(None, ["#, fuzzy", lines[number][2:].strip()]))
                return [self._edit(range(number, number + 1), [flags])]
            if lines[number].startswith("#|"):
                place = number
            elif lines[number].startswith(("msg", '"', "#~")):
                break
        return [self._edit(range(place, place), ["#, fuzzy"])]

    def _translation_edits(self, entry: POEntry, texts: dict[int, str]) -> list[Edit]:
        """Writes the missing forms and keeps the others' lines. It may change the number of forms."""
        old = self._msgstr_lines(self._parsed.first_line(entry))
        wraps = self._wraps and "no-wrap" not in entry.flags
        new: list[str] = []
        for form in sorted(texts.keys() | {form for form, text in entry.msgstr_plural.items() if text}):
            keyword = f"msgstr[{form}]" if entry.msgid_plural else "msgstr"
            kept = (self._parsed.lines[number] for number in old.get(form, ()))
            new += _quoted(keyword, texts[form], wraps=wraps) if form in texts else kept
        numbers = [number for lines in old.values() for number in lines]
        if not numbers:
            raise self._file.error(self._parsed.first_line(entry) + 1, "the entry has no msgstr; add one")
        return [self._edit(range(min(numbers), max(numbers) + 1), new)]

    def _msgstr_lines(self, first: int) -> dict[int, list[int]]:
        """The line numbers of each msgstr form of the entry that starts on line `first`."""
        lines = self._parsed.lines
        forms: dict[int, list[int]] = {}
        current: list[int] = []
        for number in range(first, len(lines)):
            if keyword := re.match(r"msgstr\s*(?:\[(\d+)\])?", lines[number]):
                current = forms.setdefault(int(keyword[1] or 0), [])
            elif forms and lines[number] and not lines[number].startswith('"'):
                break
            if lines[number]:
                current.append(number)
        return forms

    def _header_edits(self, fields: dict[str, str]) -> list[Edit]:
        if not fields:
            return []
        if (first := self._parsed.header_line()) is None:
            new = [_field_line(name, value) for name, value in (_NEW_HEADER | fields).items()]
            return [self._edit(range(0), ['msgid ""', 'msgstr ""', *new, ""])]
        numbers = self._msgstr_lines(first)[0]
        header = "\n".join(self._parsed.lines[number] for number in numbers)
        if not re.search(r'(\\n"|"")$', header):
            header = header[:-1] + '\\n"'
        for name, value in fields.items():
            # A field starts a string or follows a line break, and may be wrapped.
            old = re.search(rf'(?s)(?:(?<=")|(?<=\\n)){name}:.*?\\n', header)
            line = _field_line(name, value)
            header = edited(header, [(*old.span(), line[1:-1])]) if old else f"{header}\n{line}"
        return [self._edit(range(numbers[0], numbers[-1] + 1), header.split("\n"))]


def _empty_forms(entry: POEntry, rule: PluralRule | None) -> Iterator[tuple[int, Message]]:
    flags = tuple(entry.flags)
    if rule is None or not entry.msgid_plural:
        if not entry.msgstr:
            yield 0, Message(entry.msgid, entry.msgctxt, None, flags)
        return
    # A finished entry stays as it is, even if the rule has gained a form since.
    if entry.msgstr_plural and all(entry.msgstr_plural.values()):
        return
    for form in range(len(rule.numbers)):
        if not entry.msgstr_plural.get(form):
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
