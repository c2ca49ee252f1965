"""The syntax of moses.ini: sections of lines, and features with their options and weights."""

import math
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ssmt.errors import InputError
from ssmt.formats.lines import excerpt, lines_of
from ssmt.runtime.files import InputFile, StrPath

# Times the unknown word penalty of 100, this is the largest weight that the decoder accepts.
_LARGEST_WEIGHT = 10_000


@dataclass(frozen=True)
class Line:
    file: InputFile
    number: int
    text: str

    def error(self, problem: str) -> InputError:
        return self.file.error(self.number, problem)

    def unsupported(self, what: str, remedy: str) -> InputError:
        return self.error(f"ssmt does not support {what}; {remedy}")

    def whole_number(self, name: str, text: str) -> int:
        if not (text.isascii() and text.removeprefix("-").isdecimal() and len(text) < 18):
            raise self.error(f"{name} must be a whole number, not {excerpt(text)}")
        return int(text)


@dataclass(frozen=True)
class Section:
    heading: Line
    lines: list[Line]

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


@dataclass(frozen=True)
class Feature:
    line: Line
    kind: str
    name: str
    options: dict[str, str]

    def count(self, option: str, default: int) -> int:
        number = self.line.whole_number(option, self.options.get(option, str(default)))
        if number < 0:
            raise self.line.error(f"{option} must be 0 or more, not {number}")
        return number

    def path(self) -> Path:
        """Looks in the working folder, as Moses does, and beside moses.ini, in case the system was moved."""
        if not (given := self.options.get("path")):
            raise self.line.error(f"{self.name} has no path; add path=FILE")
        folders = [Path(), Path(self.line.file.name).parent]
        for ending in ("", ".gz"):
            found = [path for folder in folders if (path := folder / f"{given}{ending}").exists()]
            if found and not found[0].samefile(found[-1]):
                raise self.line.error(
                    f"{given} is both in the working folder and beside this file; give the full path"
                )
            if found:
                return found[0]
        for ending in (".minphr", ".minlexr", ".binphr.idx", ".binlexr.idx"):
            if any((folder / f"{given}{ending}").exists() for folder in folders):
                raise self.line.error(f"{given}{ending} is binarised; use the text table it was made from")
        raise self.line.error(f"{given}: no such file; correct the path")


def read_sections(path: StrPath, encoding: str) -> dict[str, Section]:
    file = InputFile(path, encoding)
    sections: dict[str, Section] = {}
    current = None
    for number, text in enumerate(lines_of(file), 1):
        line = Line(file, number, text.partition("#")[0].strip())
        if line.text.startswith("[") and "]" in line.text:
            name = line.text[1:].partition("]")[0]
            current = sections.setdefault("distortion-limit" if name == "dl" else name, Section(line, []))
        elif line.text and current is None:
            raise line.error(f"{excerpt(line.text)} comes before any [section]; is this a moses.ini?")
        elif line.text and current is not None:
            current.lines.append(line)
    return sections


def features_of(lines: list[Line]) -> list[Feature]:
    """A feature without a name gets its kind and a number, as in `Distortion0`."""
    features: dict[str, Feature] = {}
    unnamed: Counter[str] = Counter()
    for line in lines:
        kind, *arguments = line.text.split()
        options = {key: value for key, _, value in (argument.partition("=") for argument in arguments)}
        if len(options) < len(arguments) or not all("=" in argument for argument in arguments):
            raise line.error(f"give each option of {excerpt(kind)} once, as name=value")
        if not (name := options.pop("name", "")):
            name = f"{kind}{unnamed[kind]}"
            unnamed[kind] += 1
        if name in features:
            raise line.error(f"two features are named {name}; rename one")
        features[name] = Feature(line, kind, name, options)
    return list(features.values())


def weights_of(lines: list[Line]) -> dict[str, tuple[Line, list[float]]]:
    weights = {}
    for line in lines:
        name, _, numbers = line.text.partition("=")
        try:
            values = [float(number) for number in numbers.split()]
        except ValueError:
            values = [math.nan]
        if not values or not all(abs(value) <= _LARGEST_WEIGHT for value in values):
            raise line.error(
                f"weights are written 'Name0= 0.1 0.2', from -{_LARGEST_WEIGHT:,} to {_LARGEST_WEIGHT:,}"
            )
        weights[name.strip()] = (line, values)
    return weights
