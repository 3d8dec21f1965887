"""Pausing Python's cyclic garbage collector during work that makes many lasting objects.

New objects set the collector off. It would scan them, and in time all of the program's other
objects, over and over, and find nothing to free.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    # Only the call that stopped the collector starts it again, so threads cannot leave it off.
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
