"""What reading and writing files adds to the scoring.

Each job runs as a new process three ways: the command; the library alone, on inputs that are
already in memory and with no output; and the library between pandas' reader and writer.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from arguments import run

import semkin

# Each job's Python code: what loads its inputs untimed, the library's call, and the same by pandas.
PAIRS = {
    "prepare": "t = [line.split(',') for line in open('in.csv').read().splitlines()[1:]]\n"
    "a, b = [row[1] for row in t], [row[2] for row in t]",
    "library": "verbs.paired(a, b)",
    "pandas": "t = pd.read_csv('in.csv', keep_default_na=False)\n"
    "t['score'] = verbs.paired(t.item1, t.item2); t.to_csv('out.csv', index=False)",
}
MATRIX = {
    "prepare": "a = open('in.csv').read().splitlines()[1:]",
    "library": "verbs.matrix(a)",
    "pandas": "a = pd.read_csv('in.csv', keep_default_na=False).item\n"
    "pd.DataFrame(verbs.matrix(a), a, a).to_csv('out.csv')",
}


def python_seconds(folder, kind, code, prepare=""):
    """The time of importing semkin and running `code` in a new process. `prepare` is not timed."""
    script = (
        f"import time\n{prepare}\nstart = time.perf_counter()\n"
        f"import semkin; verbs = semkin.wordnet().{kind}\n{code}\n"
        "print(time.perf_counter() - start)"
    )
    return float(subprocess.check_output([sys.executable, "-c", script], cwd=folder))


def compare(title, command, kind, lines, job, with_pandas):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.csv").write_text("\n".join(lines) + "\n")
        library = python_seconds(folder, kind, job["library"], job["prepare"])
        flags = ["in.csv", "--header", "-o", "out.csv"]
        if kind == "concepts":
            flags.append("--concepts")
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "semkin", command, *flags], cwd=folder, check=True)
        ours = time.perf_counter() - start
        size = Path(folder, "out.csv").stat().st_size / 1e6
        report = f"{title}, {kind}: command {ours:.2f} s ({size:.0f} MB), library {library:.2f} s"
        if with_pandas:
            peer = python_seconds(folder, kind, "import pandas as pd\n" + job["pandas"])
            report += f", pandas {peer:.2f} s ({peer / ours:.1f}× the command)"
        print(report, flush=True)


def main(*, rows=5_000_000, side=5000, kinds=("concepts", "words"), pandas=True):
    wordnet = semkin.wordnet()
    chance = np.random.default_rng(0)
    nouns = [name for name in wordnet.concepts if ".n." in name]
    pools = {"concepts": nouns, "words": sorted({name.rsplit(".", 2)[0] for name in nouns})}
    for kind in kinds:
        pool = np.array(pools[kind], object)
        if rows:
            pairs = zip(*chance.choice(pool, (2, rows)), strict=True)
            lines = ["id,item1,item2", *(f"{n},{a},{b}" for n, (a, b) in enumerate(pairs))]
            compare(f"{rows:,} pairs", "pairs", kind, lines, PAIRS, pandas)
        if side:
            lines = ["item", *chance.choice(pool, side, replace=False)]
            compare(f"{side:,}² matrix", "matrix", kind, lines, MATRIX, pandas)


if __name__ == "__main__":
    run(__doc__, main)
