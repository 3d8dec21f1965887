"""How much a sense has in common with the other words of its passage.

Senses and words become vectors by short random walks on the wordnet, as in the measure
`relatedness`. The *overlap* of a sense and a word is the cosine of their vectors. A sense's mean
overlap is taken twice: *nearby*, where a word's weight fades with its distance, and *throughout*
the passage. A sum of dot products is a dot product with a sum, so `fading_sums` gets all the means
from one pass over the words in each direction.

A *passage* is the stretch of a text within which a sense is decided. A *lexeme* is a word in one
part of speech. An *option* is one way to read a word of the passage, as one lexeme: `saw` as a
noun, or as a verb. Only the *informative* options, the likeliest of each content word, are
evidence. A word's or sense's *walk* is also short for the vector that its walk gives. In `Walks`,
items that are alike share one, and `places` has the number of each item's walk.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import (
    Array,
    Csr,
    distinct,
    owners,
    places_of,
    ranges,
    run_positions,
    starts_of,
)
from semkin.engine.kernels.fading_sums import Timed, fading_sums
from semkin.engine.kernels.random_walks import VECTOR_LENGTH
from semkin.engine.kernels.shared_features import PRODUCT, sums_of_pairs
from semkin.engine.scorers.groups import Groups
from semkin.engine.scorers.overlaps import Vectors
from semkin.measures._walks.graphs import gloss_graph, sense_graph
from semkin.measures._walks.walk_scorer import Cosine, as_words
from semkin.measures._walks.walker import Walker, Walks
from semkin.senses.passages import PassageWords
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.lexicon import Lexicon

NEARBY = 2
"""The distance in words over which a word's weight in the first mean falls to 1/e."""
FAINT = 2e-3
"""An overlap that says little. It is added to each mean, so that no mean is 0."""
DOUBT = np.array([[1], [100]])
"""Each mean (nearby, throughout) is taken as if there were so many more words with no overlap, so
that a few words cannot decide."""
_STEPS = 4
"""The length of a walk."""
# A walk drops any share below its floor. Senses far outnumber words, and finer walks from them
# chose no better.
_SENSE_FLOOR = 1e-3
_WORD_FLOOR = 2e-4
_PASSAGES_APART = 45.0
"""The distance put between passages. A weight falls over it to e to the -45, which is nothing."""


class MeanOverlaps(NamedTuple):
    """Each array has a row for nearby and one for throughout, and a column for each sense."""

    means: Array
    weights: Array
    """The total weight of the words in each mean."""


