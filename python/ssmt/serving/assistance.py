"""Our own endpoints for an editor: completions, other translations of a span, and near matches."""

from functools import partial
from typing import Any

from starlette.routing import Route

from ssmt.errors import InputError
from ssmt.serving.assistant import Assistant
from ssmt.serving.parameters import Parameters
from ssmt.serving.service import Service
from ssmt.translation.corrections import LONGEST_TEXT


def routes(service: Service) -> list[Route]:
    return [
        service.post("/complete", partial(_complete, service)),
        service.post("/alternatives", partial(_alternatives, service)),
        service.post("/matches", partial(_matches, service)),
    ]


def rated(assistant: Assistant, segment: str, prefix: str = "") -> dict[str, Any]:
    """The best translation that starts with `prefix`, and its words, as JSON."""
    text, words = assistant.model.rate_words(_one_line(segment), _one_line(prefix), threads=assistant.threads)
    return {
        "translatedText": prefix + text[len(prefix) :],
        "words": [word._asdict() | {"confidence": round(word.confidence, 3)} for word in words],
    }


def _complete(service: Service, parameters: Parameters) -> dict[str, Any]:
    prefix = parameters.text("prefix", "", longest=LONGEST_TEXT)
    return rated(service.assistant(parameters), _segment(parameters), prefix)


def _alternatives(service: Service, parameters: Parameters) -> dict[str, list[str]]:
    segment = _segment(parameters)
    start, end = (parameters.number(name, len(segment)) for name in ("start", "end"))
    if start >= end:
        raise InputError("start must be less than end")
    wanted = _how_many(service, parameters, 5)
    assistant = service.assistant(parameters)
    found = assistant.model.alternatives(_one_line(segment), start, end, wanted, threads=assistant.threads)
    return {"alternatives": found}


def _matches(service: Service, parameters: Parameters) -> dict[str, list[dict[str, Any]]]:
    found = service.assistant(parameters).near(_segment(parameters), _how_many(service, parameters, 3))
    return {"matches": [match._asdict() for match in found]}


def _segment(parameters: Parameters) -> str:
    return parameters.text("q", longest=LONGEST_TEXT)


def _how_many(service: Service, parameters: Parameters, default: int) -> int:
    most = service.limits.alternatives
    return max(1, parameters.number("n", most, min(default, most)))


def _one_line(text: str) -> str:
    """Keeps every offset, so that spans of the result are also spans of `text`."""
    return text.replace("\n", " ").replace("\r", " ")
