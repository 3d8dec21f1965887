"""Reading chosen cells of a sparse matrix whose rows are short."""

import numpy as np

from semkin.engine.arrays import Array, Csr
from semkin.engine.kernels.dispatch import In, Kernel, Out


def cells(matrix: Csr, rows: Array, columns: Array) -> Array:
    """The result's cell `[i, j]` is `matrix[rows[i], columns[i, j]]`, or 0 if that is not
    stored."""
    values = np.zeros(columns.size)
    width = columns.shape[1]
    _read_cells(matrix, rows, width, columns.ravel(), values, steps=4 * columns.size)
    return values.reshape(columns.shape)


@Kernel
def _read_cells(matrix: Csr, rows: In, width: int, columns: In, values: Out) -> None:
    """Compare each stored entry of a row with each of the `width` columns that are asked of it."""
    indptr, indices, data = matrix
    for place in range(len(rows)):
        for entry in range(indptr[rows[place]], indptr[rows[place] + 1]):
            for cell in range(place * width, (place + 1) * width):
                if columns[cell] == indices[entry]:
                    values[cell] = data[entry]
