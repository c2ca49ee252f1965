"""Loads pretrained encoders. This module can be imported without the 'encoder' extra, which loading needs."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ssmt.errors import InputError

# An encoder reads at most this many subwords at a time, as BERT does.
_LONGEST_INPUT = 512


class Pretrained(NamedTuple):
    """A model and its tokenizer. `name` finds them from any folder, and `longest` counts special tokens."""

    name: str
    tokenizer: Any
    model: Any
    longest: int


def load_pretrained(name: str | Path, *, depth: float = 1.0, download: bool = True) -> Pretrained:
    """Loads the lower `depth` share of a model's layers, by its name on Hugging Face or from a folder.

    It runs no code that comes with a model. Turn `download` off for a name that was read from a file.
    """
    # On Windows, opening such a path would already contact another machine.
    if not download and str(name).replace("\\", "/").startswith("//"):
        raise _not_here(name)
    try:
        import torch  # noqa: F401
        import transformers
    except ImportError:
        raise InputError(
            "an encoder needs torch and transformers; install ssmt with its 'encoder' extra"
        ) from None
    found = os.fspath(Path(name).resolve() if Path(name).is_dir() else name)
    loading = {"trust_remote_code": False, "local_files_only": not download}
    try:
        with quietly():
            config = transformers.AutoConfig.from_pretrained(found, **loading)
            config.num_hidden_layers = max(1, round(depth * config.num_hidden_layers))
            tokenizer = transformers.AutoTokenizer.from_pretrained(found, **loading)
            model = transformers.AutoModel.from_pretrained(found, **loading, config=config)
        longest = min(tokenizer.model_max_length, config.max_position_embeddings - 2, _LONGEST_INPUT)
    except (AttributeError, OSError, ValueError) as error:
        if not download:
            raise _not_here(name) from None
        cause = str(error).strip().split("\n")[0]
        raise InputError(f"{name}: cannot load the encoder ({cause}); give its name or folder") from None
    return Pretrained(found, tokenizer, model.eval(), longest)


@contextmanager
def torch_threads(threads: int | None) -> Iterator[None]:
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(threads or before)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def quietly() -> Iterator[None]:
    """Silences the library, which would list every weight of the upper layers that are left out."""
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if not sys.stderr.isatty():
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def _not_here(name: str | Path) -> InputError:
    return InputError(
        f"the aligner needs the encoder {str(name)!r:.200}, which is not on this machine; if you trust that "
        "name, give it with --encoder (encoder= in Aligner.load) to download it, or give its folder"
    )
