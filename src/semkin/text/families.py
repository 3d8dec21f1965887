"""One key for the words of a family: `hypoplasia` and `hypoplastic`, or `renal` and `kidney`.

An adjective is replaced by the noun that WordNet says it pertains to. The word then loses any Greek
or Latin ending, and is stemmed.
"""

import re
from collections.abc import Sequence
from functools import cache

from semkin.taxonomy.knowledge_base import embedded
from semkin.taxonomy.lexicon.language_codes import is_english
from semkin.text.stems import stems
from semkin.text.vocabulary import Vocabulary

_LONGEST_ENDING = 5
_LEARNED_ENDING = re.compile(
    r"(?<=.{3}[aoe])(?:s[ie]s|s?tic|sias?)$"  # steno-sis, steno-tic
    r"|(?<=.{3}om)(?:a|ata|atous)$"  # adenom-a, adenom-atous
    r"|(?<=.{3}[ae]n)(?<!men)(?:t|c[ey])$"  # deficien-t, deficien-cy
    r"|(?<=.{4})(?:i?(?:ae?|um|us|al|ous)|ic(?:al)?|ism|ar|[iy])$"  # atroph-y, atroph-ic
)
"""The endings of Greek and Latin nouns and their adjectives, most of which Snowball leaves on."""
_BRITISH_VOWELS = re.compile(r"(?<=[a-z])[ao]e(?=[a-z]{3})|^oe(?=[a-z]{3})")


def families(lemmas: Sequence[str], language: str) -> list[str]:
    """The key of each lemma's family."""
    return stems(list(map(_root, lemmas)) if is_english(language) else list(lemmas), language)


def singulars(vocabulary: Vocabulary, rows: slice) -> list[str]:
    """The singular of each of these rows' words. Outside English it is the stem.

    Only a plural gives way to its lemma, so that `building` and `built` stay apart.
    """
    lemmas = vocabulary.lemmas[rows]
    if not vocabulary.dictionary.is_english:
        return stems(lemmas, vocabulary.dictionary.language)
    irregular = _irregular_plurals()
    return [
        _american(irregular.get(norm) or (lemma if norm.endswith("s") else norm))
        for norm, lemma in zip(vocabulary.norms[rows], lemmas, strict=True)
    ]


def _american(word: str) -> str:
    """`hyperammonemia` for `hyperammonaemia`. The dictionary lacks many such learned words."""
    return _BRITISH_VOWELS.sub("e", word) if "ae" in word or "oe" in word else word


@cache
def _irregular_plurals() -> dict[str, str]:
    # WordNet's irregular forms are listed after their part of speech, as in `n mice`.
    listed = zip(*embedded().lexicon().exceptions, strict=True)
    return {form.removeprefix("n "): base for form, base in listed if form.startswith("n ")}


def _root(lemma: str) -> str:
    """The noun that a lemma pertains to, or else the lemma, without its Greek or Latin ending."""
    root = _american(_pertainyms().get(lemma, lemma))
    ending = _LEARNED_ENDING.search(root, len(root) - _LONGEST_ENDING)
    if not ending:
        return root
    stem = root[: ending.start()]
    # Keep the ending if another word would be left: `limb` of `limbus`, or `past` of `pasta`.
    is_other_word = ending[0] in ("a", "um", "us") and stem in embedded().lexicon().keys
    return root if is_other_word else stem


@cache
def _pertainyms() -> dict[str, str]:
    """The noun that an adjective's commonest sense pertains to, or an adverb's adjective."""
    lexicon = embedded().lexicon()
    sources, targets = lexicon.links("pertainym")
    is_first = lexicon.ranks[sources] == 1
    words = (lexicon.keys.take(lexicon.words_of(side[is_first])) for side in (sources, targets))
    noun_of = {word: noun for word, noun in zip(*words, strict=True) if " " not in noun}
    # An adverb takes two steps to its noun.
    return {word: noun_of.get(noun, noun) for word, noun in noun_of.items()}
