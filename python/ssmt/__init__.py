"""Word alignment and phrase-based translation that learn from unlabelled text."""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported on first use, which keeps start-up short.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
