"""A toy grammar in six languages, whose sentences are parallel and have one right translation."""

import itertools
import random
from typing import NamedTuple

from ssmt.formats.links import format_links


class Language(NamedTuple):
    nouns: str
    adjectives: str
    verbs: str
    noun_phrase: str
    clause: str
    stops: tuple[str, str]


LANGUAGES = {
    "en": Language(
        "robot train boat truck plane tractor",
        "red black new heavy fast",
        "sees pulls pushes follows",
        "the {adjective} {noun}",
        "{subject} {verb} {object}",
        (".", "!"),
    ),
    "fr": Language(
        "robot train bateau camion avion tracteur",
        "rouge noir neuf lourd rapide",
        "voit tire pousse suit",
        "le {noun} {adjective}",
        "{subject} {verb} {object}",
        (".", "\N{NO-BREAK SPACE}!"),
    ),
    "ru": Language(
        "автомат поезд корабль грузовик самолёт трактор",
        "красный чёрный новый тяжёлый быстрый",
        "видит тянет толкает преследует",
        "{adjective} {noun}",
        "{subject} {verb} {object}",
        (".", "!"),
    ),
    "ar": Language(
        "الروبوت القطار القارب اللوري الصاروخ الجرار",
        "الأحمر الأسود الجديد الثقيل السريع",
        "يرى يسحب يدفع يتبع",
        "{noun} {adjective}",
        "{subject} {verb} {object}",
        (".", "!"),
    ),
    "hi": Language(
        "रोबोट इंजन जहाज ट्रक विमान ट्रैक्टर",
        "लाल सफेद आधुनिक भारी तेज",
        "देखता खींचता धकेलता ढूँढता",
        "{adjective} {noun}",
        "{subject} {object} को {verb} है",
        ("।", "!"),
    ),
    "zh": Language(
        "机器人 火车 轮船 卡车 飞机 拖拉机",
        "红色 黑色 崭新 沉重 快速",
        "看见 牵引 推动 跟随",
        "{adjective}的{noun}",
        "{subject}{verb}{object}",
        ("。", "！"),
    ),
}

# The subject's adjective and noun, the verb, the object's adjective and noun, and the stop.
_MEANINGS = list(itertools.product(range(5), range(6), range(4), range(5), range(6), range(2)))
random.Random(0).shuffle(_MEANINGS)

TRAIN, DEV, TEST, EXTRA = slice(400), slice(400, 460), slice(460, 500), slice(500, 600)

# Of every French-English pair from `tokenized_pairs`.
LINKS = [(0, 0), (1, 2), (2, 1), (3, 3), (4, 4), (5, 6), (6, 5), (7, 7)]
LINKS_LINE = format_links(LINKS)


def sentences(code, part):
    return [
        _capitalized(_say(LANGUAGES[code], meaning).replace("le a", "l'a")) for meaning in _MEANINGS[part]
    ]


def pairs(part, source="fr", target="en"):
    return list(zip(sentences(source, part), sentences(target, part), strict=True))


def tokenized_pairs(part):
    french, english = (LANGUAGES[code]._replace(stops=(" .", " !")) for code in ("fr", "en"))
    return [(_say(french, meaning), _say(english, meaning)) for meaning in _MEANINGS[part]]


def sides(pairs):
    return [source for source, _ in pairs], [target for _, target in pairs]


def _say(language, meaning):
    adjectives, nouns = language.adjectives.split(), language.nouns.split()
    subject, thing = (
        language.noun_phrase.format(adjective=adjectives[meaning[at]], noun=nouns[meaning[at + 1]])
        for at in (0, 3)
    )
    verb = language.verbs.split()[meaning[2]]
    return language.clause.format(subject=subject, verb=verb, object=thing) + language.stops[meaning[5]]


def _capitalized(text):
    return text[0].upper() + text[1:]
