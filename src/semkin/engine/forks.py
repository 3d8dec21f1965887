"""Keeping a forked process from hanging on a lock.

A child process inherits its parent's locks, but only the thread that forked. So a lock that another
thread held at that moment is never released in the child.

There are two guards. `cached_property` takes no lock. And once this module is imported, a fork
waits while another thread imports a module or compiles a kernel for semkin.
"""

import functools
import os
import sys
import threading
import time
from contextlib import ExitStack, nullcontext, suppress
from types import FrameType
from typing import TYPE_CHECKING

_MOST_SECONDS_TO_WAIT = 60

if TYPE_CHECKING:
    from functools import cached_property as cached_property  # noqa: TID251
else:

    class cached_property(functools.cached_property):  # noqa: TID251
        """Without the lock that Python 3.11 holds while it computes, and later versions dropped."""

        def __init__(self, function):
            super().__init__(function)
            self.lock = nullcontext()


def _is_loading(frame: FrameType | None) -> bool:
    """Whether semkin's code is importing or compiling in the stack whose innermost frame is
    given."""
    # Walk outwards. A frame of semkin's is importing if any frame within it is importlib's.
    is_importing = False
    while frame:
        module = str(frame.f_globals.get("__name__"))
        code = frame.f_code
        is_importing |= code.co_filename.startswith("<frozen importlib")
        if module.partition(".")[0] == "semkin" and (
            is_importing or code.co_name in ("<module>", "compile_kernel")
        ):
            return True
        frame = frame.f_back
    return False


def _another_thread_is_loading() -> bool:
    this_thread = threading.get_ident()
    frames = sys._current_frames()
    return any(_is_loading(frame) for thread, frame in frames.items() if thread != this_thread)


def _wait_for_loading() -> None:
    if not _another_thread_is_loading():
        return
    # `logging` may have taken its lock for this fork already, and the loading thread needs it.
    # So the lock is given up for the wait. `RuntimeError` means that this thread did not hold it.
    logging_lock = getattr(sys.modules.get("logging"), "_lock", None) or threading.RLock()
    with ExitStack() as afterwards:
        with suppress(RuntimeError):
            logging_lock.release()
            afterwards.callback(logging_lock.acquire)
        deadline = time.monotonic() + _MOST_SECONDS_TO_WAIT
        while _another_thread_is_loading() and time.monotonic() < deadline:
            time.sleep(0.005)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_wait_for_loading)
