"""Kernels that look for the relatives and the compounds of a query's words in a corpus's words.

A *relative* is a synonym, a derived word or an irregular form, and its *link* says which. An
*entry* is a term that the query looks for, with a weight, a link and a *role*: `TYPED` for the
query's own word, `RESPELT` for an irregular form of it, and `RELATED` for any other relative.

A *compound* is two tokens of the query that the corpus may have as one word: `note book`.

The kernels read `words`, a hash table of every norm and stem in the corpus, so no string is made
for a word that is not there. A term is given by its number in the corpus.
"""

import math
from typing import NamedTuple

from semkin.engine.arrays import Array
from semkin.engine.kernels.dispatch import In, Kernel, Out, Written, inlined
from semkin.engine.kernels.ranking import RELATED, RESPELT, TYPED
from semkin.engine.kernels.string_lookup import (
    HashTable,
    Utf8Strings,
    bytes_of,
    find,
    find_joined,
)
from semkin.text.flags import ATTACHED

LEVELS = 255
"""A relative's strength is stored as a whole number up to this, its *level*."""
STRONG = 115
"""A relative below this level counts only if the corpus has neither the word nor a stronger one."""
IRREGULAR = 3
"""The link from `mouse` to `mice`, as a position in `relative_stems.LINKS`. It is the link with no
name, so the entry of a typed word has it too."""
_ZERO, _NINE = b"09"


class Relatives(NamedTuple):
    """Word `w` of a lexicon has the relatives from `starts[w]` to `starts[w + 1]`, strongest first.

    Each has a level, a link, and the position of its stem in `stem_starts` and `stem_text`.
    """

    starts: Array
    stems: Array
    levels: Array
    links: Array
    stem_starts: Array
    stem_text: Array
    most: int
    """The most relatives that a word has."""


class NewEntries(NamedTuple):
    """The entries of some words, end to end. All arrays but `ends` have a value for each entry."""

    ends: Array
    """Where each word's entries end."""
    terms: Array
    weights: Array
    roles: Array
    links: Array


@Kernel
def expand_words(
    words: HashTable,
    term_of_stem: In,
    weights: In,
    relatives: Relatives,
    relative_weight: float,
    own_terms: In,
    most_weights: In,
    lexicon_words: In,
    new: Written[NewEntries],
) -> None:
    """Write to `new` the entries of some words: each one's own term, and its relatives' terms.

    `term_of_stem` has the term of each of the corpus's `words` or -1, and a last -1 for a stem that
    is not found. `weights` has the weight of each term. A relative's entry gets that weight, times
    `relative_weight` and its strength.

    For each word of the query, `own_terms` has its term or -1, and `lexicon_words` its word in
    `relatives` or -1. `most_weights` caps the weight of its relatives' terms, unless it is 0, so
    that a rare synonym is worth no more than the typed word.
    """
    starts, stems, levels, links, stem_starts, stem_text, _ = relatives
    ends, new_terms, new_weights, new_roles, new_links = new
    count = 0
    for place in range(len(own_terms)):
        own_term = own_terms[place]
        first = count
        if own_term >= 0:
            new_terms[count] = own_term
            new_weights[count] = weights[own_term]
            new_roles[count] = TYPED
            new_links[count] = IRREGULAR
            count += 1
        word = lexicon_words[place]
        most = most_weights[place] or math.inf
        # The range is empty for the word -1, which has no relatives.
        for cell in range(starts[word], starts[word + 1] if word >= 0 else 0):
            # The rest are weak too, and are not needed once the word has an entry.
            if levels[cell] < STRONG and count > first:
                break
            stem = bytes_of((stem_starts, stem_text), stems[cell])
            term = term_of_stem[find(words, stem)]
            if term >= 0 and term != own_term:
                share = relative_weight * levels[cell] / LEVELS
                new_terms[count] = term
                new_weights[count] = share * min(weights[term], most)
                new_roles[count] = RESPELT if links[cell] == IRREGULAR else RELATED
                new_links[count] = links[cell]
                count += 1
        ends[place] = count


@inlined
def _has_digit(spelling: In) -> bool:
    has_digit = False
    for byte in spelling:
        has_digit |= _ZERO <= byte <= _NINE
    return has_digit


@Kernel
def find_compounds(
    words: HashTable,
    norms: Utf8Strings,
    stems: Utf8Strings,
    are_content: In,
    rows: In,
    marks: In,
    firsts: Out,
) -> int:
    """List the tokens that may make a compound with the next, and count them.

    They may if the corpus has the two as one word, or if no space parts them and either has a
    digit. `rows` has each token's row of the vocabulary, and `norms`, `stems` and `are_content`
    have a value for each such row. A *content word* is one that would make a text a hit by itself,
    as a stop word would not. The tokens' places are written to `firsts`.
    """
    count = 0
    for first in range(len(rows) - 1):
        left = rows[first]
        right = rows[first + 1]
        is_attached = marks[first + 1] & ATTACHED > 0
        # Go on with two content words, or with one that no space parts from the other token.
        if are_content[left] + are_content[right] + is_attached < 2:
            continue
        head = bytes_of(norms, left)
        tail = bytes_of(norms, right)
        if (
            (is_attached and (_has_digit(head) or _has_digit(tail)))
            or find_joined(words, head, tail) >= 0
            or find_joined(words, head, bytes_of(stems, right)) >= 0
        ):
            firsts[count] = first
            count += 1
    return count
