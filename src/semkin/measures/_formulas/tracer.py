"""Turning a measure's formula into a function of Python numbers, to score one pair quickly.

A formula is written for NumPy arrays of *facts*, such as the depth of each pair's subsumer. Here it
is run once on stand-ins, whose arithmetic operators compose functions and compute nothing. For one
pair, the composed function is some twenty times quicker than the formula on arrays of one.

Each fact is looked up in a table: a concept's by its number, and a subsumer's by its *key*, the
integer that the search for a pair's subsumer gives.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn, TypeAlias

import numpy as np

from semkin.engine.arrays import Array
from semkin.measures._formulas.facts import Pair, TabledSubsumer

Traced: TypeAlias = Callable[[Sequence[int]], float]
"""A function of one pair, given as its two concepts and then the integer key of each subsumer."""

TableOf: TypeAlias = Callable[..., Array]
"""Gives a fact's value for every concept or key. `TabledSubsumer` says how it is called."""


def _operation(apply: Callable[[float, float], float], reflected: bool = False) -> Any:
    """An operator of `_Term`. A `reflected` one has the term on its right, as in `1 - term`."""

    def method(self: "_Term", other: object) -> Any:
        value = self.value
        if isinstance(other, _Term):
            other_value = other.value
            return _Term(lambda pair: apply(value(pair), other_value(pair)))
        if not isinstance(other, int | float):
            return NotImplemented
        if reflected:
            return _Term(lambda pair: apply(other, value(pair)))
        return _Term(lambda pair: apply(value(pair), other))

    return method


class _Term:
    """Stands in for an array in a formula, and builds up the function that gives its `value`.

    It allows only `+`, `-`, `*` and `/`, on whose results Python and NumPy agree.
    """

    def __init__(self, value: Traced) -> None:
        self.value = value

    __add__ = __radd__ = _operation(operator.add)
    __mul__ = __rmul__ = _operation(operator.mul)
    __sub__ = _operation(operator.sub)
    __rsub__ = _operation(operator.sub, reflected=True)
    __truediv__ = _operation(operator.truediv)
    __rtruediv__ = _operation(operator.truediv, reflected=True)

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError("this needs arrays")

    __array__ = __bool__ = __eq__ = __iadd__ = __isub__ = __imul__ = __itruediv__ = _refuse


def _reader(table_of: TableOf, place: int) -> TabledSubsumer:
    """Stand-ins for facts. Each looks up `pair[place]`, a concept or a key, in the fact's table."""

    def term(table: Array) -> _Term:
        if table.dtype not in (np.float64, np.int64):
            raise TypeError("this needs arrays")
        view = table.data
        return _Term(lambda pair: view[pair[place]])

    return TabledSubsumer(table_of, term)


def trace(
    formula: Callable[[Pair], Any], sides: TableOf, rules: Mapping[str, TableOf]
) -> Traced | None:
    """The formula as a function, or None if it does more than add, subtract, multiply and divide.

    `sides` has the facts of concepts, and `rules` those of each kind of subsumer, such as
    `deepest`.
    """
    # Places 0 and 1 of a pair are its concepts, so the subsumers' keys start at 2.
    subsumers = {rule: _reader(rules[rule], place) for place, rule in enumerate(rules, 2)}
    try:
        traced: Traced = formula(Pair(_reader(sides, 0), _reader(sides, 1), subsumers)).value
    except Exception:  # Whatever it needed, arrays have it; a real fault recurs with them.
        return None
    return traced
