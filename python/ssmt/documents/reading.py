"""Documents in files, and which files of two folders belong together."""

import os
import re
from collections import Counter
from pathlib import Path

from ssmt.errors import InputError, warn
from ssmt.formats.readers import format_of_head, read_sentences
from ssmt.formats.structured import refuse_as_sentences
from ssmt.runtime.files import InputFile, input_name

# A name is compared by its runs of letters and of digits.
_NAME_PART = re.compile(r"[^\W\d_]+|[0-9]+")
_FILES_NAMED = 3

# Each part of a name is a word or a number, so that chapter 2 sorts before chapter 10.
_Key = tuple[tuple[str, int], ...]


def read_document(path: str, encoding: str) -> list[str]:
    """The lines of plain text or Markdown."""
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file may raise)
        file = InputFile(path, encoding)
        if file.head().startswith(b"%PDF-"):
            raise InputError(f"{path}: this is a PDF file; extract its text, for example with pdftotext")
        # The reader below names the other formats.
        if format_of_head(file.head()) in (None, "other XML"):
            refuse_as_sentences(file, allowed="Markdown")
    return list(read_sentences(path, encoding))


def files_of(path: str) -> list[str]:
    """The file itself, or a folder's files, at any depth and without the hidden ones."""
    return [os.fspath(Path(path, name)) for name in _names(path)] if _is_folder(path) else [path]


def paired_files(source: str, target: str) -> list[tuple[str, str]]:
    """Two files, or the files of two folders whose names match, in the order of the names."""
    if _is_folder(source) != _is_folder(target):
        raise InputError(f"{input_name(source)} and {input_name(target)}: give two files or two folders")
    if os.path.realpath(source) == os.path.realpath(target):
        raise InputError(f"{input_name(source)} is given as its own translation; give one for each language")
    if not _is_folder(source):
        return [(source, target)]
    names = _names(source), _names(target)
    left, right = _by_key(source, names[0], names[1]), _by_key(target, names[1], names[0])
    if not (shared := sorted(left.keys() & right.keys())):
        raise InputError(
            f"{source} and {target}: no file has a partner; name each document and its translation alike, "
            "as in ch1.fr.txt and ch1.en.txt"
        )
    if alone := [
        side[key] for side, other in ((left, right), (right, left)) for key in side if key not in other
    ]:
        more = f" and {len(alone) - _FILES_NAMED:,} more" if len(alone) > _FILES_NAMED else ""
        warn(f"{', '.join(alone[:_FILES_NAMED])}{more}: left out, since the other folder has no such name")
    return [(left[key], right[key]) for key in shared]


def _is_folder(path: str) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (Path.is_dir may raise)


def _names(folder: str) -> list[Path]:
    names = [path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file()]
    if not (names := [name for name in names if not any(part.startswith(".") for part in name.parts)]):
        raise InputError(f"{folder}: the folder has no files")
    return sorted(names, key=lambda name: (_key(name), name))


def _key(name: Path) -> _Key:
    parts = _NAME_PART.findall(name.as_posix().casefold())
    return tuple(("", int(part)) if part.isascii() and part.isdigit() else (part, 0) for part in parts)


def _by_key(folder: str, names: list[Path], others: list[Path]) -> dict[_Key, str]:
    """A word that most of these names have and none of the others, such as a language's code, is left out."""
    counts = Counter(part for name in names for part in set(_key(name)) if part[0])
    own = {part for part, count in counts.items() if 2 * count > len(names)}.difference(*map(_key, others))
    files: dict[_Key, str] = {}
    for name in names:
        path = os.fspath(Path(folder, name))
        if (first := files.setdefault(tuple(part for part in _key(name) if part not in own), path)) != path:
            raise InputError(
                f"{first} and {path}: the names are too alike to find their partners; rename one"
            )
    return files
