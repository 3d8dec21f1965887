"""Which words a text denies, as `no` denies `fever` in `no fever`.

The method is NegEx's (Chapman et al. 2001). `cues.py` lists the *cues*, such as `no`, and
`scopes.py` finds each one's *scope*, the words that it governs. This module turns those into
arrays.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from semkin.engine.arrays import Array, places_of
from semkin.text import flags
from semkin.text.cues import KEY_WORDS
from semkin.text.scopes import CONJUNCTIONS, Clauses, Cue
from semkin.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from semkin.text.tokens import Tokens


class Negations(NamedTuple):
    """Each array has a value for each token."""

    cues: Array
    """The first token of the cue that negates it, or -1."""
    cue_lengths: Array
    """At the first token of a cue, how many tokens that has. Elsewhere 0."""
    is_focus: Array
    """Whether it is what a cue mainly bears on: `approve`, in `did not approve the loan`."""

    @property
    def is_negated(self) -> Array:
        return np.asarray(self.cues >= 0)


def are_negation_keys(vocabulary: Vocabulary, rows: slice) -> Array:
    """The column that says whether a row is a word by which a negating cue is found."""
    is_key: Array = vocabulary.flags[rows] & flags.NEGATION > 0
    if vocabulary.dictionary.is_english:
        is_key |= np.fromiter(map(KEY_WORDS["negated"].__contains__, vocabulary.norms[rows]), bool)
    return is_key


def negations_in(tokens: "Tokens") -> Negations:
    size = len(tokens)
    negations = Negations(
        cues=np.full(size, -1, np.int32),
        cue_lengths=np.zeros(size, np.uint8),
        is_focus=np.zeros(size, bool),
    )
    keys = places_of(tokens.vocabulary.column(are_negation_keys).take(tokens.types))
    if not len(keys):
        return negations
    clauses = Clauses.of(tokens)
    for cue in clauses.cues(keys.tolist(), tokens.vocabulary.dictionary.is_english):
        if cue.status == "negated":
            negations.cues[cue.scope.start : cue.scope.stop] = cue.first
            negations.cue_lengths[cue.first] = cue.stop - cue.first
            negations.is_focus[_foci(clauses, cue)] = True
    return negations


def _foci(clauses: Clauses, cue: Cue) -> list[int]:
    """For each item of the list in a cue's scope, the content word that is nearest to the cue.

    If the scope has no content word, its first stop word is the focus.
    """
    words, token_flags = clauses
    scope = cue.scope
    content = set(clauses.content_in(scope))
    foci = []
    is_wanted = True
    for place in reversed(scope) if scope.start < cue.first else scope:
        if words[place] == "," or words[place] in CONJUNCTIONS:
            is_wanted = True
        elif is_wanted and place in content:
            foci.append(place)
            is_wanted = False
    return foci or [place for place in scope if not token_flags[place] & flags.PUNCTUATION][:1]
