"""The endpoints of LibreTranslate's API."""

from dataclasses import asdict
from functools import partial
from typing import Any

from starlette.routing import Route

from ssmt.errors import InputError
from ssmt.runtime.arguments import one_of
from ssmt.serving.directions import codes, language_name
from ssmt.serving.html import HtmlLine
from ssmt.serving.parameters import Parameters
from ssmt.serving.service import LONGEST_LANGUAGE, Service

# Weblate saves a service's settings only if this request succeeds, whatever languages the service lists.
_WEBLATE_PROBE = {"q": ["test"], "source": "en", "target": "de"}
# A client that translates as one types waits this many milliseconds after a key.
_TYPING_PAUSE = 200


def routes(service: Service) -> list[Route]:
    languages = [
        {"code": code, "name": language_name(code), "targets": targets}
        for code, targets in service.directions.targets().items()
    ]
    return [
        service.get("/languages", languages),
        service.get("/frontend/settings", _settings(service)),
        service.get("/health", {"status": "ok"}),
        service.post("/translate", partial(_translate, service)),
        service.post("/detect", partial(_detect, service)),
        service.post("/suggest", partial(_suggest, service)),
    ]


def _settings(service: Service) -> dict[str, Any]:
    source, target = (
        {"code": code, "name": language_name(code)} for code in codes(service.directions.assistants[0])
    )
    return {
        "charLimit": service.limits.characters,
        "frontendTimeout": _TYPING_PAUSE,
        "apiKeys": service.access.needs_key,
        "keyRequired": service.access.needs_key,
        "suggestions": True,
        "filesTranslation": False,
        "supportedFilesFormat": [],
        "language": {"source": source, "target": target},
        "limits": asdict(service.limits),
    }


def _translate(service: Service, parameters: Parameters) -> dict[str, Any]:
    texts = parameters.texts("q")
    is_html = one_of("format", parameters.text("format", "text", longest=10), ["text", "html"]) == "html"
    wanted = parameters.number("alternatives", service.limits.alternatives, 0)
    columns: dict[str, list[Any]] = {}
    if parameters.text("source") == "auto":
        target = parameters.text("target", longest=LONGEST_LANGUAGE)
        assistant, detection = service.directions.find_by_text(" ".join(texts), target)
        columns["detectedLanguage"] = [detection._asdict()] * len(texts)
    else:
        try:
            assistant = service.assistant(parameters)
        except InputError:
            if all(parameters.values.get(name) == value for name, value in _WEBLATE_PROBE.items()):
                return {"translatedText": texts}
            raise
    if is_html:
        lines = list(map(HtmlLine, texts))
        best = list(map(HtmlLine.restore, lines, assistant.translate([line.text for line in lines])))
    else:
        best = assistant.translate(texts)
    columns["translatedText"] = best
    if wanted:
        # LibreTranslate has no alternatives for HTML either.
        columns["alternatives"] = [[]] * len(texts) if is_html else assistant.runners_up(texts, best, wanted)
    is_list = isinstance(parameters.values["q"], list)
    return {name: column if is_list else column[0] for name, column in columns.items()}


def _detect(service: Service, parameters: Parameters) -> list[dict[str, Any]]:
    return [detection._asdict() for detection in service.directions.detect(" ".join(parameters.texts("q")))]


def _suggest(service: Service, parameters: Parameters) -> dict[str, bool]:
    source, correction = parameters.text("q"), parameters.text("s")
    if parameters.text("source") == "auto":
        target = parameters.text("target", longest=LONGEST_LANGUAGE)
        assistant, _ = service.directions.find_by_text(source, target)
    else:
        assistant = service.assistant(parameters)
    assistant.learn(source, correction)
    return {"success": True}
