"""The vectors by which `best-match` tells how alike, or how opposite, two words are.

A word's vector joins its likely senses, their *neighbours* (parents and related concepts) and its
*gloss vector* (the terms that define it), so that one sparse dot product adds up all the evidence.

A *word* here is a column of a `WordBag`: a term, with the phrase that it stands in and whether it
is negated. So `dog`, `no dog` and the `dog` of `hot dog` are three words with one term. An *entry*
is a number in the lexicon, and -1 stands for none, which gives an empty row. A *key* is a hash by
which the columns of different batches are matched.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import hstack

from semkin.documents.methods.alignment.opposites import opposite_concepts, opposite_words
from semkin.documents.methods.alignment.parameters import Parameters
from semkin.documents.methods.alignment.word_bags import WordBag
from semkin.engine.arrays import Array, starts_of
from semkin.engine.forks import cached_property
from semkin.engine.numbering import numbered
from semkin.engine.storage.strings import picked
from semkin.engine.term_matrix import (
    Sparse,
    TermMatrix,
    rows_of,
    sparse,
    term_keys,
    unit_rows,
)
from semkin.text import flags, relatives
from semkin.text.bags import Bag
from semkin.text.glosses import Glosses
from semkin.text.phrases import phrases_of

_WITHOUT_SENSES = flags.NUMBER | flags.STOP_WORD | flags.GIVEN_NAME
_NAMED_OPPOSITE = 0.2
"""What two words gain in opposition by being antonyms in any sense."""


class LinkFactors(NamedTuple):
    """Word `i` scores `left[i] · right[j]` with word `j`, and the same the other way round."""

    left: TermMatrix
    right: TermMatrix


class WordVectors:
    """The vectors of the distinct words of some texts, with a row for each column of their bag."""

    def __init__(self, bag: WordBag, glosses: Glosses, parameters: Parameters) -> None:
        self.bag = bag
        self.glosses = glosses
        self._parameters = parameters
        # `leaders` has the first word of each term, and `term_of` the term of each word.
        keys, leaders, self.term_of = np.unique(
            bag.term_keys, return_index=True, return_inverse=True
        )
        counts = bag.matrix
        by_term = sparse(counts.data, self.term_of[counts.indices], counts.indptr, len(keys))
        self.terms = Bag(by_term, keys, picked(bag.terms, leaders), bag.flags[leaders])
        """The same texts with a column for each term. A row may list a term twice."""

    @cached_property
    def _entries(self) -> Array:
        """Each word's number in the lexicon. Numbers and names get -1, to match only themselves."""
        entries = phrases_of(self.glosses.knowledge).entries_of(self.terms.terms)[self.term_of]
        return np.where(self.bag.are(flags.NUMBER | flags.GIVEN_NAME), -1, entries)

    @cached_property
    def senses(self) -> Sparse:
        """A matrix of words by concepts, with the senses of each word's term and of its phrase.

        A stop word has only the latter.
        """
        terms = np.where(self.bag.are(flags.STOP_WORD), -1, self._entries)
        phrases = np.where(self.bag.are(flags.NUMBER), -1, self.bag.phrases)
        return self._likely(terms) + self._likely(phrases)

    def _likely(self, entries: Array) -> Sparse:
        """The square root of the probability of each concept, for some of the lexicon's words."""
        weights = relatives.sense_weights(self.glosses.knowledge, entries)
        return unit_rows(weights, np.sqrt(weights.data))

    @cached_property
    def likeness(self) -> LinkFactors:
        """How alike words are: by shared senses, neighbouring senses and shared gloss words, less
        shared parents."""
        weights = self._parameters
        terms = self.terms
        senses = self.senses
        expansion = self.glosses.expansion(terms.terms, terms.flags, terms.keys)
        # Each word's gloss vector. A number has none.
        defining = rows_of(expansion.matrix, np.where(self.bag.are(flags.NUMBER), -1, self.term_of))
        # Two matrices of words by concepts: the parents of their senses, and the related concepts.
        parents, related = (senses @ links for links in self.glosses.links)
        near = parents + related
        # Each part on the left is multiplied by the other word's part at that place on the right.
        left = [
            weights.synonyms * senses + weights.neighbours * near,
            weights.neighbours * senses,
            -weights.siblings * parents,
            weights.glosses * defining,
        ]
        right = [senses, near, parents, defining]
        return LinkFactors(*(_side_by_side(parts, expansion.keys) for parts in (left, right)))

    @cached_property
    def opposition(self) -> LinkFactors:
        """How opposite words are: by opposite senses and listed antonyms, less shared senses.

        Shared senses are taken off because one word may have two senses that are opposites.
        """
        knowledge = self.glosses.knowledge
        # `senses` leaves out a stop word's own. Add them here, since `on` is the opposite of `off`.
        stopped = np.where(self.bag.are(flags.STOP_WORD), self._entries, -1)
        senses = self.senses + self._likely(stopped)
        concepts = knowledge.remembered(opposite_concepts, lambda: opposite_concepts(knowledge))
        opposed = senses @ concepts - senses
        antonyms, spellings, keys = self._named_opposites()
        left = [opposed, _NAMED_OPPOSITE * antonyms]
        right = [senses, spellings]
        return LinkFactors(_side_by_side(left, keys), _side_by_side(right, keys))

    def _named_opposites(self) -> tuple[Sparse, Sparse, Array]:
        """Two matrices of words by spellings, and their columns' keys.

        The first has a 1 under each antonym of a word, and the second under its own spelling.
        """
        knowledge = self.glosses.knowledge
        count = len(self.bag.keys)
        opposites = knowledge.remembered(opposite_words, lambda: opposite_words(knowledge))
        words = list(self.bag.terms)
        # Number the spellings: first the `count` words themselves, then the opposites of each.
        columns, sizes, spellings = numbered([words, *(opposites.get(word, []) for word in words)])
        named = sparse(
            np.ones(len(columns) - count), columns[count:], starts_of(sizes[1:]), len(spellings)
        )
        itself = sparse(np.ones(count), columns[:count], np.arange(count + 1), len(spellings))
        return named, itself, term_keys(spellings)


