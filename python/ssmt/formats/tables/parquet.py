"""A corpus in a Parquet file, streamed. Needs the 'parquet' extra."""

from collections.abc import Iterator
from itertools import islice

from ssmt.errors import InputError
from ssmt.formats.pairs import Batch, Languages, PairReader, blocks_of
from ssmt.formats.tables.columns import LANGUAGE_OPTIONS, SAMPLE_ROWS
from ssmt.formats.tables.frames import ROWS_AT_ONCE
from ssmt.formats.tables.records import Record, RecordSides
from ssmt.runtime.files import InputFile

# A file starts with this name and the first byte of a header. The name alone could start a sentence.
SIGNATURE = b"PAR1\x15"
# A column is read through a buffer of this size, rather than a row group at a time.
_BUFFER_BYTES = 1 << 20


class ParquetFile(PairReader):
    def __init__(self, file: InputFile, languages: Languages) -> None:
        self.name, self._file = file.name, file
        sample = list(islice(self._records(None), SAMPLE_ROWS))
        self._sides = RecordSides(self.name, sample, languages, LANGUAGE_OPTIONS) if sample else None
        if self._sides is not None:
            self.languages, self.has_tokens = self._sides.languages, self._sides.has_tokens

    def blocks(self) -> Iterator[Batch]:
        return blocks_of(self._sides.pairs(self._records(self._sides.keys)) if self._sides else ())

    def _records(self, columns: list[object] | None) -> Iterator[Record]:
        try:
            import pyarrow.parquet
        except ImportError:
            raise InputError(
                f"{self.name}: reading Parquet needs pyarrow; install ssmt with its 'parquet' extra"
            ) from None
        try:
            with self._file.seekable() as stream:
                table = pyarrow.parquet.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
                rows = ROWS_AT_ONCE if columns else SAMPLE_ROWS
                for batch in table.iter_batches(rows, columns=columns, use_threads=False):
                    yield from batch.to_pylist()
        except (OSError, UnicodeError, pyarrow.ArrowException):
            raise InputError(
                f"{self.name}: the file is cut short, damaged, not Parquet or compressed as a whole; "
                "copy it again, or unpack it"
            ) from None
