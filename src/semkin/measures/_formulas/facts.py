"""What a formula may ask about a pair of concepts.

Each fact is a NumPy array with a value for many pairs at once. Only the facts that a formula
reads are computed.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, cast

from semkin.engine.arrays import Array


def _fact(name: str, meaning: str) -> Array:
    """A property that returns `self.fact(name)`, typed as the array that it gives."""
    return cast(Array, property(lambda facts: facts.fact(name), doc=meaning))


class ConceptFacts(ABC):
    depth = _fact("depth", "The most links up to a root.")
    min_depth = _fact("min_depth", "The fewest links up to a root.")
    height = _fact("height", "The most links down to a leaf.")
    group_depth = _fact("group_depth", "The greatest depth in its part of speech or namespace.")
    ic = _fact("ic", "Information content, from the measure's `ic` or the taxonomy's default.")
    scaled_ic = _fact("scaled_ic", "`ic` over the greatest in its part of speech or namespace.")

    @abstractmethod
    def fact(self, name: str) -> Array: ...


class Subsumer(ConceptFacts):
    """The common ancestor that one rule chose."""

    hops_a = _fact("hops_a", "The fewest links from the first concept up to here.")
    hops_b = _fact("hops_b", "The fewest from the second.")
    hops = _fact("hops", "`hops_a + hops_b`.")

    def derive(self, function: Callable[["Subsumer"], Array]) -> Array:
        """`function(self)`, worked out once for each possible subsumer and not for each pair.

        It saves time on costly terms such as logarithms. `function` must use no other facts.
        """
        return function(self)


class TabledSubsumer(Subsumer):
    """A subsumer whose facts are looked up in tables, and not worked out for each pair.

    Each pair's subsumer is known by an integer key, and a table has a value for every possible key.
    `table_of(name)` gives a fact's table, and `table_of(number, function)` that of a call of
    `derive`. `read(table)` picks out the entries of the pairs in hand.
    """

    def __init__(self, table_of: Callable[..., Array], read: Callable[[Array], Any]) -> None:
        self._table_of = table_of
        self._read = read
        self._derivations = 0
        self._known: dict[str, Array] = {}

    def fact(self, name: str) -> Array:
        if name not in self._known:
            self._known[name] = self._read(self._table_of(name))
        return self._known[name]

    def derive(self, function: Callable[[Subsumer], Array]) -> Any:
        # A formula makes its lambdas anew on each run, so a table is known by the call's number.
        self._derivations += 1
        return self._read(self._table_of(self._derivations, function))


class Pair:
    """What a measure's `formula` reads: facts of many pairs of concepts, as arrays.

    The two concepts and each common ancestor have `depth`, `min_depth`, `height`, `group_depth`,
    `ic` and `scaled_ic`. An ancestor also has `hops`, `hops_a` and `hops_b`. `Measure` has an
    example.

    Attributes:
        a: The facts of the first concept.
        b: Those of the second.
    """

    def __init__(self, a: ConceptFacts, b: ConceptFacts, subsumers: Mapping[str, Subsumer]) -> None:
        self.a = a
        self.b = b
        self._subsumers = subsumers

    def subsumer(self, rule: str) -> Subsumer:
        """The common ancestor by the name of its rule, such as `"deepest"`."""
        return self._subsumers[rule]

    @property
    def deepest(self) -> Subsumer:
        """The deepest common ancestor; among equals, the one with the fewest hops."""
        return self.subsumer("deepest")

    @property
    def nearest(self) -> Subsumer:
        """The one with the fewest hops; among equals, the one with the greatest `min_depth`."""
        return self.subsumer("nearest")

    @property
    def informative(self) -> Subsumer:
        """The one with the most information content."""
        return self.subsumer("informative")

    @property
    def lowest(self) -> Subsumer:
        """The one with the least height."""
        return self.subsumer("lowest")
