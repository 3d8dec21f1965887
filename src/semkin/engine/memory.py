"""Refusing a result that cannot fit in memory."""

import os
import sys
from contextlib import suppress

import numpy as np

from semkin.engine.arrays import Array
from semkin.errors import LimitError

_BYTES_THAT_ALWAYS_FIT = 1 << 26


def allocate(shape: tuple[int, int], dtype: np.dtype, remedy: str) -> Array:
    """An empty matrix, or a `LimitError` that ends in the advice `remedy`.

    The system hands out memory only when it is written to, so `np.empty` alone would not refuse.
    """
    size = shape[0] * shape[1] * dtype.itemsize
    try:
        if not fits_in_memory(size):
            raise MemoryError
        return np.empty(shape, dtype)
    except MemoryError:
        raise LimitError(
            f"a {shape[0]:,} × {shape[1]:,} result needs {size / 1e9:,.1f} GB, "
            f"which does not fit in memory; {remedy}"
        ) from None


def fits_in_memory(size: int) -> bool:
    """Whether the machine has this many bytes. A small size is not worth the look."""
    return size <= _BYTES_THAT_ALWAYS_FIT or size <= _memory_limit()


def _memory_limit() -> float:
    """The machine's memory, or the container's if less."""
    from pathlib import Path

    limits = [float("inf")]
    if sys.platform == "win32":
        import ctypes

        # MEMORYSTATUSEX is 64 bytes. It starts with that length, and its second 8 are the total.
        status = (ctypes.c_uint64 * 8)(64)
        if ctypes.windll.kernel32.GlobalMemoryStatusEx(status):
            limits.append(status[1])
    elif hasattr(os, "sysconf"):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            limits.append(int(Path("/sys/fs/cgroup", name).read_text()))
    return min(limits)
