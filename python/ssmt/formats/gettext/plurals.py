"""Which of a message's plural forms each number takes."""

import gettext
import re
from typing import NamedTuple

from ssmt.formats.languages import base_language, normal_tag

# A rule is evaluated on these numbers. 0 comes late, so that a form's first number is a typical one.
_NUMBERS = (*range(1, 1001), 0, 1_000_000)
# A rule with more forms than this is invalid. No language comes near it.
_MAX_FORMS = 100
_FIELD = re.compile(r"nplurals\s*=\s*([0-9]{1,9})\s*;\s*plural\s*=([^;]+)")

_FEW = "n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20)"
# These are the rules that gettext catalogues customarily use. They have no forms for fractions.
_LANGUAGES_BY_RULE = {
    (1, "0"): "bo id ig ja km ko lo ms my th vi yo zh",
    (2, "n != 1"): "af az bg bn ca da de el en eo es et eu fi fo fy gl gu ha he hi hu hy it ka kk kn ky lb "
    "ml mn mr nb ne nl nn no pa ps pt si so sq sv sw ta te tr ur uz xh zu",
    (2, "n > 1"): "am fa fil fr oc pt-br tl",
    (2, "n%10!=1 || n%100==11"): "is mk",
    (3, f"n%10==1 && n%100!=11 ? 0 : {_FEW} ? 1 : 2"): "be bs hr ru sr uk",
    (3, f"n==1 ? 0 : {_FEW} ? 1 : 2"): "pl",
    (3, "n==1 ? 0 : n>=2 && n<=4 ? 1 : 2"): "cs sk",
    (3, "n%10==1 && n%100!=11 ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2"): "lt",
    (3, "n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2"): "lv",
    (3, "n==1 ? 0 : n==0 || (n%100>0 && n%100<20) ? 1 : 2"): "ro",
    (4, "n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3"): "sl",
    (4, "n==1 ? 0 : n==2 ? 1 : n!=8 && n!=11 ? 2 : 3"): "cy",
    (4, "n==1 ? 0 : n==0 || (n%100>1 && n%100<11) ? 1 : n%100>10 && n%100<20 ? 2 : 3"): "mt",
    (5, "n==1 ? 0 : n==2 ? 1 : n>2 && n<7 ? 2 : n>6 && n<11 ? 3 : 4"): "ga",
    (6, "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5"): "ar",
}
_RULE_BY_LANGUAGE = {
    language: f"nplurals={count}; plural=({formula});"
    for (count, formula), languages in _LANGUAGES_BY_RULE.items()
    for language in languages.split()
}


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
    """The value of the header's Plural-Forms for a language."""
    return _RULE_BY_LANGUAGE.get(normal_tag(language)) or _RULE_BY_LANGUAGE.get(base_language(language))
