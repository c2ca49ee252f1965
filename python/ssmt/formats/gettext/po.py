"""A corpus in a gettext catalogue."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ssmt.errors import InputError, SsmtWarning
from ssmt.formats.gettext.plurals import PluralRule, parse_plural_forms
from ssmt.formats.languages import base_language, closest, is_known_language, normal_tag
from ssmt.formats.lines import lines_of
from ssmt.formats.pairs import Batch, Languages
from ssmt.runtime.files import InputFile

if TYPE_CHECKING:
    import polib

_LOCALE = re.compile(r"[a-z]{2,3}([-_][A-Z0-9][A-Za-z0-9]+)*(@[a-z]+)?")
_REMEDY = "correct the entry, which 'msgfmt --check' can help with"
_ESCAPE = re.compile(r"\\(?:(a)|([0-7]{1,3})|x([0-9A-Fa-f]{1,2})|.)")


class Plural(NamedTuple):
    """One form of a message with a singular and a plural."""

    one: str
    many: str
    rule: PluralRule
    form: int

    @property
    def is_for_few_numbers(self) -> bool:
        """Then the form need not show its number, as in "one file" or the Arabic dual."""
        return 0 < len(self.rule.numbers[self.form]) <= 2


class PluralForms(NamedTuple):
    """The translations of such a message."""

    texts: dict[int, str]
    rule: PluralRule | None

    def matching(self, plural: Plural) -> str:
        """The text for the same numbers, or "". Catalogues of one language may have different rules."""
        numbers = plural.rule.numbers[plural.form]
        form = self.rule.form_of(numbers[0]) if self.rule and numbers else plural.form
        return self.texts.get(form, "")


class CataloguePairs(NamedTuple):
    """Pairs in memory, with the context of each, and plural messages by context, singular and plural."""

    name: str
    pairs: Batch
    lines: list[int]
    contexts: list[str | None]
    plurals: dict[tuple[str | None, str, str], PluralForms]
    languages: Languages

    def blocks(self) -> Iterator[Batch]:
        yield self.pairs

    def line_number(self, index: int) -> int:
        return self.lines[index]


class Catalogue(NamedTuple):
    name: str
    language: str | None
    messages: list[str]
    translations: list[str]
    lines: list[int]
    contexts: list[str | None]
    plurals: dict[tuple[str | None, str, str], PluralForms]
    skipped: Counter[str]

    def pairs(self, *, swapped: bool) -> CataloguePairs:
        sides = (self.translations, self.messages) if swapped else (self.messages, self.translations)
        languages = Languages(self.language, None) if swapped else Languages(None, self.language)
        return CataloguePairs(
            self.name, Batch(*sides), self.lines, self.contexts, {} if swapped else self.plurals, languages
        )


class ParsedCatalogue:
    """The entries of a file, and where they stand among its stripped lines, which are counted from 0."""

    def __init__(self, file: InputFile) -> None:
        import polib

        # Any encoding but the default was asked for by name, and overrules the header.
        if file.encoding == "utf-8":
            file.encoding = polib.detect_encoding(b"".join(file.chunks()))
        self.lines = [line.strip() for line in lines_of(file)]
        self.entries = _parse(file, self.lines)
        # "French <fr@li.org>" and the template's "LANGUAGE" are not tags.
        declared = self.entries.metadata.get("Language", "")
        is_tag = is_known_language(declared) or _LOCALE.fullmatch(declared)
        self.language = declared if is_tag else language_of_path(Path(file.name))
        self.plural_rule = parse_plural_forms(self.entries.metadata.get("Plural-Forms", ""))

    def first_line(self, entry: "polib.POEntry", keyword: str = "msg") -> int:
        # polib gives the line of the entry's first comment.
        start = max(entry.linenum or 1, 1) - 1
        return next(n for n in range(start, len(self.lines)) if self.lines[n].startswith(keyword))

    def header_line(self) -> int | None:
        """Of the first entry whose msgid is empty and has no context."""
        keywords = [(n, line) for n, line in enumerate(self.lines) if line.startswith(("msg", '"'))]
        before = ""
        for (number, line), (_, following) in pairwise(keywords):
            if re.fullmatch(r'msgid\s*""', line) and following.startswith("msgstr") and before != "msgctxt":
                return number
            before = before if line.startswith('"') else line[:7]
        return None


def read_po(file: InputFile, languages: Languages) -> CataloguePairs:
    catalogue = read_catalogue(file)
    swapped = _is_swapped(catalogue, languages)
    warn_of_skipped(file.name, catalogue.skipped)
    return catalogue.pairs(swapped=swapped)


def read_catalogue(file: InputFile) -> Catalogue:
    parsed = ParsedCatalogue(file)
    catalogue = Catalogue(file.name, parsed.language, [], [], [], [], {}, Counter())
    # The form for one thing is not the first in Arabic.
    singular = parsed.plural_rule.form_of(1) if parsed.plural_rule else 0
    for entry in parsed.entries:
        pairs = _entry_pairs(entry, singular)
        if entry.obsolete or not pairs or entry.fuzzy:
            catalogue.skipped["obsolete" if entry.obsolete else "fuzzy" if pairs else "untranslated"] += 1
            continue
        for message, translation in pairs:
            catalogue.messages.append(message)
            catalogue.translations.append(translation)
            catalogue.lines.append(parsed.first_line(entry, "msgid") + 1)
            catalogue.contexts.append(entry.msgctxt)
        if entry.msgid_plural:
            forms = PluralForms(entry.msgstr_plural, parsed.plural_rule)
            catalogue.plurals[entry.msgctxt, entry.msgid, entry.msgid_plural] = forms
    return catalogue


def language_of_path(path: Path) -> str | None:
    """The `fr` of `fr/LC_MESSAGES/app.po`, `po/fr.po`, `app.fr.po` or `fr/app.po`."""
    path = path.absolute()
    if path.parent.name == "LC_MESSAGES":
        return path.parent.parent.name
    stem = re.sub(r"(?i)\.po(\.\w+)?$", "", path.name).rpartition(".")[2]
    known = [name for name in (stem, path.parent.name) if is_known_language(name)]
    # Alone, "app.po" could be anything; in a folder named po, it is a language.
    return known[0] if known else stem if path.parent.name == "po" and _LOCALE.fullmatch(stem) else None


def warn_of_skipped(name: str, skipped: Counter[str]) -> None:
    if skipped:
        counts = ", ".join(f"{count} {kind}" for kind, count in sorted(skipped.items()))
        entries = "entry" if skipped.total() == 1 else "entries"
        warnings.warn(f"{name}: skipped {skipped.total()} {entries} ({counts})", SsmtWarning, stacklevel=2)


class _Text(str):
    """polib calls `splitlines`, which would also split a message at U+2028 or a form feed."""

    def splitlines(self, keepends: bool = False) -> list[str]:
        return self.split("\n")


def _parse(file: InputFile, lines: list[str]) -> "polib.POFile":
    import polib

    for number, line in enumerate(lines, 1):
        # polib takes the last character for a quote without looking.
        if line.startswith(("msg", '"')) and (not line.endswith('"') or line.count('"') < 2):
            raise file.error(number, f"a quote is missing, or the file is cut short; {_REMEDY}")
    # polib refuses some comments that gettext allows, and only flags and obsolete entries matter here.
    kept = ("" if re.match(r"#(?!,|~ )", line) else _ESCAPE.sub(_control_character, line) for line in lines)
    try:
        return polib.pofile(_Text("\n".join(kept) + "\n"), encoding="utf-8")
    except OSError as error:
        place = re.search(r"\(line (\d+)\)", str(error))
        raise file.error(int(place[1]) if place else 1, f"this is not valid PO; {_REMEDY}") from None


def _control_character(escape: re.Match[str]) -> str:
    """polib leaves `\\a`, `\\033` and `\\x1b` as they are written."""
    bell, octal, hexadecimal = escape.groups()
    code = 7 if bell else int(octal, 8) if octal else int(hexadecimal, 16) if hexadecimal else None
    return escape[0] if code is None or code >= 32 else "\\n" if code == 10 else chr(code)


def _entry_pairs(entry: "polib.POEntry", singular: int) -> list[tuple[str, str]]:
    forms = entry.msgstr_plural
    pairs = [(entry.msgid, forms.get(singular, entry.msgstr))]
    # A language with one form uses it for the plural too.
    pairs += [(entry.msgid_plural, forms[n]) for n in sorted(forms) if n != singular or len(forms) == 1]
    return [pair for pair in dict.fromkeys(pairs) if all(pair)]


def _is_swapped(catalogue: Catalogue, languages: Languages) -> bool:
    source, target = languages
    if catalogue.language is None:
        if source and base_language(source) != "en":
            warnings.warn(
                f"{catalogue.name}: the header names no Language, so msgid is taken as the source; "
                f"if the translations are in {source!r}, add 'Language: {source}' to it",
                SsmtWarning,
                stacklevel=2,
            )
        return False
    matches = closest(catalogue.language, [language for language in languages if language])
    if target and not matches:
        own = normal_tag(catalogue.language)
        raise InputError(
            f"{catalogue.name}: the translations are in {catalogue.language!r}, not {target!r}; "
            f"give --target-lang {own}, or --source-lang {own} to translate from it"
        )
    return source in matches and target not in matches
