"""Makes `match` put a concept first when a whole text is that concept's id, label or synonym.

Ids and names are found in the taxonomy's hash tables. A name that differs only in spelling or
number is found by its *wording*, a hash of its lemmas. The module also knows the texts that stand
for a missing value, which match nothing.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, owners, places_of, ranges, run_positions
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.text import flags
from semkin.text.bags import word_places
from semkin.text.tokens import Tokens

_WORTH_OF_THE_REST = 0.95
"""The factor on all other concepts' scores, so that none ties with the one that is named."""
_WORTH_OF_OTHER_WORDS = 0.8
"""That factor in a wordnet. There, a word's senses keep their scores, and only the rest fall.

So for the text `glasses`, the senses of that very word come before those of `glass`.
"""
_STEP = 0.01
"""A name scores 1, less one step if it is a synonym, and less two if only its wording matches."""
_MIXER = -0x61C8864680B583EB
"""2 ** 64 over the golden ratio, as a signed number: the usual multiplier for hashing."""
_PLACEHOLDERS = frozenset([
    "n/a", "#n/a", "n.a.", "na", "<na>", "nan", "none", "(none)", "null", "nil", "tbd", "unknown",
    "not applicable", "not available", "(blank)",
])  # fmt: skip
"""What people and programs write in a cell that has no value."""


def wording_keys(tokens: Tokens) -> Array:
    """A hash of each text's lemmas in their order, stop words included. 0 for a text with none."""
    places = word_places(tokens)
    texts = tokens.texts[places]
    # Each word's position in its text.
    positions = np.arange(len(places)) - texts.searchsorted(texts)
    keys = tokens.vocabulary.keys[tokens.types[places]]
    # A key has these flags XORed into it. Take them out, which leaves a hash of the lemma alone.
    keys ^= tokens.flags[places] & (flags.STOP_WORD | flags.GIVEN_NAME)
    hashes = np.zeros(len(tokens.sources), np.int64)
    np.add.at(hashes, texts, keys * np.int64(_MIXER) ** positions)
    return hashes


def are_placeholders(texts: Sequence[str]) -> Array:
    return np.array([text.strip().casefold() in _PLACEHOLDERS for text in texts], bool)


class ExactMatches(NamedTuple):
    """A row for each concept that a text names, sorted by `texts`, the position of the text."""

    texts: Array
    concepts: Array
    scores: Array
    """NaN where the concept keeps the score that it has."""

    def promote(self, scores: Array, part: slice) -> None:
        """Put the named concepts first, by giving them their scores and lowering all the others.

        `scores` has a row for each text in `part` and a column for each concept. It is changed.
        """
        matches = slice(*self.texts.searchsorted([part.start, part.stop]))
        rows = self.texts[matches] - part.start
        if not len(rows):
            return
        cells = rows, self.concepts[matches]
        keeps_score = np.isnan(self.scores[matches])
        promoted = np.where(keeps_score, scores[cells], self.scores[matches])
        factors = np.where(keeps_score, _WORTH_OF_OTHER_WORDS, _WORTH_OF_THE_REST)
        scores[rows] *= factors[:, None]
        np.maximum.at(scores, cells, promoted)


class ExactNames:
    """Finds the concepts that whole texts name.

    `tables` has, for each name of the taxonomy, its wording, its concept and whether it is a label.
    """

    def __init__(self, knowledge: KnowledgeBase, tables: Mapping[str, Array]) -> None:
        self._knowledge = knowledge
        if not knowledge.is_wordnet:
            order = np.argsort(tables["wordings"], kind="stable")
            self._wordings = tables["wordings"][order]
            self._concepts = tables["concepts"][order]
            self._is_label = tables["is_label"][order]

    def matches(self, texts: Sequence[str], entries: Array, tokens: Tokens) -> ExactMatches:
        """The concepts that the texts name. `entries` has each text's word in the lexicon, or -1.

        The best match of each text scores 1.
        """
        knowledge = self._knowledge
        lexicon = knowledge.lexicon()
        keys = knowledge.keys.find_all(list(map(str.strip, texts)), 1)
        id_rows = places_of(keys >= 0)
        id_concepts = knowledge.arrays["key_concepts"][keys[id_rows]]
        # Each way to name a concept adds the texts' rows, their concepts and their scores.
        ways = [(id_rows, id_concepts, np.ones(len(id_rows)))]
        senses, sizes = run_positions(lexicon.sense_starts, entries)
        rows = owners(sizes)
        concepts = lexicon.concepts[senses]
        if knowledge.is_wordnet:
            ways.append((rows, concepts, np.full(len(rows), np.nan)))
        else:
            # Without labels, a concept's one word is its id, which has been found already.
            labels = knowledge.labels.take(concepts) if knowledge.labels else [""] * len(rows)
            is_label = lexicon.keys.find_all(list(map(word_key, labels)), 1) == entries[rows]
            ways.append((rows, concepts, np.where(is_label, 1, 1 - _STEP)))
            ways.append(self._same_wordings(tokens))
        rows, concepts, scores = map(np.concatenate, zip(*ways, strict=True))
        # Raise each text's scores alike, so that its best is 1. A NaN stays NaN.
        best = np.zeros(len(texts))
        np.fmax.at(best, rows, scores)
        order = np.argsort(rows, kind="stable")
        return ExactMatches(rows[order], concepts[order], (scores + 1 - best[rows])[order])

    def _same_wordings(self, tokens: Tokens) -> tuple[Array, Array, Array]:
        """The texts, concepts and scores of the names that differ only in spelling or number."""
        wordings = wording_keys(tokens)
        firsts = self._wordings.searchsorted(wordings)
        sizes = (self._wordings.searchsorted(wordings, "right") - firsts) * (wordings != 0)
        names = ranges(firsts, sizes)
        steps_down = np.where(self._is_label[names], 2, 3)
        return owners(sizes), self._concepts[names], 1 - _STEP * steps_down
