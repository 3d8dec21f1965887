"""Finding the best texts for each of some queries, in an inverted index.

A query comes as the numbers of some lists of *entries*, each a term with a weight and a role. It is
answered in two steps.

- BM25, a term at a time: each posting adds weight times impact to its text's sum, and a heap keeps
  the best texts. As in the MaxScore method, texts that have only light terms are passed over.
- Reranking: the first hits gain a bonus for each *pair*, which is two neighbouring words of the
  query that the text has side by side too. They gain another for being like the very best hits,
  the *leaders*. That is a kind of pseudo-relevance feedback.

A *typed* term is one of the query's own words. A *block* is a stretch of consecutive texts. The
*lift* is a bonus for a query of one word, which keeps the texts that have it above those that have
only its relatives. `unsigned` marks an index as not negative, which makes compiled code faster.
"""

from typing import NamedTuple

from semkin.engine.arrays import Array, Csr
from semkin.engine.kernels.dispatch import In, Kernel, Out, Written, inlined, unsigned
from semkin.engine.kernels.heaps import is_worse, replace_worst
from semkin.engine.kernels.indexing import CONTENT, UNIT

TYPED, RESPELT, RELATED, MINOR = range(4)
"""The roles of a term: the query's own word, another spelling, a relative such as a synonym.

A minor term, such as `not`, adds to the score of a hit, but makes no text a hit. The roles are in
order, the best first, and the code compares them by number.
"""

LEADERS = 4
_LANE_BITS = 16
"""One integer holds a term's values in the vectors of all leaders, each in a *lane* of its bits.

So one multiplication and one addition serve the dot products with all of them. A dot
product is about `UNIT` squared at most, which fits in 15 bits, so no lane overflows into the next.
"""
_LANE_MASK = (1 << _LANE_BITS) - 1
_IS_TYPED = 1 << 15
"""The spare bit of the first lane, which flags the query's own terms."""
_LEAST_SCORE = 1e-30
"""The score of an empty place in the heap. It keeps out the texts whose sum is 0."""
_ROUNDING_MARGIN = 0.9999
"""Sums are in single precision, and so may come out a little above their bound.

So a bound rules texts out only if it is below this share of the heap's worst score.
"""
_COST_OF_A_SCATTERED_WRITE = 16
"""One write to a random place in an array takes as long as so many writes in a row."""


class Entries(NamedTuple):
    """List `i` has the entries from `starts[i]` to `starts[i + 1]`."""

    starts: Array
    terms: Array
    weights: Array
    roles: Array


class Vectors(NamedTuple):
    """Each text's tokens, and its vector of terms.

    A token is the number of a *form*, such as `jammed`, and each form has a term, such as `jam`.
    """

    starts: Array
    tokens: Array
    term_of_form: Array
    kind_of_term: Array
    values: Array
    """For each token, its term's value in the text's vector, or 0 if the term came earlier.

    The values are whole numbers, scaled so that a vector's length is `UNIT`.
    """
    shrinking: Array
    """For each text, a factor of up to 1 for its cosines. A short text has less."""


class Reranking(NamedTuple):
    """How many hits are reranked, the weights of the two bonuses, and a cap on each cosine."""

    depth: int
    pair_weight: float
    feedback_weight: float
    most_likeness: float


class Scratch(NamedTuple):
    """Working arrays that must start as 0. All but `sums` have a place for each term."""

    sums: Array
    """The score so far of each text of a block."""
    weights: Array
    """The term's weight in the query."""
    roles: Array
    followers: Array
    """The typed term that follows it in the query, plus 1 so that 0 is none."""
    stamps: Array
    """The rank, from 1, of the last hit that had its pair, so that no hit gains twice for it."""
    lanes: Array
    """Its values in the leaders' vectors, and the flag `_IS_TYPED`."""


class Room(NamedTuple):
    """Working arrays that may start with any values."""

    terms: Array
    """The query's distinct terms. The next three arrays have a place for each of them."""
    firsts: Array
    stops: Array
    """A term's postings in the present block run from its first to its stop."""
    ends: Array
    """Where all its postings end."""
    texts: Array
    scores: Array
    """With `texts`, a heap of the best texts so far, which has the worst of them on top."""
    votes: Array
    """How much each leader counts."""


