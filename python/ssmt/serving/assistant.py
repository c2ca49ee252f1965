"""One direction of translation: a model and a translation memory, which both learn every correction."""

import re
import threading
from collections.abc import Iterator, Sequence

from ssmt.catalogues.document import Message, Suggestion
from ssmt.catalogues.prose import split_margins
from ssmt.catalogues.suggestions import suggest
from ssmt.errors import InputError
from ssmt.formats.pairs import Languages
from ssmt.runtime.jobs import Job
from ssmt.serving.batching import Batcher
from ssmt.serving.corrections import CorrectionFile
from ssmt.translation.corrections import LONGEST_TEXT
from ssmt.translation.translation_memory import Memory, NearMatch
from ssmt.translation.translator import Translator

# The look-behind keeps a long run of spaces from being searched again at each of its characters.
_LINE_BREAK = re.compile(r"((?<!\s)[^\S\r\n]*[\r\n]\s*)")


class Assistant:
    """Any number of threads may use it. `model` is replaced, never changed, so readers need no lock."""

    def __init__(
        self,
        model: Translator,
        languages: Languages,
        memory: Memory,
        corrections: CorrectionFile,
        threads: int | None,
    ) -> None:
        self.languages = languages
        self._memory = memory
        self._corrections = corrections
        self.threads = threads
        self._learning = threading.Lock()
        self._batcher = Batcher(lambda lines: self.model.translate(lines, memory=memory, threads=threads))
        pairs = corrections.recover()
        for number, pair in enumerate(pairs, 1):
            _check(pair, f"{corrections.path}: correction {number}")
        self.model = self._learned(model, pairs)
        for pair in pairs:
            memory.add(*pair)

    def learn(self, source: str, target: str) -> None:
        """Returns once the correction is on the disk and in use. If it raises, nothing has changed."""
        source, target = source.strip(), target.strip()
        _check((source, target), "a correction")
        with self._learning:
            # Learning comes first, so that the file never gets a pair that would stop the next start.
            model = self._learned(self.model, [(source, target)])
            self._corrections.append(source, target)
            self._memory.add(source, target)
            self.model = model

    def translate(self, texts: Sequence[str]) -> list[str]:
        """A text may have several lines. Its line breaks, and the white space around it, stay."""
        layouts = [self._layout(text) for text in texts]
        lines = [line for layout in layouts for line in layout[1::2]]
        found = iter(self._batcher.submit(lines).result())
        return [_filled(layout, found) for layout in layouts]

    def runners_up(self, texts: Sequence[str], best: Sequence[str], n: int) -> list[list[str]]:
        """For each text, up to `n` translations other than its `best`."""
        results = []
        for layout, first in zip(map(_lines_and_spaces, texts), best, strict=True):
            lists = self.model.nbest(layout[1::2], n + 1, threads=self.threads)
            ranked = (
                _filled(layout, (entries[min(rank, len(entries) - 1)].text for entries in lists))
                for rank in range(n + 1)
            )
            results.append([text for text in dict.fromkeys(ranked) if text != first][:n])
        return results

    def suggest(self, messages: Sequence[Message]) -> list[Suggestion | None]:
        return suggest(self.model, messages, self._memory, threads=self.threads)

    def near(self, text: str, n: int) -> list[NearMatch]:
        return self._memory.near(text, n)

    def _learned(self, model: Translator, pairs: list[tuple[str, str]]) -> Translator:
        """`Translator.learn` may refuse a batch as misaligned, but what was accepted must be replayed."""
        if not pairs:
            return model
        with Job(self.threads) as job:
            return Translator(model.core.learn(job, [_as_lines(*pair) for pair in pairs]))

    def _layout(self, text: str) -> list[str]:
        """A text that the memory has as a whole leaves no line to translate, and keeps the match's breaks."""
        if match := next(self._memory.matches(text, None, None), None):
            before, _, after = split_margins(text)
            return [before + match + after]
        return _lines_and_spaces(text)


def _check(pair: tuple[str, str], name: str) -> None:
    if not all(side.strip() and len(side) <= LONGEST_TEXT for side in pair):
        raise InputError(f"{name} must have 1 to {LONGEST_TEXT:,} characters on each side")


def _lines_and_spaces(text: str) -> list[str]:
    """The items at odd indexes are the lines, and the others are the white space around them."""
    before, content, after = split_margins(text)
    return [before, *_LINE_BREAK.split(content), after] if content else [text]


def _filled(layout: list[str], lines: Iterator[str]) -> str:
    return "".join(next(lines) if index % 2 else part for index, part in enumerate(layout))


def _as_lines(source: str, target: str) -> tuple[str, str]:
    """The model learns single lines. Two texts may be wrapped differently, so their lines are not paired."""
    return _LINE_BREAK.sub(" ", source), _LINE_BREAK.sub(" ", target)
