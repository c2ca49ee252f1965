"""Structured files that ssmt does not parse. Read as lines of text, their keys and code would be translated.

Each is known by its extension or by its first lines, and is refused with the commands that convert it.
"""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ssmt.errors import InputError
from ssmt.formats.lines import line_blocks
from ssmt.formats.pairs import Languages
from ssmt.formats.tables.csv import looks_like_csv
from ssmt.formats.tables.quoting import sentence_blocks
from ssmt.runtime.files import InputFile, plain_extension

# A format is known from this many lines, and from this many characters of each.
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 500
# A file of keys and values has at least this share of such lines. The rest may be values that run on.
_MIN_ENTRY_SHARE = 0.7
_TOOLKIT = "translate-toolkit"


class Structure(NamedTuple):
    """`export` makes the catalogue `app.pot` of FILE, and `merge` makes OUTPUT of FILE and `app.po`.

    A format with no such commands has only the advice in `tool`.
    """

    name: str
    extensions: str
    shows_in: Callable[[str], object] | None
    tool: str
    export: str = ""
    merge: str = ""


def _starts(pattern: str) -> Callable[[str], object]:
    return partial(re.match, rf"\s*(?:{pattern})")


def _has_root(names: str) -> Callable[[str], object]:
    return _starts(rf"(?s:<\?xml.*?\?>\s*)?(?s:<!.*?>\s*){{0,3}}<(?:{names})")


def _converted(name: str, extensions: str, shows_in: Callable[[str], object] | None, stem: str) -> Structure:
    """A format with translate-toolkit's usual commands. `stem` may go on with an [extra] and with options."""
    word, _, options = stem.partition(" ")
    command, bracket, extra = word.partition("[")
    options = options and f" {options}"
    return Structure(
        name,
        extensions,
        shows_in,
        f"pip install {shlex.quote(_TOOLKIT + bracket + extra)}",
        f"{command}2po{options} -P FILE app.pot",
        f"po2{command}{options} --fuzzy -t FILE app.po OUTPUT",
    )


def _entries(text: str, entry: str, comment: str) -> list[re.Match[str]]:
    """The lines that are entries, if nearly all but the comments are."""
    lines = [line for line in text.split("\n") if line.strip() and not re.match(rf"\s*(?:{comment})", line)]
    found = [match for line in lines if (match := re.match(entry, line))]
    return found if len(found) >= _MIN_ENTRY_SHARE * len(lines) else []


def _is_yaml(text: str) -> bool:
    # Prose has such lines too, as in `Note: this` and `error: that`, so something else must show YAML.
    entries = _entries(text, r"\s*(?:- )?[\"']?([A-Za-z_][\w.-]*)[\"']?:(?: +(\S)|$)|\s+\S", "#|---|%YAML")
    keys = [entry for entry in entries if entry[1]]
    is_nested = re.search(r"(?m)^[\w\"'.-]+:\n +(?:- )?[\w\"'.-]+:(?: |$)", text)
    is_flat = all(key[1][0].islower() for key in keys) and len({key[1] for key in keys}) == len(entries) > 1
    has_values = any("_" in key[1] or "." in key[1] or not (key[2] or "a").islower() for key in keys)
    return bool(keys and (is_nested or text.startswith(("---", "%YAML")) or (is_flat and has_values)))


def _is_properties(text: str) -> bool:
    entries = _entries(text, r"\s*(-?[A-Za-z_][\w.-]+) *= *[^=]*[^\W\d]{2}", r"[#!;]|\[[\w. -]+\]$")
    return len(entries) > 1 or any("." in entry[1] or "_" in entry[1] for entry in entries)


def _is_markdown(text: str) -> bool:
    # Lists, headings and inline markup are translated well line by line, and so are no cause to refuse.
    code = r"(?m)^ {0,3}(```+|~~~+)[\w+-]*\n(?:.*\n)*? {0,3}\1$"
    table_or_reference = r"(?m)^ {0,3}(?:\|? *:?-{3,}:? *\|[-:| ]*|\[[^]\n]+\]: +\S+/\S*)$"
    front_matter = r"---\n[\w-]+:.*\n(?:.*\n)*?---\n+\S"
    return bool(re.search(code, text) or re.match(front_matter, text) or _has_block(table_or_reference, text))


