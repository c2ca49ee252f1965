"""Reads a moses.ini into ssmt's terms. Anything unsupported that would change a score is refused."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ssmt._core import LONGEST_JUMP, MOST_LANGUAGE_MODELS
from ssmt.errors import InputError
from ssmt.formats.lines import excerpt
from ssmt.moses import names
from ssmt.moses.ini import Feature, Section, features_of, read_sections, weights_of
from ssmt.runtime.files import StrPath, input_name

_NO_LIMIT = 1 << 31

_SUPPORTED = {"feature", "weight", "mapping", "distortion-limit", "max-phrase-length"}
# These sections set Moses' search effort, its logging and what else it writes. They do not change the model.
_IGNORED = {
    *("threads", "verbose", "stack", "stack-diversity", "beam-threshold", "n-best-factor"),
    *("cube-pruning-pop-limit", "cube-pruning-diversity", "cube-pruning-lazy-scoring"),
    *("cube-pruning-deterministic-search", "minphr-memory", "minlexr-memory", "th", "v", "s", "b", "cbp"),
    *("n-best-list", "n-best-list-file", "n-best-list-size", "labeled-n-best-list", "n-best-trees"),
    *("include-segmentation-in-n-best", "print-alignment-info-in-n-best", "print-alignment-info"),
    *("report-segmentation", "report-segmentation-enriched", "alignment-output-file", "print-id"),
    *("output-search-graph", "output-search-graph-extended", "output-word-graph", "output-unknowns"),
    *(
        "output-hypo-score",
        "translation-details",
        "lattice-samples",
        "input-file",
        "i",
        "t",
        "tt",
        "T",
        "osg",
    ),
}
_OFF = {"0", "false", "no"}
_SUPPORTED_VALUES = {"search-algorithm": {"0", "1"}, "xml-input": {"pass-through"}, "factor-delimiter": {"|"}}

_TABLE = "PhraseDictionaryMemory"
_REORDERING = "LexicalReordering"
_LANGUAGE_MODELS = ("KENLM", "SRILM", "IRSTLM")
_BINARISED = ("ProbingPT", "PhraseDictionaryCompact", "PhraseDictionaryBinary", "PhraseDictionaryOnDisk")
_OPTIONS = {
    **{kind: set[str]() for kind in names.PENALTIES},
    **{kind: {"path", "order", "factor", "load", "lazyken"} for kind in _LANGUAGE_MODELS},
    _TABLE: {"path", "input-factor", "output-factor", "table-limit", "cache-size"},
    _REORDERING: {"path", "input-factor", "output-factor", "type"},
}


@dataclass(frozen=True)
class Table:
    name: str
    score_names: list[str]
    limit: int
    longest_source: int


@dataclass
class System:
    distortion_limit: int
    weights: dict[str, float] = field(default_factory=dict)
    # Moses' orientation rule for the backward direction and for the forward one.
    neighbours: list[str] = field(default_factory=lambda: ["phrase", "phrase"])
    tables: list[tuple[Path, Table]] = field(default_factory=list)
    # Each table has its columns for the backward and the forward direction, or None for one that it lacks.
    reordering_tables: list[tuple[Path, list[list[int] | None]]] = field(default_factory=list)
    language_models: list[tuple[Path, str, Feature]] = field(default_factory=list)

    def paths(self) -> list[Path]:
        tables = [path for path, _ in self.tables] + [path for path, _ in self.reordering_tables]
        return tables + [path for path, _, _ in self.language_models]


def read_system(path: StrPath, encoding: str = "utf-8") -> System:
    sections = read_sections(path, encoding)
    for name, section in sections.items():
        _check_section(name, section)
    for name in ("feature", "weight", "mapping"):
        if name not in sections:
            raise InputError(f"{input_name(path)}: there is no [{name}] section; give a complete moses.ini")
    features = features_of(sections["feature"].lines)
    for feature in features:
        _check_feature(feature)
    weights = _weights(features, sections["weight"])
    system = System(_distortion_limit(sections, path))
    longest = 20
    if given := sections.get("max-phrase-length"):
        longest = max(0, given.heading.whole_number("max-phrase-length", given.text))
    for feature in _mapped_tables(features, sections["mapping"]):
        _add_table(system, feature, weights[feature.name], longest)
    for feature in features:
        values = weights[feature.name]
        if feature.kind == _REORDERING:
            _add_reordering(system, feature, values)
        elif feature.kind != _TABLE and len(values) != 1:
            raise feature.line.error(f"{feature.name} has one score; leave num-features out")
        elif feature.kind in _LANGUAGE_MODELS:
            _add_language_model(system, feature, values[0])
        elif feature.kind in names.PENALTIES:
            name, unit = names.PENALTIES[feature.kind]
            system.weights[name] = system.weights.get(name, 0.0) + unit * values[0]
    return system


def _check_section(name: str, section: Section) -> None:
    values = set(section.text.split())
    if name in _SUPPORTED or name in _IGNORED or (values and values <= _SUPPORTED_VALUES.get(name, _OFF)):
        return
    if name in ("input-factors", "output-factors"):
        raise section.heading.unsupported("factors", f"train without them, so that [{name}] is 0")
    if name in ("ttable-file", "lmodel-file", "distortion-file"):
        raise section.heading.error(
            f"[{name}] is from before Moses 2.0; convert the file with Moses' convert-moses-ini-to-v2.perl"
        )
    raise section.heading.unsupported(f"the option [{name}] {section.text[:40]}", "remove the section")


def _check_feature(feature: Feature) -> None:
    line = feature.line
    if feature.kind in _BINARISED:
        raise line.error(f"{feature.kind} is a binarised table; give its text table as a {_TABLE}")
    if feature.kind not in _OPTIONS:
        raise line.unsupported(f"the feature {feature.kind}", "remove it and its weights, and tune again")
    for option, value in feature.options.items():
        if option not in _OPTIONS[feature.kind] | {"num-features", "tuneable", "verbosity"}:
            raise line.unsupported(f"the option {option} of {feature.kind}", "remove it")
        if option.endswith("factor") and value != "0":
            raise line.unsupported("factors", f"train without them, so that {option} is 0 and not {value}")


def _weights(features: list[Feature], section: Section) -> dict[str, list[float]]:
    given = weights_of(section.lines)
    weights = {}
    for feature in features:
        count = feature.count("num-features", 1)
        is_fixed = feature.kind == "UnknownWordPenalty" or feature.options.get("tuneable") in _OFF
        if feature.name not in given and not is_fixed:
            raise feature.line.error(f"{feature.name} has no weights; add them under [weight]")
        line, weights[feature.name] = given.pop(feature.name, (feature.line, [1.0] * min(count, 1000)))
        if len(weights[feature.name]) != count or not count:
            raise line.error(f"{feature.name} has num-features={count}; give as many weights, at least one")
    for name, (line, _) in given.items():
        raise line.unsupported(f"sparse features, and no feature is named {excerpt(name)}", "remove the line")
    return weights


def _distortion_limit(sections: dict[str, Section], path: StrPath) -> int:
    remedy = f"ssmt does not support unlimited reordering; set [distortion-limit] from 0 to {LONGEST_JUMP}"
    if (section := sections.get("distortion-limit")) is None:
        raise InputError(f"{input_name(path)}: {remedy}")
    limit = section.heading.whole_number("distortion-limit", section.text)
    if not 0 <= limit <= LONGEST_JUMP:
        raise section.heading.error(remedy)
    return limit


def _mapped_tables(features: list[Feature], mapping: Section) -> Iterable[Feature]:
    """Each table must be a decoding path of its own, so that any one of them may translate a phrase."""
    tables = [feature for feature in features if feature.kind == _TABLE]
    by_path: dict[str, Feature] = {}
    for line in mapping.lines:
        words = line.text.split()
        if len(words) not in (2, 3) or words[-2] != "T":
            raise line.unsupported(f"the mapping step {excerpt(line.text)}", "use only 'PATH T TABLE'")
        path, number = words[0] if len(words) == 3 else "0", line.whole_number("a table's number", words[-1])
        if not 0 <= number < len(tables):
            raise line.error(f"there is no phrase table number {number}; count them from 0")
        if path in by_path or tables[number] in by_path.values():
            raise line.unsupported("paths of several steps", "give each table its own path, as in '1 T 1'")
        by_path[path] = tables[number]
    if not by_path:
        raise mapping.heading.error("[mapping] names no table; add '0 T 0'")
    return by_path.values()


def _numbered(name: str, earlier: int) -> str:
    return f"{name}{earlier + 1}" if earlier else name


def _add_table(system: System, feature: Feature, weights: list[float], longest_source: int) -> None:
    standard = names.STANDARD_SCORES if len(weights) >= len(names.STANDARD_SCORES) else []
    scores = standard + [f"score{number + 1}" for number in range(len(standard), len(weights))]
    name = _numbered("phrases", len(system.tables))
    limit = feature.count("table-limit", 20) or _NO_LIMIT
    system.tables.append((feature.path(), Table(name, scores, limit, longest_source)))
    system.weights |= {f"{name}.{score}": weight for score, weight in zip(scores, weights, strict=True)}


def _add_language_model(system: System, feature: Feature, weight: float) -> None:
    if len(system.language_models) == MOST_LANGUAGE_MODELS:
        raise feature.line.error(f"a model has at most {MOST_LANGUAGE_MODELS} language models; remove one")
    name = _numbered("lm", len(system.language_models))
    system.language_models.append((feature.path(), name, feature))
    system.weights[name] = weight


def _add_reordering(system: System, feature: Feature, weights: list[float]) -> None:
    neighbour, sides, columns = "phrase", [0], None
    for part in filter(None, feature.options.get("type", "").split("-")):
        if part not in (*names.NEIGHBOURS, *names.DIRECTIONS, *names.COLUMNS, "fe", "allff"):
            raise feature.line.unsupported(f"reordering of the type {excerpt(part)}", "use -fe-allff")
        neighbour = names.NEIGHBOURS.get(part, neighbour)
        sides = names.DIRECTIONS.get(part, sides)
        columns = names.COLUMNS.get(part, columns)
    if columns is None:
        raise feature.line.error(f"the type of {feature.name} must include one of {', '.join(names.COLUMNS)}")
    width = max(columns) + 1
    if len(weights) != width * len(sides):
        raise feature.line.error(f"this type of reordering has num-features={width * len(sides)}")
    by_side: list[list[int] | None] = [None, None]
    for place, side in enumerate(sides):
        by_side[side] = own_columns = [place * width + column for column in columns]
        for orientation, column in zip(names.ORIENTATIONS, own_columns, strict=True):
            if (name := names.reordering_feature(side, orientation)) in system.weights:
                raise feature.line.unsupported(f"a second {_REORDERING} in one direction", "remove one")
            system.weights[name] = weights[column]
        system.neighbours[side] = neighbour
    system.reordering_tables.append((feature.path(), by_side))
