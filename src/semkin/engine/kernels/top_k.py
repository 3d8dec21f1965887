"""Finding the `k` best scores in each row of a matrix, with a heap for each row.

NumPy's partition would do, but it is slow on scores with many ties.
"""

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.kernels.dispatch import In, Kernel, Out
from semkin.engine.kernels.heaps import replace_worst


def best_columns(scores: Array, k: int, sign: float = 1.0) -> tuple[Array, Array]:
    """The columns and scores of each row's `k` largest scores, or with `sign` -1 its smallest.

    The best comes first, and of equal scores the earlier column. -1 and NaN pad a row with too few.
    """
    height, width = scores.shape
    columns = np.full((height, k), -1, np.int64)
    merits = np.full((height, k), -np.inf)
    flat = scores.reshape(-1)
    _fill_heaps(flat, width, sign, k, merits.reshape(-1), columns.reshape(-1), steps=scores.size)
    order = np.lexsort((columns, -merits))
    columns = np.take_along_axis(columns, order, 1)
    merits = np.take_along_axis(merits, order, 1)
    return columns, np.where(columns < 0, np.nan, merits * sign)


@Kernel
def _fill_heaps(scores: In, width: int, sign: float, k: int, merits: Out, columns: Out) -> None:
    """Leave each row's best in its `k` cells of `merits` and `columns`, as a heap.

    A merit is a score times `sign`, so larger is better. A heap's first entry is its worst.
    """
    for row in range(len(merits) // k):
        line = scores[row * width : (row + 1) * width]
        heap = merits[row * k : (row + 1) * k]
        places = columns[row * k : (row + 1) * k]
        floor = heap[0]
        for column in range(width):
            merit = line[column] * sign
            if merit > floor:
                replace_worst(places, heap, k, column, merit)
                floor = heap[0]