def _has_block(pattern: str, text: str) -> bool:
    """A corpus may hold a stray line of a document, but has no blank lines between paragraphs."""
    return "\n\n" in text and bool(re.search(pattern, text))


def _is_usfm(text: str) -> bool:
    return bool(re.match(r"\s*\\id \w{3}\b", text) or len(_entries(text, r"\\(?:[cvp]|[qs]\d?)\b", "$")) > 1)


_TIME = r"\d[\d:]+[.,]\d+"
_TIKAL = "Okapi's Tikal converts it to XLIFF with 'tikal -x', and back with 'tikal -m'"
_PO4A = "po4a converts it to PO with po4a-updatepo, and back with po4a-translate"
_COLUMN = "give only its sentences in one language, one a line"

# The first match wins. Extensions that are also the codes of languages, such as .ts and .arb, are left out.
_STRUCTURES = [
    Structure("JSON Lines", ".jsonl .ndjson", _starts(r'\{ *".*\} *\n *\{ *"'), _COLUMN),
    _converted(
        "JSON",
        ".json",
        _starts(r'(?:\[\s*)?\{\s*(?:"[^"\n]*"\s*:|\Z)|\[\s*\n\s*["{]|\[\s*"[^\n]*"\s*,\s*"[^\n]*"\s*\]\s*\Z'),
        "json",
    ),
    _converted(
        "HTML", ".html .htm .xhtml", _starts(r"(?is:(?:<[?!].*?)?<(?:!doctype html|html|head)[\s>])"), "html"
    ),
    Structure(
        "a Qt Linguist file",
        "",
        _has_root(r"TS[\s>]"),
        f"pip install {_TOOLKIT}",
        "ts2po -P FILE app.pot",
        "po2ts -t FILE app.po OUTPUT",
    ),
    Structure(
        "Android string resources",
        "",
        _has_root(r"resources[\s>]"),
        f"pip install {_TOOLKIT}",
        "android2po FILE app.pot",
        "python -m ssmt.cli.po2android -t FILE app.po OUTPUT",
    ),
    _converted(".NET resources", ".resx .resw", _has_root(r"root>(?s:.*?)<(?:data |resheader|xsd:)"), "resx"),
    Structure(
        "a translation memory (TMX)", ".tmx", _has_root(r"tmx\b"), "give it to --memory, or train on it"
    ),
    Structure(
        "XML",
        ".xml .stringsdict .svg .ttml .dita",
        _starts(r"<\?xml\s|<!DOCTYPE\s|<(?:svg|plist|srcset|refset|tstset)\s"),
        "itstool converts it to PO with 'itstool -o', and back with 'itstool -m'",
    ),
    _converted(
        "subtitles",
        ".srt .vtt .sbv",
        _starts(
            rf"WEBVTT|\[Script Info\]|(?:\d+\s+)?{_TIME} *(?:--> *{_TIME}|,\d+:\d\d:)"
            rf"|\{{\d+\}}\{{\d\d+\}}.*\n\{{"
        ),
        "sub[subtitles]",
    ),
    Structure(
        "an Apple strings file",
        ".strings",
        lambda text: _entries(text, r'\s*(?:"[^\n]*"|[\w.]+)\s*=\s*"[^\n]*"\s*;', r"//|/?\*|.*\*/$"),
        f"pip install {_TOOLKIT}",
        # Without a template, the keys would be taken for the source text.
        "prop2po --personality=strings-utf8 --encoding=utf-8 -P -t FILE FILE app.pot",
        "po2prop --personality=strings-utf8 --encoding=utf-8 --fuzzy -t FILE app.po OUTPUT",
    ),
    Structure(
        "USFM",
        ".usfm .sfm",
        _is_usfm,
        "no common tool converts it to PO or XLIFF and back, "
        "so export its verses, one a line, as usfm-grammar can",
    ),
    Structure(
        "LaTeX", ".tex", _starts(r"(?:%.*\n\s*)*\\(?:documentclass|begin\{|section\{|chapter\{)"), _PO4A
    ),
    _converted("PHP", ".php", _starts(r"<\?php\s*\n|<\?php\s+return"), "php[php]"),
    Structure(
        "JavaScript",
        ".js .mjs .jsx .tsx",
        _starts(r"(?:export default|module\.exports *=|(?:export )?const \w+ *=) *\{"),
        "save its messages as JSON, which json2po converts to PO",
    ),
    _converted("Markdown", ".md .markdown", _is_markdown, "md[markdown] --no-code-blocks"),
    Structure(
        "reStructuredText",
        ".rst",
        partial(_has_block, r"(?m)^\.\. (?:[\w-]+::|_.+:)|\A\s*\S.*\n={4,}\n\n"),
        "Sphinx converts it to PO with 'sphinx-build -b gettext', and builds the translation from that",
    ),
    Structure("AsciiDoc", ".adoc .asciidoc", None, _PO4A),
    _converted("YAML", ".yaml .yml", _is_yaml, "yaml[yaml]"),
    _converted("TOML", ".toml", None, "toml[toml]"),
    _converted("an INI file", ".ini", None, "ini[ini]"),
    Structure("Fluent", ".ftl", None, "translate its messages one a line, or export them as XLIFF"),
    _converted(
        "a properties file",
        ".properties",
        _is_properties,
        "prop --personality=java-utf8 --encoding=utf-8",
    ),
    Structure(
        "an OpenDocument file", ".odt .ods .odp", None, f"{_TOOLKIT} converts it with odf2po and po2odf"
    ),
    Structure("an office document", ".docx .xlsx .pptx .epub .idml", None, _TIKAL),
    Structure(
        "an office document",
        ".doc .xls .ppt .rtf",
        _starts(r"\{\\rtf"),
        f"save it in a newer format; {_TIKAL}",
    ),
    Structure("a Parquet table", ".parquet", None, "save its column of sentences as plain text"),
    Structure(
        "PDF", ".pdf", _starts(r"%PDF-\d"), "translate the document that it was made from, or its plain text"
    ),
]