@inlined
def _gather_terms(entries: Entries, lists: In, weights: Out, terms: Out, roles: Out) -> int:
    """Write the distinct terms of a query's lists to `terms`, heaviest first, and count them.

    Each term gets the sum of its entries' weights in `weights`, and their best role in `roles`.
    """
    starts, entry_terms, entry_weights, entry_roles = entries
    count = 0
    for number in lists:
        for entry in range(starts[number], starts[number + 1]):
            term = entry_terms[entry]
            if not weights[term]:  # Weights start as 0, so the term is new.
                terms[count] = term
                roles[term] = MINOR
                count += 1
            weights[term] += entry_weights[entry]
            roles[term] = min(roles[term], entry_roles[entry])
    for place in range(1, count):  # Insertion sort
        term = terms[place]
        while place and weights[terms[place - 1]] < weights[term]:
            terms[place] = terms[place - 1]
            place -= 1
        terms[place] = term
    return count


@inlined
def _add_postings(
    texts: In, impacts: In, first: int, last: int, base: int, weight: float, lift: float, sums: Out
) -> int:
    """Add a term's postings from `first` on to the sums of the block that starts at text `base`.

    Each adds `lift + weight * impact`. The postings are in the order of their texts, so this stops
    at the first that lies past the block, and returns it, or else `last`, where the postings end.
    """
    entry = first
    end = base + len(sums)
    while entry < last and texts[unsigned(entry)] < end:
        sums[unsigned(texts[unsigned(entry)] - base)] += lift + weight * impacts[unsigned(entry)]
        entry += 1
    return entry


@inlined
def _offer_to_heap(
    texts: In, base: int, allowed: In, sums: Out, heap_texts: Out, heap_scores: Out
) -> None:
    """Put into the heap those of `texts` that are allowed and beat its worst.

    A sum that reaches the heap's worst is set to 0, so that no other term offers that text again.
    """
    floor = heap_scores[0]  # The heap's worst is on top.
    for entry in range(len(texts)):
        text = texts[entry]
        score = sums[unsigned(text - base)]
        if score >= floor:
            sums[unsigned(text - base)] = 0
            if is_worse(floor, heap_texts[0], score, text) and (not len(allowed) or allowed[text]):
                replace_worst(heap_texts, heap_scores, len(heap_texts), text, score)
                floor = heap_scores[0]


@inlined
def _sum_and_select(
    postings: Csr, runs: Csr, terms: In, lift: float, allowed: In, scratch: Scratch, room: Room
) -> None:
    """Sum each text's score for `terms`, and keep the best texts in the heap of `room`.

    The texts are taken in blocks, so that their sums stay in the cache. A text gains `lift` for
    each typed or respelt term that it has. `terms` come heaviest first. `postings` and `runs`
    are as in `rank_texts`.
    """
    starts, posted, impacts = postings
    run_starts, run_posted, run_impacts = runs
    sums, weights, roles, _, _, _ = scratch
    _, firsts, stops, ends, texts, scores, _ = room
    index_term_count = len(starts) - 1
    # Set each term's stop to its first posting, where the first block will start. Impacts are below
    # 1, so no text scores more than all weights and lifts together. If there is a lift, at most one
    # term is typed, and the sum starts with that term's lift.
    highest_score = lift
    postings_left = 0
    for place in range(len(terms)):
        term = terms[place]
        if term < index_term_count:
            stops[place] = starts[term]
            ends[place] = starts[term + 1]
        else:
            stops[place] = run_starts[term - index_term_count]
            ends[place] = run_starts[term - index_term_count + 1]
        highest_score += weights[term] + lift * (roles[term] == RESPELT)
        postings_left += ends[place] - stops[place]

    base = 0
    while postings_left:
        # Add up the scores of the block of texts from `base` on.
        touched = 0
        for place in range(len(terms)):
            term = terms[place]
            term_texts = posted if term < index_term_count else run_posted
            term_impacts = impacts if term < index_term_count else run_impacts
            term_lift = lift * (roles[term] <= RESPELT)
            first = firsts[place] = stops[place]
            stops[place] = _add_postings(
                term_texts, term_impacts, first, ends[place], base, weights[term], term_lift, sums
            )
            touched += stops[place] - first

        # Offer each term's texts to the heap. A text that no earlier term offered lacks those
        # terms, and so scores `bound` at most.
        bound = highest_score
        for place in range(len(terms)):
            if bound < scores[0] * _ROUNDING_MARGIN:  # The other terms together are too light.
                break
            term = terms[place]
            if roles[term] != MINOR:
                term_texts = posted if term < index_term_count else run_posted
                _offer_to_heap(
                    term_texts[firsts[place] : stops[place]], base, allowed, sums, texts, scores
                )
                bound -= weights[term]

        # Clear the sums for the next block, in whichever way is quicker.
        if _COST_OF_A_SCATTERED_WRITE * touched > len(sums):
            for text in range(len(sums)):
                sums[text] = 0
        else:
            for place in range(len(terms)):
                term_texts = posted if terms[place] < index_term_count else run_posted
                for entry in range(firsts[place], stops[place]):
                    sums[unsigned(term_texts[unsigned(entry)] - base)] = 0
        base += len(sums)
        postings_left -= touched


