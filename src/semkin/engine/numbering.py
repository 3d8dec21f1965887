"""Numbering distinct items, such as words, in the order in which they first come.

A `defaultdict` over a counter gives each new item the next number, with no loop in Python.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count, islice
from typing import TypeVar

import numpy as np

from semkin.engine.arrays import Array

Item = TypeVar("Item")


def numbered(lists: Iterable[list[Item]]) -> tuple[Array, Array, list[Item]]:
    """Number the items of some lists.

    Returns the numbers of all items end to end, the length of each list, and the distinct items.
    For `["a", "b"]` and `["a"]`, these are `[0, 1, 0]`, `[2, 1]` and `["a", "b"]`.
    """
    numbers: dict[Item, int] = defaultdict(count().__next__)
    number_of = numbers.__getitem__
    item_numbers: list[int] = []
    lengths = []
    for items in lists:
        item_numbers += map(number_of, items)
        lengths.append(len(items))
    return (
        np.fromiter(item_numbers, np.int32, len(item_numbers)),
        np.array(lengths, np.int64),
        list(numbers),
    )


class Numbering(defaultdict[Item, int]):
    """The number of each item that has been met."""

    def numbers(self, items: Sequence[Item], first: int) -> tuple[Array, list[Item]]:
        """The number of each item, and the distinct new ones, which count up from `first`."""
        old_size = len(self)
        self.default_factory = count(first).__next__
        numbers = np.fromiter(map(self.__getitem__, items), np.int32, len(items))
        if len(self) == old_size:
            return numbers, []
        new = list(islice(reversed(self), len(self) - old_size))
        new.reverse()
        return numbers, new
