"""The directives of format strings, by the flag that gettext gives their language."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

_SIZE = r"(?:\*(?:\d+\$)?|\d+)?"
_PRINTF = (
    rf"%%|%(?:\([^()]*\)|\d+\$|\[\d+\])?[-+ #0',I]*{_SIZE}(?:\.{_SIZE})?"
    r"(?:<\w+>|\{\w+\}|(?:hh|ll|[hlLqjzZt])[diouxXeEfFgGaAcsn]|[A-Za-z@])"
)
_BRACES = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_POSITIONAL = re.compile(r"%[^$(\[{]*[A-Za-z@>]|\{([:!].*)?\}|~.*")
_ARGUMENT_NUMBER = re.compile(r"\d+\$")


class Syntax(NamedTuple):
    directive: re.Pattern[str]
    # Characters that may stand only in a directive.
    signs: str
    # How the directives start that a plural form may do without, or () if none.
    dispensable: tuple[str, ...] = ("",)
    doubles_apostrophes: bool = False

    def fits(self, source: str, translation: str, *, may_omit: bool) -> bool:
        """Whether a program can give the translation the arguments that it gives the source."""
        wanted, found = self._arguments(source), self._arguments(translation)
        if self._stray_signs(translation) > self._stray_signs(source):
            return False
        if _positional(wanted) and found and not _positional(found):
            # A translator has numbered them, to change their order.
            return sorted(_ARGUMENT_NUMBER.sub("", one) for one in found) == sorted(wanted)
        omitted = Counter(_positional(wanted)) - Counter(found) + Counter(set(wanted) - set(found))
        return (
            set(found) <= set(wanted)
            and _positional(found) == _positional(wanted)[: len(_positional(found))]
            and all(may_omit and one.startswith(self.dispensable) for one in omitted)
        )

    def _arguments(self, text: str) -> list[str]:
        """The directives, without those that only escape a sign."""
        return [found for found in self.directive.findall(text) if found not in ("%%", "{{", "}}", "~~")]

    def _stray_signs(self, text: str) -> int:
        return sum(map(self.directive.sub("", text).count, self.signs))


def _positional(arguments: list[str]) -> list[str]:
    return [one for one in arguments if _POSITIONAL.fullmatch(one)]


_LANGUAGES = {
    "c objc php perl java-printf javascript go awk tcl elisp librep": Syntax(re.compile(_PRINTF), "%"),
    "python ruby lua": Syntax(re.compile(_PRINTF), "%", dispensable=("%(", "%{", "%<")),
    "boost": Syntax(re.compile(rf"%\d+%|%\|[^|]*\||{_PRINTF}"), "%"),
    "qt": Syntax(re.compile(r"%L?\d+"), "", dispensable=()),
    "qt-plural kde kde-kuit": Syntax(re.compile(r"%L?(?:\d+|n)"), ""),
    "python-brace csharp rust c++": Syntax(re.compile(rf"\{{\{{|\}}\}}|{_BRACES}"), "{}"),
    "perl-brace": Syntax(re.compile(_BRACES), "{}"),
    "java": Syntax(re.compile(rf"(?<!')'[{{}}][^']*'|{_BRACES}"), "{}", doubles_apostrophes=True),
    "sh": Syntax(re.compile(r"\$\w+|\$\{\w+\}"), "$"),
    "lisp scheme": Syntax(re.compile(r"~[-+\d,:@#vV]*\S"), "~", dispensable=()),
}
_BY_FLAG = {f"{name}-format": syntax for names, syntax in _LANGUAGES.items() for name in names.split()}


def syntaxes(flags: Iterable[str]) -> list[Syntax]:
    return [_BY_FLAG[flag] for flag in flags if flag in _BY_FLAG]
