"""Running a measure's formula on made-up facts, to learn which it reads and whether it is sound.

A formula is a NumPy expression over *facts*, such as depths, of pairs of concepts and of their
subsumers. Users may write their own, so the usual mistakes are caught here, before any real score.
A formula picks its subsumer by a *rule*, such as the deepest or the nearest.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from semkin.engine.arrays import Array
from semkin.errors import InputError, SemkinError
from semkin.measures._formulas.facts import Pair, Subsumer

Formula = Callable[[Pair], Array]

# Six concepts: a root, one below it, and under that a chain of two and two more.
_FACTS = {
    "depth": np.array([0, 2, 3, 5, 8, 3]),
    "min_depth": np.array([0, 1, 2, 4, 6, 2]),
    "height": np.array([9, 7, 3, 0, 1, 0]),
    "group_depth": np.full(6, 9),
    "ic": np.array([0, 0.6, 1.4, 5, 9, 7]),
    "scaled_ic": np.array([0, 0.06, 0.14, 0.5, 0.9, 0.7]),
}
# The common ancestor of each two of them.
_SUBSUMERS = np.array(
    [
        [0, 0, 0, 0, 0, 0],
        [0, 1, 1, 1, 1, 1],
        [0, 1, 2, 2, 1, 1],
        [0, 1, 2, 3, 1, 1],
        [0, 1, 1, 1, 4, 1],
        [0, 1, 1, 1, 1, 5],
    ]
)
_CONCEPTS = np.arange(len(_SUBSUMERS))
_LEFT, _RIGHT = np.indices(_SUBSUMERS.shape).reshape(2, -1)  # Every pair
_SOME_PAIRS = slice(13, 16)
"""A few of the pairs, which must score the same alone as among all."""


@dataclass(eq=False, repr=False)
class _Recorder(Subsumer):
    """Made-up facts, which note in `read` each one that a formula asks for."""

    concepts: Array
    hop_facts: dict[str, Array] = field(default_factory=dict)
    read: dict[str, Array] = field(default_factory=dict)

    def fact(self, name: str) -> Array:
        values = self.hop_facts[name] if name in self.hop_facts else _FACTS[name][self.concepts]
        # A real fact may or may not be a fresh array on each read, so a change to one is refused.
        if not np.array_equal(self.read.setdefault(name, values.copy()), values):
            raise ValueError(f"it changes {name} in place, and then reads it again")
        return self.read[name]


class Probe:
    """One run of a formula; by default, on every pair of the made-up concepts."""

    def __init__(self, formula: Formula, left: Array = _LEFT, right: Array = _RIGHT) -> None:
        a = _Recorder(left)
        b = _Recorder(right)
        subsumer = _SUBSUMERS[left, right]
        depth = _FACTS["depth"]
        hops_a = depth[left] - depth[subsumer]
        hops_b = depth[right] - depth[subsumer]
        hops = {"hops_a": hops_a, "hops_b": hops_b, "hops": hops_a + hops_b}
        subsumers: dict[str, _Recorder] = defaultdict(lambda: _Recorder(subsumer, hops))
        with np.errstate(all="ignore"):
            scores = formula(Pair(a, b, subsumers))
        if scores is None:
            raise TypeError("it returned nothing")
        self.scores = np.broadcast_to(np.asarray(scores, float), subsumer.shape)
        self.side_facts = {*a.read, *b.read}
        """The facts read from either of the two concepts."""
        self.subsumer_facts = {rule: set(recorder.read) for rule, recorder in subsumers.items()}
        """The facts read from each rule's subsumer, the rules in order of first use."""


def checked_probe(formula: Formula, name: str, directed: bool) -> Probe:
    """Refuse a formula that would fail later, or give wrong scores."""
    try:
        probe = Probe(formula)
        fewer = Probe(formula, _LEFT[_SOME_PAIRS], _RIGHT[_SOME_PAIRS])
    except SemkinError:
        raise
    except Exception as error:
        raise InputError(
            f"the formula of {name} failed ({error}); its facts are NumPy arrays, so "
            "write np.where, np.maximum and np.exp for if, max and math.exp"
        ) from error
    if not _agree(probe.scores[_SOME_PAIRS], fewer.scores):
        raise InputError(
            f"the formula of {name} lets one pair's score depend on other pairs, as .max() or "
            ".mean() of a fact does; use np.maximum, or a fact such as group_depth"
        )
    square = probe.scores.reshape(_SUBSUMERS.shape)
    if not (directed or _agree(square, square.T)):
        raise InputError(
            f"measure {name} changes when its arguments are swapped; set directed = True"
        )
    return probe


def takes_blocks(formula: Formula, probe: Probe) -> bool:
    """Whether the formula is as right on a column and a row of concepts as on lists of pairs."""
    try:
        block = Probe(formula, _CONCEPTS[:, None], _CONCEPTS)
    except Exception:  # Such as np.max([a, b], axis=0), or a loop over the pairs.
        return False
    return _agree(block.scores.ravel(), probe.scores)


def _agree(first: Array, second: Array) -> bool:
    return np.allclose(first, second, rtol=1e-9, atol=1e-12, equal_nan=True)
