"""The same jobs through Python, the command and HTTP, on tiny, usual and ten-times-usual inputs.

Python and HTTP are timed warm. The command is a new process that reads a file and writes CSV.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from arguments import run
from server import Client, frequent_words, server
from timing import best_time, duration

import semkin


def jobs(rng):
    """A title, the route, its body, the command's arguments and the files that it reads."""
    words = frequent_words(8000)
    pair = dict(zip("ab", rng.sample(words, 2), strict=True))
    query = rng.choice(words)
    for verb in ("similarity", "explain"):
        yield f"`{verb}`", f"words/{verb}", pair, [verb, *pair.values()], {}
    for measure in (semkin.measures.DEFAULT, "blend"):
        chosen = {"measure": measure}
        flags = ["-m", measure]
        body = {"query": query, **chosen}
        yield f"`nearest`, `{measure}`", "words/nearest", body, ["nearest", query, *flags], {}
        for size in (5, 100, 1000):
            rows = rng.sample(words, size)
            command = ["matrix", "in.txt", "--no-header", *flags]
            files = {"in.txt": rows}
            title = f"`matrix`, {size:,} words, `{measure}`"
            yield title, "words/matrix", {"rows": rows, **chosen}, command, files
    for size in (10, 5000, 50_000):
        left, right = (rng.choices(words, k=size) for _ in "ab")
        files = {"in.tsv": [f"{a}\t{b}" for a, b in zip(left, right, strict=True)]}
        body = {"left": left, "right": right}
        command = ["pairs", "in.tsv", "--no-header"]
        yield f"`paired`, {size:,} pairs", "words/paired", body, command, files
    for size in (1000, 10_000):
        rows = rng.choices(words, k=size)
        command = ["matrix", "in.txt", "--no-header", "-k", "10"]
        yield f"`top_k`, {size:,} words", "words/top_k", {"rows": rows}, command, {"in.txt": rows}
    for size in (10, 500, 5000):
        a, b = (" ".join(rng.choices(words, k=size)) for _ in "ab")
        command = ["docs", "compare", "a.txt", "b.txt"]
        files = {"a.txt": [a], "b.txt": [b]}
        yield f"Two texts of {size:,} words", "texts/similarity", {"a": a, "b": b}, command, files
    context = " ".join(rng.choices(words, k=20))
    command = ["similarity", *pair.values(), "--context", context]
    yield "`similarity` in a context", "words/similarity", {**pair, "context": context}, command, {}
    for size in (20, 2000):
        text = " ".join(rng.choices(words, k=size))
        yield f"`tag`, {size:,} words", "tag", {"text": text}, ["tag", text], {}
    for size in (1, 1000):
        texts = [" ".join(rng.choices(words, k=3)) for _ in range(size)]
        command = ["match", "--file", "in.txt", "--no-header", "-k", "5"]
        files = {"in.txt": texts}
        yield f"`match`, a list of {size:,}", "match", {"texts": texts}, command, files


def row(port, folder, title, route, body, command, files):
    kind, _, verb = route.rpartition("/")
    wordnet = semkin.wordnet()
    verbs = {"": wordnet, "words": wordnet.words, "texts": semkin.DocumentSpace()}[kind]
    for name, lines in files.items():
        Path(folder, name).write_text("\n".join(lines), "utf-8")
    command = [sys.executable, "-m", "semkin", *command]
    ways = (
        lambda: getattr(verbs, verb)(**body),
        lambda: subprocess.run(command, cwd=folder, capture_output=True, check=True),
        lambda: Client(port).ask(route, body),
    )
    print(f"| {title} | {' | '.join(duration(best_time(way, 2)) for way in ways)} |", flush=True)


def main():
    print("| Job | Python | Command | HTTP |")
    with server() as (port, _), tempfile.TemporaryDirectory() as folder:
        for job in jobs(random.Random(11)):
            row(port, folder, *job)


if __name__ == "__main__":
    run(__doc__, main)
