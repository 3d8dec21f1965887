"""Parses titles and labels for `match`: which words count, and which *role* each plays.

Punctuation, conjunctions and prepositions cut a text into *parts*. In `bed with drawers, except
bunks` the bed is the main thing, the drawers are an aside, and bunks are negated. The last word of
a main part is its *head*. A text may be a *path* of *levels*, as in `Technology > Email`.

All texts of a batch are parsed at once, as arrays of tokens. A token of type 0 ends each text, so a
look at a token's neighbour, as by `np.roll`, never finds a word of another text.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, distinct, places_of, ranges, run_heads
from semkin.engine.storage.strings import picked
from semkin.text import flags
from semkin.text.bags import uses_in
from semkin.text.tokens import Tokens
from semkin.text.vocabulary import Vocabulary

# The roles of a word. A SIZE is a number or its unit, and CONTEXT is an earlier level of a path.
# `heads.py` gives the role BRAND afterwards.
MAIN, ASIDE, NEGATED, SIZE, CONTEXT, BRAND = range(6)
_MINOR_WEIGHT = 0.1
"""The weight of a negated word, a size or a brand."""
_CONTEXT_WEIGHT = 0.35
"""The weight of the levels before the last, in a path such as `Technology > Email`."""

# A token's *effect* on the parts of its text. Those after `_UNIT` start a new part.
_NOTHING, _UNIT, _JOINS, _OPENS_ASIDE, _CLOSES_ASIDE, _ENDS_LEVEL = range(6)
_UNITS = """mm cm m inch ft foot yd g kg oz ounce lb pound ml l liter qt quart gal gallon mb gb tb w
watt v volt mah pc pcs piece pk pack ct count"""
_WORDS_WITH_EFFECT = {
    _UNIT: _UNITS,
    _JOINS: ", ; / and or",
    _OPENS_ASIDE: "( [ | : of for with in on by from at to",
    _CLOSES_ASIDE: ") ]",
    _ENDS_LEVEL: ">",
}
_EFFECTS = {word: effect for effect, words in _WORDS_WITH_EFFECT.items() for word in words.split()}


class Terms(NamedTuple):
    """Distinct lemmas and phrases, with the token flags and the hash (*key*) of each."""

    lemmas: list[str]
    flags: Array
    keys: Array

    def take(self, positions: Array) -> "Terms":
        return Terms(picked(self.lemmas, positions), self.flags[positions], self.keys[positions])


class TextWords(NamedTuple):
    """The words of some texts in order, less the stop words. Each array has a value for each."""

    texts: Array
    """The number of the word's text."""
    tokens: Array
    """The word's place among the tokens."""
    terms: Array
    """Positions in `known`."""
    phrases: Array
    """The position in `known` of the lexicon's phrase that a word is part of, or -1."""
    parts: Array
    """A number that the words of one part share."""
    roles: Array
    known: Terms
    """The distinct terms of all the texts."""

    def heads(self, can_lead: Array | bool = True) -> Array:
        """Whether each word is a head: in its part, the last main word that is no number.

        `can_lead` is a mask of the words that may be heads. The others are passed over.
        """
        is_word = self.known.flags[self.terms] & flags.NUMBER == 0
        # Read backwards, a part's last such word is the first with that part's number.
        backwards = places_of(can_lead & is_word & (self.roles == MAIN))[::-1]
        is_head = np.zeros(len(self.terms), bool)
        is_head[backwards[run_heads(self.parts[backwards])]] = True
        return is_head


def word_weights(
    texts: Array, rarities: Array, roles: Array, is_head: Array, head: float, aside: float
) -> Array:
    """Each word's share of its text: its rarity, times the weight of a head or of its role.

    The arrays have a value for each word. `head` and `aside` are weights, beside 1 for a main word.
    """
    # In the order of the roles: MAIN, ASIDE, NEGATED, SIZE, CONTEXT, BRAND.
    of_role = np.array([1, aside, _MINOR_WEIGHT, _MINOR_WEIGHT, _CONTEXT_WEIGHT, _MINOR_WEIGHT])
    weights = rarities * np.where(is_head, head, of_role[roles])
    return np.asarray(weights / np.bincount(texts, weights)[texts])


def spaced_paths(texts: Sequence[str]) -> list[str]:
    """The texts, in which each arrow of a path is a `>` that the reader keeps as a token."""
    return [text.replace("›", ">").replace("»", ">").replace(">", " > ") for text in texts]


def words_of(tokens: Tokens) -> TextWords:
    """Parse some texts that have been read."""
    effects = _effects_in(tokens)
    is_content = _are_content(tokens, effects)
    # Stop words count in a text that has no others, such as the label `Other`.
    has_content = np.bincount(tokens.texts, is_content) > 0
    is_word = tokens.flags & flags.PUNCTUATION == 0
    places = places_of(np.where(has_content[tokens.texts], is_content, is_word))

    # Words and phrases are numbered together as terms, so `terms` has the words' and then the
    # phrases'. `phrases` starts as rows of the vocabulary, and ends as such terms.
    phrases = _phrase_rows(tokens)[places]
    in_phrase = phrases >= 0
    rows = np.append(tokens.types[places], phrases[in_phrase])
    known, terms = _numbered_terms(tokens.vocabulary, rows)
    phrases[in_phrase] = terms[len(places) :]

    # A token of type 0 ends each text.
    opens_part = (effects > _UNIT) | (tokens.flags & flags.AFTER_SLASH > 0) | (tokens.types == 0)
    return TextWords(
        texts=tokens.texts[places],
        tokens=places,
        terms=terms[: len(places)],
        phrases=phrases,
        parts=opens_part.cumsum()[places],
        roles=_roles(tokens, effects, is_content)[places],
        known=known,
    )


