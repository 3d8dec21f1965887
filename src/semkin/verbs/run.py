"""Where and how a batch job runs: the options that do not change what its scores are."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from semkin.engine.threads import progress_bar, run_slices, slices, thread_count
from semkin.errors import InputError


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    workers: Any = None
    """A number of threads, None for every core, or a Dask client."""
    dtype: Any = None
    progress: bool | None = False

    def __post_init__(self) -> None:
        thread_count(self.threads)  # Raises for a wrong number of workers.
        try:
            is_float = self.dtype is None or np.dtype(self.dtype) in (np.float32, np.float64)
        except TypeError:
            is_float = False
        if not is_float:
            raise InputError(f"dtype must be float32 or float64, not {self.dtype!r}")

    @property
    def is_remote(self) -> bool:
        """Whether `workers` is a Dask client, which is told without importing Dask."""
        return hasattr(self.workers, "register_plugin")

    @property
    def threads(self) -> int | None:
        """For the work that stays in this process."""
        return None if self.is_remote else self.workers

    @property
    def lanes(self) -> int:
        """How many slices can run at once."""
        if self.is_remote:
            return max(int(sum(self.workers.nthreads().values())), 1)
        return thread_count(self.workers)

    def dtype_or(self, default: type) -> np.dtype:
        return np.dtype(default if self.dtype is None else self.dtype)

    def map(
        self,
        make_task: Callable[[], Callable[[Any], Any]],
        total: int,
        step: int,
        store: Callable[[slice, Any], object],
        argument: Callable[[slice], Any] = lambda part: part,
    ) -> None:
        """Call `store(part, task(argument(part)))` on each slice of `range(total)`.

        The slices are `step` long. `task` is what `make_task()` returns, once in each process. So
        `make_task` must be picklable, and `task` need not be.
        """
        if not self.is_remote:
            task = make_task()

            def run_part(part: slice) -> None:
                store(part, task(argument(part)))

            run_slices(run_part, total, step, self.workers, bool(self.progress))
            return
        from semkin.verbs.dask_jobs import run_on_cluster

        with progress_bar(total, bool(self.progress)) as advance:

            def store_and_advance(part: slice, result: Any) -> None:
                store(part, result)
                advance(part.stop - part.start)

            arguments = ((part, argument(part)) for part in slices(total, step))
            run_on_cluster(self.workers, make_task, arguments, store_and_advance)
