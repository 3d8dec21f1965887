"""Add scores to each row of a table, and keep its other columns.

semkin pairs pairs.csv -o scored.csv
semkin pairs pairs.xlsx --columns cue,target --measure weighted-edge,li
semkin pairs fluency.csv --consecutive --by participant --within animal.n.01
"""

import argparse
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from semkin.cli.chosen_verbs import ChosenVerbs
from semkin.cli.flags import comma_list
from semkin.cli.messages import counted, say
from semkin.cli.missing_scores import MissingScores, add_correction_options
from semkin.cli.output import (
    Column,
    add_output_options,
    as_column,
    output_format,
    write_chunks,
)
from semkin.cli.scoring_flags import add_running_options, add_scoring_options
from semkin.cli.table_flags import (
    add_table_options,
    chosen_columns,
    item_columns,
    open_table,
)
from semkin.engine.arrays import Array
from semkin.engine.storage.strings import picked
from semkin.engine.threads import progress_bar
from semkin.errors import FileError, InputError
from semkin.formats.tables.columns import LIST_NAMES, PAIR_NAMES
from semkin.formats.tables.table import Rows, Table
from semkin.formats.tables.writers import distinct_names
from semkin.verbs.comparison import LEFT, RIGHT
from semkin.verbs.tables import pair_names


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="CSV, TSV, xlsx, JSON or Parquet; - is standard input"
    )
    parser.add_argument(
        "--consecutive",
        action="store_true",
        help="score each item of one column against the item before it",
    )
    parser.add_argument(
        "--by",
        metavar="COLUMNS",
        type=comma_list,
        action="extend",
        default=[],
        help="with --consecutive: look back only within rows that agree in these columns",
    )
    add_scoring_options(parser, several=True)
    add_table_options(parser, "the two columns to compare (one with --consecutive)")
    add_correction_options(parser)
    add_running_options(parser, batch=True)
    add_output_options(parser, piped="csv")


def run(args: argparse.Namespace) -> None:
    if args.by and not args.consecutive:
        raise InputError("--by groups the rows for --consecutive; add that flag")
    output_format(args)  # This refuses a wrong format before any work is done.
    count = 1 if args.consecutive else 2
    named = chosen_columns(args, count)
    chosen = ChosenVerbs(args)
    table = open_table(
        args,
        args.file,
        names=LIST_NAMES if args.consecutive else [name for pair in PAIR_NAMES for name in pair],
        chosen=[*named, *args.by],
        is_data=chosen.is_item,
        min_columns=2 if args.by else count,
    )
    groups = list(map(table.index, args.by))
    columns = list(map(table.index, named)) or item_columns(table, count, chosen, groups)
    if len({*columns, *groups}) < len(columns) + len(set(groups)):
        raise InputError("--columns and --by must not name a column twice")
    previous = _PreviousItems(table, columns[0], groups) if args.consecutive else None
    missing = MissingScores(args, chosen)
    unscored = _UnscoredRows(args, chosen, missing, table.source)
    naming = chosen.naming
    # For each column of items, the labels and ids to add beside it, unless the table has them.
    sample = table.sample.columns
    lacking = {column: naming.missing(sample[column], sample) for column in columns}

    def scored() -> Iterator[list[Column]]:
        with progress_bar(table.most_rows(), args.progress) as advance:
            for rows in table.chunks(arrow=True):
                left = previous.of(rows) if previous else rows.columns[columns[0]]
                right = rows.columns[columns[-1]]
                items = missing.items(left), missing.items(right)
                scores = [
                    chosen.verbs.paired(*items, **chosen.options(position, on_unknown="nan"))
                    for position in range(len(chosen.measures))
                ]
                unscored.add((left, right), items, scores, rows.lines)
                # A column of concepts gains further ones, such as their labels.
                about = (naming.about(rows.columns[column], lacking[column]) for column in columns)
                shown = (as_column(cells) for each in about for cells in each.values())
                previous_column = [left] if previous else []
                yield [*rows.columns, *previous_column, *scores, *shown]
                advance(len(right))

    added = ["previous"] if args.consecutive else []
    added += [measure.name for measure in chosen.measures]
    names = table.names
    if table.header is None:
        own_names = [naming.noun] if args.consecutive else pair_names(naming)
        for column, name in zip(columns, own_names, strict=True):
            names[column] = name
    added += [f"{names[column]}_{name}" for column in columns for name in lacking[column]]
    write_chunks(args, distinct_names([*names, *added]), scored())
    unscored.report()


