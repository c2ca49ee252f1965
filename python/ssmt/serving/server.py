"""Starts the server: loads the models, replays their corrections and listens."""

import logging
import os
import socket
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import uvicorn

from ssmt.errors import InputError, SsmtWarning
from ssmt.formats.pairs import Languages
from ssmt.runtime.arguments import whole_number
from ssmt.runtime.files import StrPath
from ssmt.serving.app import create_app
from ssmt.serving.assistant import Assistant
from ssmt.serving.corrections import CorrectionFile
from ssmt.serving.directions import Directions, codes, languages_of
from ssmt.serving.guard import Access
from ssmt.serving.limits import Limits
from ssmt.serving.service import Service
from ssmt.translation.translation_memory import Memory
from ssmt.translation.translator import Translator

# After Ctrl-C, requests that are under way get this long to finish.
_SHUTDOWN_SECONDS = 10

_log = logging.getLogger(__name__)


def serve(
    models: StrPath | Iterable[StrPath],
    *,
    host: str = "127.0.0.1",
    port: int = 5000,
    key: str | None = None,
    allowed_hosts: Iterable[str] = (),
    corrections: StrPath | None = None,
    memory: StrPath | Iterable[StrPath] = (),
    source_lang: str | None = None,
    target_lang: str | None = None,
    limits: Limits | None = None,
    threads: int | None = None,
) -> None:
    """Serves the model files until the process is interrupted. Port 0 is any free port.

    The corrections of `NAME.ssmt` are kept in `NAME.corrections.tsv`, beside it or in the folder
    `corrections`. `memory` names translation memories. The languages are for models that lack them. A `key`
    is needed unless `host` is a loopback address and there are no `allowed_hosts`.
    """
    access, paths, memories = Access(host, allowed_hosts, key), _paths(models), _paths(memory)
    loaded = _load(paths, Languages(source_lang, target_lang), threads)
    files = [Path(corrections or path.parent) / f"{path.stem}.corrections.tsv" for path in paths]
    if len({file.resolve() for file in files}) < len(files):
        raise InputError("two models have one name, and would share their corrections; rename one")
    with ExitStack() as stack:
        listener = stack.enter_context(_listener(host, port))
        assistants = []
        for (languages, model), file in zip(loaded.items(), files, strict=True):
            matches = Memory.read(*memories, source_lang=languages.source, target_lang=languages.target)
            kept = stack.enter_context(CorrectionFile(file))
            assistants.append(Assistant(model, languages, matches, kept, threads))
            _log.info("%s to %s: corrections are kept in %s", *codes(assistants[-1]), kept.path)
        config = uvicorn.Config(
            create_app(Service(Directions(assistants), access, limits or Limits())),
            # An access log would record any key or text in a query string.
            access_log=False,
            log_config=None,
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        address = f"[{host}]" if ":" in host else host
        _log.info("serving on http://%s:%d/ (Ctrl-C stops)", address, listener.getsockname()[1])
        with _quiet_decoder():
            uvicorn.Server(config).run([listener])


def _paths(given: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | os.PathLike) else list(map(Path, given))


def _load(paths: list[Path], given: Languages, threads: int | None) -> dict[Languages, Translator]:
    if not paths:
        raise InputError("there is no model to serve; give at least one")
    loaded: dict[Languages, Translator] = {}
    for path in paths:
        model = Translator.load(path, threads=threads)
        if len(paths) == 1:
            # Among several models, the given languages are only for those that lack their own.
            model.languages(*given)
        if (languages := languages_of(model, path, given)) in loaded:
            raise InputError(
                f"{path}: an earlier model has the same languages, so no request could choose it; "
                "serve it on another port, or name a model without languages like fr-en.ssmt"
            )
        # Verifying the whole file now keeps a damaged model from failing in the middle of someone's work.
        loaded[languages] = Translator(model.core)
    return loaded


def _listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, whole_number("the port", port, 0, 65_535)), family=family)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise InputError(
            f"cannot listen on {host}:{port} ({reason}); give another --port or --host"
        ) from None
    # Connections inherit this. Without it, an answer's body waits 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def _quiet_decoder() -> Iterator[None]:
    """Progress bars and warnings about a client's text mean nothing to whoever runs the server."""
    logger = logging.getLogger("ssmt")
    level = logger.level
    logger.setLevel(max(level, logging.WARNING))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", SsmtWarning)
            yield
    finally:
        logger.setLevel(level)
