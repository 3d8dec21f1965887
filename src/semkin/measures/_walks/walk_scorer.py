"""Scoring two words by the cosine of their random walks.

A word's *walk* is a sparse vector of whole numbers: how much a short random walk from its senses
visits each concept. Words come as `Groups` of their senses. A `Walker` turns them into `Walks`, in
which word `i` has the vector `places[i]`, whose squared length is `squares[i]`. That is NaN for an
unknown word, whose cosines are therefore NaN too.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from semkin.engine.arrays import Array, owners, run_positions, starts_of
from semkin.engine.kernels import shared_features
from semkin.engine.kernels.postings import invert
from semkin.engine.scorers.groups import Groups
from semkin.engine.scorers.overlaps import Vectors
from semkin.engine.scorers.scorer import Batch, BlockScorer, Scorer
from semkin.engine.scorers.shortlist import CostlyScorer
from semkin.engine.threads import slices
from semkin.measures._walks.walker import Walker, Walks, sense_shares

# A walk has a thousand entries or so, which bounds how many are handled at once.
_WALKS_AT_ONCE = 4096
_CELLS_IN_CACHE = 1 << 16
# A search for the `k` best scores this many candidates exactly, and so many more for each of `k`.
_FEWEST_SHORTLISTED = 200
_SHORTLISTED_FOR_EACH = 10


@dataclass(frozen=True)
class Cosine:
    """The cosine of two walks.

    `partners` are mutual links, such as antonyms, as runs: `(starts, concepts)`, with a run of
    partners for each concept. With them, the cosine says how much one walk visits the partners of
    what the other visits.
    """

    walker: Walker
    partners: tuple[Array, Array] | None = None

    def partner_walks(self, words: Groups) -> Walks:
        """The words' walks, in which each concept is replaced by its partners, or dropped if it has
        none. The `squares` stay those of the plain walks. Without `partners`, nothing changes."""
        walks = self.walker(words)
        if self.partners is None:
            return walks
        visits = walks.vectors
        partner_starts, partners = self.partners
        # A vector's features are the concepts that it visits. Each partner gets the whole value.
        entries, partner_counts = run_positions(partner_starts, visits.features.astype(np.int64))
        vectors = Vectors(
            starts_of(partner_counts)[visits.starts],
            partners[entries].astype(np.uint32),
            np.repeat(visits.values, partner_counts),
            visits.feature_count,
        )
        return replace(walks, vectors=vectors)

    def pairs(self, left: Groups, right: Groups) -> Array:
        first = self.walker(left)
        second = self.partner_walks(right)
        sums = np.empty(len(left))
        marks = np.zeros(self.walker.concept_count, np.uint32)  # The kernel's working space
        sides = first.vectors.csr, first.places, second.vectors.csr, second.places
        steps = 2 * first.vectors.steps(first.places) + 3 * second.vectors.steps(second.places)
        shared_features.sums_of_pairs(shared_features.PRODUCT, *sides, marks, sums, steps=steps)
        return _cosines(sums, first.squares * second.squares)

    def against(self, columns: Groups) -> Callable[[Walks, slice], Array]:
        """Index the columns' walks, and return a function that gives a block of cosines.

        That function takes the `partner_walks` of the rows, and the slice of those rows to score.
        """
        walks = self.walker(columns)
        count = self.walker.concept_count
        squares = walks.squares
        # For each concept, the columns whose walks visit it.
        postings = invert(walks.vectors.csr, walks.places, count, absent=0)
        # A walk's vector is 2^14 long, so a product is at most 2^28 unless partners repeat values.
        dtype = np.int32 if self.partners is None else np.int64

        def block(rows: Walks, part: slice) -> Array:
            places = rows.places[part]
            sums = np.zeros((len(places), len(squares)), dtype)
            steps = rows.vectors.steps(places) * (len(squares) // 16 + 2)
            inputs = rows.vectors.csr, places, postings
            shared_features.products_of_block(*inputs, sums.reshape(-1), steps=steps)
            return _cosines(sums, rows.squares[part, None] * squares)

        return block


def _cosines(sums: Array, squares: Array) -> Array:
    """Cosines from dot products and the products of squared lengths.

    A NaN in `sums`, for two walks that share no concept, counts as 0. The sums are whole numbers,
    so a walk with itself gives exactly 1.
    """
    cosines: Array = np.minimum(np.fmax(sums, 0) / np.sqrt(squares), 1)
    return cosines


def as_words(items: Batch) -> Groups:
    """The items as words. A concept becomes a word with one sense, and the unknown -1 has none."""
    if isinstance(items, Groups):
        return items
    concepts, places = np.unique(items, return_inverse=True)
    return Groups.of(concepts >= 0, concepts[concepts >= 0])[places]


class WalkScorer(CostlyScorer):
    """Scores words or concepts by a formula whose arguments are `cosines` and then `others`.

    `others` are any further scorers. A NaN or a negative score of theirs counts as 0. The first
    cosine counts most, and so shortlists the candidates of a search.
    """

    def __init__(
        self, cosines: Sequence[Cosine], others: Sequence[Scorer], formula: Callable[..., Array]
    ) -> None:
        self.cosines = cosines
        self._others = others
        self._formula = formula

    def terms(self, left: Batch, right: Batch) -> list[Array]:
        """The formula's arguments, for each item with the one beside it."""
        words = as_words(left), as_words(right)
        return [
            *(cosine.pairs(*words) for cosine in self.cosines),
            *(np.fmax(other.pairs(left, right), 0) for other in self._others),
        ]

    def pairs(self, left: Batch, right: Batch) -> Array:
        scores = np.empty(len(left))
        for part in slices(len(left), _WALKS_AT_ONCE):
            scores[part] = self._formula(*self.terms(left[part], right[part]))
        return scores

    def against(self, columns: Batch) -> BlockScorer:
        """Score a matrix in tiles: a *band* of rows by a *strip* of columns, each of few walks."""
        strips = [
            (
                strip,
                [cosine.against(as_words(columns[strip])) for cosine in self.cosines],
                [other.against(columns[strip]) for other in self._others],
            )
            for strip in slices(len(columns), _WALKS_AT_ONCE)
        ]

        def fill(rows: Batch, out: Array) -> None:
            for band in slices(len(rows), _WALKS_AT_ONCE):
                items = rows[band]
                walks = [cosine.partner_walks(as_words(items)) for cosine in self.cosines]
                for strip, cosine_blocks, other_fills in strips:
                    cells = out[band, strip]
                    for part in slices(len(cells), _CELLS_IN_CACHE // cells.shape[1]):
                        by_cosine = zip(cosine_blocks, walks, strict=True)
                        terms = [block(row_walks, part) for block, row_walks in by_cosine]
                        for fill_other in other_fills:
                            scores = np.empty(cells[part].shape)
                            fill_other(items[part], scores)
                            terms.append(np.fmax(scores, 0, out=scores))
                        cells[part] = self._formula(*terms)

        return fill

    def fewest_rows(self, rows: Batch, columns: Batch) -> int:
        # The least height of a block, over which its fixed costs are spread.
        return 64

    def shortlister(self, candidates: Batch) -> Callable[[Batch, int, Array | None], Array]:
        """Return a function that picks the candidates likely to be among a query's `k` best.

        It favours those whose senses the query's own walk visits most. It takes a batch of one
        query and any `barred` positions, and returns positions in `candidates`, in rising order.
        """
        # For each sense of a candidate: its concept, its share of the word, and the candidate.
        starts, concepts, shares = sense_shares(as_words(candidates))
        candidate = owners(np.diff(starts))
        walker = self.cosines[0].walker

        def shortlist(query: Batch, k: int, barred: Array | None) -> Array:
            walk = walker(as_words(query)).vectors
            visits = np.bincount(walk.features, walk.values, walker.concept_count)
            promise = np.bincount(candidate, shares * visits[concepts], len(candidates))
            # -1 rules a candidate out: an unknown one, which has no senses, or a barred one.
            promise[starts[1:] == starts[:-1]] = -1
            if barred is not None:
                promise[barred] = -1
            order = np.argsort(-promise, kind="stable")[: np.count_nonzero(promise >= 0)]
            return np.sort(order[: _FEWEST_SHORTLISTED + _SHORTLISTED_FOR_EACH * k])

        return shortlist
