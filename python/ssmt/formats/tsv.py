"""A corpus in tab-separated columns, as scripts and spreadsheets save it."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ssmt.formats.columns import find_layout
from ssmt.formats.files import InputFile
from ssmt.formats.lines import excerpt, lines_of
from ssmt.formats.pairs import Batch, Languages
from ssmt.formats.quoting import is_quoted, rows, verbatim_rows

_SAMPLE_ROWS = 200
_BLOCK_ROWS = 1000


class TsvFile:
    def __init__(self, file: InputFile, languages: Languages) -> None:
        self.name = file.name
        self._file = file
        tabs = Counter(line.count("\t") for line in islice(lines_of(file), _SAMPLE_ROWS) if "\t" in line)
        self._quoted = is_quoted(file, usual_tabs=max(tabs, key=tabs.__getitem__, default=1))
        sample = [cells for _, cells in islice(rows(file, quoted=self._quoted), _SAMPLE_ROWS)]
        self._layout = find_layout(file, sample, languages)

    def blocks(self) -> Iterator[Batch]:
        _, source, target, width = self._layout
        remaining = self._rows()
        while True:
            sources: list[str] = []
            targets: list[str] = []
            for number, cells in islice(remaining, _BLOCK_ROWS):
                if len(cells) != width:
                    cells = self._fit(cells, number)
                sources.append(cells[source])
                targets.append(cells[target])
            if not sources:
                return
            yield Batch(sources, targets)

    def line_number(self, index: int) -> int:
        if self._quoted:
            return next(islice(self._rows(), index, None))[0]
        return self._layout.skipped_rows + index + 1

    def verbatim(self) -> tuple[list[str], Iterator[str]]:
        """The rows above the pairs, and the row of each pair."""
        written = verbatim_rows(self._file, quoted=self._quoted)
        return list(islice(written, self._layout.skipped_rows)), written

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        return islice(rows(self._file, quoted=self._quoted), self._layout.skipped_rows, None)

    def _fit(self, cells: list[str], number: int) -> list[str]:
        """Lets a row of unusual width pass when that cannot put the wrong text in a pair."""
        _, source, target, width = self._layout
        if not "".join(cells).strip():
            return [""] * width
        if len(cells) > max(source, target) and not "".join(cells[width:]).strip():
            return cells
        if len(cells) == 1:
            raise self._file.error(
                number,
                f"{excerpt(cells[0])} has no tab; put one between source and target, "
                "or delete the line if it is a title or a note",
            )
        raise self._file.error(
            number,
            f"the row has {len(cells)} columns instead of {width}; "
            "look for a stray or missing tab, or give the corpus as two files",
        )
