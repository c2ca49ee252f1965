"""A corpus in a gettext catalogue."""

import gettext
import re
import warnings
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ssmt.errors import InputError, SsmtWarning
from ssmt.formats.files import InputFile
from ssmt.formats.languages import base_language, closest, is_known_language, normal_tag
from ssmt.formats.lines import lines_of
from ssmt.formats.pairs import Batch, HeldPairs, Languages

if TYPE_CHECKING:
    import polib

_LOCALE = re.compile(r"[a-z]{2,3}([-_][A-Z0-9][A-Za-z0-9]+)*(@[a-z]+)?")
_REMEDY = "correct the entry, which 'msgfmt --check' can help with"


class Catalogue(NamedTuple):
    name: str
    language: str | None
    messages: list[str]
    translations: list[str]
    lines: list[int]
    skipped: Counter[str]

    def pairs(self, *, swapped: bool) -> HeldPairs:
        sides = (self.translations, self.messages) if swapped else (self.messages, self.translations)
        return HeldPairs(self.name, Batch(*sides), self.lines)


def read_po(file: InputFile, languages: Languages) -> HeldPairs:
    catalogue = read_catalogue(file)
    swapped = _is_swapped(catalogue, languages)
    warn_of_skipped(file.name, catalogue.skipped)
    return catalogue.pairs(swapped=swapped)


def read_catalogue(file: InputFile) -> Catalogue:
    import polib

    # Any encoding but the default was asked for by name, and overrules the header.
    if file.encoding == "utf-8":
        file.encoding = polib.detect_encoding(b"".join(file.chunks()))
    lines = [line.strip() for line in lines_of(file)]
    entries = _parse(file, lines)
    # "French <fr@li.org>" and the template's "LANGUAGE" are not tags.
    declared = entries.metadata.get("Language", "")
    is_tag = is_known_language(declared) or _LOCALE.fullmatch(declared)
    language = declared if is_tag else language_of_path(Path(file.name))
    catalogue = Catalogue(file.name, language, [], [], [], Counter())
    singular = _singular_form(entries.metadata.get("Plural-Forms", ""))
    for entry in entries:
        pairs = _entry_pairs(entry, singular)
        if entry.obsolete or not pairs or entry.fuzzy:
            catalogue.skipped["obsolete" if entry.obsolete else "fuzzy" if pairs else "untranslated"] += 1
            continue
        # polib gives the line of the entry's first comment.
        start = max(entry.linenum or 1, 1)
        line = next(n for n in range(start, len(lines) + 1) if lines[n - 1].startswith("msgid"))
        for message, translation in pairs:
            catalogue.messages.append(message)
            catalogue.translations.append(translation)
            catalogue.lines.append(line)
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
    kept = ("" if re.match(r"#(?!,|~ )", line) else line for line in lines)
    try:
        return polib.pofile(_Text("\n".join(kept) + "\n"), encoding="utf-8")
    except OSError as error:
        place = re.search(r"\(line (\d+)\)", str(error))
        raise file.error(int(place[1]) if place else 1, f"this is not valid PO; {_REMEDY}") from None


def _singular_form(plural_forms: str) -> int:
    """The index of the form for one thing, which in Arabic is not the first."""
    try:
        return gettext.c2py(plural_forms.partition("plural=")[2].partition(";")[0])(1)
    except (ValueError, ZeroDivisionError):
        return 0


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
