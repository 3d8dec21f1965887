"""Writing tables and labelled matrices as CSV, TSV, JSON or Parquet, some rows at a time.

`form` is always one of `csv`, `tsv`, `json` and `parquet`. Cells are made a column at a time, and
in Arrow if the table is large. A *chunk* is some rows of a table, as a list of columns, and a
*block* is some rows of a matrix.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from semkin.engine.storage.strings import Strings, picked
from semkin.engine.threads import slices
from semkin.formats.tables.cells import delimited_cells, json_cells, number_cells

Column = Sequence[str] | Sequence[float] | NDArray[Any]
"""All text or all numbers. NaN is an empty cell, or null."""

_SEPARATORS = {"csv": ",", "tsv": "\t", "json": ","}
_CELLS_IN_A_BLOCK = 1 << 20
_BLOCKS_IN_A_ROW_GROUP = 32  # Parquet describes each column again in each group of rows.
_ARROW_FROM_CELLS = 1 << 19  # Fewer are written in less time than Arrow takes to import.


def write_rows(
    out: BinaryIO, form: str, names: Sequence[str], chunks: Iterable[Sequence[Column]]
) -> None:
    """Write a table with these column names. Each chunk is a list of columns."""
    typed = (list(map(texts_or_numbers, chunk)) for chunk in chunks if len(chunk[0]))
    if form == "parquet":
        from semkin.formats.tables.parquet import write_parquet

        write_parquet(out, distinct_names(names), typed)
    elif form == "json":
        first, *others = json_cells(distinct_names(names))
        # The text around a record's values. Each record starts with a comma; the first loses it.
        gaps = [f",\n {{{first}: ", *(f", {key}: " for key in others), "}"]
        out.write(b"[")
        for number, chunk in enumerate(typed):
            records = _interleaved(gaps, [_cells(column, form) for column in chunk])
            out.write(records if number else records.removeprefix(b","))
        out.write(b"\n]\n")
    else:
        out.write(_lines([[name] for name in names], form))
        out.writelines(_in_background(_lines, typed, form))


def write_labelled_matrix(
    out: BinaryIO,
    form: str,
    rows: Sequence[str],
    cols: Sequence[str],
    blocks: Iterable[NDArray[Any]],
) -> None:
    """Write a matrix with the labels `rows` and `cols`. Each block has the scores of some rows."""
    step = _CELLS_IN_A_BLOCK // max(len(cols), 1) + 1
    blocks = (block[part] for block in blocks for part in slices(len(block), step))
    if form == "parquet":
        groups = iter(lambda: list(islice(blocks, _BLOCKS_IN_A_ROW_GROUP)), [])
        write_rows(out, form, ["", *cols], labelled_chunks(rows, map(np.concatenate, groups)))
        return
    lines = chain.from_iterable(_in_background(_joined_rows, blocks, form))
    if form == "json":
        row_list, col_list = (", ".join(json_cells(side)) for side in (rows, cols))
        out.write(encoded(f'{{"rows": [{row_list}],\n "columns": [{col_list}],\n "scores": ['))
        for number, line in enumerate(lines):
            out.writelines((b",\n  [" if number else b"\n  [", line, b"]"))
        out.write(b"]}\n")
    else:
        gap = _SEPARATORS[form] if cols else ""
        out.write(encoded(gap.join(_cells(["", *cols], form)) + "\n"))
        for label, line in zip(_cells(rows, form), lines, strict=True):
            out.writelines((encoded(label + gap), line, b"\n"))


def kept_cells(column: Sequence[str], rows: NDArray[Any]) -> Sequence[str]:
    """Some cells of a user's column, to be written again in the type that they came in."""
    subset = getattr(column, "subset", None)  # Only a column that Arrow holds has this.
    return picked(column, rows) if subset is None or not len(rows) else subset(rows)


def labelled_chunks(rows: Sequence[str], blocks: Iterable[NDArray[Any]]) -> Iterator[list[Column]]:
    """Each block of a matrix as columns, after a column of its rows' labels."""
    labels = iter(rows)
    return ([list(islice(labels, len(block))), *block.T] for block in blocks)