def structure_of(lines: Sequence[str]) -> Structure | None:
    """The format that a file's first lines show."""
    text = "\n".join(line[:_SAMPLE_CHARACTERS].rstrip() for line in lines[:_SAMPLE_LINES])
    return next((one for one in _STRUCTURES if one.shows_in and one.shows_in(text)), None)


def refuse_as_sentences(file: InputFile, allowed: str | None = None) -> None:
    """Refuses a corpus or monolingual text whose first lines show a structured file. It must be rereadable.

    The extension counts for nothing here, since it is usually the code of a language. `allowed` names a
    structure that the caller can read.
    """
    lines = file.head().decode(file.encoding, "replace").removeprefix("\ufeff").split("\n", _SAMPLE_LINES)
    is_table = 2 * sum("\t" in line.strip() or " ||| " in line for line in lines) >= len(lines)
    if not is_table and (structure := structure_of(lines)) and structure.name != allowed:
        command = structure.export.partition(" ")[0]
        remedy = f"{command} converts it to PO, and po2txt that to text ({structure.tool})"
        raise InputError(
            f"{file.name}: this is {structure.name}, not one sentence a line; "
            f"{remedy if command else structure.tool}"
        )


def prose_blocks(file: InputFile) -> Iterator[list[str]]:
    """The `line_blocks` of a text to translate. A structured file is refused before any of them is given."""
    extension = plain_extension(file.name)
    named = next((one for one in _STRUCTURES if extension in one.extensions.split()), None)
    # The root element tells the kinds of XML apart.
    if named and extension != ".xml":
        raise _refusal(file, named)
    is_file = file.path is not None and file.path.is_file()
    blocks = sentence_blocks(file) if is_file else line_blocks(file)
    first = next(blocks, [])
    has_tabs = extension == ".tsv" and 2 * sum("\t" in line for line in first) > len(first)
    if has_tabs or (extension == ".csv" and is_file and looks_like_csv(file, Languages(None, None))):
        raise _refusal(file, Structure("a table", extension, None, _COLUMN))
    if structure := structure_of(first) or named:
        raise _refusal(file, structure)
    if first:
        yield first
    yield from blocks


def _refusal(file: InputFile, structure: Structure) -> InputError:
    remedy = structure.tool
    if structure.export:
        steps = [structure.export, "ssmt translate MODEL app.pot -o app.po", structure.merge]
        commands = " && ".join(steps).replace("FILE", shlex.quote(file.name) if file.path else "FILE")
        remedy = f"convert it to PO and back ({remedy}): {commands}"
    return InputError(f"{file.name}: this is {structure.name}, which ssmt does not parse; {remedy}")
