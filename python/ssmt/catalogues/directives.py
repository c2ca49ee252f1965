"""The directives of format strings, such as %s and {name}, for each gettext flag such as `c-format`."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

_SIZE = r"(?:\*(?:\d+\$)?|\d+)?"
_PRINTF = (
    rf"%%|%(?:\([^()]*\)|\d+\$|\[\d+\])?[-+ #0',I]*{_SIZE}(?:\.{_SIZE})?"
    r"(?:<\w+>|\{\w+\}|(?:hh|ll|[hlLqjzZt])[diouxXeEfFgGaAcsn]|[A-Za-z@])"
)
_JAVA_PRINTF = r"%(?:\d+\$|<)?[-#+ 0,(]*\d*(?:\.\d+)?(?:[tT]?[A-Za-z]|%)"
# PHP pads with the character after an apostrophe.
_PHP = r"%%|%(?:\d+\$)?(?:[-+ 0]|'.)*\d*(?:\.\d*)?l?[A-Za-z]"
# GCC quotes code between %< and %>, and after a q.
_GCC = (
    r"%<(?:[^%]|%[^>])*%>|"
    r"%(?:\d+\$)?[q+#]*(?:\.(?:\d+|\*(?:\d+\$)?))?(?:ll|[lwzt](?=[diuox]))?[A-Za-z%<>'{}@]"
)
_PASCAL = r"%%|%(?:(?:\d*|\*):)?-?(?:\d+|\*)?(?:\.(?:\d+|\*))?[A-Za-z]"
_BRACES = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_POSITIONAL = re.compile(r"%(?!<\w+>|\d+:)[^$(\[{]*[A-Za-z@>]|\{([:!].*)?\}|~.*")
_ARGUMENT_NUMBER = re.compile(r"\d+\$")


class Syntax(NamedTuple):
    directive: re.Pattern[str]
    # These characters may occur only inside a directive.
    special_characters: str
    # A plural form may leave out a directive that starts with one of these. The default allows any.
    omissible_prefixes: tuple[str, ...] = ("",)
    doubles_apostrophes: bool = False

    def fits(self, source: str, translation: str, *, may_omit: bool) -> bool:
        """Whether the translation is a valid format string for the arguments that the source takes."""
        wanted, found = self._arguments(source), self._arguments(translation)
        if self._stray_characters(translation) > self._stray_characters(source):
            return False
        if _positional(wanted) and found and not _positional(found):
            # The translation numbers its arguments, as in %2$s, in order to reorder them.
            return sorted(_ARGUMENT_NUMBER.sub("", one) for one in found) == sorted(wanted)
        omitted = Counter(_positional(wanted)) - Counter(found) + Counter(set(wanted) - set(found))
        return (
            set(found) <= set(wanted)
            and _positional(found) == _positional(wanted)[: len(_positional(found))]
            and all(may_omit and one.startswith(self.omissible_prefixes) for one in omitted)
        )

    def _arguments(self, text: str) -> list[str]:
        """The directives in `text`, apart from escapes such as %%."""
        return [found for found in self.directive.findall(text) if found not in ("%%", "{{", "}}", "~~")]

    def _stray_characters(self, text: str) -> int:
        return sum(map(self.directive.sub("", text).count, self.special_characters))


def _positional(arguments: list[str]) -> list[str]:
    return [one for one in arguments if _POSITIONAL.fullmatch(one)]


_BY_LANGUAGE = {
    "c javascript go awk tcl elisp librep gfc-internal d modula2 ocaml": Syntax(re.compile(_PRINTF), "%"),
    "objc": Syntax(re.compile(rf"%(?:\d+\$)?#@\w+@|{_PRINTF}"), "%"),
    "perl": Syntax(re.compile(rf"%(?:\d+\$)?[-+ #0]*\*?v\d*[A-Za-z]|{_PRINTF}"), "%"),
    "java-printf": Syntax(re.compile(_JAVA_PRINTF), "%"),
    "php": Syntax(re.compile(_PHP), "%"),
    "gcc-internal": Syntax(re.compile(_GCC), "%"),
    "object-pascal": Syntax(re.compile(_PASCAL), "%"),
    "python lua": Syntax(re.compile(_PRINTF), "%", omissible_prefixes=("%(",)),
    "ruby": Syntax(
        re.compile(rf"%[-+ #0]*<\w+>[-+ #0\d.]*[A-Za-z]|{_PRINTF}"), "%", omissible_prefixes=("%{", "%<")
    ),
    "smalltalk ycp": Syntax(re.compile(r"%[%1-9]"), "%"),
    "boost": Syntax(re.compile(rf"%\d+%|%\|[^|]*\||{_PRINTF}"), "%"),
    "qt": Syntax(re.compile(r"%L?\d+"), "", omissible_prefixes=()),
    "qt-plural kde kde-kuit": Syntax(re.compile(r"%L?(?:\d+|n)"), ""),
    "python-brace csharp rust c++": Syntax(re.compile(rf"\{{\{{|\}}\}}|{_BRACES}"), "{}"),
    "perl-brace": Syntax(re.compile(_BRACES), "{}"),
    "java": Syntax(re.compile(rf"(?<!')'[{{}}][^']*'|{_BRACES}"), "{}", doubles_apostrophes=True),
    "sh": Syntax(re.compile(r"\$\w+|\$\{\w+\}"), "$"),
    "lisp scheme": Syntax(re.compile(r"~[-+\d,:@#vV]*\S"), "~", omissible_prefixes=()),
}
_BY_FLAG = {f"{name}-format": syntax for names, syntax in _BY_LANGUAGE.items() for name in names.split()}


def syntaxes(flags: Iterable[str]) -> list[Syntax]:
    return [_BY_FLAG[flag] for flag in flags if flag in _BY_FLAG]
