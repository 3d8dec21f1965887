"""The parameters of the two rankings: plain BM25, and the default, which adds to it.

`benchmarks/fitting/search.py` chooses those of the default.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    """The defaults are plain BM25, with the constants and the IDF that Lucene has."""

    k1: float = 1.2
    """The higher, the longer a term's repeats go on adding to a score."""
    b: float = 0.75
    """How far a text's length counts against it, from 0 to 1."""
    lead: float = 0.0
    """A text's first word counts as 1 + `lead` uses. The extra fades to 0 over 16 words."""
    burstiness: float = 0.0
    """A term's weight is multiplied by its uses per text to this power, since a word that names a
    text's subject tends to recur in it."""
    relative_weight: float = 0.0
    """The weight of a synonym or a word of the same family, where the typed word has 1."""
    pair_weight: float = 0.0
    """The weight of the bonus for having the query's words in the query's order."""
    feedback_weight: float = 0.0
    """The weight of the bonus for being like the best hits, which are the *leaders*."""
    most_likeness: float = 0.0
    """A cap on a text's cosine with a leader, so that near copies cannot lift each other far."""

    @property
    def is_plain(self) -> bool:
        return self == BM25


RERANKED = 30
"""How many of the first hits can get the bonuses of `pair_weight` and `feedback_weight`."""
BM25 = Parameters()
DEFAULT = Parameters(
    k1=1.6,
    b=0.6,
    lead=1.0,
    burstiness=0.5,
    relative_weight=0.25,
    pair_weight=0.2,
    feedback_weight=2.0,
    most_likeness=0.3,
)
