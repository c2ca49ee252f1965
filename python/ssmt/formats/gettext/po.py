"""A corpus in a gettext catalogue."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ssmt.errors import InputError, warn
from ssmt.formats.gettext.plurals import PluralRule, parse_plural_forms
from ssmt.formats.languages import base_language, closest, is_known_language, normal_tag
from ssmt.formats.lines import lines_of
from ssmt.formats.pairs import Batch, Languages, PairsInMemory
from ssmt.runtime.files import InputFile

if TYPE_CHECKING:
    import polib

_LOCALE = re.compile(r"[a-z]{2,3}([-_][A-Z0-9][A-Za-z0-9]+)*(@[a-z]+)?")
_REMEDY = "correct the entry, which 'msgfmt --check' can help with"
_ESCAPE = re.compile(r"\\(?:(a)|([0-7]{1,3})|x([0-9A-Fa-f]{1,2})|.)")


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
    """The translated entries of a PO file. `plurals` is keyed by context, msgid and msgid_plural."""

    def __init__(self, file: InputFile) -> None:
        super().__init__(file.name, Batch([], []))
        parsed = ParsedCatalogue(file)
        self.languages = Languages(None, parsed.language)
        self.contexts: list[str | None] = []
        self.plurals: dict[tuple[str | None, str, str], PluralForms] = {}
        self.skipped: Counter[str] = Counter()
        self._lines: list[int] = []
        # The singular is not always form 0. In Arabic, that is the form for zero.
        singular = parsed.plural_rule.form_of(1) if parsed.plural_rule else 0
        for entry in parsed.entries:
            pairs = _entry_pairs(entry, singular)
            if entry.obsolete or not pairs or entry.fuzzy:
                self.skipped["obsolete" if entry.obsolete else "fuzzy" if pairs else "untranslated"] += 1
                continue
            for message, translation in pairs:
                self.pairs.sources.append(message)
                self.pairs.targets.append(translation)
                self._lines.append(parsed.first_line(entry, "msgid") + 1)
                self.contexts.append(entry.msgctxt)
            if entry.msgid_plural:
                forms = PluralForms(entry.msgstr_plural, parsed.plural_rule)
                self.plurals[entry.msgctxt, entry.msgid, entry.msgid_plural] = forms

    def line_number(self, index: int) -> int:
        return self._lines[index]

    def swap_sides(self) -> None:
        """Makes the translations the source, and the msgids the target."""
        self.pairs = Batch(self.pairs.targets, self.pairs.sources)
        self.languages = Languages(self.languages.target, self.languages.source)
        self.plurals = {}


class ParsedCatalogue:
    """The entries of a PO file, and its stripped lines. Line numbers here count from 0."""

    def __init__(self, file: InputFile) -> None:
        import polib

        # Any encoding but the default was chosen by the user, and overrides the header's charset.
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
        """The line number of the header, which is the first entry with an empty msgid and no context."""
        keywords = [(n, line) for n, line in enumerate(self.lines) if line.startswith(("msg", '"'))]
        before = ""
        for (number, line), (_, following) in pairwise(keywords):
            if re.fullmatch(r'msgid\s*""', line) and following.startswith("msgstr") and before != "msgctxt":
                return number
            before = before if line.startswith('"') else line[:7]
        return None


def read_po(file: InputFile, languages: Languages) -> CataloguePairs:
    catalogue = CataloguePairs(file)
    if _translations_are_source(file.name, catalogue.languages.target, languages):
        catalogue.swap_sides()
    warn_of_skipped(file.name, catalogue.skipped)
    return catalogue


def language_of_path(path: Path) -> str | None:
    """Finds the language in `fr/LC_MESSAGES/app.po`, `po/fr.po`, `app.fr.po` or `fr/app.po`."""
    path = path.absolute()
    if path.parent.name == "LC_MESSAGES":
        return path.parent.parent.name
    stem = re.sub(r"(?i)\.po(\.\w+)?$", "", path.name).rpartition(".")[2]
    known = [name for name in (stem, path.parent.name) if is_known_language(name)]
    # An unknown name such as "app.po" is taken as a language only inside a folder named po.
    return known[0] if known else stem if path.parent.name == "po" and _LOCALE.fullmatch(stem) else None


def warn_of_skipped(name: str, skipped: Counter[str]) -> None:
    if skipped:
        counts = ", ".join(f"{count} {kind}" for kind, count in sorted(skipped.items()))
        entries = "entry" if skipped.total() == 1 else "entries"
        warn(f"{name}: skipped {skipped.total()} {entries} ({counts})")


class _NewlineSplitText(str):
    """polib calls `splitlines`, which would also split a message at U+2028 or a form feed."""

    def splitlines(self, keepends: bool = False) -> list[str]:
        return self.split("\n")


def _parse(file: InputFile, lines: list[str]) -> "polib.POFile":
    import polib

    for number, line in enumerate(lines, 1):
        # polib drops the last character of a string without checking that it is a quote.
        if line.startswith(("msg", '"')) and (not line.endswith('"') or line.count('"') < 2):
            raise file.error(number, f"a quote is missing, or the file is cut short; {_REMEDY}")
    # polib refuses some comments that gettext allows, and only flags and obsolete entries matter here.
    kept = ("" if re.match(r"#(?!,|~ )", line) else _ESCAPE.sub(_control_character, line) for line in lines)
    try:
        return polib.pofile(_NewlineSplitText("\n".join(kept) + "\n"), encoding="utf-8")
    except OSError as error:
        place = re.search(r"\(line (\d+)\)", str(error))
        raise file.error(int(place[1]) if place else 1, f"this is not valid PO; {_REMEDY}") from None


def _control_character(escape: re.Match[str]) -> str:
    """Decodes `\\a`, `\\033` and `\\x1b`, which polib would leave as they are written."""
    bell, octal, hexadecimal = escape.groups()
    code = 7 if bell else int(octal, 8) if octal else int(hexadecimal, 16) if hexadecimal else None
    return escape[0] if code is None or code >= 32 else "\\n" if code == 10 else chr(code)


def _entry_pairs(entry: "polib.POEntry", singular: int) -> list[tuple[str, str]]:
    forms = entry.msgstr_plural
    pairs = [(entry.msgid, forms.get(singular, entry.msgstr))]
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
        own = normal_tag(declared)
        raise InputError(
            f"{name}: the translations are in {declared!r}, not {target!r}; "
            f"give --target-lang {own}, or --source-lang {own} to translate from it"
        )
    return source in matches and target not in matches