def aligned_lines(
    columns: Sequence[Sequence[str]], right: Sequence[bool], widths: Sequence[int] = ()
) -> list[str]:
    """Columns padded for people to read, by default each to its widest cell."""
    widths = widths or [max(map(len, column)) for column in columns]
    padded = (
        [cell.rjust(width) if is_right else cell.ljust(width) for cell in column]
        for column, is_right, width in zip(columns, right, widths, strict=True)
    )
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]


def distinct_names(names: Iterable[str]) -> list[str]:
    """Number repeated names, as `score`, `score_2`, so that no column hides another."""
    taken: dict[str, int] = {}
    for name in names:
        free = name
        while free in taken:
            taken[name] += 1
            free = f"{name}_{taken[name]}"
        taken[free] = 1
    return list(taken)


def texts_or_numbers(column: Any) -> Sequence[str] | NDArray[Any]:
    """A column in one of two forms: an array if it holds numbers, and a sequence if texts."""
    if isinstance(column[0], str):
        texts: Sequence[str] = column.tolist() if isinstance(column, np.ndarray) else column
        return texts
    values = np.asarray(column)
    return values if values.dtype.kind == "f" else values.astype(np.int64)


def encoded(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # JSON can hold half an emoji, where a text was cut short.
        return text.encode("utf-8", "replace")


def _in_background(convert: Callable[..., Any], parts: Iterator[Any], form: str) -> Iterator[Any]:
    """Convert each part while the next is scored. A job of one part starts no thread."""
    yield from (convert(first, form) for first in islice(parts, 1))
    second = next(parts, None)
    if second is None:
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        pending = pool.submit(convert, second, form)
        for part in parts:
            previous = pending
            pending = pool.submit(convert, part, form)
            yield previous.result()
        yield pending.result()


def _cells(column: Sequence[str] | NDArray[Any], form: str) -> Sequence[str]:
    """Each value as it stands in the file: formatted, and quoted where needed."""
    if form == "json" and isinstance(column, Strings):
        from semkin.formats.tables.arrow import json_values

        return json_values(column) or json_cells(column)
    if not isinstance(column, np.ndarray):
        return json_cells(column) if form == "json" else delimited_cells(column, _SEPARATORS[form])
    # Formatting a float costs fifty times as much as copying its text, and scores repeat.
    distinct, positions = np.unique(column, return_inverse=True)
    cells: list[str] = np.array(number_cells(distinct, form), object)[positions].tolist()
    return cells


def _arrow_cells(column: Sequence[str] | NDArray[Any], form: str) -> Any:
    from semkin.formats.tables.arrow import number_texts, text_array

    if isinstance(column, np.ndarray):
        return number_texts(column, form)
    return text_array(_cells(column, form))


def _lines(chunk: Sequence[Sequence[str] | NDArray[Any]], form: str) -> bytes | memoryview:
    """A chunk of columns as lines of CSV or TSV."""
    separator = _SEPARATORS[form]
    if isinstance(chunk[0], Strings):
        from semkin.formats.tables.arrow import csv_lines

        return csv_lines([_arrow_cells(column, form) for column in chunk], separator)
    gaps = ["", *[separator] * (len(chunk) - 1), "\n"]
    return _interleaved(gaps, [_cells(column, form) for column in chunk])


def _joined_rows(block: NDArray[Any], form: str) -> Sequence[bytes | memoryview]:
    """Each row of a block of scores as one text, with separators between the cells."""
    separator = _SEPARATORS[form]
    width = block.shape[1]
    if block.size < _ARROW_FROM_CELLS:
        return [separator.join(row).encode() for row in _cells(block, form)]
    from semkin.formats.tables.arrow import joined_rows

    return joined_rows(_arrow_cells(block.ravel(), form), width, separator)


def _interleaved(gaps: Sequence[str], columns: Sequence[Sequence[str]]) -> bytes:
    """Each row as gap, cell, gap, ..., gap, with no loop over rows in Python."""
    pattern = list(chain.from_iterable((gap, "") for gap in gaps))[:-1]
    parts = pattern * len(columns[0])
    for index, cells in enumerate(columns):
        parts[2 * index + 1 :: len(pattern)] = cells
    return encoded("".join(parts))
