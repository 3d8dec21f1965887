"""The best texts for each of some queries: a sum over postings, then a closer look at the leaders.

A query is a run of entries, each of four numbers: a term, its weight, its role and a spare one.
"""

from typing import NamedTuple

from semkin.engine.arrays import Array, Csr
from semkin.engine.kernels.dispatch import In, Kernel, Out, Written, inlined, unsigned

ENTRY_SIZE = 4
TYPED, RELATED, MINOR = 0, 1, 2
"""The roles. A minor term adds to the score of a hit, but makes no text one."""

UNIT = 180
"""The greatest length of a text's vector of whole numbers. Its square fits in 15 bits."""
LANES = 4
"""How many of the best texts the others are compared with, at 16 bits of one integer each."""
_IS_TYPED = 1 << 15
"""The spare bit of the first lane."""
_LEAST_SCORE = 1e-30


class Queries(NamedTuple):
    starts: Array
    entries: Array


class Reranking(NamedTuple):
    """How many leaders get a closer look, and what their word order and likeness are worth."""

    depth: int
    pair_weight: float
    feedback_weight: float
    most_likeness: float


class Scratch(NamedTuple):
    """`sums` has a place for each text of a block, and the rest for each term. All start at 0."""

    sums: Array
    weights: Array
    roles: Array
    followers: Array
    stamps: Array
    lanes: Array


class Room(NamedTuple):
    """For one query: its terms, their postings in a block, a heap, and each leader's vote."""

    terms: Array
    firsts: Array
    stops: Array
    texts: Array
    scores: Array
    votes: Array


@inlined
def _is_worse(score: float, text: int, other_score: float, other_text: int) -> bool:
    return (score < other_score) | ((score == other_score) & (text > other_text))


@inlined
def _sift(texts: Out, scores: Out, size: int, text: int, score: float) -> None:
    """Put a text in the place of the heap's top, which is its worst."""
    node, child = 0, 1
    while child < size:
        left, right = unsigned(child), unsigned(min(child + 1, size - 1))
        child += _is_worse(scores[right], texts[right], scores[left], texts[left])
        worst = unsigned(child)
        if not _is_worse(scores[worst], texts[worst], score, text):
            break
        texts[unsigned(node)], scores[unsigned(node)] = texts[worst], scores[worst]
        node, child = child, 2 * child + 1
    texts[unsigned(node)], scores[unsigned(node)] = text, score


@inlined
def _gather(entries: In, weights: Out, terms: Out, roles: Out) -> int:
    """List a query's distinct terms, heaviest first, and give their number."""
    count = 0
    for entry in range(0, len(entries), ENTRY_SIZE):
        term = int(entries[entry])
        if not weights[term]:
            terms[count], roles[term] = term, MINOR
            count += 1
        weights[term] += entries[entry + 1]
        roles[term] = min(roles[term], int(entries[entry + 2]))
    for place in range(1, count):
        term = terms[place]
        while place and weights[terms[place - 1]] < weights[term]:
            terms[place] = terms[place - 1]
            place -= 1
        terms[place] = term
    return count


@inlined
def _add(
    postings: Csr, first: int, last: int, base: int, weight: float, lift: float, sums: Out
) -> int:
    """Add a term's postings as far as the block goes, and give the entry at which that is."""
    _, texts, impacts = postings
    entry, end = first, base + len(sums)
    while entry < last and texts[unsigned(entry)] < end:
        sums[unsigned(texts[unsigned(entry)] - base)] += lift + weight * impacts[unsigned(entry)]
        entry += 1
    return entry


@inlined
def _collect(texts: In, base: int, allowed: In, sums: Out, best: Out, scores: Out) -> None:
    """Offer texts to the heap. Those that it looks at lose their sums, so that none recurs."""
    floor = scores[0]
    for entry in range(len(texts)):
        text = texts[entry]
        score = sums[unsigned(text - base)]
        if score >= floor:
            sums[unsigned(text - base)] = 0
            if _is_worse(floor, best[0], score, text) and (not len(allowed) or allowed[text]):
                _sift(best, scores, len(best), text, score)
                floor = scores[0]


@inlined
def _sum_and_select(
    postings: Csr, terms: In, lift: float, allowed: In, scratch: Scratch, room: Room
) -> None:
    """Fill the heap. The texts are taken in blocks, so that their sums stay in the cache."""
    starts, posted, _ = postings
    sums, weights, roles, _, _, _ = scratch
    _, firsts, stops, texts, scores, _ = room
    total, left = lift, 0
    for place in range(len(terms)):
        term = terms[place]
        stops[place] = starts[term]
        total += weights[term]
        left += starts[term + 1] - starts[term]
    base = 0
    while left:
        touched = 0
        for place in range(len(terms)):
            term, first = terms[place], stops[place]
            own = lift * (roles[term] == TYPED)
            firsts[place] = first
            stops[place] = _add(postings, first, starts[term + 1], base, weights[term], own, sums)
            touched += stops[place] - first
        bound = total
        for place in range(len(terms)):
            if bound < scores[0] * 0.9999:  # The other terms together are too light.
                break
            if roles[terms[place]] != MINOR:
                _collect(posted[firsts[place] : stops[place]], base, allowed, sums, texts, scores)
                bound -= weights[terms[place]]
        if 16 * touched > len(sums):
            for text in range(len(sums)):
                sums[text] = 0
        else:
            for place in range(len(terms)):
                for entry in range(firsts[place], stops[place]):
                    sums[unsigned(posted[unsigned(entry)] - base)] = 0
        base, left = base + len(sums), left - touched


