"""The loops of the search for near-duplicates. `documents/duplicates/buckets.py` has the method.

A text's vector has two parts: the *plain* one of its terms, which gives `share` of a score, and
the *expanded* one of their glosses. `count_columns` and `copy_ranked` sort out the rarest terms,
`extend_paths` puts texts in buckets by those, and `join` scores the texts that share a bucket.

`texts` is a matrix with a unit row for each text. Terms are numbered by *rank*, rarest first, and
each row is sorted by that. A term's *gloss vector* is made of the words that define it, and its
columns are *features*. A text's expanded part is the weighted sum of its terms' gloss vectors.

A text's *reach* in a bucket is the length of its vector without the terms that it passed over on
the way there. Two texts score at most the product of their reaches. So one of the two must be
*strong*, with a reach of at least the threshold's square root; any other text is *weak*.
"""

from math import sqrt
from typing import NamedTuple

from semkin.engine.arrays import Array, Csr
from semkin.engine.kernels.dispatch import In, Kernel, Out, Written, inlined, unsigned

SIGNATURE_WORDS = 2
"""A text's *signature* is so many integers, or *words*, in which each of its terms sets a bit."""
_BITS_IN_A_WORD = 62
BIT_CODES = 67
"""No two bits of a word leave the same remainder when divided by this. So `bit % BIT_CODES` numbers
a bit, with no need for a logarithm."""
_CANCELLED = 1e-15
"""A difference of two weights that is only rounding."""
_TIE = 1e-12
"""Scores that differ by no more than this are equal."""
_NO_TERM = 2**31 - 1
"""Stands for the term after a row's last, and sorts after every real one."""


class Paths(NamedTuple):
    """Each path is a text, and a choice of its first few terms that another text might share.

    The other text is taken to lack the terms that the path passed over.
    """

    rows: Array
    nexts: Array
    """The entry of the matrix of texts at which the path goes on."""
    plain: Array
    """The squared length of the plain part, without the terms that were passed over."""
    expanded: Array
    """Likewise, of the expanded part."""


class Expansion(NamedTuple):
    """The gloss vectors of the terms, and the factor that makes each text's sum a unit vector.

    The first three fields are a `Csr` with a row for each term. `scales` has the factors.
    """

    indptr: Array
    indices: Array
    data: Array
    scales: Array
    private: Array
    """For each term, its squared length in the features that no other term has."""


class Postings(NamedTuple):
    """Lists of texts with their reaches. List `i` is filled from `starts[i]` to `stops[i]`."""

    starts: Array
    stops: Array
    rows: Array
    reaches: Array


class Scratch(NamedTuple):
    """What `join` keeps from one call to the next. `met_by` starts as -1, and the rest as zeros."""

    met_by: Array
    """For each text, the last text that was compared with it."""
    signatures: Array
    """For each text, a Bloom filter of its terms."""
    masses: Array
    """For each bit of a signature, the squared weight of the current text's terms that set it."""
    weights: Array
    """The current text's weight for each term."""
    features: Array
    """A sum for each feature of the glosses."""
    side_terms: Array
    """Room for the terms in which two texts differ."""
    side_weights: Array


@Kernel
def count_columns(matrix: Csr, rows: In, counts: Out) -> None:
    """Add to `counts` how many of these rows have each column."""
    starts, columns, _ = matrix
    for row in rows:
        for entry in range(unsigned(starts[row]), unsigned(starts[row + 1])):
            counts[unsigned(columns[entry])] += 1


@Kernel
def copy_ranked(
    matrix: Csr, rows: In, ranks: In, factor: float, ends: Out, terms: Out, weights: Out
) -> None:
    """Copy rows to `terms` and `weights`, as their columns' ranks and their values times `factor`.

    Row `rows[i]` is written from `ends[i]` on, and `ends[i]` is then moved past it.
    """
    starts, columns, values = matrix
    for place in range(len(rows)):
        row = rows[place]
        end = ends[place]
        for entry in range(unsigned(starts[row]), unsigned(starts[row + 1])):
            terms[unsigned(end)] = ranks[unsigned(columns[entry])]
            weights[unsigned(end)] = factor * values[entry]
            end += 1
        ends[place] = end


