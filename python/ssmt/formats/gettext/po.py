"""A corpus in a gettext catalogue."""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ssmt.errors import InputError, warn
from ssmt.formats.gettext import mo
from ssmt.formats.gettext.plurals import PluralRule, parse_plural_forms
from ssmt.formats.gettext.syntax import Entry, parse_entries
from ssmt.formats.languages import (
    base_language,
    closest,
    is_code,
    is_known_language,
    script_difference,
    written_tag,
)
from ssmt.formats.lines import whole_text
from ssmt.formats.pairs import Batch, Languages, PairsInMemory
from ssmt.runtime.files import InputFile, plain_extension

_LOCALE = re.compile(r"[a-z]{2,3}([-_][A-Za-z0-9]{2,8})*(\.[-\w]+)?(@[A-Za-z]+)?")
_CHARSET = re.compile(rb"(?i)(?:^|[\r\n])(?!#)[^\r\n]*?Content-Type:[^\\\n]*?charset=([-\w.:]+)")
# The header is first, but may follow this many bytes of comments.
_HEADER_BYTES = 1 << 20
_STRING_JOINT = re.compile(rb'"\s*"')


class Plural(NamedTuple):
    """One plural form of a message. `one` is the message's msgid, and `many` its msgid_plural."""

    one: str
    many: str
    rule: PluralRule
    form: int

    @property
    def is_for_few_numbers(self) -> bool:
        """Whether the form is for one or two numbers, and so may omit the number, as "one file" does."""
        return 0 < len(self.rule.numbers[self.form]) <= 2


class PluralForms(NamedTuple):
    """The translated forms of a message that has a singular and a plural."""

    texts: dict[int, str]
    rule: PluralRule | None

    def matching(self, plural: Plural) -> str:
        """The text for the same numbers as `plural`, or "". Two catalogues may have different rules."""
        numbers = plural.rule.numbers[plural.form]
        form = self.rule.form_of(numbers[0]) if self.rule and numbers else plural.form
        return self.texts.get(form, "")


class CataloguePairs(PairsInMemory):
    """The translated entries of a PO or MO file. `plurals` is keyed by context, msgid and msgid_plural."""

    def __init__(self, file: InputFile) -> None:
        super().__init__(file.name, Batch([], []))
        parsed = ParsedCatalogue(file)
        self.languages = Languages(None, parsed.language)
        self.contexts: list[str | None] = []
        self.plurals: dict[tuple[str | None, str, str], PluralForms] = {}
        self.skipped = +Counter(parsed.skipped)
        self._lines: list[int] = []
        # The singular is not always form 0. In Arabic, that is the form for zero.
        singular = parsed.plural_rule.form_of(1) if parsed.plural_rule else 0
        for entry in parsed.entries:
            pairs = _entry_pairs(entry, singular)
            if not pairs or "fuzzy" in entry.flags:
                self.skipped["fuzzy" if pairs else "untranslated"] += 1
                continue
            for message, translation in pairs:
                self.pairs.sources.append(message)
                self.pairs.targets.append(translation)
                self._lines.append(entry.line)
                self.contexts.append(entry.msgctxt)
            if entry.msgid_plural:
                forms = PluralForms(entry.forms, parsed.plural_rule)
                self.plurals[entry.msgctxt, entry.msgid, entry.msgid_plural] = forms

    def line_number(self, index: int) -> int:
        return self._lines[index]

    def swap_sides(self) -> None:
        """Makes the translations the source, and the msgids the target."""
        self.pairs = Batch(self.pairs.targets, self.pairs.sources)
        self.languages = self.languages.swapped()
        self.plurals = {}


