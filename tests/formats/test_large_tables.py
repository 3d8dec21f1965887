"""A large file is read a block at a time, and gives what a small one does."""

import gzip
import io
import json
import sys
import warnings

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from semkin.errors import FileError
from semkin.formats import files, repeatable_file
from semkin.formats.tables.table import read_table

ROWS = "".join(f"{number},row {number}\n" for number in range(40))
CSV = "id,text\n" + ROWS
LINES = "".join(json.dumps({"text": f"row {number}"}) + "\n" for number in range(40))


@pytest.fixture
def as_large(monkeypatch):
    def as_large(block_bytes=7):
        monkeypatch.setattr(repeatable_file, "MOST_BYTES_HELD", 0)
        monkeypatch.setattr(files, "BLOCK_BYTES", block_bytes)

    return as_large


def rows_of(table, size=30):
    chunks = table.chunks(size=size)
    return [row for rows in chunks for row in zip(rows.lines, *rows.columns, strict=True)]


def outcome(path):
    """The header, the last row and the warnings; or the error."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            table = read_table(path, names=["text"])
            rows = rows_of(table)
        except FileError as error:
            return str(error), None
    return f"{table.header} {rows[-1]} {[str(each.message) for each in caught]}", rows


@pytest.mark.parametrize("block_bytes", [5, 7, 64])
@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("t.csv", (CSV + "x,cafe\u0301 猫\x1a").encode(), "(42, 'x', 'café 猫')"),
        ("t.csv", (CSV + "x,😀\n").replace("\n", "\r\n").encode("utf-16"), "(42, 'x', '😀')"),
        ("t.csv", ("sep=,\n" + CSV).replace("\n", "\r").encode("utf-8-sig"), "(42, '39', "),
        ("t.csv", (CSV + "x,café\n").encode("cp1252"), "read as cp1252"),
        ("t.csv", f"{CSV}x,café\n".encode() + b"y,caf\xe9\n", "line 43: is not UTF-8, though"),
        ("t.csv", CSV.encode() + bytes(50), "is not a text file"),
        ("t.csv", f'{CSV}x,"{ROWS}"\ny,z\n'.encode(), "(83, 'y', 'z')"),
        ("t.csv", f'{CSV}x,"open\n{ROWS}'.encode(), "line 42: a quote opens here"),
        ("t.tsv", f'{CSV}x,"open\n{ROWS}'.replace(",", "\t").encode(), "(82, '39', 'row 39')"),
        ("t.csv.gz", gzip.compress(CSV.encode(), mtime=0), "(41, '39', 'row 39')"),
        ("t.txt", f"```csv\n{CSV}```\n".encode(), "(42, '39', 'row 39')"),
        ("t.md", f"id|text\n---|---\n{ROWS}".replace(",", "|").encode(), "(42, '39', 'row 39')"),
        ("t.jsonl", f'{LINES}\n{{"late": 1.50}}'.encode(), "['text', 'late'] (42, '', '1.50')"),
        ("t.jsonl", f'{LINES}{{"text"\n'.encode(), "line 41: is not JSON"),
        ("t.txt", b'\n[{"text": "a"},\n{"text": "b"}]', "['text'] (2, 'b')"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else ascii(value),
)
def test_blocks_change_nothing(tmp_path, as_large, block_bytes, name, data, expected):
    path = tmp_path / name
    path.write_bytes(data)
    held = outcome(path)
    as_large(block_bytes)
    assert outcome(path) == held
    assert expected in held[0]


def test_standard_input_is_read_once(as_large, monkeypatch):
    as_large()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CSV.encode())))
    table = read_table("-", names=["text"])
    assert rows_of(table) == rows_of(table) == [(n + 2, str(n), f"row {n}") for n in range(40)]


def test_rows_added_while_reading_are_left_out(tmp_path, as_large):
    """Else `semkin match --file t.csv >> t.csv` would never end."""
    as_large()
    path = tmp_path / "t.csv"
    path.write_text(CSV)
    table = read_table(path, names=["text"])
    with path.open("a") as file:
        file.write(ROWS)
    assert len(table) == 40


def test_a_file_that_shrinks_is_an_error(tmp_path, as_large):
    as_large(1 << 14)
    path = tmp_path / "t.csv"
    path.write_text(CSV + ROWS * 500)
    table = read_table(path, names=["text"])
    path.write_text(CSV)
    with pytest.raises(FileError, match="was cut short while it was being read"):
        rows_of(table)


@pytest.mark.parametrize("name", ["one.parquet", "folder"])
def test_parquet_is_not_held_whole(tmp_path, as_large, name):
    def most_held(row_count):
        path = tmp_path / f"{row_count}-{name}"
        texts = pa.table({"text": [f"{number:1000}" for number in range(row_count)]})
        if name == "folder":
            path.mkdir()
        pq.write_table(texts, path / "a.parquet" if name == "folder" else path, compression="none")
        del texts
        before = pa.total_allocated_bytes()
        chunks = read_table(path).chunks(arrow=True, size=1000)
        return max(pa.total_allocated_bytes() - before for _ in chunks)

    as_large(1 << 16)
    assert most_held(50_000) < 2 * most_held(5000)
