"""The options of every command that reads a table."""

import argparse
from collections.abc import Sequence
from typing import Any

from semkin.cli.chosen_verbs import ChosenVerbs
from semkin.cli.messages import say
from semkin.errors import InputError, quoted
from semkin.formats.tables.columns import LIST_NAMES, PAIR_NAMES, VAGUE_NAMES, choose_columns
from semkin.formats.tables.table import PLAIN_LIST, Table, read_table

_NAMED_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "none": PLAIN_LIST}


def add_table_options(
    parser: argparse.ArgumentParser, columns_help: str
) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("reading tables")
    group.add_argument(
        "--columns", metavar="LIST", help=f"{columns_help}, by name or by number from 1"
    )
    group.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row names the columns (default: work it out, and say so)",
    )
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook, or its number")
    group.add_argument(
        "--separator",
        metavar="CHAR",
        help="a character, tab, space, or none for one item a line (default: work it out)",
    )
    return group


def chosen_columns(args: argparse.Namespace, *counts: int) -> list[str]:
    """What --columns lists, which must be nothing or one of these numbers of columns."""
    chosen = [name.strip() for name in args.columns.split(",")] if args.columns else []
    if chosen and len(chosen) not in counts:
        allowed = " or ".join(map(str, counts))
        raise InputError(f"--columns takes {allowed} here, separated by commas, not {len(chosen)}")
    return chosen


def table_layout(args: argparse.Namespace) -> dict[str, Any]:
    """The library's keywords for --header, --sheet and --separator."""
    separator = _NAMED_SEPARATORS.get(args.separator, args.separator)
    return {"header": args.header, "sheet": args.sheet, "separator": separator}


def open_table(args: argparse.Namespace, path: str, **expected: Any) -> Table:
    """`read_table` as the flags say, which tells the user what was taken as the header."""
    table = read_table(path, **expected, **table_layout(args))
    for note in table.notes:
        say(note)
    return table


def item_columns(
    table: Table, count: int, chosen: ChosenVerbs, taken: Sequence[int] = ()
) -> list[int]:
    """The one or two columns that hold the items, leaving out those that are `taken`.

    For concepts, columns of ids are preferred to columns of labels if there are `count` of them.
    """
    has_ids = chosen.of_concepts and len({*table.holding(chosen.is_id)} - {*taken}) >= count
    columns, is_guess = choose_columns(
        table,
        "known items",
        PAIR_NAMES if count == 2 else LIST_NAMES,
        count=count,
        taken=taken,
        holds=chosen.is_id if has_ids else chosen.is_item,
        vague=VAGUE_NAMES,
        advice=f"pick {count} by name or number with --columns",
    )
    if is_guess:
        listed = quoted(table.names[column] for column in columns)
        say(f"{table.source}: scoring {listed} (--columns picks others)")
    return columns
