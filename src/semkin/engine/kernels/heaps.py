"""Keeping the best few of many scored items, in a binary heap with the worst of them on top.

The heap is two parallel arrays, `items` and `scores`. Of equal scores, the lower item is better.
"""

from semkin.engine.kernels.dispatch import Out, inlined, unsigned


@inlined
def is_worse(score: float, item: int, other_score: float, other_item: int) -> bool:
    return (score < other_score) | ((score == other_score) & (item > other_item))


@inlined
def replace_worst(items: Out, scores: Out, size: int, item: int, score: float) -> None:
    """Drop the top of a heap of `size` entries, and sift the new item down to its place."""
    node = 0
    child = 1
    while child < size:
        left = unsigned(child)
        right = unsigned(min(child + 1, size - 1))
        # Step to the right child if it is the worse one. Adding a Boolean spares a branch.
        child += is_worse(scores[right], items[right], scores[left], items[left])
        worst = unsigned(child)
        if not is_worse(scores[worst], items[worst], score, item):
            break
        items[unsigned(node)] = items[worst]
        scores[unsigned(node)] = scores[worst]
        node = child
        child = 2 * child + 1
    items[unsigned(node)] = item
    scores[unsigned(node)] = score