class _PreviousItems:
    """For --consecutive: gives each row the last item seen in its group, or `""` if there is none.

    A group is the rows that agree in the --by columns. They need not be adjacent, or in one chunk.
    """

    def __init__(self, table: Table, column: int, groups: list[int]) -> None:
        self._table = table
        self._column = column
        self._groups = groups
        self._last: dict[tuple[str, ...], str] = {}

    def of(self, rows: Rows) -> list[str]:
        for group in self._groups:
            if "" in (cells := rows.columns[group]):
                problem = f"{self._table.names[group]!r} is empty, so the row's group is unknown"
                raise FileError.at(self._table.source, problem, rows.lines[cells.index("")])
        last = self._last
        previous = []
        columns = (rows.columns[index] for index in (self._column, *self._groups))
        for row in zip(*columns, strict=True):
            item = row[0]
            key = row[1:]
            previous.append(last.get(key, ""))
            if item:
                last[key] = item
        return previous


class _UnscoredRows:
    """Counts the rows without a score by cause: an unknown item, an empty cell, or the measure."""

    def __init__(
        self, args: argparse.Namespace, chosen: ChosenVerbs, missing: MissingScores, source: str
    ) -> None:
        self._chosen = chosen
        self._source = source
        self._consecutive = args.consecutive
        self._missing = missing
        self._row_count = 0
        self._unknown_count = 0
        self._empty_count = 0
        self._first_empty_line = 0

    def add(
        self,
        texts: Sequence[Sequence[str]],
        items: Sequence[Sequence[Any]],
        scores: list[Array],
        lines: Sequence[int],
    ) -> None:
        """Count one chunk of rows.

        `texts` has the cells of the left and the right side, and `items` has them as they were
        scored: corrected, and split into sets. `scores` has an array for each measure.
        """
        self._row_count += len(lines)
        is_nan = np.isnan(scores)
        # A set keeps a score when only some of its members are unknown.
        rows = np.flatnonzero(is_nan.any(axis=0) | self._chosen.of_sets)
        if not len(rows):
            return
        are_texts = items[RIGHT] is texts[RIGHT]
        lines = picked(lines, rows)
        texts = [picked(side, rows) for side in texts]
        items = texts if are_texts else [picked(side, rows) for side in items]
        is_unknown = self._missing.add_items(items[RIGHT], [RIGHT], self._source, lines)
        # With --consecutive, each left item was counted already, as an earlier row's right one.
        is_unknown |= self._missing.add_items(
            items[LEFT], [LEFT], self._source, lines, count=not self._consecutive
        )
        self._unknown_count += int(is_unknown.sum())
        is_empty = np.array(texts, object) == ""
        # The first item of a group has nothing before it, which is no fault of the file.
        is_faulty = is_empty[RIGHT] if self._consecutive else is_empty.any(axis=0)
        if is_faulty.any():
            self._first_empty_line = self._first_empty_line or lines[int(is_faulty.argmax())]
            self._empty_count += int(is_faulty.sum())
        has_two_known_items = ~is_unknown & ~is_empty.any(axis=0)
        for measure, incomparable in enumerate(is_nan[:, rows] & has_two_known_items):
            if count := int(incomparable.sum()):
                row = incomparable.argmax()
                labels = [side[row] for side in texts]
                pair = [side[row] for side in items]
                self._missing.add_incomparable(count, labels, pair, measure)

    def report(self) -> None:
        if not self._row_count:
            say(f"{self._source} has no rows below its header")
        all_rows = counted(self._row_count, "row")
        self._missing.report_unknown(f"no score in {self._unknown_count:,} of {all_rows}")
        if self._empty_count:
            rows = counted(self._empty_count, "row")
            say(f"no score in {rows} with an empty item, first on line {self._first_empty_line}")
        self._missing.report_incomparable()
