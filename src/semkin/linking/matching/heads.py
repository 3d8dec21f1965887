"""Keeps `match` from taking a brand, a specification or a flavour for the *head* of a product's
title, which is the word that says what kind of thing it is.

In English the head is the last noun. But sellers put a brand before a model's name, and a
specification or a flavour after the head. WordNet says which words can be brands and flavours.

Each word has a *role*, from `short_texts.py`, and only a `MAIN` word can be the head. Three rules
find the misleading words, and give them the role `BRAND`, `SIZE` or `ASIDE` instead. A text's
*parts* are what stands between its punctuation, conjunctions and prepositions.

`TextWords` lists the words of some texts in order, without stop words. For each word it has the
number of its text (`texts`, which therefore rises), its place among the `tokens`, and its part.
`terms` and `phrases` give its lemma, and any phrase that it is in or -1, as positions in `known`.
"""

from functools import cache

import numpy as np

from semkin.engine.arrays import Array, owners, places_of, run_heads, run_positions
from semkin.linking.matching.short_texts import ASIDE, BRAND, MAIN, SIZE, TextWords, are_inflected
from semkin.taxonomy.concept_names import require_concept
from semkin.taxonomy.knowledge_base import embedded
from semkin.text import flags
from semkin.text.tokens import Tokens

# The *kinds* of a word, one bit each. A word is of a kind if it has a sense at or below one of the
# kind's concepts in `_TOPS`. A *prepared* food is a word whose only kind is `_FOOD`.
_FOOD = 1
_INGREDIENT = 2
_LIVING_THING = 4
_TOPS = {
    _FOOD: "food.n.01 food.n.02",
    _INGREDIENT: """edible_fruit.n.01 meat.n.01 fish.n.02 seafood.n.01 grain.n.02
        edible_nut.n.01 vegetable.n.01 herb.n.02 spice.n.02 salt.n.02 vanilla.n.02""",
    _LIVING_THING: "animal.n.01 plant.n.02 fruit.n.01",
}
_SENSES_TRIED = 2
"""Only a word's commonest senses give it a kind."""
_BYTES = ("mb", "gb", "tb")
_LONGEST_SPECIFICATION = 3
"""In words."""


def with_product_roles(tokens: Tokens, words: TextWords, names_a_concept: Array) -> TextWords:
    """The words, among which brands, specifications and flavours have lost their main role.

    `names_a_concept` says whether each word is the head of some name in the taxonomy.
    """
    if not (tokens.vocabulary.dictionary.is_english and len(words.terms)):
        return words
    term_kinds = np.append(_kinds(words.known.lemmas), 0)  # For the -1 of a word in no phrase.
    kinds = term_kinds[words.terms]
    roles = words.roles.copy()
    roles[_brands(tokens, words, kinds)] = BRAND
    roles[_specifications(words, roles, names_a_concept)] = SIZE
    roles[_flavours(tokens, words, roles, kinds, term_kinds[words.phrases])] = ASIDE
    return words._replace(roles=roles)


def _brands(tokens: Tokens, words: TextWords, kinds: Array) -> Array:
    """The places of the plants and animals that open a text before a model's name: `Apple iPhone`,
    `Puma RS-X3`."""
    firsts = places_of(run_heads(words.texts) & (kinds & _LIVING_THING > 0) & (words.roles == MAIN))
    ends = words.texts.searchsorted(words.texts[firsts], "right")
    brands = []
    for first, end in zip(firsts.tolist(), ends.tolist(), strict=True):
        # The tokens of the text's later main words. A model's name must follow at once.
        rest = words.tokens[first + 1 : end][words.roles[first + 1 : end] == MAIN]
        if not len(rest) or rest[0] != words.tokens[first] + 1:
            continue
        # A model's name has an inner capital, or is an unknown word with digits in it or after it.
        (model,) = tokens.spellings(rest[:1])
        has_inner_capital = model[1:] != model[1:].lower() and model != model.upper()
        is_unknown = not tokens.flags[rest[0]] & (flags.KNOWN | flags.NUMBER)
        has_digits = not all(map(str.isalpha, tokens.spellings(rest[:2])))
        if has_inner_capital or (is_unknown and has_digits):
            brands.append(first)
    return np.array(brands, np.int64)


