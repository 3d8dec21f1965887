"""Kernels that worsen the score of two senses when either is a rare sense of its word.

A sense's *discount* is the share of a score that it keeps, above 0 and at most 1. A pair's two
discounts are multiplied first, so that swapping the sides gives the same result to the last bit.
"""

from typing import Any

from semkin.engine.arrays import Csr
from semkin.engine.kernels.dispatch import In, Kernel, Out, inlined, like, unsigned


@inlined
def discounted(score: Any, discount: Any, worst: Any) -> Any:
    """A similarity falls towards its worst score, and a distance rises towards its own."""
    return worst + (score - worst) * discount


@Kernel
def discount_block(rows: In, columns: In, worst: float, scores: Out) -> None:
    """Discount a flat matrix of `scores` in place, given each row's and column's discount."""
    width = len(columns)
    typed_worst = like(scores, worst)
    for row in range(len(rows)):
        line = scores[row * width : (row + 1) * width]
        row_discount = rows[row]
        for column in range(width):
            line[column] = discounted(line[column], row_discount * columns[column], typed_worst)


@Kernel
def discount_pairs(left_groups: Csr, right_groups: Csr, worst: float, scores: Out) -> None:
    """Discount in place the scores of all pairs of senses, for words side by side.

    Each row of a `Csr` is a word, and its data are the discounts of the word's senses. `scores` has
    each left sense with each right sense in turn, one pair of words after another.
    """
    left_indptr, _, left = left_groups
    right_indptr, _, right = right_groups
    position = 0
    for pair in range(len(left_indptr) - 1):
        partners = right[right_indptr[pair] : right_indptr[pair + 1]]
        for left_discount in left[left_indptr[pair] : left_indptr[pair + 1]]:
            for right_discount in partners:
                cell = unsigned(position)
                scores[cell] = discounted(scores[cell], left_discount * right_discount, worst)
                position += 1
