"""What ssmt raises and warns about."""

import warnings


class InputError(ValueError):
    """A user's mistake. The message is one line that names the place and the remedy."""


class ModelError(InputError):
    """A model file is damaged, of the wrong kind, or from a newer release."""


class LinkError(InputError):
    """Given word links do not fit their corpus."""


class SsmtWarning(UserWarning):
    """Something that the user should know, though the work goes on."""


def warn(message: str) -> None:
    """Issues an `SsmtWarning`, attributed to the caller of the function that calls this."""
    warnings.warn(message, SsmtWarning, stacklevel=3)
