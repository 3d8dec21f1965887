"""Cutting the endings off words, with Snowball's stemmers for the languages that it has."""

from functools import cache

from Stemmer import Stemmer, version

from semkin.taxonomy.lexicon.language_codes import language_code

_NORWEGIAN = {"nb": "no", "nn": "no"}


def library_code(language: str) -> str:
    """A language's code as Snowball and Stopwords ISO have it."""
    code = language_code(language)
    return _NORWEGIAN.get(code, code)


@cache
def has_stemmer(language: str) -> bool:
    try:
        Stemmer(library_code(language), 0)
    except KeyError:
        return False
    return True


def stems(words: list[str], language: str) -> list[str]:
    """The stem of each word. In a language with no stemmer, a word is its own."""
    if not has_stemmer(language):
        return list(words)
    # A stemmer has state, so threads cannot share one. The 0 turns its cache off.
    stemmed: list[str] = Stemmer(library_code(language), 0).stemWords(words)
    return stemmed


def guessed_singular(word: str) -> str:
    """The singular of an English word that the dictionary lacks: `iphone` for `iphones`."""
    is_plural = len(word) > 4 and word.endswith("s") and not word.endswith(("ss", "us", "is"))
    return word[:-1] if is_plural else word


@cache
def stemmer_release() -> str:
    """Releases differ on some words, so stored stems hold only for the one that made them."""
    # Both 2.2 and 3.0 call themselves 2.0.1, but only the first takes `added` to `ad`.
    return f"{version()}-{stems(['added'], 'en')[0]}"
