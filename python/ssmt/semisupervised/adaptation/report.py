"""One HTML page on what a run of adaptation did. It needs no script and no network."""

import difflib
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import TypeAlias

from ssmt.data.sides import SOURCE
from ssmt.runtime.files import StrPath
from ssmt.runtime.output import atomic_output
from ssmt.semisupervised.history import Entry, History
from ssmt.semisupervised.monolingual import MonolingualText
from ssmt.translation.translator import Translator

# A source word, its occurrences, and its translations with their probabilities.
Word: TypeAlias = tuple[str, int, list[tuple[str, float]]]

_WORDS = 300
_TRANSLATIONS_OF_A_WORD = 3
_PHRASES = 100
_COMPARED_WORDS = 10_000
_SENTENCES = 60
_LONGEST_SENTENCE = 600
_WIDTH, _HEIGHT, _MARGIN = 640, 220, 40


def write_report(
    path: StrPath,
    method: str,
    text: MonolingualText,
    rows: range,
    models: tuple[Translator, Translator],
    history: History,
    words: Sequence[Word],
) -> None:
    """`rows` are those of the source text, and `models` are the given and the adapted one."""
    phrases = text.changed_phrases(models[1], _PHRASES) if history.best else []
    sizes = f"{len(rows):,} source and {len(text.lines[1]):,} target sentences"
    best = history.best_round
    page = Template(files(__package__).joinpath("report.html").read_text("utf-8")).substitute(
        summary=escape(f"Method {method}, on {sizes}. ")
        + (
            f"The new model is that of round {best}."
            if best
            else "No round was kept: the model is unchanged."
        ),
        curve=_curve(history),
        rounds=_table(
            ["Round", "What was done", history.measure[:1].upper() + history.measure[1:], ""],
            (
                [str(number), escape(e.description), _value(e), "" if e.kept else "dropped"]
                for number, e in enumerate(history.entries)
            ),
        ),
        words=_words(words),
        phrases=_table(
            ["Phrase", "Occurrences", "Before", "After"],
            (
                [escape(text), f"{count:,}", escape(old or "—"), escape(new)]
                for text, count, old, new in phrases
            ),
        ),
        sentences=_sentences(text, rows, models),
    )
    with atomic_output(path) as file:
        file.write(page.encode())


def _value(entry: Entry) -> str:
    return "" if entry.score is None else f"{entry.score:.2f}"


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are HTML."""
    body = "".join(
        "<tr>" + "".join(f'<td dir="auto">{cell}</td>' for cell in row) + "</tr>\n" for row in rows
    )
    head = "".join(f"<th>{escape(text)}</th>" for text in heads)
    return f"<table>\n<tr>{head}</tr>\n{body}</table>" if body else "<p>None.</p>"


def _curve(history: History) -> str:
    values = {number: entry.score for number, entry in enumerate(history.entries) if entry.score is not None}
    if not values:
        return ""
    low, high = min(values.values()), max(values.values())
    places = {
        number: (
            _MARGIN + (_WIDTH - 2 * _MARGIN) * number / max(1, *values),
            _HEIGHT
            - _MARGIN
            - (_HEIGHT - 2 * _MARGIN) * ((value - low) / (high - low) if high > low else 0.5),
        )
        for number, value in values.items()
    }
    shapes = [f'<polyline points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in places.values())}"/>']
    for number, (x, y) in places.items():
        entry = history.entries[number]
        shapes.append(
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="5" class="{"kept" if entry.kept else "dropped"}"/>'
        )
        if number % (len(places) // 12 + 1) == 0:
            shapes.append(f'<text x="{x:.1f}" y="{y - 12:.1f}">{_value(entry)}</text>')
            shapes.append(f'<text x="{x:.1f}" y="{_HEIGHT - 8}">round {number}</text>')
    label = escape(f"{history.measure} by round")
    return f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{label}">{"".join(shapes)}</svg>'


def _words(words: Sequence[Word]) -> str:
    def row(word: str, count: int, translations: list[tuple[str, float]]) -> list[str]:
        best = translations[:_TRANSLATIONS_OF_A_WORD]
        return [
            escape(word),
            f"{count:,}",
            ", ".join(f"{escape(text)} <small>{p:.0%}</small>" for text, p in best),
        ]

    frequent = sorted(words, key=lambda word: (-word[1], word[0]))[:_WORDS]
    note = f"<p>The {len(frequent):,} most frequent of {len(words):,}.</p>" if len(words) > _WORDS else ""
    return note + _table(
        ["Word", "Occurrences", "Translations, and the chance of each"], (row(*w) for w in frequent)
    )


def _sentences(text: MonolingualText, rows: range, models: tuple[Translator, Translator]) -> str:
    lines = [text.lines[SOURCE][row] for row in text.sample(SOURCE, _COMPARED_WORDS, rows)]
    lines = [line for line in lines if len(line) <= _LONGEST_SENTENCE]
    before, after = (model.translate(lines, threads=text.threads) for model in models)
    changed = [row for row in zip(lines, before, after, strict=True) if row[1] != row[2]]
    shown = changed[:: len(changed) // _SENTENCES + 1]
    table = _table(
        ["Source", "Before", "After"], ([escape(line), *_marked(old, new)] for line, old, new in shown)
    )
    return f"<p>Of {len(lines):,} sentences, {len(changed):,} changed.</p>{table}"


def _marked(old: str, new: str) -> list[str]:
    sides, marked = (old.split(), new.split()), (list[str](), list[str]())
    for kind, *bounds in difflib.SequenceMatcher(None, *sides, autojunk=False).get_opcodes():
        for side, tag in enumerate(("del", "ins")):
            if text := escape(" ".join(sides[side][bounds[2 * side] : bounds[2 * side + 1]])):
                marked[side].append(text if kind == "equal" else f"<{tag}>{text}</{tag}>")
    return [" ".join(parts) for parts in marked]
