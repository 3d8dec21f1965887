"""Reduces texts' vectors to their leading singular vectors: exactly, or roughly for clusters.

`TermVectors` keeps its matrix X as sparse factors, whose product would be large. So both ways find
the eigenvectors of the Gram matrix X·Xᵀ from products with it. A *mix* is a column with a weight
for each text, and Xᵀ times a mix is a direction among the terms.

A *basis* holds such directions as two matrices: their rows for the terms, and their rows for the
words of the terms' glosses, or None. `texts.combined(mixes)` is Xᵀ·mixes in that form, and
`texts.times(*basis)` is X times a basis.

X's factors are `bag`, which has each text's weights of its terms, and `expansion`, which has each
term's weights of its gloss's words. `scales` brings each text's gloss vector to length 1, and
`share` is the part of a cosine that comes from the terms themselves.
"""

from dataclasses import replace

import numpy as np

from semkin.documents.methods.method import unit
from semkin.documents.methods.term_vectors import TermVectors
from semkin.engine.arrays import Array, spread
from semkin.engine.term_matrix import (
    Sparse,
    TermMatrix,
    by_row,
    kept_entries,
    row_sizes,
    rows_of,
    unit_rows,
    with_values,
)
from semkin.engine.threads import run_slices, slices
from semkin.verbs.run import Run

MOST_TEXTS_FITTED = 50_000
_MOST_TEXTS_SKETCHED = 20_000
_MOST_TEXTS_FOR_A_WHOLE_GRAM = 2500
_POWER_STEPS = 4
_SPARE_DIMS = 14
"""The last directions of a subspace iteration are the least exact, so it finds some to drop."""
_FAINT = 0.1
"""An entry below this part of its row's root mean square is left out of a large corpus."""
_COLUMNS_IN_A_TASK = 32
_TEXTS_IN_A_TASK = 1 << 16


def _gram_times(texts: TermVectors, mixes: Array) -> Array:
    """X·Xᵀ·mixes."""
    return texts.times(*texts.combined(mixes))


def _whitening(values: Array, vectors: Array, dims: int, noise: float) -> Array:
    """The `dims` leading eigenvectors of a matrix M, each over the root of its eigenvalue.

    For the result W, Wᵀ·M·W is the identity and W·Wᵀ is M's inverse on their span. So if M is the
    Gram matrix, W holds the mixes that give unit singular vectors.

    An eigenvalue below `noise` times the largest is taken for rounding, and dropped.
    """
    order = np.argsort(-values, kind="stable")[:dims]
    order = order[values[order] > values.max(initial=0) * noise]
    vectors = vectors[:, order]
    # A sign is arbitrary, so the largest entry is made positive on every machine.
    signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(len(order))])
    return np.asarray(vectors * (signs / np.sqrt(values[order])))


def exact_basis(texts: TermVectors, dims: int) -> tuple[Array, Array | None]:
    """The first `dims` singular vectors, or as many as the rank, for `TermVectors.times`."""
    texts = texts[spread(len(texts), MOST_TEXTS_FITTED)]
    count = len(texts)
    if count <= max(_MOST_TEXTS_FOR_A_WHOLE_GRAM, 4 * dims):
        gram = np.empty((count, count))
        for part in slices(count, 64):
            identity_columns = np.eye(count, part.stop - part.start, -part.start)
            gram[part] = _gram_times(texts, identity_columns).T
        values, vectors = np.linalg.eigh(gram)
    else:
        from scipy.sparse.linalg import LinearOperator, eigsh

        operator = LinearOperator(
            (count, count), lambda mix: _gram_times(texts, mix.reshape(-1, 1)), dtype=np.float64
        )
        values, vectors = eigsh(operator, dims, v0=np.random.default_rng(0).random(count))
    return texts.combined(_whitening(values, vectors, dims, 1e-13))


def rough_coordinates(texts: TermVectors, emphasis: Array, dims: int, run: Run) -> Array:
    """The texts as unit rows along nearly the first `dims` singular vectors of a sample of them.

    `emphasis` reweighs each term first.
    """
    expansion = texts.expansion and TermMatrix(
        _as_float32(texts.expansion.matrix), texts.expansion.keys
    )

    def reweighted(rows: slice | Array) -> TermVectors:
        """The vectors of some texts under `emphasis`, as unit rows in single precision."""
        matrix = rows_of(texts.bag.matrix, rows)
        matrix = unit_rows(matrix, matrix.data * emphasis[matrix.indices])
        if len(texts) > _MOST_TEXTS_FOR_A_WHOLE_GRAM:
            # After reweighing, half of the entries are so small that they only cost time.
            least = by_row(matrix, _FAINT / np.sqrt(np.maximum(row_sizes(matrix), 1)))
            matrix = kept_entries(matrix, matrix.data > least)
        bag = replace(texts.bag, matrix=matrix)
        # The scales are worked out in double precision, and only then is everything narrowed.
        scales = TermVectors.of(bag, texts.share, texts.expansion, run.threads).scales
        bag = replace(bag, matrix=_as_float32(bag.matrix))
        return TermVectors(bag, texts.share, expansion, scales.astype(np.float32))

    usable = np.flatnonzero(texts.bag.sizes)
    sample = reweighted(usable[spread(len(usable), _MOST_TEXTS_SKETCHED)])
    basis = _rough_basis(sample, dims, run)
    if len(sample) == len(texts):
        return unit(sample.times(*basis))
    points = np.empty((len(texts), basis[0].shape[1]), np.float32)

    def project(part: slice) -> None:
        points[part] = unit(reweighted(part).times(*basis))

    run_slices(project, len(texts), _TEXTS_IN_A_TASK, run.threads, bool(run.progress))
    return points


def _rough_basis(texts: TermVectors, dims: int, run: Run) -> tuple[Array, Array | None]:
    """Nearly `exact_basis`, by randomised subspace iteration.

    Random mixes are multiplied by the Gram matrix a few times, which turns them towards its
    leading eigenvectors. A mix's *image* is that product.
    """
    shape = len(texts), min(dims + _SPARE_DIMS, len(texts))
    images = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(_POWER_STEPS):
        mixes = _orthonormal(images)
        images = _images(texts, mixes, run)
    # Nyström's method takes the Gram matrix to be images·(mixesᵀ·images)⁻¹·imagesᵀ. That is
    # factor·factorᵀ, whose eigenpairs come from those of the small factorᵀ·factor.
    inverse_root = _whitening(*np.linalg.eigh(mixes.T @ images), images.shape[1], 1e-6)
    factor = images @ inverse_root
    values, rotation = np.linalg.eigh(factor.T @ factor)
    vectors = factor @ (rotation / np.sqrt(np.maximum(values, 1e-30)))
    return texts.combined(_whitening(values, vectors, dims, 1e-6).astype(np.float32))


def _images(texts: TermVectors, mixes: Array, run: Run) -> Array:
    """`_gram_times`, on threads."""
    images = np.empty_like(mixes)

    def multiply(part: slice) -> None:
        images[:, part] = _gram_times(texts, np.ascontiguousarray(mixes[:, part]))

    run_slices(multiply, mixes.shape[1], _COLUMNS_IN_A_TASK, run.threads)
    return images


def _orthonormal(columns: Array) -> Array:
    """A basis of the columns' span. This is many times quicker than a QR decomposition."""
    wide = columns.astype(np.float64)
    rotation = _whitening(*np.linalg.eigh(wide.T @ wide), columns.shape[1], 1e-12)
    return np.asarray(wide @ rotation, np.float32)


def _as_float32(matrix: Sparse) -> Sparse:
    return with_values(matrix, matrix.data.astype(np.float32))