def _are_content(tokens: Tokens, effects: Array) -> Array:
    """Whether each token is a word that neither parts the text, nor negates, nor is a stop word."""
    is_content: Array = tokens.flags & (flags.PUNCTUATION | flags.STOP_WORD | flags.SIGN) == 0
    is_content &= effects <= _UNIT
    # A *cue* is the word or words that negate, such as `not` or `free of`.
    cue_lengths = tokens.negations.cue_lengths
    cues = places_of(cue_lengths)
    is_content[ranges(cues, cue_lengths[cues].astype(np.int64))] = False
    return is_content


def _phrase_rows(tokens: Tokens) -> Array:
    """For each token, the vocabulary's row for the phrase that the token is part of, or -1."""
    firsts, lasts, rows = uses_in(tokens)
    is_phrase = lasts > firsts
    lengths = (lasts - firsts + 1)[is_phrase]
    phrase_rows = np.full(len(tokens), -1, np.int32)
    phrase_rows[ranges(firsts[is_phrase], lengths)] = rows[is_phrase].repeat(lengths)
    return phrase_rows


def _numbered_terms(vocabulary: Vocabulary, rows: Array) -> tuple[Terms, Array]:
    """The terms of some rows of the vocabulary, and the position of each row's among them."""
    used, choices = distinct(rows)
    # The rows with one key are spellings of one term, and the first of them is its leader.
    keys, leaders, positions = np.unique(
        vocabulary.keys[used], return_index=True, return_inverse=True
    )
    # Only these flags are kept, since the others may differ between the spellings of one term.
    term_flags = vocabulary.flags[used[leaders]] & (
        flags.STOP_WORD | flags.GIVEN_NAME | flags.NUMBER
    )
    terms = Terms(picked(vocabulary.lemmas, used[leaders]), term_flags, keys)
    return terms, positions[choices].astype(np.int32)


def are_inflected(vocabulary: Vocabulary, rows: slice) -> Array:
    """For `Vocabulary.column`: whether each of some rows has a norm that is not its lemma."""
    return np.fromiter(map(str.__ne__, vocabulary.norms[rows], vocabulary.lemmas[rows]), bool)


def _effects(vocabulary: Vocabulary, rows: slice) -> Array:
    """The effect of each of some rows of the vocabulary, taken alone."""
    effects = np.array([_EFFECTS.get(lemma, _NOTHING) for lemma in vocabulary.lemmas[rows]], "i1")
    # A break, such as a dash between spaces, opens an aside. An acronym has no effect.
    effects[(vocabulary.flags[rows] & flags.BREAK > 0) & (effects == _NOTHING)] = _OPENS_ASIDE
    effects[vocabulary.flags[rows] & flags.ACRONYM > 0] = _NOTHING
    return effects


def _effects_in(tokens: Tokens) -> Array:
    """The effect of each token, where it stands."""
    effects: Array = tokens.vocabulary.column(_effects).take(tokens.types)
    # A word beside a hyphen starts no part: `built-in` and `left-to-right` have no preposition.
    is_hyphenated = tokens.flags & flags.AFTER_HYPHEN > 0
    effects[(is_hyphenated | np.roll(is_hyphenated, -1)) & (effects > _UNIT)] = _NOTHING
    # A unit needs its number, and without one `w/` stands for `with`.
    is_number = tokens.flags & flags.NUMBER > 0
    lone_units = places_of((effects == _UNIT) & ~np.roll(is_number, 1))
    effects[lone_units] = [
        _OPENS_ASIDE if norm == "w" else _NOTHING for norm in tokens.norms(lone_units)
    ]
    return effects


def _latest(is_marked: Array) -> Array:
    """For each token, the place of the last marked one up to it, or -1."""
    return np.maximum.accumulate(np.where(is_marked, np.arange(len(is_marked)), -1))


def _roles(tokens: Tokens, effects: Array, is_content: Array) -> Array:
    """The role of each token."""
    # An aside runs from its opening to a closing bracket, and cannot come first in a text.
    starts_anew = (tokens.types == 0) | (effects == _ENDS_LEVEL)
    has_begun = _latest(is_content) > _latest(starts_anew)
    latest_opening = _latest((effects == _OPENS_ASIDE) & has_begun)
    is_aside = latest_opening > _latest(starts_anew | (effects == _CLOSES_ASIDE))
    roles = np.where(is_aside, ASIDE, MAIN).astype(np.int8)

    # A unit and its number are a size, and so no head: a `garden hose 50 ft` is no kind of foot.
    units = places_of(effects == _UNIT)
    roles[units - 1] = SIZE
    roles[units] = SIZE

    # A path's last level is the last that names something, so `Dogs > 25 kg` has only one.
    is_arrow = effects == _ENDS_LEVEL
    if is_arrow.any():
        levels = is_arrow.cumsum()
        names_something = is_content & (roles == MAIN) & (tokens.flags & flags.NUMBER == 0)
        last_levels = np.zeros(len(tokens.sources), np.int64)
        np.maximum.at(last_levels, tokens.texts[names_something], levels[names_something])
        roles[levels < last_levels[tokens.texts]] = CONTEXT

    negations = tokens.negations
    negated = places_of(negations.is_negated)
    cues = negations.cues[negated]  # The place of the cue that negates each.
    # The `no` of `no salt tomatoes` is part of a modifier, and does not reach the head. So it
    # negates only its *focus*, the word that it mainly bears on.
    is_modifier = np.array([norm == "no" for norm in tokens.norms(cues)], bool) & ~is_aside[cues]
    roles[negated[negations.is_focus[negated] | ~is_modifier]] = NEGATED
    return roles
