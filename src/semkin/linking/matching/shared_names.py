"""For `match` on a wordnet: lets the rest of a text choose among the concepts that share a name.

All the senses of `crane` have that name, so they score alike by their words. Sense disambiguation
says how much the text supports each sense, and the scores are reordered by that.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from semkin.engine.arrays import Array, run_heads
from semkin.senses.disambiguator import Disambiguator, Evidence
from semkin.senses.passages import PASSAGE_CHARACTERS
from semkin.taxonomy.knowledge_base import KnowledgeBase

SUPPORT_POWER = 0.15
"""The power of the text's support for a sense, in its score. Set by hand: more suits the names of
things, and less suits prose, in which the commonest sense is mostly right."""


class SharedNames(NamedTuple):
    """A row for each sense of each word of some texts, with the factor for its score.

    `texts` and `words` number the row's text and its word. Rows are in the order of both.
    """

    texts: Array
    words: Array
    concepts: Array
    factors: Array

    @classmethod
    def of(cls, knowledge: KnowledgeBase, texts: Sequence[str], chosen: Array) -> Self | None:
        """For the texts at the `chosen` positions. None if they have no word with a sense."""
        if not len(chosen):
            return None
        model = Disambiguator.of(knowledge)
        words = model.reader.read([texts[text][:PASSAGE_CHARACTERS] for text in chosen.tolist()])
        # Each *target* is one reading of a content word, such as `saw` as a noun.
        (targets,) = words.is_content[words.word_of].nonzero()
        if not len(targets):
            return None
        evidence = Evidence(model, words, targets)
        places = evidence.word_of
        factors = evidence.support**SUPPORT_POWER
        return cls(chosen[words.passage_of[places]], places, evidence.concepts, factors)

    def reorder(self, scores: Array, part: slice) -> None:
        """Apply the factors in place, to the rows of scores of a slice of the texts.

        A word's scores are then scaled back until its best is as high as before, so that the word
        keeps its place among all other concepts.
        """
        rows = slice(*self.texts.searchsorted([part.start, part.stop]))
        cells = self.texts[rows] - part.start, self.concepts[rows]
        before = scores[cells]
        after = before * self.factors[rows]
        is_first = run_heads(self.words[rows])
        old_best = np.maximum.reduceat(before, np.flatnonzero(is_first))
        new_best = np.maximum.reduceat(after, np.flatnonzero(is_first))
        scales = old_best / np.where(new_best > 0, new_best, 1)
        scores[cells] = after * scales[is_first.cumsum() - 1]
