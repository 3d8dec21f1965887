"""Finds the tokens of an English text that should get no sense, although a wordnet has one for
their spelling: the `Bush` of `Kate Bush`, the `soft` of `Microsoft`, or the parts of a URL.
"""

import re

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.storage.strings import picked
from semkin.text import english, flags
from semkin.text.tokens import Tokens

_ADDRESS = re.compile(r"(?<!\S)\S*?(?:\w@\w|://|\bwww\.)\S*[\w/]")


def without_addresses(text: str) -> str:
    """Blank out web and email addresses. Each becomes a comma and spaces, so offsets stay true."""
    if "@" in text or "://" in text or "www." in text:
        return _ADDRESS.sub(lambda address: ",".ljust(len(address[0])), text)
    return text


def are_senseless(tokens: Tokens, starts: Array, ends: Array) -> Array:
    """Whether each token should get no sense of its own. It may still be part of a phrase.

    `starts` and `ends` are the offsets of each token's characters, without any possessive.
    """
    is_empty = starts >= ends
    # No part of a person's name gets a sense. One whom the wordnet knows is found as a phrase.
    is_senseless = tokens.names | is_empty | _are_stray_signs(tokens)
    is_senseless[_misleading_parts(tokens, starts)] = True
    return np.asarray(is_senseless)


def _are_stray_signs(tokens: Tokens) -> Array:
    """A token with no letters means its word only beside a number: `10%`, `$5`."""
    has_letters = tokens.flags & flags.CASE > 0
    is_number = tokens.flags & flags.NUMBER > 0
    is_beside_number = np.roll(is_number, 1) | np.roll(is_number, -1)
    return np.asarray(~(has_letters | is_number | is_beside_number))


def _misleading_parts(tokens: Tokens, starts: Array) -> Array:
    """The places of the parts of words that do not mean what they would alone, as in `isn't`,
    `Microsoft` and `un-sold`."""
    # Each two neighbouring tokens that were written as one word, or with a hyphen between them.
    later = tokens.having(flags.SAME_WORD | flags.AFTER_HYPHEN)
    earlier = later - 1
    is_unhyphenated = tokens.flags[later] & flags.SAME_WORD > 0
    ends_in_stop_word = tokens.flags[later] & (flags.STOP_WORD | flags.NEGATION) > 0
    is_contraction = is_unhyphenated & ends_in_stop_word
    is_name = is_unhyphenated & ~is_contraction & _are_capitals(tokens, earlier, starts[earlier])
    has_prefix = np.fromiter(map(english.PREFIXES.__contains__, tokens.norms(earlier)), bool)
    starts_with_auxiliary = is_contraction & (tokens.flags[earlier] & flags.STOP_WORD > 0)
    return np.append(
        later[is_contraction | is_name | has_prefix],
        earlier[starts_with_auxiliary | is_name | has_prefix],
    )


def _are_capitals(tokens: Tokens, places: Array, offsets: Array) -> Array:
    """Whether the text of each of some tokens has a capital at an offset.

    The tokens' flags cannot tell, since the parts of a word that was cut up lose their case.
    """
    texts = picked(tokens.sources, tokens.texts[places])
    characters = map(str.__getitem__, texts, offsets.tolist())
    return np.fromiter(map(str.isupper, characters), bool)