def _earlier_in_text(words: TextWords, is_marked: Array) -> Array:
    """Whether a marked word stands before each word, in its text."""
    # Compare the number of marked words before each word with that before its text's first word.
    before = is_marked.cumsum() - is_marked
    return np.asarray(before > before[words.texts.searchsorted(words.texts)])


def _specifications(words: TextWords, roles: Array, names_a_concept: Array) -> Array:
    """A mask of the few words after a size in bytes, in a text that has already named a thing: the
    `RAM` of `laptop 16GB RAM`.

    Other sizes mostly stand before the head: `camera 50 mm lens`.
    """
    is_main = roles == MAIN
    is_size = roles == SIZE
    in_bytes = np.array([lemma in _BYTES for lemma in words.known.lemmas], bool)[words.terms]
    opens_specification = is_size & in_bytes & _earlier_in_text(words, is_main & names_a_concept)
    # Cut the words into stretches, at each size and at each new part, and judge each stretch.
    stretches = (is_size | run_heads(words.parts)).cumsum() - 1
    is_specification = np.bincount(stretches, opens_specification) > 0
    is_specification &= np.bincount(stretches, is_main) <= _LONGEST_SPECIFICATION
    return np.asarray(is_main & is_specification[stretches])


def _flavours(
    tokens: Tokens, words: TextWords, roles: Array, kinds: Array, phrase_kinds: Array
) -> Array:
    """A mask of the words after a prepared food, in a text that ends in an ingredient: the `chicken
    and rice` of `dog food chicken and rice`.

    The food must be a phrase or a plural. A singular only describes the next: `butter lettuce`.
    """
    is_main = roles == MAIN
    is_plural = tokens.vocabulary.column(are_inflected)[tokens.types[words.tokens]]
    is_prepared = (phrase_kinds == _FOOD) | (is_plural & (kinds == _FOOD))
    is_prepared &= is_main & (kinds & _INGREDIENT == 0)

    def last_in_text(is_marked: Array) -> Array:
        """For each word, the place of the last marked word of its text, or -1."""
        lasts = np.full(words.texts[-1] + 1, -1)
        np.maximum.at(lasts, words.texts[is_marked], places_of(is_marked))
        return np.asarray(lasts[words.texts])

    food = last_in_text(is_prepared)
    # A text with no main word gives -1 here. That is harmless, since the mask has only main words.
    ends_in_ingredient = kinds[last_in_text(is_main)] & _INGREDIENT > 0
    return np.asarray(is_main & ends_in_ingredient & (food >= 0) & (np.arange(len(roles)) > food))


def _kinds(lemmas: list[str]) -> Array:
    """For each term, the kinds of its commonest senses, as bits."""
    lexicon = embedded().lexicon()
    senses, sizes = run_positions(lexicon.sense_starts, lexicon.keys.find_all(lemmas, 1))
    is_common = lexicon.ranks[senses] <= _SENSES_TRIED
    ancestry = embedded().ancestry
    # List every ancestor of each common sense with its term, and give the term that one's kinds.
    entries, counts = run_positions(ancestry.starts, lexicon.concepts[senses[is_common]])
    terms = owners(sizes)[is_common].repeat(counts)
    kinds = np.zeros(len(lemmas), np.uint8)
    np.bitwise_or.at(kinds, terms, _kinds_of_tops()[ancestry.ancestors[entries]])
    return kinds


@cache
def _kinds_of_tops() -> Array:
    """For each concept of WordNet, the kinds that list it in `_TOPS`, as bits."""
    wordnet = embedded()
    kinds = np.zeros(wordnet.graph.node_count, np.uint8)
    for kind, names in _TOPS.items():
        kinds[[require_concept(wordnet, name) for name in names.split()]] |= kind
    return kinds
