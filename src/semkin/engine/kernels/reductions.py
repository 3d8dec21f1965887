"""Kernels that reduce groups of rows of a score matrix to one row each: their best or their mean.

`scores` and `out` are flat matrices with `width` columns. Each row of `groups` lists some rows of
`scores`, with their weights. NaN marks an incomparable pair. A *merit* is a score with its sign
turned, if need be, so that larger is better.
"""

from math import inf, nan

from semkin.engine.arrays import Csr
from semkin.engine.kernels.dispatch import In, Kernel, Out, like


@Kernel
def best_of_rows(scores: In, width: int, groups: Csr, sign: float, out: Out) -> None:
    """For each group and column, the largest score, or with `sign` -1 the smallest.

    The result is NaN only where every score of the group is.
    """
    indptr, members, _ = groups
    direction = like(scores, sign)  # `like` casts a number to the array's type.
    for group in range(len(indptr) - 1):
        rows = members[indptr[group] : indptr[group + 1]]
        if width == 1:  # One column needs no slices.
            top = like(scores, -inf)
            for row in rows:
                merit = scores[row] * direction
                top = merit if merit > top else top
            out[group] = top * direction if top > -inf else nan
            continue
        best = out[group * width : (group + 1) * width]
        for column in range(width):
            best[column] = -inf
        for row in rows:
            line = scores[row * width : (row + 1) * width]
            for column in range(width):
                merit = line[column] * direction
                best[column] = merit if merit > best[column] else best[column]
        for column in range(width):
            best[column] = best[column] * direction if best[column] > -inf else like(out, nan)


@Kernel
def mean_of_rows(scores: In, width: int, groups: Csr, worst: float, seen: Out, out: Out) -> None:
    """For each group and column, the weighted mean, in which NaN counts as `worst`.

    The result is NaN only where every score of the group is. To tell that, `seen` is working space
    for one row, and adds up the weights of the scores that are not NaN.
    """
    indptr, members, weights = groups
    for group in range(len(indptr) - 1):
        sums = out[group * width : (group + 1) * width]
        for column in range(width):
            sums[column] = seen[column] = 0.0
        total = 0.0
        for entry in range(indptr[group], indptr[group + 1]):
            line = scores[members[entry] * width : (members[entry] + 1) * width]
            weight = weights[entry]
            total += weight
            for column in range(width):
                score = line[column]  # Only NaN is unequal to itself.
                sums[column] += weight * (score if score == score else worst)
                seen[column] += weight if score == score else 0.0
        for column in range(width):
            sums[column] = sums[column] / total if seen[column] > 0 else nan


@Kernel
def cross_members(left_groups: Csr, right_groups: Csr, left: Out, right: Out) -> None:
    """For groups side by side, write every pair of their members to `left` and `right`.

    The groups `[1, 2]` and `[7, 8]` give `left = [1, 1, 2, 2]` and `right = [7, 8, 7, 8]`.
    """
    left_indptr, left_members, _ = left_groups
    right_indptr, right_members, _ = right_groups
    position = 0
    for pair in range(len(left_indptr) - 1):
        partners = right_members[right_indptr[pair] : right_indptr[pair + 1]]
        for member in left_members[left_indptr[pair] : left_indptr[pair + 1]]:
            for partner in partners:
                left[position] = member
                right[position] = partner
                position += 1