@Kernel
def extend_paths(
    texts: Csr,
    expansion: Expansion,
    share: float,
    threshold: float,
    lone_count: int,
    paths: Paths,
    counts: Out,
    longer: Written[Paths],
    taken: Out,
) -> None:
    """Count each path's ways to go on and, if `taken` has room, list them.

    A way is the next shared term, or -1 for none. The first `lone_count` terms are in one text
    only, and so are never shared. A path passes over one term after another, until too little is
    left to reach the threshold.

    Each way's term goes to `taken`, and the path that it makes to `longer`. A caller first counts,
    with an empty `taken`, and then calls again with room for all.
    """
    starts, terms, weights = texts
    _, _, _, scales, private = expansion
    rows, nexts, plain, expanded = paths
    new_rows, new_nexts, new_plain, new_expanded = longer
    filled = 0
    for path in range(len(rows)):
        row = rows[path]
        plain_left = plain[path]
        expanded_left = expanded[path]
        filled_before = filled
        stop = starts[row + 1]
        # The extra entry `stop` is the way on which no further term is shared.
        for entry in range(nexts[path], stop + 1):
            if share * sqrt(plain_left) + (1 - share) * sqrt(expanded_left) < threshold:
                break
            term = terms[entry] if entry < stop else -1
            if term < 0 or term >= lone_count:
                if len(taken):
                    taken[filled] = term
                    new_rows[filled] = row
                    new_nexts[filled] = min(entry + 1, stop)
                    new_plain[filled] = plain_left
                    new_expanded[filled] = expanded_left
                filled += 1
            if term >= 0:
                square = weights[entry] ** 2
                plain_left = max(plain_left - square, 0.0)
                # Only its private features are surely lost: other terms may give the rest.
                expanded_left = max(expanded_left - square * scales[row] ** 2 * private[term], 0.0)
        counts[path] = filled - filled_before


@inlined
def _write_signature(texts: Csr, row: int, signatures: Out, masses: Out) -> None:
    """Set a bit for each of a text's terms, and note how much squared weight stands behind it."""
    starts, terms, values = texts
    for code in range(len(masses)):
        masses[code] = 0.0
    for entry in range(starts[row], starts[row + 1]):
        word = terms[entry] % SIGNATURE_WORDS
        bit = 1 << terms[entry] // SIGNATURE_WORDS % _BITS_IN_A_WORD
        signatures[row * SIGNATURE_WORDS + word] |= bit
        masses[word * BIT_CODES + bit % BIT_CODES] += values[entry] ** 2


@inlined
def _lacks_too_much(signatures: In, masses: In, row: int, other: int, most: float) -> bool:
    """Whether the signatures show that `other` lacks over `most` of the row's squared weight."""
    lacking = 0.0
    for word in range(SIGNATURE_WORDS):
        unshared_bits = signatures[unsigned(row * SIGNATURE_WORDS + word)]
        unshared_bits &= ~signatures[unsigned(other * SIGNATURE_WORDS + word)]
        while unshared_bits:
            lowest = unshared_bits & -unshared_bits
            lacking += masses[unsigned(word * BIT_CODES + lowest % BIT_CODES)]
            if lacking > most:
                return True
            unshared_bits -= lowest
    return False


@inlined
def _spread(texts: Csr, row: int, factor: float, weights: Out) -> None:
    """Write a text's weights, times `factor`, into a dense vector. A factor of 0 clears them."""
    starts, terms, values = texts
    for entry in range(unsigned(starts[row]), unsigned(starts[row + 1])):
        weights[unsigned(terms[entry])] = factor * values[entry]


@inlined
def _plain_cosine(texts: Csr, other: int, weights: In, most_unshared: float) -> float:
    """The cosine of `other` with the text that `_spread` wrote to `weights`.

    It stops early, with too low a result, once the terms that only `other` has weigh more than
    `most_unshared` in squares. Such a pair misses the threshold anyway.
    """
    starts, terms, values = texts
    cosine = 0.0
    unshared = 0.0
    for entry in range(unsigned(starts[other]), unsigned(starts[other + 1])):
        weight = weights[unsigned(terms[entry])]
        cosine += values[entry] * weight
        if weight == 0:
            unshared += values[entry] ** 2
            if unshared > most_unshared:
                break
    return cosine


@inlined
def _difference(texts: Csr, row: int, other: int, ratio: float, terms_out: Out, out: Out) -> int:
    """List the terms and weights of `row - ratio * other` that do not cancel. Return how many."""
    starts, terms, values = texts
    # Merge the two rows, which are sorted by term.
    left = starts[row]
    right = starts[other]
    left_stop = starts[row + 1]
    right_stop = starts[other + 1]
    count = 0
    while left < left_stop or right < right_stop:
        left_term = terms[unsigned(left)] if left < left_stop else _NO_TERM
        right_term = terms[unsigned(right)] if right < right_stop else _NO_TERM
        if left_term == right_term:
            weight = values[unsigned(left)] - ratio * values[unsigned(right)]
            left += 1
            right += 1
        elif left_term < right_term:
            weight = values[unsigned(left)]
            left += 1
        else:
            weight = -ratio * values[unsigned(right)]
            right += 1
        if abs(weight) > _CANCELLED:
            terms_out[count] = min(left_term, right_term)
            out[count] = weight
            count += 1
    return count


@inlined
def _squared_gloss_length(
    expansion: Expansion, terms: In, weights: In, count: int, sums: Out
) -> float:
    """The squared length of the weighted sum of the first `count` terms' gloss vectors.

    `sums` is working space with a zero for each feature. It is cleared as it is read, so a feature
    of several terms counts once, and the zeros are there for the next call.
    """
    starts, features, values, _, _ = expansion
    square = 0.0
    for place in range(count):
        for link in range(unsigned(starts[terms[place]]), unsigned(starts[terms[place] + 1])):
            sums[unsigned(features[link])] += weights[place] * values[link]
    for place in range(count):
        for link in range(unsigned(starts[terms[place]]), unsigned(starts[terms[place] + 1])):
            square += sums[unsigned(features[link])] ** 2
            sums[unsigned(features[link])] = 0.0
    return square