class ParsedCatalogue:
    """The entries of a PO or MO file, and the fields of its header. `text` is None for a MO file."""

    def __init__(self, file: InputFile) -> None:
        data = b"".join(file.chunks())
        # Any encoding but the default was chosen by the user, and overrides the header's charset.
        if file.encoding == "utf-8":
            file.encoding = _declared_encoding(data) or file.encoding
        self.text = None if data[:4] in mo.BYTE_ORDERS else whole_text(file)
        entries, self.skipped = (
            mo.compiled_entries(file, data) if self.text is None else parse_entries(file, self.text)
        )
        self.header = next((entry for entry in entries if entry.is_header), None)
        self.entries = [entry for entry in entries if not entry.is_header]
        lines = self.header.forms.get(0, "").split("\n") if self.header else []
        self.fields = {
            name.strip(): rest.strip() for name, _, rest in (line.partition(":") for line in lines)
        }
        # "French <fr@li.org>" and the template's "LANGUAGE" are not tags.
        declared = self.fields.get("Language", "")
        is_tag = _LOCALE.fullmatch(declared) or is_known_language(declared)
        self.language = declared if is_tag else language_of_path(Path(file.name), Languages(None, None))
        self.plural_rule = parse_plural_forms(self.fields.get("Plural-Forms", ""))


def read_po(file: InputFile, languages: Languages) -> CataloguePairs:
    catalogue = CataloguePairs(file)
    if _translations_are_source(file.name, catalogue.languages.target, languages):
        catalogue.swap_sides()
    warn_of_skipped(file.name, catalogue.skipped)
    return catalogue


def language_of_path(path: Path, asked: Languages) -> str | None:
    """Finds the language in `fr/LC_MESSAGES/app.po`, `po/fr.po`, `app.fr.po` or `fr/app.po`."""
    if plain_extension(path) == ".pot":
        return None
    path = path.absolute()
    stem = re.sub(r"(?i)\.[pm]o(\.\w+)?$", "", path.name).rpartition(".")[2]
    if path.parent.name == "LC_MESSAGES":
        names = [place := path.parent.parent.name]
    else:
        names, place = [stem, path.parent.name], stem if path.parent.name == "po" else ""
    # Names such as "app" and "src" are also rare languages, so they count only where a language belongs.
    known = (name for name in names if is_known_language(name) or (name in asked and is_code(name)))
    return next(known, place if _LOCALE.fullmatch(place) else None)


def warn_of_skipped(name: str, skipped: Counter[str]) -> None:
    if skipped:
        counts = ", ".join(f"{count} {kind}" for kind, count in sorted(skipped.items()))
        entries = "entry" if skipped.total() == 1 else "entries"
        warn(f"{name}: skipped {skipped.total()} {entries} ({counts})")


def _declared_encoding(data: bytes) -> str | None:
    """The header's charset, unless it is unknown, as a template's "CHARSET" is."""
    # A PO file may wrap the field anywhere.
    header = data if data[:4] in mo.BYTE_ORDERS else _STRING_JOINT.sub(b"", data[:_HEADER_BYTES])
    if found := _CHARSET.search(header):
        with suppress(LookupError):
            "".encode(name := found[1].decode())
            return name
    return None


def _entry_pairs(entry: Entry, singular: int) -> list[tuple[str, str]]:
    forms = entry.forms
    pairs = [(entry.msgid, forms.get(singular if entry.msgid_plural else 0, ""))]
    # A language with one form uses it for the plural too.
    pairs += [(entry.msgid_plural, forms[n]) for n in sorted(forms) if n != singular or len(forms) == 1]
    return [pair for pair in dict.fromkeys(pairs) if all(pair)]


def _translations_are_source(name: str, declared: str | None, languages: Languages) -> bool:
    source, target = languages
    if declared is None:
        if source and base_language(source) != "en":
            warn(
                f"{name}: the header names no Language, so msgid is taken as the source; "
                f"if the translations are in {source!r}, add 'Language: {source}' to it"
            )
        return False
    matches = closest(declared, [language for language in languages if language])
    if target and not matches:
        own, script = written_tag(declared), script_difference(declared, target)
        raise InputError(
            f"{name}: the translations are in {declared!r}, not {target!r}{script}; "
            f"give --target-lang {own}, or --source-lang {own} to translate from it"
        )
    return source in matches and target not in matches
