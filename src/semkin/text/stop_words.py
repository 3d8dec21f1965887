"""Each language's stop words and negations. Other than English, they come from Stopwords ISO."""

from functools import cache
from itertools import pairwise

from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.language_codes import is_english, language_code
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.text import english
from semkin.text.cutting import token_spans
from semkin.text.stems import library_code

# Stopwords ISO lists these too, but a negation is no stop word here.
_NEGATIONS = {
    "ar": "لا لم لن ليس", "ca": "no mai sense", "da": "ikke aldrig uden",
    "de": "nicht kein keine keinen keinem keiner nie ohne", "el": "δεν μην",
    "es": "no nunca sin", "fi": "ei", "fr": "pas non jamais sans", "he": "לא",
    "id": "tidak bukan", "it": "non mai senza", "ja": "ない", "nl": "niet geen nooit zonder",
    "no": "ikke ikkje aldri uten", "pl": "nie bez", "pt": "não nunca sem", "ru": "не нет без",
    "sv": "inte aldrig utan", "th": "ไม่", "zh": "不 没",
}  # fmt: skip
_UNSPACED_LANGUAGES = "zh", "ja", "th"
_LONGEST_STOP_LEMMA = 4


def default_stop_words(knowledge: KnowledgeBase) -> frozenset[str]:
    """The stop words to use if the user lists none. A wordnet of another language gets none."""
    is_other_wordnet = knowledge.is_wordnet and not is_english(knowledge.languages[0])
    return frozenset() if is_other_wordnet else stop_words(knowledge)


def stop_words(knowledge: KnowledgeBase, language: str | None = None) -> frozenset[str]:
    """The words that count for little in a language, by default the taxonomy's first."""
    code = language_code(language or knowledge.languages[0])
    if is_english(code):
        return english.STOP_WORDS
    # The lists also have content words, such as `trabajo` (work). So a long word is a stop word
    # only if there is a wordnet, and it lacks the word.
    listed = _listed(library_code(code))
    short = frozenset(word for word in listed if len(word) <= _LONGEST_STOP_LEMMA)
    if not knowledge.is_wordnet:
        return short
    return short | listed.difference(knowledge.lexicon(language).keys)


def negations(language: str) -> frozenset[str]:
    """The words that negate another, in this language and in Chinese, Japanese and Thai."""
    codes = library_code(language), *_UNSPACED_LANGUAGES
    listed = frozenset(word_key(w) for code in codes for w in _NEGATIONS.get(code, "").split())
    return listed | english.NEGATIONS | {"without"} if is_english(language) else listed


@cache
def unspaced_stop_words() -> frozenset[str]:
    """The stop words of Chinese, Japanese and Thai.

    Text without spaces is also compared by pairs of adjacent tokens, so each such pair inside a
    Thai stop word is listed too.
    """
    words = frozenset[str]().union(*map(_listed, _UNSPACED_LANGUAGES))
    pairs = {
        word[start:end]
        for word in _listed("th")
        for (start, _), (_, end) in pairwise(token_spans(word))
    }
    return words | pairs


@cache
def _listed(code: str) -> frozenset[str]:
    """The words that Stopwords ISO lists for a language, without its numbers and negations."""
    from stopwordsiso import stopwords

    listed = {word_key(word) for word in stopwords(code) if not word.isdigit()}
    return frozenset(listed.difference(_NEGATIONS.get(code, "").split()))
