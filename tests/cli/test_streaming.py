"""`match --file` and `tag --file` need no more memory for a longer file."""

import gzip
import json
import tracemalloc
from pathlib import Path

import pytest

from semkin.cli import text_input
from semkin.formats import files, repeatable_file
from semkin.formats.tables import json_rows

PADDING = "x" * 2000


def as_csv(numbers):
    return "text,other\n" + "".join(f'red dog,"{number}, {PADDING}"\n' for number in numbers)


def as_json_lines(numbers):
    return "".join(
        json.dumps({"text": "red dog", "other": f"{n}{PADDING}"}) + "\n" for n in numbers
    )


@pytest.mark.parametrize(
    ("command", "suffix", "written"),
    [("match", ".csv", as_csv), ("tag", ".csv.gz", as_csv), ("tag", ".jsonl", as_json_lines)],
)
def test_memory_does_not_grow_with_the_file(run, monkeypatch, command, suffix, written):
    block = 1 << 16
    monkeypatch.setattr(files, "BLOCK_BYTES", block)
    monkeypatch.setattr(repeatable_file, "MOST_BYTES_HELD", block)
    monkeypatch.setattr(json_rows, "BLOCK_CHARACTERS", block)
    monkeypatch.setattr(text_input, "CHARACTERS_FOR_A_WORKER", block)
    monkeypatch.setattr(text_input, "_FEWEST_CHARACTERS_IN_A_CHUNK", block)
    Path("pets.csv").write_text("child,parent\ndog,pet\ncat,pet\n")

    def peak_bytes(row_count):
        data = written(range(row_count)).encode()
        Path(f"in{suffix}").write_bytes(gzip.compress(data) if suffix.endswith("gz") else data)
        tracemalloc.start()
        try:
            run(f"{command} --file in{suffix} --taxonomy pets.csv --workers 1 -o out.csv")
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
        assert Path("out.csv").read_text().count(",dog,") == row_count
        return peak

    peak_bytes(4000)  # Imports and compiled kernels are not to be counted.
    # The longer file has 7 MB more.
    assert peak_bytes(4000) < peak_bytes(400) + 1_000_000
