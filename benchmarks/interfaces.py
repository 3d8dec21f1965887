"""The same jobs through Python, the command and HTTP, on small and large inputs.

Python and HTTP are timed warm. The command is a new process that reads a file and writes CSV.
`verbs` needs no data. For `tasks`, FOLDER holds categories/ as in categories.py, records/ as in
duplicates.py, and match/gsc.jsonl as in text_to_concepts.py. --hpo is a folder with hp.obo and
phenotype.hpoa.
"""

import csv
import json
import random
import subprocess
import sys
import tempfile
from functools import partial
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


def print_row(port, folder, title, call, route, body, command, files):
    """`call` is the job in Python. With no `route`, the server does not offer it."""
    for name, lines in files.items():
        Path(folder, name).write_text("\n".join(lines), "utf-8")
    command = [sys.executable, "-m", "semkin", *command]
    ways = [call, lambda: subprocess.run(command, cwd=folder, capture_output=True, check=True)]
    if route:
        ways.append(lambda: Client(port).ask(route, body))
    print(f"| {title} | {' | '.join(duration(best_time(way, 2)) for way in ways)} |", flush=True)


def verbs():
    wordnet = semkin.wordnet()
    kinds = {"": wordnet, "words": wordnet.words, "texts": semkin.DocumentSpace()}
    print("| Job | Python | Command | HTTP |")
    with server() as (port, _), tempfile.TemporaryDirectory() as scratch:
        for title, route, body, command, files in jobs(random.Random(11)):
            kind, _, verb = route.rpartition("/")
            call = partial(getattr(kinds[kind], verb), **body)
            print_row(port, scratch, title, call, route, body, command, files)


def column(path, name):
    with path.open(encoding="utf-8") as file:
        return [row[name] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]


def clinical_jobs(hp, folder):
    """As `jobs`, each with its call in Python after its title."""
    lines = (folder / "match/gsc.jsonl").read_text("utf-8").splitlines()
    notes = [" ".join(json.loads(line)["text"].split()) for line in lines]
    call = partial(hp.tag, notes[0])
    yield "`tag`, one abstract", call, "tag", {"text": notes[0]}, ["tag", notes[0]], {}
    call = partial(hp.tag_many, notes)
    command = ["tag", "--file", "in.txt", "--no-header", "--separator", "none"]
    yield f"`tag_many`, {len(notes)} abstracts", call, None, None, command, {"in.txt": notes}

    findings = [mention.concept for mention in hp.tag(notes[0])]
    body = {"query": findings, "measure": "likelihood-ratio"}
    call = partial(hp.concepts.sets.nearest, **body)
    command = ["nearest", ";".join(findings), "--concepts", "--sets", "-m", "likelihood-ratio"]
    yield "Diseases for a patient", call, "concept-sets/nearest", body, command, {}
    for size in (30, 1000):
        terms = random.Random(size).sample(list(hp.concepts), size)
        body = {"items": terms, "threshold": 0.3, "measure": "lin"}
        call = partial(hp.concepts.cluster, **body)
        command = ["cluster", "in.txt", "--concepts", "-m", "lin", "--threshold", "0.3"]
        yield (
            f"`cluster`, {size:,} terms",
            call,
            "concepts/cluster",
            body,
            command,
            {"in.txt": terms},
        )


def category_jobs(shop, folder):
    every_title = column(folder / "categories/groceries-test.tsv", "text")
    for titles in (every_title[:1], every_title):
        title = f"`match` with examples, a list of {len(titles):,}"
        body = {"texts": titles, "k": 5}
        command = ["match", "--file", "in.txt", "--no-header", "--separator", "none", "-k", "5"]
        yield title, partial(shop.match, **body), "match", body, command, {"in.txt": titles}


def record_jobs(folder):
    names = column(folder / "records/companies.tsv", "text")
    title = f"`duplicate_groups`, {len(names):,} names"
    command = ["docs", "compare", "in.txt", "--groups", "--no-header", "--separator", "none"]

    def call():
        return semkin.DocumentSpace().fit(names).duplicate_groups()

    yield title, call, "texts/duplicate_groups", {"texts": names}, command, {"in.txt": names}


def tasks(folder, *, hpo):
    """Each taxonomy is compiled first, as its guide advises."""
    hp = semkin.load(hpo / "hp.obo", annotations=hpo / "phenotype.hpoa", annotation_source="OMIM")
    hp.tag("")  # So that its index is saved too.
    examples = folder / "categories/groceries-examples.tsv"
    shop = semkin.load(folder / "categories/groceries.tsv")
    shop = shop.with_examples(column(examples, "text"), column(examples, "concept"))
    print("| Job | Python | Command | HTTP |")
    with tempfile.TemporaryDirectory() as scratch:
        compiled = f"{scratch}/taxonomy.semkin"
        for taxonomy, jobs_on in ((hp, clinical_jobs), (shop, category_jobs)):
            taxonomy.save(compiled)
            flags = ["--taxonomy", compiled]
            with server(*flags) as (port, _):
                for *job, command, files in jobs_on(taxonomy, folder):
                    print_row(port, scratch, *job, command + flags, files)
        with server() as (port, _):
            for job in record_jobs(folder):
                print_row(port, scratch, *job)


if __name__ == "__main__":
    run(__doc__, verbs, tasks)
