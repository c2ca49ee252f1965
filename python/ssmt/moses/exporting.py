"""From a translator to a system that Moses2 runs."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ssmt import _core
from ssmt.errors import InputError
from ssmt.moses import names
from ssmt.runtime.arguments import lines_argument
from ssmt.runtime.files import StrPath
from ssmt.runtime.jobs import Job
from ssmt.runtime.output import compressing
from ssmt.translation.translator import Translator

_INI = "moses.ini"
_FACTORS = "input-factor=0 output-factor=0"
# These of Moses' orientation rules are nearest to ssmt's. For the next phrase, `hier` would count most
# forward jumps as monotone.
_NATIVE_NEIGHBOURS = ["block", "phrase"]


@dataclass(frozen=True)
class _Feature:
    kind: str
    name: str
    weights: list[float]
    options: str = ""
    file: str = ""
    write: Callable[[Callable[[bytes], object]], None] | None = None


def export_moses(model: Translator, folder: StrPath, *, threads: int | None = None) -> Path:
    """Writes moses.ini with its text tables and ARPA files, and returns its path. Replaces no file."""
    if model.core.learned_count:
        raise InputError("Moses has no place for the pairs that the model has learned; train on them instead")
    folder = Path(folder)
    with Job(threads) as job, ExitStack() as undo:
        features = list(_features(model, job))
        for name in filter(None, [_INI, *(feature.file for feature in features)]):
            if (folder / name).exists() or (folder / name).is_symlink():
                raise InputError(f"{folder / name}: the file exists; export to a new folder")
        try:
            if not folder.is_dir():
                folder.mkdir()
                undo.callback(_remove, folder.rmdir)
            for feature in features:
                if feature.write is not None:
                    _create(folder / feature.file, feature.write, undo)
            text = "".join(f"{line}\n" for line in _ini(model, features, folder))
            _create(folder / _INI, lambda write: write(text.encode(errors="surrogateescape")), undo)
        except OSError as error:
            raise InputError(
                f"{folder}: cannot write there ({error.strerror}); choose another place"
            ) from None
        undo.pop_all()
    return folder / _INI


def moses_input(model: Translator, lines: Iterable[str]) -> Iterator[str]:
    """Lines in the words of the model's exported tables."""
    return map(_core.MosesExport(model.core).source_line, lines_argument("moses_input", lines))


def _create(path: Path, fill: Callable[[Callable[[bytes], object]], object], undo: ExitStack) -> None:
    with path.open("xb") as file:
        undo.callback(_remove, path.unlink)
        with compressing(file, path) as output:
            fill(output.write)


def _remove(remove: Callable[[], None]) -> None:
    with suppress(OSError):
        remove()


def _features(model: Translator, job: _core.Job) -> Iterator[_Feature]:
    core = model.core
    weights = Translator(core.with_moses_features()).weights
    export = _core.MosesExport(core)
    for kind, (name, unit) in names.PENALTIES.items():
        yield _Feature(kind, f"{kind}0", [weights[name] / unit])
    for number, (name, scores, limit) in enumerate(core.table_features):
        yield _Feature(
            "PhraseDictionaryMemory",
            f"TranslationModel{number}",
            [weights[f"{name}.{score}"] for score in scores],
            f"num-features={len(scores)} table-limit={limit} {_FACTORS}",
            f"phrase-table{number}.gz",
            partial(export.write_phrases, job, name),
        )
    rule = json.loads(core.search)["orientations"]
    neighbours = rule["moses"] if isinstance(rule, dict) else _NATIVE_NEIGHBOURS
    in_columns = sorted(
        names.ORIENTATIONS, key=lambda name: names.COLUMNS["mslr"][names.ORIENTATIONS.index(name)]
    )
    for number, direction in enumerate(
        ["bidirectional"] if len({*neighbours}) == 1 else ["backward", "forward"]
    ):
        sides = names.DIRECTIONS[direction]
        values = [weights[names.reordering_feature(side, name)] for side in sides for name in in_columns]
        kind = f"{'hier' if neighbours[sides[0]] == 'block' else 'phrase'}-mslr-{direction}-fe"
        yield _Feature(
            "LexicalReordering",
            f"LexicalReordering{number}",
            values,
            f"num-features={len(values)} type={kind}-allff {_FACTORS}",
            f"reordering-table.{kind}.gz",
            partial(export.write_reordering, job, sides),
        )
    for number, (name, counts, _) in enumerate(core.language_models):
        write = partial(export.write_language_model, job, name)
        options = f"order={len(counts)} factor=0"
        yield _Feature("KENLM", f"LM{number}", [weights[name]], options, f"lm{number}.arpa", write)


def _ini(model: Translator, features: list[_Feature], folder: Path) -> Iterator[str]:
    # Moses takes paths from the working folder, and ends them at a space or a comment.
    place = folder.resolve()
    if re.search(r"[\s#]", str(place)):
        yield "# Run Moses in this folder, whose name it cannot read in a path.\n"
        place = Path()
    yield from ("[input-factors]", "0", "", "[mapping]")
    yield from (f"{number} T {number}" for number in range(len(model.core.tables)))
    yield from ("", "[distortion-limit]", str(json.loads(model.core.search)["distortion_limit"]))
    yield from ("", "[max-phrase-length]", str(model.core.longest_phrase), "", "[feature]")
    for feature in features:
        path = f" path={place / feature.file} {feature.options}" if feature.file else ""
        yield f"{feature.kind} name={feature.name}{path}"
    yield from ("", "[weight]")
    for feature in features:
        yield f"{feature.name}= {' '.join(f'{weight:.9g}' for weight in feature.weights)}"
