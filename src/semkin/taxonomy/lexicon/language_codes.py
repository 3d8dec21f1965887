"""One code for each language, however a file or a user spells it."""

ENGLISH = "en"

# The Open Multilingual Wordnet's tab files use ISO 639-3, and its WN-LMF files use BCP 47.
_SHORT_CODES = {
    "als": "sq", "arb": "ar", "bul": "bg", "cat": "ca", "ces": "cs", "cmn": "zh", "cym": "cy",
    "dan": "da", "deu": "de", "ell": "el", "eng": "en", "est": "et", "eus": "eu", "fas": "fa",
    "fin": "fi", "fra": "fr", "gle": "ga", "glg": "gl", "heb": "he", "hin": "hi", "hrv": "hr",
    "hun": "hu", "ind": "id", "isl": "is", "ita": "it", "jpn": "ja", "kor": "ko", "lat": "la",
    "lav": "lv", "lit": "lt", "nld": "nl", "nno": "nn", "nob": "nb", "pol": "pl", "por": "pt",
    "ron": "ro", "rus": "ru", "slk": "sk", "slv": "sl", "spa": "es", "swe": "sv", "tha": "th",
    "tur": "tr", "ukr": "uk", "vie": "vi", "zho": "zh", "zsm": "ms",
}  # fmt: skip


def language_code(tag: str) -> str:
    """`es` for `spa`, `ES` and `es-MX`. A code with no two-letter form stays as it is."""
    code = tag.strip().lower().replace("_", "-").partition("-")[0]
    return _SHORT_CODES.get(code, code)


def is_english(tag: str) -> bool:
    return language_code(tag) == ENGLISH
