"""The texts of `match` and `tag`, which come as arguments or in the columns of a table."""

import argparse
import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semkin.cli.flags import comma_list
from semkin.cli.messages import say
from semkin.cli.output import output_format
from semkin.cli.table_flags import add_table_options, chosen_columns, table_layout
from semkin.errors import InputError, quoted
from semkin.formats import text_collections
from semkin.formats.tables.table import Rows, Table
from semkin.formats.text_columns import TextKind, text_columns
from semkin.verbs.run import Run

CHARACTERS_FOR_A_WORKER = 1 << 19
# Equal texts in one chunk are matched only once, so a chunk is never very small.
_FEWEST_CHARACTERS_IN_A_CHUNK = 1 << 22


class TextTable(NamedTuple):
    """The table that --file names."""

    table: Table
    columns: list[int]
    """The positions of the columns that hold the texts."""
    names: list[str]
    """The names under which all of its columns are written again."""

    def chunks(self, workers: object) -> Iterator[Rows]:
        """The rows, in chunks that keep the workers busy. This sets how much memory a run takes."""
        size = max(CHARACTERS_FOR_A_WORKER * Run(workers).lanes, _FEWEST_CHARACTERS_IN_A_CHUNK)
        return self.table.chunks(arrow=True, size=size)


def add_text_input(parser: argparse.ArgumentParser, *, joins: bool = False) -> None:
    parser.add_argument("texts", nargs="*", metavar="TEXT", help="in quotes if it has spaces")
    parser.add_argument(
        "--file",
        metavar="FILE",
        help="take the texts from a table or a list, and keep its columns; - is standard input",
    )
    or_several = ", or several to join" if joins else ""
    add_table_options(parser, f"the column of the texts{or_several}")


def text_table(
    args: argparse.Namespace, kind: TextKind, *, joins: bool = False
) -> TextTable | None:
    """Open --file, or give None if the texts are arguments. A bad output format is refused first.

    With `joins`, --columns may name several columns, whose cells are joined into each text.
    """
    if args.file:
        args.piped_format = "csv"
    output_format(args)
    if bool(args.texts) == bool(args.file):
        raise InputError("give either texts or --file")
    for text in args.texts:
        if "." in text and os.path.isfile(text):  # noqa: PTH113
            raise InputError(f"{text} is a file; to read its rows, write --file {text}")
    if args.texts:
        return None
    named = comma_list(args.columns or "") if joins else chosen_columns(args, 1)
    table = text_collections.text_table(args.file, kind, named, **table_layout(args))
    for note in table.notes:
        say(note)
    columns, is_guess = text_columns(table, kind, named)
    names = list(table.names)
    if is_guess:
        listed = quoted(names[column] for column in columns)
        say(f"{table.source}: reading {listed} (--columns picks another)")
    if table.header is None and len(columns) == 1:
        names[columns[0]] = "text"
    return TextTable(table, columns, names)


def joined_cells(columns: Sequence[Sequence[str]]) -> list[str]:
    """Each row's cells as one text."""
    if len(columns) == 1:
        return list(columns[0])
    return [" ".join(filter(None, cells)) for cells in zip(*columns, strict=True)]
