"""Running the slices of a job on a Dask cluster.

Taxonomies and jobs travel as worker plugins. The scheduler hands a plugin to each worker once,
and to any worker that joins later or takes the place of a dead one. A *job* is a function
that makes a *task*, which is in turn a function that works on one slice's argument.
"""

import hashlib
import io
import pickle
import threading
import uuid
import weakref
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import cloudpickle
import distributed

from semkin.engine.storage.array_file import ArrayFile
from semkin.taxonomy.knowledge_base import KnowledgeBase

_packed: weakref.WeakKeyDictionary[KnowledgeBase, tuple[str, bytes]] = weakref.WeakKeyDictionary()
"""Each taxonomy's plugin name and pickle."""
_sent: weakref.WeakKeyDictionary[Any, set[str]] = weakref.WeakKeyDictionary()
"""For each client, the names of the taxonomies that it has been sent."""
_TASKS_FOR_A_THREAD = 3
_opening = threading.RLock()


class Broadcast(distributed.WorkerPlugin):
    """Pickled bytes, which a worker unpacks when a task first needs them."""

    def __init__(self, name: str, payload: bytes) -> None:
        self.name = name
        self.payload = payload
        self.content: Any = None


class _KnowledgePickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ArrayFile):  # Workers may not see the client's disk.
            return dict, (dict(value),)
        return super().reducer_override(value)


class _JobPickler(_KnowledgePickler):
    """Sends each taxonomy ahead, and pickles only its name."""

    def __init__(self, file: io.BytesIO, client: Any) -> None:
        super().__init__(file)
        self._client = client

    def persistent_id(self, value: Any) -> str | None:
        if not isinstance(value, KnowledgeBase):
            return None
        if value not in _packed:
            file = io.BytesIO()
            _KnowledgePickler(file).dump(value)
            payload = file.getvalue()
            _packed[value] = f"semkin-taxonomy-{hashlib.sha256(payload).hexdigest()}", payload
        name, payload = _packed[value]
        if name not in _sent.setdefault(self._client, set()):
            self._client.register_plugin(Broadcast(name, payload))
            _sent[self._client].add(name)
        return name


class _JobUnpickler(pickle.Unpickler):
    def persistent_load(self, name: str) -> Any:
        return _open(name, lambda taxonomy: taxonomy)


def _open(name: str, prepare: Callable[[Any], Any]) -> Any:
    """On a worker: the content of a broadcast, unpickled and passed through `prepare` once."""
    broadcast: Any = distributed.get_worker().plugins[name]
    with _opening:
        if broadcast.content is None:
            broadcast.content = prepare(_JobUnpickler(io.BytesIO(broadcast.payload)).load())
    return broadcast.content


def _run(job: str, argument: Any) -> Any:
    return _open(job, lambda make_task: make_task())(argument)


def run_on_cluster(
    client: Any,
    make_task: Callable[[], Callable[[Any], Any]],
    arguments: Iterable[tuple[slice, Any]],
    store: Callable[[slice, Any], object],
) -> None:
    """Each worker calls `make_task` once, and the task on the arguments that reach it.

    `arguments` has each slice with its argument. `store` is called here, on the client, with each
    slice and its result, in any order.

    Few results are in flight at a time, so neither side holds more than it must.
    """
    job = f"semkin-job-{uuid.uuid4().hex}"
    file = io.BytesIO()
    _JobPickler(file, client).dump(make_task)
    client.register_plugin(Broadcast(job, file.getvalue()))
    waiting = iter(arguments)
    parts = {}
    finished = distributed.as_completed(loop=client.loop)  # type: ignore[no-untyped-call]

    def submit(count: int) -> None:
        for part, argument in islice(waiting, count):
            future = client.submit(_run, job, argument, key=f"{job}-{part.start}")
            parts[future] = part
            finished.add(future)  # type: ignore[no-untyped-call]

    try:
        submit(_TASKS_FOR_A_THREAD * max(sum(client.nthreads().values()), 1))
        for future in finished:
            result = future.result()
            submit(1)
            store(parts.pop(future), result)
            future.release()
    finally:
        client.cancel(list(parts))
        client.unregister_worker_plugin(job)