class Overlaps:
    """Computes overlaps, and keeps the walks from one text to the next."""

    def __init__(self, knowledge: KnowledgeBase, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # Both graphs link concepts by relations and glosses. The first is weighted to tell apart
        # the senses of one word.
        self._sense_walker = Walker(sense_graph(knowledge), _STEPS, _SENSE_FLOOR)
        self._word_walker = Walker(gloss_graph(knowledge), _STEPS, _WORD_FLOOR)

    def _as_concepts(self, lexemes: Groups) -> Groups:
        """The same lexemes, with the concept of each sense in the place of the sense."""
        return replace(lexemes, members=self._lexicon.concepts[lexemes.members])

    def matrix(self, concepts: Array, lexemes: Groups) -> Array:
        """The overlap of each concept with each lexeme, which is given as its senses."""
        if not len(lexemes):
            return np.zeros((len(concepts), 0))
        against_lexemes = Cosine(self._word_walker).against(self._as_concepts(lexemes))
        return against_lexemes(self._sense_walker(as_words(concepts)), slice(None))

    def means(self, words: PassageWords, options: Array, concepts: Array) -> MeanOverlaps:
        """Both means for each sense of the options. `concepts` lists those senses, end to end.

        `options` has their numbers in `words`, in rising order. An option with just one sense has
        nothing to decide, and gets `FAINT`.
        """
        sizes = words.senses_of(options).sizes
        is_ambiguous = sizes > 1
        sums = np.zeros((2, len(concepts)))
        weights = np.zeros((2, len(concepts)))
        if is_ambiguous.any() and len(words.informative):
            rows = places_of(is_ambiguous.repeat(sizes))
            sums[:, rows], weights[:, rows] = self._sums(
                words, options[is_ambiguous], sizes[is_ambiguous], concepts[rows]
            )
        weights += DOUBT
        return MeanOverlaps(sums / weights + FAINT, weights)

    def _sums(
        self, words: PassageWords, options: Array, sizes: Array, concepts: Array
    ) -> tuple[Array, Array]:
        """For both means and each sense: the weighted sum of the sense's overlaps with the other
        words, and the sum of those weights. Option `i` has `sizes[i]` of the `concepts`."""
        informative = words.informative
        word_walks = self._word_walker(self._as_concepts(words.senses_of(informative)))
        distinct_concepts, concept_numbers = distinct(concepts)
        sense_walks = self._sense_walker(as_words(distinct_concepts))
        walk_of_sense = sense_walks.places[concept_numbers]
        sums = fading_sums(
            word_walks.vectors.csr,
            _in_sequence(words, informative, word_walks.places),
            sense_walks.vectors.csr,
            _in_sequence(words, options.repeat(sizes), walk_of_sense),
            self._word_walker.concept_count,
        )
        # All words get the category 0, which every option wants, so that all are counted.
        weights = _weights(words, np.zeros_like(informative), options, np.zeros_like(options))

        # A word is no evidence for its own senses. `fading_sums` skips the word at a sense's own
        # position, and here its other uses are taken out again.
        repeats = _repeats(words, options, word_walks)
        # For each repeat, the senses of its option, as positions in `concepts`.
        senses, sense_counts = run_positions(starts_of(sizes), repeats.positions)
        products = _dot_products(
            word_walks.vectors,
            repeats.walks.repeat(sense_counts),
            sense_walks.vectors,
            walk_of_sense[senses],
        )
        for mean, repeat_weights in enumerate(repeats.weights):
            weighted_products = repeat_weights.repeat(sense_counts) * products
            sums[mean] -= np.bincount(senses, weighted_products, len(concepts))
            weights[mean] -= np.bincount(repeats.positions, repeat_weights, len(options))
        # Every walk's vector has this length, so dividing makes cosines of the dot products.
        return sums / VECTOR_LENGTH**2, weights.repeat(sizes, axis=1)


def _in_sequence(words: PassageWords, options: Array, vectors: Array) -> Timed:
    """Put a vector at the position of each option, on the scale of each of the two means.

    `vectors` has the number of each option's vector. The options must be in the order of the text.
    A word's weight is e to the minus its distance. For the mean throughout, all the words of a
    passage are at one position, and so all weigh 1.
    """
    word_numbers = words.word_of[options]
    throughout = _PASSAGES_APART * words.passage_of[word_numbers]
    nearby = throughout + word_numbers / NEARBY
    return Timed(vectors.astype(np.int32), nearby, throughout)


def _weights(words: PassageWords, categories: Array, options: Array, wanted: Array) -> Array:
    """For both means and each option, add up the weights of the words in the category it wants.

    A *category* is any small number. `categories` has one for each informative word, and `wanted`
    one for each option.
    """
    # With a unit vector for each category, the sum of dot products is the sum of the weights.
    width = categories.max() + 1
    numbers = np.arange(width + 1)
    unit_vectors = Csr(numbers, numbers.astype(np.uint32), np.ones(width + 1, np.int16))
    given = _in_sequence(words, words.informative, categories)
    asked = _in_sequence(words, options, wanted)
    return fading_sums(unit_vectors, given, unit_vectors, asked, width)


class _Repeats(NamedTuple):
    """An entry for each option and each other form of its lemma in its passage, such as `banks`
    or `bank` again for `bank`."""

    positions: Array
    """The option's position among those that were asked about."""
    walks: Array
    """The number of the form's walk."""
    weights: Array
    """For both means, the total weight of the form's uses."""


def _repeats(words: PassageWords, options: Array, word_walks: Walks) -> _Repeats:
    """Find where the options' lemmas are used again. `word_walks` is of the informative words."""
    lemma_of_walk = np.zeros(len(word_walks.vectors.starts) - 1, np.int64)
    lemma_of_walk[word_walks.places] = words.lemmas_of(words.informative)

    # Pair each option with every walk that has the option's lemma, in any passage.
    walks_by_lemma = lemma_of_walk.argsort()
    sorted_lemmas = lemma_of_walk[walks_by_lemma]
    lemmas = words.lemmas_of(options)
    firsts = sorted_lemmas.searchsorted(lemmas)
    counts = sorted_lemmas.searchsorted(lemmas, "right") - firsts
    positions = owners(counts)
    walks = walks_by_lemma[ranges(firsts, counts)]

    # With each walk as a category, this weighs the uses of that walk around the option.
    weights = _weights(words, word_walks.places, options[positions], walks)
    uses_in_passage = weights[1].round()  # In the mean throughout, each use weighs 1.
    is_kept = uses_in_passage > 0
    return _Repeats(positions[is_kept], walks[is_kept], weights[:, is_kept])


def _dot_products(left: Vectors, left_rows: Array, right: Vectors, right_rows: Array) -> Array:
    """The dot products of some pairs of vectors. Each distinct pair is multiplied once."""
    # Each pair is packed into one integer, with its left row in the high 32 bits.
    packed = left_rows.astype(np.int64) << 32 | right_rows
    pairs, pair_numbers = np.unique(packed, return_inverse=True)
    lefts = (pairs >> 32).astype(np.int32)
    rights = pairs.astype(np.int32)
    marks = np.zeros(left.feature_count, np.uint32)  # The kernel's working memory
    sums = np.empty(len(pairs))
    sums_of_pairs(PRODUCT, left.csr, lefts, right.csr, rights, marks, sums, steps=left.steps(pairs))
    # The kernel gives NaN for vectors that have no dimension in common, and `fmax` makes that 0.
    return np.asarray(np.fmax(sums, 0)[pair_numbers])