@inlined
def _link_typed_terms(entries: Entries, lists: In, followers: Out, lanes: Out) -> None:
    """Flag the query's typed terms in `lanes`, and note in `followers` which comes after which."""
    starts, terms, _, roles = entries
    previous = -1  # No typed term yet
    for number in lists:
        for entry in range(starts[number], starts[number + 1]):
            if roles[entry] == TYPED:
                term = terms[entry]
                lanes[term] = _IS_TYPED
                if previous >= 0 and previous != term:
                    followers[previous] = term + 1
                previous = term


@inlined
def _mark_leaders(vectors: Vectors, leaders: In, lanes: Out, sign: int) -> None:
    """Add the leaders' vectors to the lanes of their terms or, if `sign` is -1, take them out."""
    starts, tokens, term_of_form, _, values, _ = vectors
    for lane in range(len(leaders)):
        factor = sign << _LANE_BITS * lane  # Multiplying by this shifts a value into the lane.
        text = leaders[lane]
        for token in range(unsigned(starts[text]), unsigned(starts[text + 1])):
            lanes[unsigned(term_of_form[unsigned(tokens[token])])] += factor * values[token]


@inlined
def _rerank(
    vectors: Vectors, reranking: Reranking, scratch: Scratch, texts: Out, scores: Out, votes: Out
) -> None:
    """Add the two bonuses to the `scores` of some hits, which come best first, and sort again."""
    starts, tokens, term_of_form, kinds, values, shrinking = vectors
    _, pair_weight, feedback_weight, most_likeness = reranking
    _, weights, _, followers, stamps, lanes = scratch
    leader_count = min(LEADERS, len(texts))
    best_score = scores[0]
    all_votes = 0.0
    for lane in range(leader_count):
        share = scores[lane] / best_score
        votes[lane] = share * share * share * share  # A leader well behind the best has little say.
        all_votes += votes[lane]
    _mark_leaders(vectors, texts[:leader_count], lanes, 1)
    for place in range(len(texts)):
        # One pass over a hit's tokens finds its dot products with the leaders, and its pairs.
        text = texts[place]
        products = 0  # A dot product in each lane
        weight_of_pairs = 0.0
        stop = starts[text + 1]
        for token in range(starts[text], stop):
            term = term_of_form[unsigned(tokens[unsigned(token)])]
            term_lanes = lanes[unsigned(term)]
            products += (term_lanes & ~_IS_TYPED) * values[unsigned(token)]
            if term_lanes & _IS_TYPED and followers[term] and stamps[term] != place + 1:
                following = token + 1  # The next word that is no stop word.
                while following < stop and kinds[term_of_form[tokens[following]]] != CONTENT:
                    following += 1
                if following < stop and term_of_form[tokens[following]] + 1 == followers[term]:
                    stamps[term] = place + 1
                    weight_of_pairs += min(weights[term], weights[followers[term] - 1])
        # Add up the hit's capped cosines with the leaders, weighted by their votes.
        likeness = 0.0
        for lane in range(leader_count):
            scale = shrinking[text] * shrinking[texts[lane]] / (UNIT * UNIT)
            product = products >> _LANE_BITS * lane & _LANE_MASK
            likeness += votes[lane] * min(product * scale, most_likeness)
        scores[place] += (
            pair_weight * weight_of_pairs + feedback_weight * best_score * likeness / all_votes
        )
    _mark_leaders(vectors, texts[:leader_count], lanes, -1)
    _insertion_sort(texts, scores)


