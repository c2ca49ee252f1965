"""Language codes and names, as they appear in headers, folder names and options."""

import re

# Each entry is a code and then its other spellings. A language that is not here still matches itself.
_SPELLINGS = """
af afr afrikaans; am amh amharic; ar ara arabic العربية; az aze azerbaijani; be bel belarusian;
bg bul bulgarian български; bn ben bengali bangla; bo bod tibetan; bs bos bosnian; ca cat catalan català;
cs ces cze czech čeština; cy cym welsh cymraeg; da dan danish dansk;
de deu ger german deutsch allemand alemán tedesco; el ell gre greek ελληνικά;
en eng english anglais englisch inglés inglês inglese engels английский 英语 英文 英語; eo epo esperanto;
es spa spanish español espagnol spanisch spagnolo; et est estonian eesti; eu eus basque euskara;
fa fas persian farsi فارسی; fi fin finnish suomi;
fr fra fre french français francais französisch francés francês francese; ga gle irish gaeilge;
gl glg galician galego; gu guj gujarati; ha hau hausa; he heb hebrew עברית; hi hin hindi हिन्दी;
hr hrv croatian hrvatski; hu hun hungarian magyar; hy hye armenian; id ind indonesian; ig ibo igbo;
is isl icelandic íslenska; it ita italian italiano italien italienisch; ja jpn japanese 日本語;
ka kat georgian; kk kaz kazakh; km khm khmer; kn kan kannada; ko kor korean 한국어; lo lao;
lt lit lithuanian lietuvių; lv lav latvian latviešu; mk mkd macedonian; ml mal malayalam; mn mon mongolian;
mr mar marathi; ms msa malay; mt mlt maltese; my mya burmese; nb nob bokmål; ne nep nepali;
nl nld dut dutch nederlands; nn nno nynorsk; no nor norwegian norsk; pa pan punjabi; pl pol polish polski;
ps pus pashto; pt por portuguese português portugais; ro ron rum romanian română; ru rus russian русский;
si sin sinhala; sk slk slovak slovenčina; sl slv slovenian slovene slovenščina; so som somali;
sq sqi albanian shqip; sr srp serbian српски; sv swe swedish svenska; sw swa swahili kiswahili;
ta tam tamil; te tel telugu; th tha thai ไทย; tl tgl tagalog; tr tur turkish türkçe;
uk ukr ukrainian українська; ur urd urdu; uz uzb uzbek; vi vie vietnamese; xh xho xhosa; yo yor yoruba;
zh zho chi cmn chinese 中文; zu zul zulu
"""
_CODES = {spelling: entry.split()[0] for entry in _SPELLINGS.split(";") for spelling in entry.split()}

# A tag is a language with an optional script, region and variant: zh_Hant_TW, sr@latin, French (Canada).
_TAG = re.compile(
    r"[^-_@\s(]+([-_][a-z]{4})?([-_]([a-z]{2}|[0-9]{3}))?(@[a-z]+)?( ?\([^()]+\))?", re.IGNORECASE
)


def normal_tag(language: str) -> str:
    """Normalises a language, so that `pt_BR`, `PT-br` and `por-BR` all give `pt-br`."""
    base, *rest = re.split(r"[-_@\s()]+", language.strip().rstrip(")").lower())
    return "-".join([_CODES.get(base, base), *rest])


def written_tag(language: str) -> str:
    """Spells a language's tag with the customary capitals, as in `pt-BR` and `zh-Hant`."""
    base, *rest = normal_tag(language).split("-")
    return "-".join([base, *(part.upper() if len(part) == 2 else part.title() for part in rest)])


def base_language(language: str) -> str:
    """The language without its region or script: `pt` for `pt_BR` and for `Portuguese`."""
    return normal_tag(language).partition("-")[0]


def contradicts(one: str | None, other: str | None) -> bool:
    """Whether both are named, and differ by more than a region or a script."""
    return bool(one and other and base_language(one) != base_language(other))


def is_known_language(text: str) -> bool:
    return bool(_TAG.fullmatch(text)) and base_language(text) in _CODES


def closest(wanted: str, choices: list[str]) -> list[str]:
    """The choices that are the wanted language, or failing that, varieties of the same language."""
    exact = [choice for choice in choices if normal_tag(choice) == normal_tag(wanted)]
    return exact or [choice for choice in choices if base_language(choice) == base_language(wanted)]
