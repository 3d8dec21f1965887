"""Products of sparse matrices, where only a sum or a count is wanted and SciPy would build it all.

`texts` has a row of term weights for each text, and `expansion` a row of *features* for each term,
such as the words that define it. Their product has some twenty times as many entries as `texts`.
"""

from semkin.engine.arrays import Csr
from semkin.engine.kernels.dispatch import In, Kernel, Out, unsigned


@Kernel
def squared_lengths(texts: Csr, expansion: Csr, sums: Out, out: Out) -> None:
    """The squared length of each row of the product. `sums` holds a 0 for each feature."""
    starts, terms, weights = texts
    feature_starts, features, values = expansion
    for row in range(len(out)):
        total = 0.0
        for entry in range(starts[row], starts[row + 1]):
            term = terms[entry]
            weight = weights[entry]
            growth = 0.0
            for link in range(unsigned(feature_starts[term]), unsigned(feature_starts[term + 1])):
                feature = unsigned(features[link])
                old = sums[feature]
                added = weight * values[link]
                sums[feature] = old + added
                growth += added * (old + old + added)  # By so much the sum's square grows.
            total += growth
        for term in terms[starts[row] : starts[row + 1]]:
            for link in range(unsigned(feature_starts[term]), unsigned(feature_starts[term + 1])):
                sums[unsigned(features[link])] = 0.0
        out[row] = total


@Kernel
def count_rows(texts: Csr, expansion: Csr, last_rows: Out, counts: Out) -> None:
    """How many rows of the product have each feature. `last_rows` starts as -1 for each."""
    starts, terms, _ = texts
    feature_starts, features, _ = expansion
    for row in range(len(starts) - 1):
        for term in terms[starts[row] : starts[row + 1]]:
            for link in range(unsigned(feature_starts[term]), unsigned(feature_starts[term + 1])):
                feature = unsigned(features[link])
                counts[feature] += last_rows[feature] != row
                last_rows[feature] = row


@Kernel
def add_rows(matrix: Csr, rows: In, weights: In, out: Out) -> None:
    """Add a weighted sum of rows to a dense vector. SciPy would first copy the rows."""
    starts, columns, values = matrix
    for place in range(len(rows)):
        row = rows[place]
        weight = weights[place]
        for entry in range(unsigned(starts[row]), unsigned(starts[row + 1])):
            out[unsigned(columns[entry])] += weight * values[entry]


@Kernel
def dot_rows(matrix: Csr, rows: In, vector: In, out: Out) -> None:
    """The product of each of these rows with a dense vector."""
    starts, columns, values = matrix
    for place in range(len(rows)):
        row = rows[place]
        total = 0.0
        for entry in range(unsigned(starts[row]), unsigned(starts[row + 1])):
            total += values[entry] * vector[unsigned(columns[entry])]
        out[place] = total
