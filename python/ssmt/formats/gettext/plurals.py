"""Which of a message's plural forms each number takes."""

import gettext
import re
from typing import NamedTuple

from ssmt.formats import cldr
from ssmt.formats.languages import base_language, full_tag

# A rule is evaluated on these numbers. 0 comes late, so that a form's first number is a typical one.
_NUMBERS = (*range(1, 1001), 0, 1_000_000)
# A rule with more forms than this is invalid. No language comes near it.
_MAX_FORMS = 100
_FIELD = re.compile(r"nplurals\s*=\s*([0-9]{1,9})\s*;\s*plural\s*=([^;]+)")

# CLDR gives French and its relatives a third form for exact millions, which msginit does not write.
_TWO_FORM_RULES = ("nplurals=2; plural=(n != 1);", "nplurals=2; plural=(n > 1);")


class PluralRule(NamedTuple):
    """For each plural form, sample numbers that take it. A form that is only for fractions has none."""

    numbers: tuple[tuple[int, ...], ...]

    def form_of(self, number: int) -> int:
        return next(form for form, numbers in enumerate(self.numbers) if number in numbers)


def parse_plural_forms(field: str) -> PluralRule | None:
    """Parses a Plural-Forms value. Returns None if it is invalid, as a template's `nplurals=INTEGER` is."""
    if not (found := _FIELD.search(field)):
        return None
    try:
        choose = gettext.c2py(found[2].strip())
        forms = {number: choose(number) for number in _NUMBERS}
    except (ValueError, ZeroDivisionError):
        return None
    count = max(int(found[1]), max(forms.values()) + 1)
    if count > _MAX_FORMS or min(forms.values()) < 0:
        return None
    return PluralRule(tuple(tuple(n for n in _NUMBERS if forms[n] == form) for form in range(count)))


def usual_plural_forms(language: str) -> str | None:
    """The value of the header's Plural-Forms for a language, by CLDR."""
    base, region = base_language(language), full_tag(language).rpartition("-")[2]
    if not (found := cldr.plural_rule(f"{base}_{region}") or cldr.plural_rule(base)):
        return None
    field = f"nplurals={found[0]}; plural={found[1]};"
    return next((rule for rule in _TWO_FORM_RULES if _below_millions(rule) == _below_millions(field)), field)


def _below_millions(field: str) -> list[list[int]]:
    """The numbers below a million that take each form, for the forms that have any."""
    rule = parse_plural_forms(field)
    assert rule is not None
    return list(filter(None, ([number for number in form if number < 1_000_000] for form in rule.numbers)))