@inlined
def _insertion_sort(texts: Out, scores: Out) -> None:
    """Put the best first."""
    for place in range(1, len(texts)):
        text = texts[place]
        score = scores[place]
        while place and is_worse(scores[place - 1], texts[place - 1], score, text):
            texts[place] = texts[place - 1]
            scores[place] = scores[place - 1]
            place -= 1
        texts[place] = text
        scores[place] = score


@inlined
def _sort_heap(texts: Out, scores: Out) -> int:
    """Sort the heap with the best first, and return how many texts it holds."""
    filled = 0
    for last in range(len(texts) - 1, -1, -1):
        text = texts[0]
        score = scores[0]
        # The heap shrinks by its last place, and its worst text moves there.
        replace_worst(texts, scores, last, texts[last], scores[last])
        texts[last] = text
        scores[last] = score
        filled += text >= 0  # An empty place has the text -1.
    return filled


@Kernel
def rank_texts(
    postings: Csr,
    runs: Csr,
    vectors: Vectors,
    reranking: Reranking,
    entries: Entries,
    query_starts: In,
    all_lists: In,
    allowed: In,
    scratch: Written[Scratch],
    room: Written[Room],
    found_texts: Out,
    found_scores: Out,
) -> None:
    """Fill a row of `found_texts` and `found_scores` for each query, as far as it has hits.

    Query `q` has the lists `all_lists[query_starts[q] : query_starts[q + 1]]` of `entries`.
    `postings` has a row for each term, with its texts and their impacts, which are below 1. `runs`
    has the same for the terms that are numbered after those, which stand for several words in a
    row. `allowed` is a mask of the texts, or empty for all of them. The two results are flat, with
    their rows end to end.
    """
    _, weights, roles, followers, stamps, lanes = scratch
    all_terms, _, _, _, texts, scores, votes = room
    most_reranked, _, _, _ = reranking
    k = len(found_texts) // (len(query_starts) - 1)
    for query in range(len(query_starts) - 1):
        lists = all_lists[query_starts[query] : query_starts[query + 1]]
        terms = all_terms[: _gather_terms(entries, lists, weights, all_terms, roles)]
        typed_count = 0
        weight_of_relatives = 0.0
        for term in terms:
            typed_count += roles[term] == TYPED
            weight_of_relatives += weights[term] * (roles[term] == RELATED)
        # Texts that have a query's only word stand above all that have just its relatives.
        lift = weight_of_relatives if typed_count <= 1 else 0.0
        # Empty the heap.
        for place in range(len(texts)):
            texts[place] = -1
            scores[place] = _LEAST_SCORE
        _sum_and_select(postings, runs, terms, lift, allowed, scratch, room)
        filled = _sort_heap(texts, scores)

        depth = min(most_reranked, filled)
        if depth and typed_count > 1:
            _link_typed_terms(entries, lists, followers, lanes)
            _rerank(vectors, reranking, scratch, texts[:depth], scores[:depth], votes)
        for term in terms:  # The next query needs these to be 0 again.
            weights[term] = 0
            followers[term] = 0
            stamps[term] = 0
            lanes[term] = 0
        for place in range(min(k, filled)):
            found_texts[query * k + place] = texts[place]
            found_scores[query * k + place] = scores[place]
