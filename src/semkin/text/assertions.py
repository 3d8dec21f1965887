"""Whether a text affirms what it mentions, denies it, doubts it, or says it of a relative.

As in ConText (Harkema and others 2009), a *cue* such as `no` or `possible` gives a status to the
mentions in its *scope*. `scopes.py` finds both, starting from one word of the cue, its *key*. A
cue's `first`, `stop`, `key` and `scope` are positions of tokens.
"""

from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from operator import sub
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, places_of
from semkin.text.cues import EXCEPTIONS, HISTORIES, KEY_WORDS, Status
from semkin.text.negation import are_negation_keys
from semkin.text.scopes import BACK_TO_THE_PATIENT, Clauses, Cue
from semkin.text.tokens import Tokens
from semkin.text.vocabulary import Vocabulary

_PRECEDENCE: dict[Status, int] = {"uncertain": 0, "negated": 1, "relative": 2}
"""Of two cues that govern one mention, the higher gives the status."""
_VERBS = {"uncertain": "Doubted by", "negated": "Negated by", "relative": "Said of a relative, by"}
_OTHER_KEYS = KEY_WORDS["uncertain"] | KEY_WORDS["relative"]
_END_A_HISTORY = BACK_TO_THE_PATIENT | {"negative", "none", "unremarkable", "contributory"}
"""Words that end a family section: what follows `Family history: unremarkable.` is not in it."""
_SENTENCE_ENDS = frozenset([".", "!", ""])  # An empty token follows each text.
# The kinds of token that `_kinds` tells apart from the rest, which are 0.
_KEY = 1
_SENTENCE_END = 2


class Assertion(NamedTuple):
    """What cues say of a mention. `No family history of it` is both negated and a relative's."""

    status: Status
    is_negated: bool
    cue: Cue
    """The one that gave the status."""

    def reason(self, tokens: Tokens) -> str:
        """A sentence that quotes the cue, such as `Negated by “no”`."""
        starts, ends = tokens.offsets
        source = tokens.sources[tokens.texts[self.cue.first]]
        written = source[starts[self.cue.first] : ends[self.cue.stop - 1]]
        return f"{_VERBS[self.status]} “{' '.join(written.split())}”"


def assertions(
    tokens: Tokens, firsts: Sequence[int], lasts: Sequence[int], skipped: Container[int] = ()
) -> dict[int, Assertion]:
    """The assertion of each mention that is not simply affirmed, by its position in the lists.

    A cue may be part of a concept's name, as in `no social smile`. It does not govern that mention.
    If its scope lies after it, it then governs no other mention either.

    Args:
        tokens: The mentions' texts.
        firsts: The first token of each mention, in rising order.
        lasts: The last token of each.
        skipped: The tokens inside a mention that are no part of its name, and so may govern it:
            `are not`, in `ears are not low set`.
    """
    asserted: dict[int, Assertion] = {}
    longest = max(map(sub, lasts, firsts), default=0)

    def overlapping(start: int, stop: int) -> list[int]:
        """The mentions that overlap the tokens from `start` up to `stop`."""
        near = range(bisect_left(firsts, start - longest), bisect_left(firsts, stop))
        return [mention for mention in near if lasts[mention] >= start]

    for cue in _cues_near(tokens, firsts):
        containing_cue = [
            mention
            for mention in overlapping(cue.key, cue.key + 1)
            if (firsts[mention] < cue.first or lasts[mention] >= cue.stop)
            and cue.key not in skipped
        ]
        if containing_cue and cue.scope.start > cue.key:
            continue
        new = Assertion(cue.status, cue.status == "negated", cue)
        for mention in overlapping(cue.scope.start, cue.scope.stop):
            if mention not in containing_cue:
                old = asserted.get(mention)
                asserted[mention] = _combined(old, new) if old else new
    return asserted


def _combined(old: Assertion, new: Assertion) -> Assertion:
    stronger = old if _PRECEDENCE[old.status] > _PRECEDENCE[new.status] else new
    return Assertion(stronger.status, old.is_negated or new.is_negated, stronger.cue)


def _cues_near(tokens: Tokens, places: Sequence[int]) -> Iterator[Cue]:
    """The cues that may govern these tokens. Those of other sentences are not looked at."""
    kinds = tokens.vocabulary.column(_kinds).take(tokens.types)
    keys = places_of(kinds == _KEY)
    if not len(keys) or not len(places):
        return
    ends = places_of(kinds == _SENTENCE_END)
    sentence_is_wanted = np.zeros(len(ends), bool)
    sentence_is_wanted[ends.searchsorted(places)] = True
    keys = keys[sentence_is_wanted[ends.searchsorted(keys)]]
    is_english = tokens.vocabulary.dictionary.is_english
    if len(keys):
        clauses = Clauses.of(tokens)
        cues = clauses.cues(keys.tolist(), is_english)
        # `normal except for ataxia` does not deny ataxia.
        yield from (cue for cue in cues if clauses.words[cue.key] not in EXCEPTIONS)
    if is_english:
        yield from _family_sections(tokens)


def _family_sections(tokens: Tokens) -> Iterator[Cue]:
    """A heading such as `Family history:` governs its section, until that turns to the patient."""
    for first, colon, stop in tokens.headings:
        title = " ".join(tokens.norms(slice(first, colon)))
        if title in HISTORIES or title == "family":
            words = tokens.norms(slice(colon, stop))
            turns = (at for at, word in enumerate(words, colon) if word in _END_A_HISTORY)
            yield Cue(first, colon, first, "relative", range(colon, next(turns, stop)))


def _kinds(vocabulary: Vocabulary, rows: slice) -> Array:
    """The column that says whether a row is a cue's key word, or ends a sentence."""
    norms = vocabulary.norms[rows]
    is_key = vocabulary.column(are_negation_keys)[rows]
    if vocabulary.dictionary.is_english:
        is_key = is_key | np.fromiter(map(_OTHER_KEYS.__contains__, norms), bool)
    is_end = np.fromiter(map(_SENTENCE_ENDS.__contains__, norms), bool)
    return np.asarray(_KEY * is_key + _SENTENCE_END * is_end, np.uint8)
