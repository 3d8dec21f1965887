"""Ridge regression from texts' vectors to a 1 for the right concept and a 0 for each other one.

Both solvers work on the dual problem, which has an unknown for each text (Saunders et al. 1998).
Each also scores some of the texts as if it had not seen them, which is what calibration needs.
Those unknowns are the *duals*: a concept's weights are the sum of the texts' vectors, each times
its dual. The weights have a column for each concept, and a *block* is a slice of those columns.

`Features` keeps the vectors as a product of two matrices. `atoms` has a row for each text and a
column for each thing that texts have, such as a word. `meanings` has a row for each atom and a
column for each feature, which is known by a hash, its *key*. `features.times(weights)` gives the
texts' scores, and `features.weighted_sums(duals)` gives the weights.

The duals solve `(products + PENALTY * I) @ duals = targets`, where `products` has the dot product
of each two texts' vectors, and the *targets* are the 1s and 0s.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_solve, cholesky
from scipy.linalg.blas import ssyrk
from scipy.linalg.lapack import strtri
from scipy.sparse import hstack
from scipy.sparse.linalg import LinearOperator, cg

from semkin.engine.arrays import Array, places_of
from semkin.engine.term_matrix import Sparse, TermMatrix, kept_entries, places_in, summed
from semkin.engine.threads import in_order, slices
from semkin.linking.examples.features import Features

PENALTY = 0.3
MOST_TEXTS_SOLVED_EXACTLY = 6_000
LEAST_WEIGHT = 0.01
"""Smaller weights are dropped. Most weights are that small, and they change few answers."""
_COLUMNS_AT_ONCE = 64
_ROWS_IN_A_BAND = 512
# For `_solve_by_blocks`: how many *rivals*, here texts of other concepts, a block learns from, and
# when its solver stops.
_FEWEST_RIVALS = 5_000
_RIVALS_FOR_AN_EXAMPLE = 3
_TOLERANCE = 0.05
_MOST_STEPS = 40
_SHARE_OF_A_DENSE_FEATURE = 1 / 20
"""For `_inner_products`: a feature is common if more than this share of the texts have it."""


class Ridge(NamedTuple):
    keys: Array
    """The keys of the features that have a weight."""
    weights: Sparse
    """A row for each of these, and a column for each concept."""
    held_out: Array
    """The scores of the last texts, by a model that did not learn from them."""
    left_out_singly: bool
    """True if that model lacked only the text that it scored; false if it lacked all of them."""


def fit_ridge(features: Features, columns: Array, held_count: int, workers: int | None) -> Ridge:
    """Fit the regression, and score the last `held_count` texts as if they were unseen.

    `columns` has the concept of each text, numbered from 0 with none unused.
    """
    is_small = len(features) <= MOST_TEXTS_SOLVED_EXACTLY
    solve = _solve_exactly if is_small else _solve_by_blocks
    blocks, held_out = solve(features, columns, held_count, workers)
    weights = hstack(blocks, format="csr")
    used = places_of(np.diff(weights.indptr))  # The features that kept any weight.
    return Ridge(features.meanings.keys[used], weights[used], held_out, is_small)


def _targets(columns: Array, block: slice) -> Array:
    """A matrix of texts by the block's concepts, with a 1 under each text's own concept."""
    return np.equal.outer(columns, np.arange(block.start, block.stop)).astype(np.float32)


def _pruned(weights: Array, rows: Array, height: int) -> Sparse:
    """The weights that are large enough to keep, as a sparse matrix of `height` rows.

    Row `i` of `weights` becomes row `rows[i]`.
    """
    cells = places_of(np.abs(weights.ravel()) >= LEAST_WEIGHT)
    features, columns = divmod(cells, weights.shape[1])
    return summed(rows[features], columns, weights.ravel()[cells], (height, weights.shape[1]))


def _solve_exactly(
    features: Features, columns: Array, held_count: int, workers: int | None
) -> tuple[list[Sparse], Array]:
    """Solve by Cholesky's method. Return blocks of columns of the weights, and the held-out scores.

    Leaving one text out has a closed form here (Allen 1974): the text's score is then its target,
    less its dual over its entry on the diagonal of the inverse of `products`.
    """
    products = _inner_products(features.vectors())
    products[np.diag_indices(len(features))] += PENALTY
    factor = cholesky(products, lower=True, overwrite_a=True, check_finite=False)
    width = int(columns.max()) + 1
    targets = _targets(columns, slice(0, width))
    duals = cho_solve((factor, True), targets, check_finite=False)

    # The inverse's diagonal is the sum of squares of each column of the factor's inverse. For the
    # last texts, it is enough to invert the factor's last rows and columns, which `strtri` does.
    held = slice(len(features) - held_count, None)
    corner, _ = strtri(factor[held, held], lower=True)
    held_out = targets[held] - duals[held] / (corner**2).sum(axis=0)[:, None]
    rows = np.arange(len(features.meanings.keys))

    def weights(block: slice) -> Sparse:
        return _pruned(features.weighted_sums(duals[:, block]), rows, len(rows))

    return list(in_order(weights, slices(width, _COLUMNS_AT_ONCE), workers)), held_out


def _inner_products(vectors: TermMatrix) -> Array:
    """The dot product of each two vectors. Only the lower triangle is complete.

    Common features are multiplied as a dense matrix, and the rest as a sparse one.
    """
    matrix = vectors.matrix
    frequencies = vectors.frequencies()
    is_common = frequencies > _SHARE_OF_A_DENSE_FEATURE * len(vectors)
    rare = kept_entries(matrix, ~is_common[matrix.indices])
    upper_triangle = np.zeros((len(vectors), len(vectors)), np.float32)
    for band in slices(len(vectors), _ROWS_IN_A_BAND):
        upper_triangle[band, band.start :] = (rare[band] @ rare[band.start :].T).toarray()
    products = upper_triangle.T  # In Fortran's order, which LAPACK takes without a copy.
    if not is_common.any():
        return np.asarray(products)
    common = vectors.over(vectors.keys[is_common]).toarray().T
    # `ssyrk` adds `common.T @ common` to the lower triangle, in place.
    return np.asarray(ssyrk(1, common, beta=1, c=products, trans=1, lower=1, overwrite_c=1))


def _solve_by_blocks(
    features: Features, columns: Array, held_count: int, workers: int | None
) -> tuple[list[Sparse], Array]:
    """As `_solve_exactly`, but roughly: by conjugate gradients, for a block of concepts at a time.

    A block learns from its own texts and from the others that are most like them. It is solved
    without the held-out texts first, and from there with them.
    """
    first_held = len(features) - held_count
    held = features.of_texts(np.arange(first_held, len(features)))
    keys = features.meanings.keys

    def solve(block: slice) -> tuple[Sparse, Array]:
        rows = _rows_to_learn_from(features, columns, block)
        taught = features.of_texts(rows)
        used = taught.meanings.keys
        targets = _targets(columns[rows], block)
        duals = _duals(taught, targets, rows < first_held, np.zeros_like(targets))
        # Score the held-out texts by only those features that this block has weights for.
        held_features = Features(held.atoms, TermMatrix(held.meanings.over(used), used))
        held_out = held_features.times(taught.weighted_sums(duals))
        duals = _duals(taught, targets, np.ones(len(rows), bool), duals)
        places = places_in(keys, used)
        return _pruned(taught.weighted_sums(duals), places, len(keys)), held_out

    solved = list(in_order(solve, slices(int(columns.max()) + 1, _COLUMNS_AT_ONCE), workers))
    return [weights for weights, _ in solved], np.hstack([scores for _, scores in solved])


def _rows_to_learn_from(features: Features, columns: Array, block: slice) -> Array:
    """The texts of a block's concepts, and those nearest to the centroid of any of them."""
    in_block = places_of((block.start <= columns) & (columns < block.stop))
    count = len(in_block) + max(_RIVALS_FOR_AN_EXAMPLE * len(in_block), _FEWEST_RIVALS)
    if count >= len(features):
        return np.arange(len(features))
    shape = len(features), block.stop - block.start
    members = summed(
        in_block, columns[in_block] - block.start, np.ones(len(in_block), np.float32), shape
    )
    centroids = (members.T.tocsr() @ features.atoms.matrix) @ features.meanings.matrix
    lengths = np.sqrt(centroids.power(2).sum(axis=1)).clip(1e-9)
    nearness = (features.times(centroids.T.toarray(order="C")) / lengths).max(axis=1)
    nearness[in_block] = np.inf  # The block's own texts are always chosen.
    return np.sort(np.argpartition(-nearness, count)[:count])


def _duals(features: Features, targets: Array, is_used: Array, start: Array) -> Array:
    """Solve for the duals of all columns at once, by conjugate gradients from `start`.

    Only the texts that are `is_used` take part. The others' duals must start at 0, and stay there.
    """
    mask = is_used[:, None]

    def product(flat: Array) -> Array:
        duals = flat.reshape(targets.shape)
        return np.ravel(features.times(features.weighted_sums(duals)) * mask + PENALTY * duals)

    system = LinearOperator((targets.size, targets.size), product, dtype=np.float32)
    wanted = (targets * mask).ravel()
    duals, _ = cg(system, wanted, start.ravel(), rtol=_TOLERANCE, maxiter=_MOST_STEPS)
    return np.asarray(duals, np.float32).reshape(targets.shape)
