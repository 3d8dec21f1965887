"""What the label tagger needs to know of each word: its spellings, its family and its role.

The label tagger finds a taxonomy's labels and synonyms, its *names*, in running text. A *family* is
one key for related words, such as `renal` and `kidney`: see `text/families.py`. A *role* is a rough
part of speech, which says whether a word may be left out or skipped.
"""

from typing import NamedTuple

from semkin.text import flags
from semkin.text.families import families, singulars
from semkin.text.vocabulary import Vocabulary

# The roles, whose order matters. A name is compared by its tokens from NOUN up, so links such as
# `of` do not count. Tokens from MODIFIER up may be skipped between the words of a name in a text.
PUNCTUATION, LINK, NOUN, MODIFIER, FILLER, CONJUNCTION = range(6)

ABSENCE = frozenset(["absent", "absence"])
"""In a name, these may stand for `no`: `absent speech` is found in `no speech`."""
_LINKS = "a an the of in on at to for his her its their both is are was were"
"""Words that come and go when a phrase is turned round: `small hands`, `her hands are small`."""
_FILLERS = "with not very appear appears appeared appearing appearance noted left right l r"
"""Words that may stand inside a name without changing it: `ears appear very small`."""
_ROLES = {
    **dict.fromkeys(_LINKS.split(), LINK),
    **dict.fromkeys(_FILLERS.split(), FILLER),
    **dict.fromkeys(["and", "or"], CONJUNCTION),
}
_ADJECTIVE_ENDINGS = ("ic", "al", "ous", "ar", "ary", "ior", "ile", "ive", "ly", "ed")
"""A word that the dictionary lacks is a modifier if it ends in one of these."""


class Word(NamedTuple):
    """A row of a vocabulary, in a form that can be compared with another vocabulary's."""

    spelling: str
    norm: str
    singular: str
    lemma: str
    family: str
    role: int
    is_typo: bool = False
    """For a typo, every field but `spelling` is that of the word that was meant."""


STRING_FIELDS = Word._fields[: Word._fields.index("role")]


class Name(NamedTuple):
    """A label or a synonym of a concept."""

    text: str
    concept: int
    is_label: bool
    tokens: list[Word]
    words: list[Word]
    """The tokens other than punctuation and links."""


def words_of(vocabulary: Vocabulary, rows: slice) -> list[Word]:
    spellings = vocabulary.spellings[rows]
    norms = vocabulary.norms[rows]
    lemmas = vocabulary.lemmas[rows]
    singular_forms = singulars(vocabulary, rows)
    family_keys = families(singular_forms, vocabulary.dictionary.language)
    row_flags = vocabulary.flags[rows].tolist()
    if vocabulary.dictionary.is_english:
        roles = map(_english_role, spellings, norms, lemmas, row_flags)
    else:
        roles = map(_role, row_flags)
    return list(map(Word, spellings, norms, singular_forms, lemmas, family_keys, roles))


def _role(row_flags: int) -> int:
    """The role of a word in a language other than English."""
    if row_flags & flags.PUNCTUATION:
        return PUNCTUATION
    return LINK if row_flags & (flags.STOP_WORD | flags.UNSPACED) == flags.STOP_WORD else NOUN


def _english_role(spelling: str, norm: str, lemma: str, row_flags: int) -> int:
    if row_flags & flags.PUNCTUATION:
        return PUNCTUATION
    if norm in _ROLES and spelling != "A":  # The capital tells `vitamin A` from `a vitamin`.
        return _ROLES[norm]
    if row_flags & (flags.STOP_WORD | flags.NEGATION):  # They count, and cannot be skipped.
        return NOUN
    if row_flags & flags.KNOWN:
        is_participle = norm != lemma and norm.endswith(("ed", "ing"))
        return MODIFIER if row_flags & flags.MODIFIER or is_participle else NOUN
    return MODIFIER if norm.endswith(_ADJECTIVE_ENDINGS) else NOUN
