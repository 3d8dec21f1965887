"""Storing arrays of whole numbers from 0 up in as few bytes as they need."""

from collections.abc import Mapping

import numpy as np

from semkin.engine.arrays import Array

_HIGH_BYTES = "{}/high"


def narrowest(array: Array) -> Array:
    """An integer array in the smallest unsigned type that holds it. Any other is left as it is."""
    if array.dtype.kind not in "iu" or array.itemsize == 1:
        return array
    return array.astype(np.min_scalar_type(int(array.max(initial=0))), copy=False)


def narrowed(arrays: Mapping[str, Array]) -> dict[str, Array]:
    """The arrays in their smallest types. NumPy has no type of three bytes, so an array that needs
    three is split: the low two bytes keep its name, and the high byte goes under `name/high`."""
    narrow = {}
    for name, array in arrays.items():
        if array.dtype.kind == "i" and 1 << 16 <= array.max(initial=0) < 1 << 24:
            narrow[name] = array.astype(np.uint16)
            narrow[_HIGH_BYTES.format(name)] = np.right_shift(array, 16).astype(np.uint8)
        else:
            narrow[name] = narrowest(array)
    return narrow


def widened(arrays: Mapping[str, Array], name: str, dtype: type = np.int32) -> Array:
    """Read one array of what `narrowed` made as `dtype`, since a kernel is compiled for one
    type."""
    high = arrays.get(_HIGH_BYTES.format(name))
    if high is None:
        return arrays[name].astype(dtype, copy=False)
    whole: Array = np.left_shift(high, 16, dtype=dtype)
    whole |= arrays[name]
    return whole
