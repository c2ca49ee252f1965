"""A corpus in JSON Lines: on each line, an object whose keys name the sides, or a list of the two."""

import json
import re
from collections.abc import Container, Iterator
from functools import partial
from itertools import islice

from ssmt.errors import InputError
from ssmt.formats.lines import excerpt, lines_of
from ssmt.formats.pairs import Batch, Languages, PairReader, blocks_of
from ssmt.formats.tables.columns import SAMPLE_ROWS, choose_fields, field_name, is_language, warn_of_guess
from ssmt.runtime.files import InputFile

# Numbers are decoded as strings, so that they stay as they are written. pandas writes a missing value as NaN.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda name: None if name == "NaN" else name, strict=False
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_SIDES = ("source", "target")


class JsonLinesFile(PairReader):
    def __init__(self, file: InputFile, languages: Languages) -> None:
        self.name = file.name
        self.file = file
        self._asked_languages = languages
        sample = list(islice(filter(lambda record: record[1], self._records()), SAMPLE_ROWS))
        self._keys = list(dict.fromkeys(key for _, fields in sample for key in fields))
        self._source, self._target = self._choose_keys(sample[0][0]) if sample else _SIDES

    def blocks(self) -> Iterator[Batch]:
        return blocks_of(self._pair(number, fields) for number, fields in self._records())

    def column(self, names: Container[str]) -> Iterator[str]:
        """Yields each pair's value for the first key that is in `names`, or "" if there is no such key."""
        key = next((key for key in self._keys if key.lower() in names), None)
        return ("" if key is None else self._text(number, fields, key) for number, fields in self._records())

    def _choose_keys(self, line: int) -> tuple[str, str]:
        choice = choose_fields(partial(self.file.error, line), self._keys, self._asked_languages)
        self.languages = choice.languages
        if choice.is_guess:
            warn_of_guess(self.name, self._keys, choice)
        return self._keys[choice.source], self._keys[choice.target]

    def _records(self) -> Iterator[tuple[int, dict[str, object]]]:
        for number, line in enumerate(lines_of(self.file), 1):
            try:
                record = _DECODER.decode(line) if line.strip() else {}
            except (ValueError, RecursionError):
                record = None
            match record:
                case dict():
                    yield number, self._flattened(record) if line.count("{") > 1 else record
                case [str(), str()]:
                    yield number, dict(zip(_SIDES, record, strict=True))
                case _:
                    raise self._not_a_record(number, line)

    def _flattened(self, record: dict[str, object]) -> dict[str, object]:
        """Moves the fields of inner objects, as in {"translation": {"fr": ...}}, to the top level."""
        flat = {key: value for key, value in record.items() if not isinstance(value, dict)}
        for outer, inner in record.items():
            for key, value in inner.items() if isinstance(inner, dict) else ():
                flat[field_name(outer, key, self._asked_languages)] = value
        return flat

    def _pair(self, number: int, fields: dict[str, object]) -> tuple[str, str]:
        has_side = self._source in fields or self._target in fields
        # A file in many languages need not have each of them on every line.
        if fields and not has_side and not any(is_language(key, self._asked_languages) for key in fields):
            raise self.file.error(
                number, f"there is no {self._source!r} or {self._target!r}; give every line the same keys"
            )
        return self._text(number, fields, self._source), self._text(number, fields, self._target)

    def _text(self, number: int, fields: dict[str, object], key: str) -> str:
        text = fields.get(key)
        if text is None:
            return ""
        if not isinstance(text, str):
            raise self.file.error(number, f"{key!r} holds {excerpt(json.dumps(text))}; give it one string")
        if _SURROGATE.search(text):
            raise self.file.error(
                number, f"{key!r} has an escape for half a character; delete or complete it"
            )
        return text

    def _not_a_record(self, number: int, line: str) -> InputError:
        if line.strip() in ("[", "{") or re.match(r"\s*\[\s*[\[{]", line):
            return self.file.error(
                number,
                "this is JSON, not JSON Lines; write one object a line, "
                "as `jq -c '.[]'` does with a list and `jq -c .` with several objects",
            )
        return self.file.error(number, f"{excerpt(line)} is not a valid JSON object; write one a line")
