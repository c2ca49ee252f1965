"""Toy files for the examples in the manual, made to suit their names. They are parallel to each other."""

import json
import re
from functools import cache

import moses_systems
import ssmt
import toy
from ssmt.formats.links import WRITERS
from ssmt.formats.links.linked_pair import LinkedPair
from ssmt.runtime.output import write_lines

PAIRS = toy.tokenized_pairs(toy.TEST)
FRENCH, ENGLISH = toy.sides(PAIRS)
# What a labelling page saves is only a part, so that there is more to label.
LABELLED = 10
_TAGS = ["O", "O", "B-THING", "O", "O", "O", "B-THING", "O"]


def _pairs(source):
    return PAIRS if source == "fr" else [pair[::-1] for pair in PAIRS]


@cache
def translator(source="fr"):
    target = "en" if source == "fr" else "fr"
    return ssmt.Translator.train(_pairs(source), source_lang=source, target_lang=target)


@cache
def aligner(source="fr"):
    return ssmt.Aligner.train(_pairs(source))


def _links(form, source="fr"):
    return WRITERS[form](LinkedPair(toy.LINKS, (), (a.split(), b.split()), 1.0) for a, b in _pairs(source))


def _conll(row):
    for line in ENGLISH:
        for number, (token, tag) in enumerate(zip(line.split(), _TAGS, strict=True), 1):
            yield row.format(number=number, token=token, tag=tag)
        yield ""


def _po(translations):
    yield 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: fr\\n"\n'
    yield from (f'msgid "{a}"\nmsgstr "{b}"\n' for a, b in zip(ENGLISH, translations, strict=True))


def _tmx():
    yield '<tmx version="1.4"><header srclang="fr"/><body>'
    variant = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    yield from (f"<tu>{variant('fr', a)}{variant('en', b)}</tu>" for a, b in PAIRS)
    yield "</body></tmx>"


def _xliff():
    yield '<xliff version="1.2"><file source-language="en" target-language="fr"><body>'
    yield from (
        f'<trans-unit id="{n}"><source>{line}</source></trans-unit>' for n, line in enumerate(ENGLISH)
    )
    yield "</body></file></xliff>"


# By the end of a name. Each gives lines or a model, from the source language that the name starts with.
_CONTENTS = {
    r"\.source": lambda _: FRENCH[:LABELLED],
    r"\.target": lambda _: ENGLISH[:LABELLED],
    r"^first\.gold": lambda _: [toy.LINKS_LINE] * LABELLED,
    r"\.(fr|es)": lambda _: FRENCH,
    r"\.(en|tok|txt)": lambda _: ENGLISH,
    r"\.tsv": lambda _: map("\t".join, PAIRS),
    r"\.csv": lambda _: map(",".join, [("source", "target"), *PAIRS]),
    r"^corpus": lambda _: map(" ||| ".join, PAIRS),
    r"\.(links|gold)": lambda _: _links("pharaoh"),
    r"\.beads": lambda _: (f"[{line}]:[{line}]" for line in range(len(PAIRS))),
    r"\.naacl": lambda _: _links("naacl"),
    r"\.A3\.final": lambda source: _links("giza", source),
    r"\.conll": lambda _: _conll("{token}\t{tag}"),
    r"\.conllu": lambda _: _conll("{number}\t{token}\t_\tX\t_\t_\t0\tdep\t_\t_"),
    r"\.jsonl": lambda _: (
        json.dumps({"text": line, "spans": [{"start": 0, "end": 3, "label": "X"}]}) for line in ENGLISH
    ),
    r"\.po": lambda _: _po(FRENCH),
    r"\.pot": lambda _: _po([""] * len(PAIRS)),
    r"\.tmx": lambda _: _tmx(),
    r"\.xlf": lambda _: _xliff(),
    r"^tuned": lambda _: ["words 0.5", "phrases 0.1"],
    r"\.ssmt": translator,
    r"\.aligner": aligner,
    r"\.(lm|arpa)": lambda _: ssmt.LanguageModel.train(ENGLISH),
}


def create(folder, code):
    """Makes every file that `code` seems to name."""
    for name in set(re.findall(r"(?<![\w./-])\w[\w./-]*", code)):
        path = folder / (f"{name}fr/LC_MESSAGES/app.po" if name == "locale/" else name)
        # An export refuses to replace a system.
        if path.name == "moses.ini" and "export" not in code.partition(name)[0]:
            moses_systems.write(path.parent, moses_systems.FILES)
        for ending, make in _CONTENTS.items():
            if re.search(rf"{ending}(\.gz)?$", path.name):
                path.parent.mkdir(parents=True, exist_ok=True)
                content = make("en" if re.match("en[-_]", name) else "fr")
                content.save(path) if hasattr(content, "save") else write_lines(path, content)
                break
