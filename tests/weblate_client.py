"""Translates French with Weblate's own LibreTranslate client: weblate_client.py URL KEY TEXT...

It runs in an environment of its own, because Weblate pins libraries that ssmt needs newer releases of.
"""

import sys
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import MagicMock

import django
from django.conf import settings

# Weblate needs these for subtitles, badges and screenshots. They are hard to install.
for name in [
    "aeidon",
    "aeidon.encodings",
    "aeidon.files",
    "aeidon.util",
    "cairo",
    "gi",
    "gi.repository",
    "tesserocr",
]:
    if name.partition(".")[0] in sys.modules or not find_spec(name):
        sys.modules[name] = MagicMock()

from weblate import settings_example  # noqa: E402

values = {name: value for name, value in vars(settings_example).items() if name.isupper()}
values |= {
    "DATABASES": {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
    "CACHES": {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}},
    "DATA_DIR": str(Path.cwd()),
    "CACHE_DIR": str(Path.cwd()),
    "LOGGING": {},
    "SECRET_KEY": "for this test only",
    "SITE_DOMAIN": "localhost",
}
settings.configure(**values)
django.setup()

from weblate.lang.models import Language  # noqa: E402
from weblate.machinery.libretranslate import LibreTranslateTranslation  # noqa: E402

url, key, *texts = sys.argv[1:]
client = LibreTranslateTranslation({"url": url, "key": key})
client.validate_settings()
languages = client.get_languages(Language(code="fr_CA"), Language(code="en"))
found = client.download_multiple_translations(*languages, [(text, None) for text in texts])
for text in texts:
    print(found[text][0]["text"])
