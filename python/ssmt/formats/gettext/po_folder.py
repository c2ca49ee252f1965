"""A corpus in all the gettext catalogues of one language under a folder."""

from collections import Counter, defaultdict
from pathlib import Path

from ssmt.errors import InputError
from ssmt.formats.gettext.po import CataloguePairs, ParsedCatalogue, language_of_path, warn_of_skipped
from ssmt.formats.languages import base_language, closest, full_tag, normal_tag
from ssmt.formats.pairs import Languages, MissingLanguageError, PairReader
from ssmt.runtime.files import InputFile


def read_po_folder(folder: Path, paths: list[Path], languages: Languages, encoding: str) -> list[PairReader]:
    """Reads those of `paths`, the catalogues under `folder`, that are in one of the languages."""
    spellings: dict[str, str] = {}
    by_tag: defaultdict[str, list[Path]] = defaultdict(list)
    for path in paths:
        if (
            language := language_of_path(path, languages)
            or ParsedCatalogue(InputFile(path, encoding)).language
        ):
            spellings.setdefault(normal_tag(language), language)
            by_tag[full_tag(language)].append(path)
    if not spellings:
        raise MissingLanguageError(
            f"{folder}: no catalogue here names its language, in its header or in a path such as "
            "fr/LC_MESSAGES/app.po or po/fr.po; name the files"
        )
    choices = sorted(spellings.values())
    if wanted := _catalogue_language(folder, languages, choices):
        found = closest(wanted, choices)
        if len(set(map(full_tag, found))) > 1:
            raise InputError(f"{folder}: {wanted!r} has several varieties; choose from {', '.join(found)}")
        catalogues = [CataloguePairs(InputFile(path, encoding)) for path in by_tag[full_tag(found[0])]]
        if any(catalogue.pairs.sources for catalogue in catalogues):
            warn_of_skipped(str(folder), sum((catalogue.skipped for catalogue in catalogues), Counter()))
            for catalogue in catalogues:
                catalogue.languages = Languages(None, found[0])
                if wanted != languages.target:
                    catalogue.swap_sides()
            return list(catalogues)
    asked = " and ".join(repr(language) for language in languages if language)
    problem = f"there are no translations for {asked}" if asked else "a folder needs a language"
    kind = MissingLanguageError if asked else InputError
    raise kind(f"{folder}: {problem}; give --target-lang or --source-lang one of {', '.join(choices)}")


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
