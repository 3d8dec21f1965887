"""Texts that come as arguments, or in a column of a table."""

import argparse
import os

from semkin.cli.messages import say
from semkin.cli.output import output_format
from semkin.cli.table_flags import add_table_options, chosen_columns, open_table
from semkin.errors import InputError
from semkin.formats.tables.columns import choose_columns
from semkin.formats.tables.table import Table

_TEXT_NAMES = (
    *("text", "title", "job_title", "product_title", "product_name", "query", "name"),
    *("product", "job", "occupation", "label", "note", "description"),
)


def add_text_input(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("texts", nargs="*", metavar="TEXT", help="in quotes if it has spaces")
    parser.add_argument(
        "--file",
        metavar="FILE",
        help="take the texts from a table or a list, and keep its columns; - is standard input",
    )
    add_table_options(parser, "the column of the texts")


def text_table(args: argparse.Namespace) -> tuple[Table, int, list[str]] | None:
    """The table of --file, its column of texts, and the names under which to write its columns.
    None if the texts are arguments. A bad output format is refused first."""
    if args.file:
        args.piped_format = "csv"
    output_format(args)
    if bool(args.texts) == bool(args.file):
        raise InputError("give either texts or --file")
    if files := [text for text in args.texts if "." in text and os.path.isfile(text)]:  # noqa: PTH113
        raise InputError(f"{files[0]} is a file; to read its rows, write --file {files[0]}")
    if args.texts:
        return None
    named = chosen_columns(args, 1)
    table = open_table(args, args.file, names=_TEXT_NAMES, chosen=named)
    column, names = table.index(named[0]) if named else _column_of_texts(table), list(table.names)
    if table.header is None:
        names[column] = "text"
    return table, column, names


def _column_of_texts(table: Table) -> int:
    (column,), is_guess = choose_columns(
        table,
        "texts",
        _TEXT_NAMES,
        count=1,
        holds=lambda cell: any(map(str.isalpha, cell)),
        advice="pick one by name or number with --columns",
    )
    if is_guess:
        say(f"{table.source}: reading {table.names[column]!r} (--columns picks another)")
    return column
