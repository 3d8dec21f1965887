"""The HTTP server on loopback: one comparison, small requests beside large ones, and load."""

import json
import math
import os
import random
import re
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import mean, median, quantiles

import numpy as np
import psutil
from arguments import run
from timing import duration

import semkin
from semkin.measures import WeightedEdgePlus

CLIENTS = 16
WORDS = semkin.wordnet().words


class Client:
    """A bare keep-alive client, so that a library's own cost does not flatter the ratio."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.reader = self.socket.makefile("rb")

    def ask(self, path, body=None):
        """The seconds taken, and the answer's bytes."""
        content = b"" if body is None else json.dumps(body).encode()
        head = f"{'POST' if content else 'GET'} /api/{path} HTTP/1.1\r\nHost: localhost\r\n"
        if content:
            head += f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n"
        start = time.perf_counter()
        self.socket.sendall(head.encode() + b"\r\n" + content)
        status = self.reader.readline()
        length = 0
        while (line := self.reader.readline()).strip():
            if line.startswith(b"content-length:"):
                length = int(line.split()[1])
        answer = self.reader.read(length)
        if not status.startswith(b"HTTP/1.1 2"):
            raise RuntimeError(f"{path}: {status!r} {answer!r}")
        return time.perf_counter() - start, answer


@contextmanager
def server(*flags, **environment):
    command = [sys.executable, "-m", "semkin", "serve", "--port", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | environment) as process:
        try:
            yield int(re.search(rb":(\d+)/", process.stdout.readline())[1]), process.pid
        finally:
            process.terminate()


def frequent_words(count):
    lexicon = semkin.wordnet()._knowledge.lexicon()
    tagged = np.add.reduceat(lexicon.counts, lexicon.sense_starts[:-1], dtype=np.int64)
    return [lexicon.spellings[word] for word in np.argsort(-tagged, kind="stable")[:count].tolist()]


def latency():
    """The time of one comparison, beside that of a route that does nothing."""
    choose = random.Random(0)
    concepts = list(semkin.wordnet().concepts)
    cases = {
        "random words": ("words/similarity", list(WORDS)),
        "the 5,000 commonest words": ("words/similarity", frequent_words(5000)),
        "random concepts": ("concepts/similarity", concepts),
        "explain, the 5,000 commonest words": ("words/explain", frequent_words(5000)),
    }
    print("| Pairs, each one new | Median | Empty route | Ratio | Ratio of means |")
    with server() as (port, _):
        client = Client(port)
        client.ask("words/nearest", {"query": "car"})  # Wait until start-up is over.
        for name, (path, items) in cases.items():
            empty = []
            full = []
            for _ in range(1500):
                empty.append(client.ask("health")[0])
                full.append(client.ask(path, {side: choose.choice(items) for side in "ab"})[0])
            ours = median(full)
            base = median(empty)
            ratios = f"{ours / base:.2f}× | {mean(full) / mean(empty):.2f}×"
            print(f"| {name} | {duration(ours)} | {duration(base)} | {ratios} |")


def stall():
    """How long small requests wait while a large one is running."""
    rows = frequent_words(1000)
    with (
        tempfile.TemporaryDirectory() as cache,
        server(NUMBA_CACHE_DIR=cache) as (port, _),
        ThreadPoolExecutor(1) as pool,
    ):
        client = Client(port)
        pair = {"a": "car", "b": "bicycle"}
        client.ask("words/explain", pair)
        for name in ("with no kernel compiled", "again"):
            large = pool.submit(Client(port).ask, "words/matrix", {"rows": rows})
            times = []
            while not large.done():
                times.append(client.ask("words/explain", pair)[0])
                time.sleep(0.005)
            print(
                f"A 1,000 × 1,000 matrix, {name}, took {duration(large.result()[0])}. Meanwhile "
                f"explain took {duration(median(times))}, and {duration(max(times))} at worst."
            )


def checked_requests():
    """Requests, each with a function that reads its scores and with the library's scores."""
    choose = random.Random(1)
    words = frequent_words(5000)
    requests = []
    for number in range(4000):
        a, b = choose.sample(words, 2)
        alpha = choose.uniform(0.1, 1) if number % 10 == 0 else 0.85
        body = {"a": a, "b": b} | ({"parameters": {"alpha": alpha}} if alpha != 0.85 else {})
        score = WORDS.similarity(a, b, measure=WeightedEdgePlus(alpha))
        path = "words/explain" if number % 7 == 0 else "words/similarity"
        requests.append((path, body, lambda answer: answer["score"], score))
    for _ in range(40):
        rows = choose.sample(words, 50)
        scores = WORDS.matrix(rows, dtype="float64")
        requests.append(("words/matrix", {"rows": rows}, lambda answer: answer["scores"], scores))
        query = choose.choice(words)
        scores = [score for _, score in WORDS.nearest(query)]
        requests.append(
            (
                "words/nearest",
                {"query": query},
                lambda a: [n["score"] for n in a["neighbors"]],
                scores,
            )
        )
    return requests


def load(*, seconds=60):
    """Many clients at once. Every answer is checked against the library's."""
    requests = checked_requests()
    with server() as (port, pid), ThreadPoolExecutor(CLIENTS) as pool:
        Client(port).ask("words/nearest", {"query": "car"})
        end = time.monotonic() + seconds

        def work(seed):
            client = Client(port)
            choose = random.Random(seed)
            times = []
            wrong = 0
            while time.monotonic() < end:
                path, body, read, expected = choose.choice(requests)
                taken, answer = client.ask(path, body)  # An error ends the benchmark.
                scores = np.array(read(json.loads(answer)), float)
                wrong += not np.array_equal(scores, expected, equal_nan=True)
                times.append(taken)
            return times, wrong

        clients = pool.map(work, range(CLIENTS))
        process = psutil.Process(pid)
        memory = []
        for _ in range(6):
            time.sleep(seconds / 6)
            size = sum(p.memory_info().rss for p in [process, *process.children()])
            memory.append(str(math.ceil(size / 1e6)))
        times, wrong = zip(*clients, strict=True)
    times = [taken for client in times for taken in client]
    print(
        f"{CLIENTS} clients for {seconds} s: {len(times):,} answers, {sum(wrong)} wrong. "
        f"Median {duration(median(times))}, p99 {duration(quantiles(times, n=100)[-1])}. "
        f"Memory with workers, in MB: {', '.join(memory)}."
    )


if __name__ == "__main__":
    run(__doc__, latency, stall, load)