@inlined
def _expanded_cosine(
    texts: Csr, expansion: Expansion, row: int, other: int, scratch: Written[Scratch]
) -> float:
    """The cosine of two texts' gloss vectors, by the law of cosines.

    The length of each is known. The third side is `row - ratio * other`, in which the terms that
    the two texts share cancel, so that only a few glosses have to be added up.
    """
    starts, terms, values = texts
    gloss_starts, _, _, scales, _ = expansion
    _, _, _, weights, features, side_terms, side_weights = scratch
    # Any ratio gives the right result, but that of a shared term's two weights cancels the most.
    # Take the commonest shared term that has a gloss. `weights` holds the text `row`.
    ratio = 1.0
    for entry in range(starts[other + 1] - 1, starts[other] - 1, -1):
        term = terms[entry]
        if weights[term] and gloss_starts[term + 1] > gloss_starts[term]:
            ratio = weights[term] / values[entry]
            break
    count = _difference(texts, row, other, ratio, side_terms, side_weights)
    squared_side = _squared_gloss_length(expansion, side_terms, side_weights, count, features)
    row_length = 1 / scales[row]
    other_length = ratio / scales[other]
    return float((row_length**2 + other_length**2 - squared_side) / (2 * row_length * other_length))


@inlined
def _post(lists: Csr, row: int, postings: Written[Postings]) -> None:
    """Add a text to its list in each of its buckets. `lists` is as in `join`."""
    starts, list_of, reach_of = lists
    _, stops, posted, reaches = postings
    for place in range(starts[row], starts[row + 1]):
        home = list_of[place]
        posted[stops[home]] = row
        reaches[stops[home]] = reach_of[place]
        stops[home] += 1


@Kernel
def join(
    texts: Csr,
    expansion: Expansion,
    share: float,
    threshold: float,
    lists: Csr,
    postings: Written[Postings],
    scratch: Written[Scratch],
    first_row: int,
    last_row: int,
    keeps_all: bool,
    earlier: Out,
    later: Out,
    scores: Out,
) -> tuple[int, int]:
    """Score each row against the rows in its `lists`, and then post it there.

    A row of `lists` has the numbers of a text's lists in `postings`, and its reach in each. Lists
    `2b` and `2b + 1` hold the strong and the weak rows of bucket `b`. Unless `keeps_all`, a row
    with a match gives only its best one, and is not posted. The loop stops when the results might
    not fit, and returns the next row and the number of results.

    Result `i` is the pair of rows `earlier[i]` and `later[i]`, with the score `scores[i]`.
    """
    list_starts, list_of, reach_of = lists
    heads, stops, posted, reaches = postings
    met_by, signatures, masses, weights, _, _, _ = scratch
    # The expanded part gives at most 1, so the plain one must give this much.
    least_cosine = (threshold - (1 - share)) / share
    # A text with more squared weight than this in unshared terms cannot reach that cosine.
    most_unshared = 1 - least_cosine**2 + 1e-9
    count = 0
    for row in range(first_row, last_row):
        if count + row > len(scores):  # A row may match every row before it.
            return row, count
        first_result = count
        is_spread = False  # Whether `weights` holds this row, which is put off until it is needed.
        _write_signature(texts, row, signatures, masses)
        for place in range(list_starts[row], list_starts[row + 1]):
            home = list_of[place]
            # The product of the two reaches must come to the threshold, give or take rounding.
            least_reach = threshold / reach_of[place] - 1e-6
            strong_list = home & ~1
            # A strong row visits both lists of its bucket, and a weak row only the strong list.
            last_list = strong_list + (home == strong_list)
            for visited in range(strong_list, last_list + 1):
                for posting in range(unsigned(heads[visited]), unsigned(stops[visited])):
                    other = posted[posting]
                    if reaches[posting] < least_reach or met_by[unsigned(other)] == row:
                        continue
                    met_by[unsigned(other)] = row
                    if _lacks_too_much(signatures, masses, row, other, most_unshared):
                        continue
                    if not is_spread:
                        is_spread = True
                        _spread(texts, row, 1.0, weights)
                    cosine = _plain_cosine(texts, other, weights, most_unshared)
                    if cosine < least_cosine:
                        continue
                    score = share * cosine
                    if share < 1:
                        cosine = _expanded_cosine(texts, expansion, row, other, scratch)
                        score += (1 - share) * cosine
                    if score < threshold:
                        continue
                    if not keeps_all and count > first_result:
                        # Overwrite the row's one result if this is better, or ties and is earlier.
                        gain = score - scores[first_result]
                        if gain < -_TIE or (gain <= _TIE and other > earlier[first_result]):
                            continue
                        count = first_result
                    earlier[count] = other
                    later[count] = row
                    scores[count] = score
                    count += 1
        if is_spread:
            _spread(texts, row, 0.0, weights)
        if keeps_all or count == first_result:
            _post(lists, row, postings)
    return last_row, count