@inlined
def _link(entries: In, followers: Out, lanes: Out) -> None:
    """Flag each typed term, and give it the next one, plus 1 so that 0 is none."""
    previous = -1
    for entry in range(0, len(entries), ENTRY_SIZE):
        if entries[entry + 2] == TYPED:
            term = int(entries[entry])
            lanes[term] = _IS_TYPED
            if previous >= 0 and previous != term:
                followers[previous] = term + 1
            previous = term


@inlined
def _mark_leaders(vectors: Csr, leaders: In, lanes: Out, sign: int) -> None:
    starts, terms, values = vectors
    for lane in range(len(leaders)):
        factor, text = sign << 16 * lane, leaders[lane]
        for entry in range(unsigned(starts[text]), unsigned(starts[text + 1])):
            lanes[unsigned(terms[entry])] += factor * values[entry]


@inlined
def _rerank(
    vectors: Csr, reranking: Reranking, scratch: Scratch, texts: Out, scores: Out, votes: Out
) -> None:
    """Add what texts gain from the query's pairs of words, and from being like the leaders."""
    starts, terms, values = vectors
    _, pair_weight, feedback_weight, most_likeness = reranking
    _, weights, _, followers, stamps, lanes = scratch
    leader_count, top, total = min(LANES, len(texts)), scores[0], 0.0
    for lane in range(leader_count):
        share = scores[lane] / top
        votes[lane] = share * share * share * share
        total += votes[lane]
    _mark_leaders(vectors, texts[:leader_count], lanes, 1)
    for place in range(len(texts)):
        products, pairs, before = 0, 0.0, 0
        for entry in range(unsigned(starts[texts[place]]), unsigned(starts[texts[place] + 1])):
            marks = lanes[unsigned(terms[entry])]
            products += (marks & ~_IS_TYPED) * values[entry]
            if marks & before & _IS_TYPED:
                first, second = terms[entry - unsigned(1)], terms[entry]
                if followers[first] == second + 1 and stamps[first] != place + 1:
                    stamps[first] = place + 1
                    pairs += min(weights[first], weights[second])
            before = marks
        likeness = 0.0
        for lane in range(leader_count):
            cosine = (products >> 16 * lane & 0xFFFF) / (UNIT * UNIT)
            likeness += votes[lane] * min(cosine, most_likeness)
        scores[place] += pair_weight * pairs + feedback_weight * top * likeness / total
    _mark_leaders(vectors, texts[:leader_count], lanes, -1)
    for place in range(1, len(texts)):
        text, score = texts[place], scores[place]
        while place and _is_worse(scores[place - 1], texts[place - 1], score, text):
            texts[place], scores[place] = texts[place - 1], scores[place - 1]
            place -= 1
        texts[place], scores[place] = text, score


@inlined
def _sort_heap(texts: Out, scores: Out) -> int:
    """Put the best first, and give the number of places that are filled."""
    filled = 0
    for last in range(len(texts) - 1, -1, -1):
        text, score = texts[0], scores[0]
        _sift(texts, scores, last, texts[last], scores[last])
        texts[last], scores[last] = text, score
        filled += text >= 0
    return filled


@Kernel
def rank_texts(
    postings: Csr,
    vectors: Csr,
    reranking: Reranking,
    queries: Queries,
    allowed: In,
    scratch: Written[Scratch],
    room: Written[Room],
    found_texts: Out,
    found_scores: Out,
) -> None:
    """Fill a row of `found_texts` and `found_scores` for each query, as far as it has hits.

    `postings` has the impact, below 1, of each term on each of its texts. `vectors` has each
    text's terms in order. `allowed` is a mask of the texts, or empty for all of them.
    """
    starts, all_entries = queries
    _, weights, roles, followers, stamps, lanes = scratch
    all_terms, _, _, texts, scores, votes = room
    k = len(found_texts) // (len(starts) - 1)
    for query in range(len(starts) - 1):
        entries = all_entries[starts[query] : starts[query + 1]]
        terms = all_terms[: _gather(entries, weights, all_terms, roles)]
        typed, related = 0, 0.0
        for term in terms:
            typed += roles[term] == TYPED
            related += weights[term] * (roles[term] == RELATED)
        # Texts that have a query's only word stand above all that have just its relatives.
        lift = related if typed == 1 else 0.0
        for place in range(len(texts)):
            texts[place], scores[place] = -1, _LEAST_SCORE
        _sum_and_select(postings, terms, lift, allowed, scratch, room)
        filled = _sort_heap(texts, scores)

        depth = min(reranking[0], filled)
        if depth and typed > 1:
            _link(entries, followers, lanes)
            _rerank(vectors, reranking, scratch, texts[:depth], scores[:depth], votes)
        for term in terms:
            weights[term], followers[term], stamps[term], lanes[term] = 0, 0, 0, 0
        for place in range(min(k, filled)):
            found_texts[query * k + place] = texts[place]
            found_scores[query * k + place] = scores[place]
