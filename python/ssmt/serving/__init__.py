"""A server with LibreTranslate's API and a page to translate in. It needs the `serve` extra."""

from importlib.util import find_spec

from ssmt.errors import InputError

if not all(map(find_spec, ["filelock", "python_multipart", "starlette", "uvicorn"])):
    raise InputError("serving needs the extra 'serve'; in ssmt's folder, run: pip install '.[serve]'")

from ssmt.serving.limits import Limits
from ssmt.serving.server import serve

__all__ = ["Limits", "serve"]
