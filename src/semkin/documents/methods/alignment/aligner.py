"""Scoring texts under `best-match`, from the links between their words.

A *link* says how alike or how opposite two words are (see `links.py`). Each word keeps its
strongest link into the other text. A `Tally` sums those up for one direction, and the tallies of
both directions give the score.

A link is one integer that packs a strength and a kind, so the greatest link is the strongest, and 0
is none. Besides alike and `OPPOSITE`, two words may be `DENIED` (alike, but one is negated) or
`REVERSED` (opposites of which one is negated, as in `not open` and `closed`).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from semkin.documents.methods.alignment.links import Kind, Links, unpacked
from semkin.documents.methods.alignment.parameters import Parameters
from semkin.documents.methods.alignment.word_vectors import WordBatch
from semkin.engine.arrays import Array, split_by_cost, starts_of
from semkin.engine.scorers.groups import Groups, Runs, cross
from semkin.engine.scorers.scorer import BlockScorer, Scorer
from semkin.engine.term_matrix import Sparse, sparse, with_values
from semkin.engine.threads import slices

USUAL_WORDS = 10
"""For texts of this many words, the exponent of `matched` in a score is `Parameters.power`."""
MOST_WORDS = 20
"""The exponent falls as the texts get longer, until they have this many words."""
WORDS_IN_A_SENTENCE = 40
"""Longer texts nearly always differ in some negation or number, so their penalties fade."""
_LINKS_IN_CACHE = 1 << 17
_CELLS_AT_ONCE = 1 << 21
_MOST_LINKS_ONE_BY_ONE = 1 << 16


class Tally(NamedTuple):
    """How the words of one text fared in another. Each field has a value for each pair of texts."""

    matched: Array
    """The share of the words' weight that found a partner."""
    opposed: Array
    """The summed strength of the links to opposites."""
    lone_numbers: Array
    """How many numbers the other text lacks."""
    negations: Array
    """The negated words, less those that the other text gives the opposite of."""
    denials: Array
    """The negated words that the other text affirms."""


def tally(texts: Sparse, words: WordBatch, best: Array) -> Tally:
    """Sum up the links of some texts, which are rows of weights with a column for each of `words`.

    `best[word]` is that word's strongest link into the other text. With several other texts it is
    `best[word, other]`, and each field of the result has a column for each of those.
    """
    strengths, kinds = unpacked(best)
    opposed = strengths * (kinds == Kind.OPPOSITE)
    # `uses` has a 1 for each word of each text, so a product with it counts and does not weigh.
    uses = with_values(texts, np.ones(texts.nnz))
    (numbers,) = words.are_numbers.nonzero()
    (negated,) = words.are_negated.nonzero()
    negations = uses[:, negated]
    negated_kinds = kinds[negated]
    return Tally(
        matched=texts @ (strengths - opposed),
        opposed=uses @ opposed,
        lone_numbers=uses[:, numbers] @ (best[numbers] == 0),
        negations=negations @ (negated_kinds != Kind.REVERSED),
        denials=negations @ (negated_kinds == Kind.DENIED),
    )


class ScoreParts(NamedTuple):
    """A score is `matched ** power`, times the three penalties."""

    matched: Array
    power: Array
    negation: Array
    opposites: Array
    numbers: Array

    def score(self) -> Array:
        return np.asarray(self.matched**self.power * self.negation * self.opposites * self.numbers)


