"""Choosing the language in which texts are read, for `lang=`.

Texts are read in their taxonomy's first language. So to read in another, the taxonomy is copied
with that language first, and without the tables that were derived from the old one's words.
"""

from semkin.errors import InputError, quoted
from semkin.taxonomy.builder import build
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.language_codes import ENGLISH, is_english, language_code
from semkin.taxonomy.source import Senses, Source
from semkin.text.stems import has_stemmer, library_code

_LONGEST_CODE = 3
# How some arrays' names start: those that suit any language, and those that suit only English.
_DERIVED_FROM_THE_GRAPH = "derived/ancestry/", "derived/offensive-"
_ENGLISH_TEXTS_OF_A_WORDNET = "definitions/", "examples/"


def checked_language(knowledge: KnowledgeBase, lang: object) -> str:
    """The code of a language that the taxonomy has, or that has stop words or stems."""
    from stopwordsiso import has_lang

    if isinstance(lang, str):
        code = language_code(lang)
        for listed in knowledge.languages:
            if language_code(listed) == code:
                return listed
        if len(code) <= _LONGEST_CODE and (has_stemmer(code) or has_lang(library_code(code))):
            return code
    raise InputError(
        f"there are no stop words or stems for the language {lang!r:.40}; "
        "`lang=` takes an ISO 639 code, such as 'de' or 'fr'"
    )


def in_language(knowledge: KnowledgeBase, lang: object) -> KnowledgeBase:
    """The taxonomy with this as its first language.

    Words of no stated language, which count as English, are taken to be of this one.
    """
    code = checked_language(knowledge, lang)
    if code == knowledge.languages[0]:
        return knowledge
    if not has_words_in(knowledge, code):
        raise InputError(
            f"{knowledge.title} has no words in language {lang!r}; "
            f"it has {quoted(knowledge.languages)}"
        )
    # If the taxonomy lacks the language, its words of no stated language are filed under it.
    is_relabelled = code not in knowledge.languages
    others = [] if is_relabelled else [other for other in knowledge.languages if other != code]
    left_out = _ENGLISH_TEXTS_OF_A_WORDNET if knowledge.is_wordnet and not is_english(code) else ()
    arrays = {}
    for name in knowledge.arrays:
        is_outdated = name.startswith("derived/") and not name.startswith(_DERIVED_FROM_THE_GRAPH)
        if not (is_outdated or name.startswith(left_out)):
            renamed = name.replace(f"lexicon/{ENGLISH}/", f"lexicon/{code}/")
            arrays[renamed if is_relabelled else name] = knowledge.arrays[name]
    return KnowledgeBase({**knowledge.description, "languages": [code, *others]}, arrays)


def has_words_in(knowledge: KnowledgeBase, code: str) -> bool:
    """Whether a taxonomy has words in a language, or words of no stated language."""
    return code in knowledge.languages or (
        not knowledge.is_wordnet and knowledge.languages == [ENGLISH]
    )


def without_words(code: str) -> KnowledgeBase:
    """A stand-in taxonomy for a language that has only stop words and stems.

    It has one dummy concept, whose id and only word are the language's code.
    """
    title = f"the stop words and stems of {code!r}"
    return build(Source(title, [code], {}, senses={code: Senses([code], [0])}))
