"""The PO reader agrees with gettext on real catalogues."""

import shutil
import subprocess
from pathlib import Path

import pytest
import ssmt

pytestmark = pytest.mark.filterwarnings("ignore::ssmt.SsmtWarning")


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
def test_djangos_catalogues_give_the_pairs_that_msgfmt_compiles(tmp_path):
    django = pytest.importorskip("django")
    paths = sorted(Path(django.__file__).parent.glob("conf/locale/*/LC_MESSAGES/django.po"))
    translated = [path for path in paths if not path.parts[-3].startswith("en")]
    assert len(translated) > 50
    for path in translated:
        subprocess.run(["msgfmt", "-o", tmp_path / "django.mo", path], check=True)
        assert sorted(ssmt.Corpus.read(path)) == sorted(ssmt.Corpus.read(tmp_path / "django.mo")), path
