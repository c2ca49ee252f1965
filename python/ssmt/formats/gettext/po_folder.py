"""A corpus in all the gettext catalogues of one language under a folder."""

from collections import Counter, defaultdict
from pathlib import Path

from ssmt.errors import InputError
from ssmt.formats.gettext.po import CataloguePairs, language_of_path, warn_of_skipped
from ssmt.formats.languages import base_language, closest
from ssmt.formats.pairs import Languages, PairReader
from ssmt.runtime.files import InputFile, catalogue_paths


def read_po_folder(folder: Path, languages: Languages, encoding: str) -> list[PairReader]:
    paths: defaultdict[str, list[Path]] = defaultdict(list)
    for path in catalogue_paths(folder):
        if language := language_of_path(path):
            paths[language].append(path)
    if not paths:
        raise InputError(
            f"{folder}: this folder has no catalogues such as fr/LC_MESSAGES/app.po or po/fr.po; name a file"
        )
    choices = sorted(paths)
    if wanted := _catalogue_language(folder, languages, choices):
        found = closest(wanted, choices)
        if len(found) > 1:
            raise InputError(f"{folder}: {wanted!r} has several varieties; choose from {', '.join(found)}")
        catalogues = [CataloguePairs(InputFile(path, encoding)) for path in paths[found[0]]]
        if any(catalogue.pairs.sources for catalogue in catalogues):
            warn_of_skipped(str(folder), sum((catalogue.skipped for catalogue in catalogues), Counter()))
            if wanted != languages.target:
                for catalogue in catalogues:
                    catalogue.swap_sides()
            return list(catalogues)
    asked = " and ".join(repr(language) for language in languages if language)
    problem = f"there are no translations for {asked}" if asked else "a folder needs a language"
    raise InputError(f"{folder}: {problem}; give --target-lang or --source-lang one of {', '.join(choices)}")


def _catalogue_language(folder: Path, languages: Languages, choices: list[str]) -> str | None:
    """Decides which of the two languages the translations are in. The msgids are in the other."""
    present = [language for language in reversed(languages) if language and closest(language, choices)]
    # Projects often keep English catalogues, nearly empty, beside their English msgids.
    foreign = [language for language in present if base_language(language) != "en"]
    if len(foreign) == 2:
        raise InputError(
            f"{folder}: catalogues pair each language with the original messages, "
            f"not {languages.source!r} with {languages.target!r}; give only one of the two"
        )
    return next(iter(foreign or present), None)
