"""The endpoints behind the page.

The browser keeps the file and the edits. The server only caches parsed files, and answers 410 for one that it
no longer has, so that the page sends it again. A restart therefore loses nothing.
"""

import base64
import hashlib
import threading
from collections import OrderedDict
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.routing import Route

from ssmt.catalogues.document import Message, Suggestion
from ssmt.catalogues.masks import MASK
from ssmt.errors import InputError
from ssmt.formats.xml.tmx_writing import Unit, tmx_file
from ssmt.serving.assistance import rated
from ssmt.serving.directions import codes
from ssmt.serving.documents import OpenDocument, Revision
from ssmt.serving.parameters import Parameters, checked_number
from ssmt.serving.service import Service
from ssmt.translation.corrections import LONGEST_TEXT

# The cache holds this many files and this many of their bytes, but always the latest file.
_CACHED_FILES, _CACHED_BYTES = 100, 50_000_000
_LONGEST_NAME = 255
# This is more rows than a screen shows.
_MOST_DRAFTS = 100
# A plural form is described by this many of the numbers that take it.
_SAMPLE_NUMBERS = 4


def routes(service: Service) -> list[Route]:
    workspace = _Workspace(service)
    return [
        service.post("/documents", workspace.open),
        service.post("/documents/{id}/drafts", workspace.drafts),
        service.post("/documents/{id}/confirm", workspace.confirm),
        service.post("/documents/{id}/file", workspace.file),
        service.post("/documents/{id}/tmx", workspace.tmx),
    ]


class _Workspace:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._cache: OrderedDict[str, OpenDocument] = OrderedDict()
        self._lock = threading.Lock()

    def open(self, parameters: Parameters) -> dict[str, Any]:
        assistant, name = self._service.assistant(parameters), parameters.text("name", longest=_LONGEST_NAME)
        encoded = parameters.text("content", "", longest=self._service.limits.body_bytes)
        try:
            content = base64.b64decode(encoded, validate=True)
        except ValueError:
            raise InputError("the parameter content must be in Base64") from None
        document = OpenDocument(name, content, assistant)
        # The same file gets the same id, by which the browser finds the work that was done on it.
        key = hashlib.sha256(repr((codes(assistant), document.format)).encode() + content).hexdigest()[:32]
        with self._lock:
            self._cache[key] = document
            self._cache.move_to_end(key)
            while len(self._cache) > 1 and self._is_overfull():
                self._cache.popitem(last=False)
        return {"id": key, "segments": list(map(_described, document.messages))}

    def drafts(self, parameters: Parameters) -> dict[str, Any]:
        document = self._document(parameters)
        indexes = [_index(document, item) for item in parameters.items("segments")]
        if len(indexes) > _MOST_DRAFTS:
            raise InputError(f"ask for at most {_MOST_DRAFTS} drafts at a time")
        found = zip(indexes, document.drafts(indexes), strict=True)
        return {"drafts": [_draft(document, index, suggestion) for index, suggestion in found]}

    def confirm(self, parameters: Parameters) -> dict[str, bool]:
        document = self._document(parameters)
        document.confirm(_index(document, parameters.values.get("segment")), parameters.text("text", ""))
        return {"success": True}

    def file(self, parameters: Parameters) -> Response:
        document = self._document(parameters)
        content = document.filled(self._revisions(document, parameters))
        return Response(content, media_type="application/octet-stream")

    def tmx(self, parameters: Parameters) -> Response:
        document = self._document(parameters)
        pairs = [
            (document.messages[index].text.strip(), text.strip())
            for index, (text, is_confirmed) in sorted(self._revisions(document, parameters).items())
            if is_confirmed
        ]
        if not pairs:
            raise InputError("a TMX holds the confirmed segments, and there are none yet")
        memory = tmx_file((Unit(*pair) for pair in pairs), codes(document.assistant), MASK)
        return Response(memory, media_type="application/octet-stream")

    def _is_overfull(self) -> bool:
        size = sum(document.size for document in self._cache.values())
        return len(self._cache) > _CACHED_FILES or size > _CACHED_BYTES

    def _document(self, parameters: Parameters) -> OpenDocument:
        with self._lock:
            if (key := parameters.text("id")) not in self._cache:
                raise HTTPException(410, "the server does not have this document; open it again")
            self._cache.move_to_end(key)
            return self._cache[key]

    def _revisions(self, document: OpenDocument, parameters: Parameters) -> dict[int, Revision]:
        items = parameters.values.get("revisions", [])
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise InputError("the parameter revisions must be a list of objects")
        return {
            _index(document, item.get("segment")): Revision(
                Parameters(item, self._service.limits).text("text", "", longest=LONGEST_TEXT),
                item.get("confirmed") is True,
            )
            for item in items
        }


def _index(document: OpenDocument, value: object) -> int:
    return checked_number("a segment", value, len(document.messages) - 1)


def _described(message: Message) -> dict[str, str]:
    remarks = [message.context] if message.context else []
    if plural := message.plural:
        numbers = sorted(plural.rule.numbers[plural.form])
        more = ", …" if len(numbers) > _SAMPLE_NUMBERS else ""
        sample = ", ".join(map(str, numbers[:_SAMPLE_NUMBERS]))
        remarks.append(f"for n = {sample}{more}" if numbers else "for fractions")
    return {"source": message.text.strip(), "remark": " · ".join(remarks)}


def _draft(document: OpenDocument, index: int, suggestion: Suggestion | None) -> dict[str, Any]:
    """`rated` is the model's own translation. The page looks for its words in the draft, and in any edit."""
    return {
        "text": suggestion.text.strip() if suggestion else "",
        "origin": suggestion and suggestion.origin.value,
        "score": suggestion and round(suggestion.score, 3),
        "rated": rated(document.assistant, document.messages[index].text.strip()),
    }
