"""Puts the endpoints and the page together as an ASGI application."""

import logging
from importlib.resources import files
from pathlib import PurePath

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from ssmt.errors import InputError
from ssmt.serving import assistance, libretranslate, workspace
from ssmt.serving.guard import Guard
from ssmt.serving.service import Service

# The types are not looked up, since Windows' registry often has a wrong one for scripts.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

_log = logging.getLogger(__name__)


def create_app(service: Service) -> ASGIApp:
    routes = [route for part in (libretranslate, assistance, workspace) for route in part.routes(service)]
    for asset in (files("ssmt.serving") / "assets").iterdir():
        if media_type := _MEDIA_TYPES.get(PurePath(asset.name).suffix):
            path = "/" if asset.name == "page.html" else f"/assets/{asset.name}"
            routes.append(_asset_route(path, asset.read_bytes(), media_type))
    errors = (HTTPException, InputError, ClientDisconnect, OSError, Exception)
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys(errors, _error))
    return Guard(app, service.access, service.limits.requests_per_minute)


def _asset_route(path: str, content: bytes, media_type: str) -> Route:
    async def endpoint(_: Request) -> Response:
        return Response(content, media_type=media_type)

    return Route(path, endpoint)


async def _error(_: Request, error: Exception) -> Response:
    """Every error has LibreTranslate's shape, whose clients show its text to their users."""
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, InputError | ClientDisconnect):
        return JSONResponse({"error": str(error)}, 400)
    if isinstance(error, OSError):
        _log.error("cannot write: %s", error)
        return JSONResponse({"error": f"the server cannot write to its disk ({error.strerror})"}, 507)
    return JSONResponse({"error": "the server failed; its log says why"}, 500)
