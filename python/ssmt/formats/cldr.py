"""What Unicode's CLDR and the BCP 47 registry say about languages. Each table is loaded on first use."""

import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal

Kind = Literal["language", "script", "territory"]

# A name that was typed without its accents is compared with the names that share this many first letters.
_SHARED_LETTERS = 3


def code_of_name(kind: Kind, name: str) -> str | None:
    """The code that has exactly this name, in English or else in any other language."""
    from language_data.names import get_trie_value, normalize_name

    # A path that is not UTF-8 has surrogates, which the tables cannot look up.
    if not name.isprintable():
        return None
    key = normalize_name(unicodedata.normalize("NFC", name))
    for names in (_names(kind, "en"), _names(kind, "und")):
        if key in names:
            return str(get_trie_value(names, key))
    if kind == "language" and key.isascii() and key.isalpha() and len(key) > 2 * _SHARED_LETTERS:
        for other, code in _names(kind, "und").iteritems(key[:_SHARED_LETTERS]):
            if len(other) == len(key) and _without_accents(other) == key:
                return str(code.decode())
    return None


def preferred_code(code: str) -> str:
    """Replaces an older or longer code: `he` for `iw` and `heb`, and `sr_Latn` for `sh`."""
    return _table("language_aliases").get(code, code)


def is_language_code(code: str) -> bool:
    return code != "und" and (code in _table("likely_subtags") or code in _table("language_aliases"))


def is_script_code(code: str) -> bool:
    return code in _scripts()


def has_locale(code: str) -> bool:
    """Whether software is localised into the language, which holds for about 300 of the 8,000."""
    from babel import localedata

    return localedata.exists(code)


def likely_script_and_region(language: str, subtag: str) -> tuple[str, str]:
    """What a language with this region or script, if any, most likely has. Both are "" if it is unknown."""
    likely = _table("likely_subtags")
    _, script, region = (likely.get(f"{language}_{subtag}") or likely.get(language) or "__").split("_")
    return script, region


def plural_rule(locale: str) -> tuple[int, str] | None:
    """The number of plural forms that whole numbers take, and gettext's formula for them."""
    from babel.messages.plurals import PLURALS

    return PLURALS.get(locale)


@cache
def _table(name: Literal["language_aliases", "likely_subtags"]) -> Mapping[str, str]:
    from babel.core import get_global

    return get_global(name)


@cache
def _scripts() -> set[str]:
    return {tag.split("_")[1] for tag in _table("likely_subtags").values()}


@cache
def _names(kind: str, language: str) -> Any:
    # The library's own look-up is not used, since it takes "Germany" and "English tea" for languages.
    from language_data.names import load_trie
    from language_data.util import data_filename

    return load_trie(str(data_filename(f"trie/{language}/name_to_{kind}.marisa")))


def _without_accents(text: str) -> str:
    return "".join(part for part in unicodedata.normalize("NFD", text) if not unicodedata.combining(part))
