"""Results as a table, CSV, TSV, JSON or Parquet, on standard output or in a file."""

import argparse
import io
import json
import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from semkin.engine.storage.atomic import replacing
from semkin.engine.threads import slices
from semkin.errors import InputError, printable
from semkin.formats.tables import writers
from semkin.formats.tables.results import Cells, Picked, ResultTable
from semkin.formats.tables.writers import Column as Column
from semkin.formats.tables.writers import encoded

FORMATS = ("table", "csv", "tsv", "json", "parquet")
# Text under one of these names would be a file that nothing opens.
_NOT_TEXT = ("npy", "npz", "xlsx", "xls", "ods", "gz", "bz2", "xz", "zip")
_PICTURES = ("png", "jpg", "svg", "pdf")
_WIDEST_PADDING = 60
_ROWS_AT_ONCE = 1 << 14


def add_output_options(parser: argparse.ArgumentParser, *, piped: str = "table") -> None:
    """`piped` is the default format where the output is not a terminal."""
    default = "table" if piped == "table" else f"table on a terminal and {piped} elsewhere"
    group = parser.add_argument_group("output")
    group.add_argument(
        "--format", choices=FORMATS, help=f"default: the suffix of -o, or else {default}"
    )
    group.add_argument("-o", "--output", metavar="FILE", help="write to this file")
    parser.set_defaults(piped_format=piped)


def output_suffix(args: argparse.Namespace) -> str:
    return Path(args.output or "").suffix.lower().lstrip(".")


def output_format(args: argparse.Namespace) -> str:
    """The format to write. Commands call this first too, to refuse a wrong one before any work."""
    suffix = output_suffix(args)
    if suffix in _NOT_TEXT + _PICTURES:
        raise InputError(f"cannot write a .{suffix} file here; use .csv, .tsv, .json or .parquet")
    on_terminal = args.output in (None, "-") and sys.stdout.isatty()
    if args.format == "parquet" and on_terminal:
        raise InputError("Parquet is not for a terminal; name a file with -o")
    if args.format and suffix == "parquet" and args.format != "parquet":
        raise InputError(f"a .parquet file cannot go with --format {args.format}")
    if args.format or suffix in FORMATS:
        return str(args.format or suffix)
    return "table" if on_terminal else str(args.piped_format)


@contextmanager
def open_output(args: argparse.Namespace) -> Iterator[BinaryIO]:
    if args.output in (None, "-"):
        sys.stdout.flush()
        if isinstance(sys.stdout.buffer, io.RawIOBase):
            # Under PYTHONUNBUFFERED, a write may stop short with no error, as on a full disk.
            with open(sys.stdout.fileno(), "wb", closefd=False) as buffered:
                yield buffered
        else:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
    else:
        with (
            replacing(args.output, keeps_links=True) as draft,
            draft.open("wb", buffering=1 << 20) as file,
        ):
            yield file


def write_table(args: argparse.Namespace, columns: Mapping[str, Column]) -> None:
    write_chunks(args, list(columns), [list(columns.values())])


def write_result(
    args: argparse.Namespace, table: ResultTable, more: Iterable[ResultTable] = ()
) -> None:
    """Write a table, and the rows of any `more` that have the same columns."""
    chunks = (
        [as_column(cells[part]) for cells in each.columns.values()]
        for each in chain([table], more)
        for part in slices(len(each), _ROWS_AT_ONCE)
    )
    write_chunks(args, list(table.columns), chunks)


def as_column(cells: Cells) -> Column:
    """A result's cells for the writers. Any id becomes text, and a truth value yes or no."""
    if isinstance(cells, np.ndarray):
        return np.where(cells, "yes", "no").tolist() if cells.dtype == bool else cells
    if not isinstance(cells, Picked):
        return list(map(str, cells))
    if hasattr(cells.values, "subset"):  # A user's column from Parquet keeps its type.
        return writers.kept_cells(cells.values, cells.positions)
    values, places = cells.distinct()
    return Picked(list(map(str, values)), places).tolist(empty="")


def write_report(
    args: argparse.Namespace, text: str, row: Mapping[str, str | float], details: object = None
) -> None:
    """One result: `text` for people, `row` for tables, and `details` or `row` for JSON."""
    form = output_format(args)
    if form == "json":
        # Reading it back turns NaN and infinity, which JSON lacks, into null.
        plain = json.loads(
            json.dumps(details or row, default=_fields), parse_constant=lambda _: None
        )
        text = json.dumps(plain, ensure_ascii=False, indent=2)
    elif form == "table":
        text = "\n".join(map(printable, text.split("\n")))
    else:
        write_table(args, {name: np.array([value]) for name, value in row.items()})
        return
    with open_output(args) as out:
        out.write(encoded(text + "\n"))


def write_chunks(
    args: argparse.Namespace, names: Sequence[str], chunks: Iterable[Sequence[Column]]
) -> None:
    """Write a table that comes some rows at a time, each time as a list of columns."""
    form = output_format(args)
    with open_output(args) as out:
        if form == "table":
            out.writelines(map(encoded, _aligned(names, chunks)))
        else:
            writers.write_rows(out, form, names, _started(chunks))


def write_matrix(
    args: argparse.Namespace,
    rows: Sequence[str],
    cols: Sequence[str],
    blocks: Iterable[NDArray[Any]],
) -> None:
    """Write a labelled matrix that comes some rows at a time."""
    form = output_format(args)
    if form == "table":
        write_chunks(args, ["", *cols], writers.labelled_chunks(rows, blocks))
    else:
        with open_output(args) as out:
            writers.write_labelled_matrix(out, form, rows, cols, _started(blocks))


def shown(score: float) -> str:
    """A number for people to read."""
    if math.isnan(score):
        return ""
    return f"{score:.4f}" if abs(score) >= 1e-3 else f"{score:.3g}"


def _aligned(names: Sequence[str], chunks: Iterable[Sequence[Column]]) -> Iterator[str]:
    """Each chunk as padded lines for people, under one heading. A column can only grow wider."""
    heading = [[printable(name)] for name in names]
    widths = [0] * len(names)
    for chunk in (chunk for chunk in chunks if len(chunk[0])):
        columns = list(map(writers.texts_or_numbers, chunk))
        cells = list(map(_shown_cells, columns))
        if heading:
            cells = [name + below for name, below in zip(heading, cells, strict=True)]
        needed = (min(max(map(len, column)), _WIDEST_PADDING) for column in cells)
        widths = list(map(max, widths, needed))
        right = [isinstance(column, np.ndarray) for column in columns]
        yield "\n".join(writers.aligned_lines(cells, right, widths)) + "\n"
        heading = []
    if heading:
        yield "  ".join(map(printable, names)) + "\n"


def _shown_cells(column: Sequence[str] | NDArray[Any]) -> list[str]:
    if not isinstance(column, np.ndarray):
        return list(map(printable, column))
    return list(map(cache(shown) if column.dtype.kind == "f" else str, column.tolist()))


def _fields(value: Any) -> Any:
    """What `json` is to write for an array, a mapping or a dataclass."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


def _started(chunks: Iterable[Any]) -> Iterator[Any]:
    """Make the first chunk now, so that a bad option fails before any heading is written."""
    rest = iter(chunks)
    return chain(list(islice(rest, 1)), rest)
