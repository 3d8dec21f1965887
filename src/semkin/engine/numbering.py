"""Giving each distinct item a number."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count, islice
from typing import TypeVar

import numpy as np

from semkin.engine.arrays import Array

Item = TypeVar("Item")


def numbered(lists: Iterable[list[Item]]) -> tuple[Array, Array, list[Item]]:
    """The number of each item among the distinct ones, each list's length, and those items."""
    numbers: dict[Item, int] = defaultdict(count().__next__)
    number_of = numbers.__getitem__
    found: list[int] = []
    lengths = []
    for items in lists:
        found += map(number_of, items)
        lengths.append(len(items))
    return np.fromiter(found, np.int32, len(found)), np.array(lengths, np.int64), list(numbers)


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
