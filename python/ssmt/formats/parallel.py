"""A corpus in two line-parallel files."""

from collections.abc import Iterator
from itertools import chain

from ssmt.errors import InputError
from ssmt.formats.naacl_text import unwrapped_blocks
from ssmt.formats.pairs import Batch, PairReader
from ssmt.formats.tables.quoting import sentence_blocks
from ssmt.runtime.files import InputFile


class ParallelFiles(PairReader):
    def __init__(self, source: InputFile, target: InputFile) -> None:
        self.name = f"{source.name} and {target.name}"
        self._source = source
        self._target = target

    def blocks(self) -> Iterator[Batch]:
        source_blocks, target_blocks = (
            unwrapped_blocks(file, sentence_blocks(file)) for file in (self._source, self._target)
        )
        sources: list[str] = []
        targets: list[str] = []
        count = 0
        while True:
            sources = sources or next(source_blocks, [])
            targets = targets or next(target_blocks, [])
            if not (size := min(len(sources), len(targets))):
                break
            yield Batch(sources[:size], targets[:size])
            del sources[:size], targets[:size]
            count += size
        extra = 0
        has_text = False
        for block in chain([sources, targets], source_blocks, target_blocks):
            extra += len(block)
            has_text = has_text or any(map(str.strip, block))
        if has_text:
            source_count, target_count = (count + extra, count) if sources else (count, count + extra)
            raise InputError(
                f"{self._source.name} has {source_count} lines but {self._target.name} has {target_count}; "
                "each line of one must translate the same line of the other; "
                "if these are a document and its translation, 'ssmt align-sentences' pairs their sentences"
            )
