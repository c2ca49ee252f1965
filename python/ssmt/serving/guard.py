"""Who may talk to the server: checks of the address, the Host and Origin headers, the key and the rate."""

import hmac
import ipaddress
import socket
import time
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ssmt.errors import InputError
from ssmt.serving.limits import RateLimiter

KEY_VARIABLE = "SSMT_API_KEY"
# A random key of this length cannot be guessed at any rate that the server allows.
_SHORTEST_KEY = 16

_RESPONSE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Access:
    """The rules for a server that listens on `host`, and is also reached by `names`, as through a proxy."""

    def __init__(self, host: str, names: Iterable[str], key: str | None) -> None:
        self._names = {name.lower() for name in names}
        self._is_local = _is_loopback(host)
        if key is None and (self._names or not self._is_local):
            raise InputError(
                f"a server that other machines can reach needs a key; set {KEY_VARIABLE}, or give --key-file"
            )
        if key is not None and len(key) < _SHORTEST_KEY:
            raise InputError(f"the key is too short; give one of at least {_SHORTEST_KEY} characters")
        self._key = key
        if not self._is_local:
            self._names |= {host.lower(), socket.gethostname().lower()}

    @property
    def needs_key(self) -> bool:
        return self._key is not None

    def accepts_key(self, key: object) -> bool:
        if self._key is None:
            return True
        return isinstance(key, str) and hmac.compare_digest(key.encode(errors="replace"), self._key.encode())

    def accepts_host(self, header: str) -> bool:
        """Any web site can point its own name at this machine, so only names that we know are served."""
        try:
            name = urlsplit(f"//{header}").hostname or ""
        except ValueError:
            return False
        # Behind a router or in a container, the server cannot know the address by which it is reached.
        return _is_loopback(name) or name in self._names or (not self._is_local and bool(_address(name)))


class Guard:
    """Refuses foreign and too frequent requests before they are read, and adds the security headers."""

    def __init__(self, app: ASGIApp, access: Access, requests_per_minute: int) -> None:
        self._app = app
        self._access = access
        self._requests_per_minute = requests_per_minute
        self._limiter = RateLimiter(requests_per_minute)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        await (self._refusal(scope) or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._access.accepts_host(host):
            return JSONResponse({"error": "the server does not go by this name; see --allow-host"}, 403)
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return JSONResponse({"error": "pages of other sites may not use this server"}, 403)
        if seconds := self._limiter.wait(scope["client"][0] if scope["client"] else "", time.monotonic()):
            error = f"over the limit of {self._requests_per_minute:,} requests a minute; slow down"
            return JSONResponse({"error": error}, 429, {"Retry-After": str(seconds)})
        return None


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"
