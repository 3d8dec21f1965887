"""The limits on the size of one HTTP request, and the costs that decide where a request runs.

The explorer reads the limits from /api/info.
"""

from semkin.errors import LimitError

LIMITS = {
    "body_bytes": 2_000_000,
    "item_characters": 500,
    "text_characters": 50_000,
    "set_members": 1_000,
    "list_items": 100_000,
    "k": 1_000,
    # The scores in one answer.
    "scores": 1_000_000,
    # Rows times columns, counting each member of a set.
    "comparisons": 200_000_000,
    "clustered_items": 1_000,
    "seconds": 60,
    "waiting_requests": 64,
}

# A cost counts pairs to score. A request up to the small cost runs in the server's own process,
# one up to the medium cost in the first worker process, and any other in the second.
SMALL_COST = 100
MEDIUM_COST = 100_000
LARGE_COST = MEDIUM_COST + 1
"""The cost that a request gives in order to run in the second worker."""
_CONTEXT_CHARACTERS_FOR_A_PAIR = 10


def context_cost(context: str | tuple[str, ...] | None) -> int:
    """The cost of reading a context, which is a text that picks the senses of words.

    A long one takes seconds, and so belongs in a worker.
    """
    return len("".join(context or "")) // _CONTEXT_CHARACTERS_FOR_A_PAIR


def check_limit(name: str, amount: int, unit: str) -> None:
    if amount > LIMITS[name]:
        raise LimitError(f"the limit is {LIMITS[name]:,} {unit}, and this asks for {amount:,}")