class Aligner(Scorer):
    """Scores texts. Each is a group of words in `Groups`, with weights that add up to 1."""

    def __init__(self, links: Links, parameters: Parameters) -> None:
        self.links = links
        self._parameters = parameters

    def size(self, batch: Groups) -> int:
        """The number of words, by which callers judge the cost of a block."""
        return int(batch.sizes.sum())

    def fewest_rows(self, rows: Groups, columns: Groups) -> int:
        # A block links each of its distinct words once, so it pays to have many texts in it.
        return 512

    def score_parts(self, a: Tally, b: Tally, sizes_a: Array, sizes_b: Array) -> ScoreParts:
        """The parts of the scores, from the tally and the number of words of each side."""
        parameters = self._parameters
        length = np.maximum(sizes_a + sizes_b, 1) / 2
        # The more words two texts have, the less it means that a given share of them differ.
        power = (
            parameters.power
            * (USUAL_WORDS / np.minimum(length, MOST_WORDS)) ** parameters.length_power
        )
        # Each penalty is a factor from `parameters`, to a power from 0 (no penalty) to 1 (all).
        penalty_power = np.minimum(WORDS_IN_A_SENTENCE / length, 1)
        just_one_negates = (a.negations > 0) != (b.negations > 0)
        negation_differs = just_one_negates | (a.denials + b.denials > 0)
        opposition = np.minimum((a.opposed + b.opposed) / 2, 1)
        numbers_differ = (a.lone_numbers > 0) & (b.lone_numbers > 0)
        # A geometric mean: under a plain one, a text and any one of its words would get over 0.5.
        matched = np.minimum(np.sqrt(a.matched * b.matched), 1)
        return ScoreParts(
            np.where((sizes_a > 0) & (sizes_b > 0), matched, np.nan),
            power,
            parameters.negation ** (penalty_power * negation_differs),
            parameters.opposites ** (penalty_power * opposition),
            parameters.numbers ** (penalty_power * numbers_differ),
        )

    def pairs(self, left: Groups, right: Groups) -> Array:
        scores = np.empty(len(left))
        costs = left.sizes * right.sizes
        # A pair of long texts has too many links to list, and is scored as a matrix of one cell.
        for pair in np.flatnonzero(costs > _MOST_LINKS_ONE_BY_ONE).tolist():
            one = slice(pair, pair + 1)
            self.against(right[one])(left[one], scores[one, None])
        (short,) = (costs <= _MOST_LINKS_ONE_BY_ONE).nonzero()
        # The 1 gives a pair with no words a cost too.
        for part in split_by_cost(starts_of(costs[short] + 1), _LINKS_IN_CACHE):
            scores[short[part]] = self._short_pairs(left[short[part]], right[short[part]])
        return scores

    def _short_pairs(self, left: Groups, right: Groups) -> Array:
        """Link every word of each left text with every word of its right text, all at once."""
        first = left.flat()
        second = right.flat()
        left_words = left.items(first.members)
        right_words = right.items(second.members)
        # Link `i` joins `left_words[rows[i]]` and `right_words[columns[i]]`.
        rows, columns = cross(Runs.in_order(left.sizes), Runs.in_order(right.sizes))
        links = self.links.pairs(left_words[rows], right_words[columns])
        tallies = []
        for runs, words, owners in ((first, left_words, rows), (second, right_words, columns)):
            best = np.zeros(len(words), np.int32)
            np.maximum.at(best, owners, links)
            texts = sparse(runs.weights, np.arange(len(words)), runs.starts, len(words))
            tallies.append(tally(texts, words, best))
        return self.score_parts(tallies[0], tallies[1], left.sizes, right.sizes).score()

    def against(self, columns: Groups) -> BlockScorer:
        """Prepare to score a matrix. `forward` tallies the rows' words in the columns' texts, and
        `backward` the columns' words in the rows' texts."""
        runs, words = columns.over_distinct()
        texts = sparse(runs.weights, runs.members, runs.starts, len(words))
        links_of = self.links.against(words)
        # So many of the rows' texts are taken at once, and so many of their words.
        step = _CELLS_AT_ONCE // (max(len(words), len(columns)) + 1) + 1

        def fill(rows: Groups, out: Array) -> None:
            out[...] = np.nan  # This stays if no column has a word.
            for part in slices(len(rows) if len(words) else 0, step):
                forward, best = _tallies_by_slab(rows[part], runs, len(words), links_of, step)
                backward = Tally(*(values.T for values in tally(texts, words, best.T)))
                sizes = rows.sizes[part, None], columns.sizes
                out[part] = self.score_parts(forward, backward, *sizes).score()

        return fill


def _tallies_by_slab(
    rows: Groups, columns: Runs, width: int, links_of: Callable[[WordBatch], Array], step: int
) -> tuple[Tally, Array]:
    """Tally each text of `rows` in each text of `columns`, which have `width` distinct words.

    The second result has the strongest link from each text of `rows` to each of those words. One
    block cannot hold all the links, so the rows' words are taken in *slabs* of `step`. `links_of`
    gives a row for each word of a slab, with its link to each of the columns' words.
    """
    runs, words = rows.over_distinct()
    by_word = sparse(runs.weights, runs.members, runs.starts, len(words)).tocsc()
    totals = np.zeros((len(Tally._fields), len(rows), len(columns)))
    best = np.zeros((len(rows), width), np.int32)
    for slab in slices(len(words), step):
        links = links_of(words[slab])
        uses = by_word[:, slab].tocsr()
        totals += tally(uses, words[slab], _strongest(columns, links.T).T)
        # The rows' texts, with only their words in this slab.
        texts = Runs(uses.indptr.astype(np.int64), uses.indices, uses.data)
        np.maximum(best, _strongest(texts, links), out=best)
    return Tally(*totals), best


def _strongest(runs: Runs, links: Array) -> Array:
    """`links` has a row for each word. Return one for each text of `runs`, which has in each
    column the strongest link of the text's words."""
    # Links are whole numbers that float32 holds exactly. A text with no word gives NaN, which
    # `fmax` turns into 0, no link.
    return np.asarray(np.fmax(runs.best(links.astype(np.float32), 1.0), 0).astype(np.int32))