@dataclass(frozen=True)
class WordBatch:
    """Some of the words of a `WordVectors`, by their rows in it."""

    vectors: WordVectors
    places: Array

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, chosen: slice | Array) -> "WordBatch":
        return WordBatch(self.vectors, self.places[chosen])

    @property
    def keys(self) -> Array:
        """A hash that is equal for words that count as the same, whatever phrase or negation."""
        return np.asarray(self.vectors.bag.identities[self.places])

    @property
    def are_negated(self) -> Array:
        return np.asarray(self.vectors.bag.are_negated[self.places])

    @property
    def are_numbers(self) -> Array:
        return np.asarray(self.vectors.bag.flags[self.places] & flags.NUMBER > 0)

    def measured_terms(self) -> list[str]:
        """For each word, what a word measure looks up: its phrase, or else its term.

        That is empty for a number, and for a stop word or a given name outside a phrase.
        """
        bag = self.vectors.bag
        spelling_of_entry = self.vectors.glosses.knowledge.lexicon().keys
        terms = []
        for place in self.places.tolist():
            if bag.phrases[place] >= 0 and not bag.flags[place] & flags.NUMBER:
                terms.append(spelling_of_entry[int(bag.phrases[place])])
            else:
                has_senses = not bag.flags[place] & _WITHOUT_SENSES
                terms.append(bag.terms[place] if has_senses else "")
        return terms


def common_ground(a: WordBatch, b: WordBatch) -> str:
    """Says what two single words share: a sense, a parent, a related concept or their letters."""
    knowledge = a.vectors.glosses.knowledge
    parents, related = a.vectors.glosses.links
    first, second = (rows_of(word.vectors.senses, word.places) for word in (a, b))

    def linked(links: Sparse) -> Sparse:
        """The concepts of either word to which these links lead from a concept of the other."""
        return (first @ links).multiply(second) + (second @ links).multiply(first)

    for wording, shared in (
        (f"{relatives.SYNONYM} in {{}}", first.multiply(second)),
        (f"{relatives.KIND} {{}}", linked(parents)),
        (f"{relatives.RELATED} through {{}}", linked(related)),
    ):
        if shared.nnz:
            return wording.format(knowledge.name(int(shared.indices[shared.data.argmax()])))
    # With no link between their concepts, only glosses or, for want of senses, letters are left.
    return relatives.RELATED if first.nnz and second.nnz else relatives.SPELLING


def _side_by_side(parts: Sequence[Sparse], last_keys: Array) -> TermMatrix:
    """Join the parts into one matrix, without its empty columns and sorted by key.

    The columns of the last part are terms, with `last_keys`. Any other's key is its position.
    """
    matrix = hstack(parts, format="csr")
    whole = TermMatrix(matrix, np.arange(matrix.shape[1])).compact()
    first_term = matrix.shape[1] - len(last_keys)
    are_terms = whole.keys >= first_term
    whole.keys[are_terms] = last_keys[whole.keys[are_terms] - first_term]
    order = whole.keys.argsort()
    # `order.argsort()` has each column's new position. Compacting left the values in their order.
    columns = order.argsort()[whole.matrix.indices]
    return TermMatrix(sparse(matrix.data, columns, matrix.indptr, len(order)), whole.keys[order])
