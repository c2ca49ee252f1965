"""The languages that the server translates between, and which model a request means."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from babel import Locale

from ssmt.errors import InputError, warn
from ssmt.formats.languages import closest, contradicts, is_code, written_tag
from ssmt.formats.lines import excerpt
from ssmt.formats.pairs import Languages
from ssmt.serving.assistant import Assistant
from ssmt.translation.translator import Translator

# This is the standard code for an undetermined language.
UNKNOWN = "und"
# This many characters are enough to tell a text's language.
_SAMPLE_CHARACTERS = 2_000


class Detection(NamedTuple):
    """`confidence` is the percentage of the text's words that a model knows in that language."""

    language: str
    confidence: float


def languages_of(model: Translator, path: Path, given: Languages) -> Languages:
    """A model's languages: its own, or else those `given`, or else those in a name such as fr-en.ssmt."""
    own = model.languages()
    known = [first or second for first, second in zip(own, given, strict=True)]
    named = path.name.partition(".")[0].split("-")
    # Most words of three letters are the code of some language, so one of the codes must have two.
    is_pair = len(named) == 2 and min(map(len, named)) == 2 and all(map(is_code, named))
    if is_pair and not any(map(contradicts, known, named)):
        known = [first or second for first, second in zip(known, named, strict=True)]
    if not all(known):
        warn(
            f"{path}: the model does not name its languages, so it is listed as {UNKNOWN!r} and answers for "
            "any; give --source-lang and --target-lang"
        )
    return Languages(*(language and written_tag(language) for language in known))


def codes(assistant: Assistant) -> tuple[str, str]:
    source, target = assistant.languages
    return source or UNKNOWN, target or UNKNOWN


def language_name(code: str) -> str:
    language, _, variety = code.partition("-")
    name = Locale("en").languages.get(language)
    return code if name is None else f"{name} ({variety})" if variety else str(name)


class Directions:
    def __init__(self, assistants: Sequence[Assistant]) -> None:
        self.assistants = assistants

    def targets(self) -> dict[str, list[str]]:
        """Every language, with those that it can be translated into."""
        pairs = sorted(map(codes, self.assistants))
        languages = sorted({code for pair in pairs for code in pair})
        return {code: [target for source, target in pairs if source == code] for code in languages}

    def find(self, source: str, target: str) -> Assistant:
        if found := _for_side(_for_side(self.assistants, 1, target), 0, source):
            return found[0]
        raise self._unsupported(source, target)

    def find_by_text(self, text: str, target: str) -> tuple[Assistant, Detection]:
        """Of the models for `target`, the one that knows the most of the text."""
        if not (found := _for_side(self.assistants, 1, target)):
            raise self._unsupported("auto", target)
        detected = ((assistant, _detection(assistant, 0, text)) for assistant in found)
        return max(detected, key=lambda item: item[1].confidence)

    def detect(self, text: str) -> list[Detection]:
        """The server's languages, the likeliest first."""
        found = [_detection(assistant, side, text) for assistant in self.assistants for side in (0, 1)]
        best: dict[str, Detection] = {}
        for detection in sorted(found, key=lambda detection: -detection.confidence):
            best.setdefault(detection.language, detection)
        return list(best.values())

    def _unsupported(self, source: str, target: str) -> InputError:
        served = ", ".join(" to ".join(codes(assistant)) for assistant in self.assistants)
        return InputError(f"{excerpt(source)} to {excerpt(target)} is not supported; the server has {served}")


def _for_side(assistants: Sequence[Assistant], side: int, wanted: str) -> list[Assistant]:
    """Those with that language or its nearest variety, or failing that, those with no language."""
    own = [codes(assistant)[side] for assistant in assistants]
    named = [code for code in own if code != UNKNOWN]
    chosen = [wanted] if wanted in own else closest(wanted, named) or [UNKNOWN]
    return [assistant for assistant, code in zip(assistants, own, strict=True) if code in chosen]


def _detection(assistant: Assistant, side: int, text: str) -> Detection:
    _, known, _, _ = assistant.model.core.coverage(side, [text[:_SAMPLE_CHARACTERS]])
    return Detection(codes(assistant)[side], round(100 * known, 1))
