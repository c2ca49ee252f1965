"""Spans as callers give them: tuples of a start, an end and perhaps a label."""

from operator import index
from typing import Any

from ssmt.errors import InputError
from ssmt.projection.boundaries import ProjectedSpan


class LabelledSpan(tuple[Any, ...]):
    """A projected (start, end, label). It is a tuple, so that any tool takes it, with a `confidence`."""

    confidence: float

    @property
    def start(self) -> int:
        return int(self[0])

    @property
    def end(self) -> int:
        return int(self[1])

    @property
    def label(self) -> Any:
        return self[2]


def span_parts(name: str, span: Any) -> tuple[int, int, tuple[Any, ...]]:
    """A span's start and end, and whatever follows them. A confidence is not taken for a label."""
    try:
        start, end, *labels = span[:2] if isinstance(span, ProjectedSpan) else span
        return index(start), index(end), tuple(labels)
    except (TypeError, ValueError):
        raise InputError(f"{name} has {span!r:.60}; give a list of (start, end, label) a sentence") from None
