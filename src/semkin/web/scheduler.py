"""Decides where each request runs, so that a large one never holds up a small one.

Small requests run in a thread of the server's process, which never compiles a kernel. A single pair
whose tables are built skips even the thread, which would add a third to its time. Medium and large
requests each queue for a process of their own: a thread would share Python's lock and Numba's with
the server, and could not be stopped.
"""

import asyncio
import gc
import multiprocessing
import pickle
import signal
import threading
import warnings
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from semkin.engine.storage.array_file import pinned
from semkin.errors import LimitError, SemkinError, SemkinWarning
from semkin.web.limits import LIMITS, MEDIUM_COST, SMALL_COST
from semkin.web.resources import Resources, Served
from semkin.web.schemas import ApiRequest

# A prepared search holds all of its candidates, so a worker keeps few.
_SERVER_CACHE_SIZE = 36
_WORKER_CACHE_SIZE = 3


class BusyError(SemkinError):
    """Too many requests are waiting."""


class WorkerError(SemkinError):
    """A worker ended without an answer."""


class Scheduler:
    def __init__(self, served: Served) -> None:
        self.resources = Resources(served, _SERVER_CACHE_SIZE)
        self.medium = Worker(served)
        self.large = Worker(served)

    async def answer(self, request: ApiRequest) -> bytes:
        if request.is_instant(self.resources):
            return request.response_body(self.resources)
        answer = await asyncio.to_thread(self._answer_or_queue, request)
        return answer if isinstance(answer, bytes) else await asyncio.wrap_future(answer)

    def _answer_or_queue(self, request: ApiRequest) -> bytes | Future[bytes]:
        cost = request.cost(self.resources.taxonomy)
        if cost <= SMALL_COST:
            return request.response_body(self.resources)
        return (self.medium if cost <= MEDIUM_COST else self.large).submit(request)

    def close(self) -> None:
        self.medium.close()
        self.large.close()


class Worker:
    """A process that answers one request at a time. A request starts it if it is not running."""

    def __init__(self, served: Served) -> None:
        self._served = served
        self._thread = ThreadPoolExecutor(1)
        self._running: tuple[BaseProcess, Connection] | None = None
        self._places = threading.Semaphore(LIMITS["waiting_requests"])

    def submit(self, request: ApiRequest) -> Future[bytes]:
        if not self._places.acquire(blocking=False):
            waiting = LIMITS["waiting_requests"]
            raise BusyError(f"{waiting} requests of this size are waiting; try again soon")
        answer = self._thread.submit(self._exchange, request)
        answer.add_done_callback(lambda _: self._places.release())
        return answer

    def _started(self) -> tuple[BaseProcess, Connection]:
        if self._running is None or not self._running[0].is_alive():
            context = multiprocessing.get_context("spawn")
            pipe, far_end = context.Pipe()
            # `pinned` has the copies in memory that stand in for files. Unpickling a taxonomy opens
            # its file, so it goes as bytes, which the worker unpickles once it has those copies.
            arguments = far_end, pinned, pickle.dumps(self._served)
            process = context.Process(target=_serve_pipe, args=arguments, daemon=True)
            process.start()
            far_end.close()
            self._running = process, pipe
        return self._running

    def _exchange(self, request: ApiRequest) -> bytes:
        try:
            process, pipe = self._started()
            pipe.send(request)
            # On Windows, the pipe of a worker that ends while it is starting stays open.
            if not wait([pipe, process.sentinel], LIMITS["seconds"]):
                self._kill()
                raise LimitError(f"the limit is {LIMITS['seconds']} seconds of work for a request")
            if not pipe.poll():  # The process ended, and sent nothing.
                raise EOFError
            answer: bytes | SemkinError = pipe.recv()
        except (EOFError, OSError):
            self._kill()
            raise WorkerError("the work stopped without an answer; see the server's log") from None
        if isinstance(answer, SemkinError):
            raise answer
        return answer

    def _kill(self) -> None:
        running = self._running
        self._running = None
        if running:
            running[0].kill()
            running[0].join()

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        self._kill()


def _serve_pipe(pipe: Connection, copies: dict[str, Any], served: bytes) -> None:
    """The main loop of a worker process: receive a request, and send back its answer or its error.

    `copies` has the server's copies of files in memory, which the worker reads in their place.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server takes Ctrl-C, and ends its workers.
    warnings.simplefilter("ignore", SemkinWarning)
    pinned.update(copies)
    resources = Resources(pickle.loads(served), _WORKER_CACHE_SIZE)
    gc.freeze()
    with suppress(EOFError, ConnectionError):
        while True:
            try:
                pipe.send(pipe.recv().response_body(resources))
            except SemkinError as error:
                pipe.send(error)
