"""A request's parameters, from JSON, a form or the query string, checked for their types and sizes."""

import json
import re
from collections.abc import Mapping
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Message

from ssmt.errors import InputError
from ssmt.serving.limits import Limits

# JSON can spell half of a surrogate pair, which is not text and has no form in UTF-8.
_SURROGATE = re.compile("[\ud800-\udfff]")


class Parameters:
    def __init__(self, values: Mapping[str, Any], limits: Limits) -> None:
        self.values = values
        self._limits = limits

    @classmethod
    async def read(cls, request: Request, limits: Limits) -> "Parameters":
        body = await _body(request, limits.body_bytes)
        if request.headers.get("content-type", "").partition(";")[0].strip().lower().endswith("json"):
            values = _json_object(body)
        else:
            values = await _form(request, body)
        return cls({**request.query_params, **values, **request.path_params}, limits)

    def text(self, name: str, default: str | None = None, *, longest: int | None = None) -> str:
        """Without a `default`, the text must be there and not be empty."""
        value = self.values.get(name)
        if value is None or value == "":
            if default is None:
                raise InputError(f"the parameter {name} is missing")
            return default
        return _checked(name, [value], longest or self._limits.characters)[0]

    def texts(self, name: str) -> list[str]:
        """One text, or a list of them."""
        if not isinstance(self.values.get(name), list):
            return [self.text(name)]
        return _checked(name, self.items(name), self._limits.characters)

    def items(self, name: str) -> list[Any]:
        value = self.values.get(name)
        if not isinstance(value, list) or not value:
            raise InputError(f"the parameter {name} must be a list that is not empty")
        if len(value) > self._limits.texts:
            raise InputError(f"{name} has {len(value):,} items, over the limit of {self._limits.texts:,}")
        return value

    def number(self, name: str, highest: int, default: int | None = None) -> int:
        value = self.values.get(name)
        return checked_number(name, default if value is None or value == "" else value, highest)


def checked_number(name: str, value: object, highest: int) -> int:
    """A form gives its numbers as strings."""
    if not re.fullmatch("[0-9]{1,12}", digits := str(value)) or int(digits) > highest:
        raise InputError(f"{name} must be a whole number from 0 to {highest:,}")
    return int(digits)


def _checked(name: str, texts: list[Any], longest: int) -> list[str]:
    if not all(isinstance(text, str) and not _SURROGATE.search(text) for text in texts):
        raise InputError(f"the parameter {name} must be Unicode text")
    if (length := sum(map(len, texts))) > longest:
        raise InputError(f"{name} has {length:,} characters, over the limit of {longest:,}")
    return texts


async def _body(request: Request, most_bytes: int) -> bytes:
    """Counts the bytes as they arrive, since a chunked body does not declare its length."""
    too_large = HTTPException(413, f"the request is over the limit of {most_bytes:,} bytes")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most_bytes:
            raise too_large
    return bytes(body)


def _json_object(body: bytes) -> dict[str, Any]:
    try:
        values = json.loads(body)
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict):
        raise InputError("the body is not a JSON object")
    return values


async def _form(request: Request, body: bytes) -> dict[str, Any]:
    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    try:
        form = await Request(request.scope, receive).form(max_files=0, max_part_size=len(body))
    except ValueError:
        raise InputError("the body is not a valid form") from None
    # Browsers send every line break in a form as CRLF.
    return {name: str(value).replace("\r\n", "\n") for name, value in form.items()}
