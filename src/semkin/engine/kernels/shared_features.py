"""Kernels that compare sparse vectors by a sum over the features that both have.

A `rule` says what each shared feature adds: the `LEAST`, the `SUM` or the `PRODUCT` of its two
values, which are never negative. Two vectors that share no feature get NaN, which tells them from
two whose sum is 0.

For a block of a matrix, the column vectors come as `Postings`, an inverted index. It gives each
feature a *slot*: 0 if no column has the feature, up to `dense_count` if the feature has a dense row
with a cell for every column, and above that if it has a list of the columns that have it.
"""

from math import nan

from semkin.engine.arrays import Csr
from semkin.engine.kernels.dispatch import In, Kernel, Out, inlined, linear, unsigned
from semkin.engine.kernels.postings import Postings

ABSENT = -1.0
"""What a dense row holds for a column that lacks the feature."""
LEAST, SUM, PRODUCT = range(3)


@inlined
def _added(total: float, rule: int, x: float, y: float) -> float:
    """`total` plus what a shared feature with the values `x` and `y` adds. NaN counts as 0."""
    if rule == LEAST:
        term = min(x, y)
    elif rule == SUM:
        term = x + y
    else:
        term = x * y
    return (total if total == total else 0.0) + term


@Kernel
def sums_of_pairs(
    rule: int, left_vectors: Csr, left: In, right_vectors: Csr, right: In, marks: Out, sums: Out
) -> None:
    """Write the sum for each row that `left` lists with the row beside it in `right`.

    `marks` has a cell for each feature, and starts as zeros. The left vector marks each of its
    features with the position of its entry, plus one. A mark outside its entries is an earlier
    vector's.
    """
    left_indptr, left_features, left_values = left_vectors
    right_indptr, right_features, right_values = right_vectors
    for pair in range(len(left)):
        first = left_indptr[left[pair]]
        last = left_indptr[left[pair] + 1]
        if pair == 0 or left[pair] != left[pair - 1]:
            for entry in range(first, last):
                marks[left_features[unsigned(entry)]] = entry + 1
        total = nan
        for entry in range(right_indptr[right[pair]], right_indptr[right[pair] + 1]):
            mark = marks[right_features[unsigned(entry)]]
            if first < mark <= last:
                total = _added(total, rule, left_values[mark - 1], right_values[unsigned(entry)])
        sums[pair] = total


@Kernel
def sums_of_block(rule: int, vectors: Csr, rows: In, postings: Postings, sums: Out) -> None:
    """The sum for each vector of `rows` with each column of `postings`, as a flat block."""
    indptr, features, values = vectors
    width, dense_count, slot_of, dense, posting_indptr, posted_columns, posted_values = postings
    for row in range(len(rows)):
        line = sums[row * width : (row + 1) * width]
        for column in range(width):
            line[column] = nan
        for entry in range(indptr[rows[row]], indptr[rows[row] + 1]):
            slot = slot_of[features[entry]]
            x = values[entry]
            if 0 < slot <= dense_count:
                others = dense[(slot - 1) * width : slot * width]
                for column in range(width):
                    total = line[column]
                    y = others[column]
                    added = _added(total, rule, x, y)
                    line[column] = added if y != ABSENT else total
            else:
                columns = posted_columns[posting_indptr[slot] : posting_indptr[slot + 1]]
                others = posted_values[posting_indptr[slot] : posting_indptr[slot + 1]]
                for posting in range(len(columns)):
                    place = columns[posting]
                    line[place] = _added(line[place], rule, x, others[posting])


@Kernel
def products_of_block(vectors: Csr, rows: In, postings: Postings, sums: Out) -> None:
    """As `sums_of_block` under `PRODUCT`, for whole numbers, but adding to `sums`.

    Dense rows hold 0 for an absent feature, and there is no NaN. That is several times quicker.
    """
    indptr, features, values = vectors
    width, dense_count, slot_of, dense, posting_indptr, posted_columns, posted_values = postings
    for row in range(len(rows)):
        line = sums[row * width : (row + 1) * width]
        for entry in range(unsigned(indptr[rows[row]]), unsigned(indptr[rows[row] + 1])):
            slot = slot_of[features[entry]]
            x = values[entry]
            if 0 < slot <= dense_count:
                others = dense[(slot - 1) * width : slot * width]
                for column in range(width):
                    # This adds `others[column] * x`, without widening the type of `sums`.
                    line[column] = linear(sums, line[column], others[column], x)
            else:
                first = posting_indptr[slot]
                last = posting_indptr[slot + 1]
                for posting in range(unsigned(first), unsigned(last)):
                    line[posted_columns[posting]] += x * posted_values[posting]
