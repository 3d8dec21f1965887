"""Reading a list of items from a file, for `matrix`, `cluster` and `nearest --among`.

The file is a plain list, a table, or *phenopackets*: records that each give a patient's phenotypes.
Each of those is read as a set of concepts.
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from semkin.cli.chosen_verbs import ChosenVerbs
from semkin.cli.messages import counted, say
from semkin.cli.missing_scores import MissingScores, add_correction_options
from semkin.cli.table_flags import add_table_options, item_columns, open_table
from semkin.engine.arrays import Array
from semkin.errors import FileError
from semkin.formats.annotations.phenopackets import holds_phenopackets, read_phenopackets
from semkin.formats.tables.columns import LIST_NAMES
from semkin.formats.tables.results import Listing
from semkin.formats.tables.table import Table


@dataclass(frozen=True)
class ItemList:
    labels: list[str]
    """What the output calls each item."""
    items: Sequence[Any]
    usable: list[bool]
    """Whether each item holds something known."""
    is_named: bool
    """Whether the labels are names of their own, and not the items as written."""
    table: Table | None
    """What they were read from, unless that was phenopackets."""
    item_of_row: Array
    """For each row or phenopacket, the position of its item, or -1 if its cell is empty."""

    def listing(self, chosen: ChosenVerbs) -> Listing:
        return chosen.naming.labelled(self.labels, are_own_names=self.is_named)


def add_list_options(parser: argparse.ArgumentParser, columns_help: str) -> None:
    add_table_options(parser, columns_help).add_argument(
        "--label",
        metavar="COLUMN",
        help="the column that names each item; with --sets, rows of one name form one set",
    )
    add_correction_options(parser)


def read_items(
    args: argparse.Namespace,
    path: str,
    named: list[str],
    sides: list[int],
    chosen: ChosenVerbs,
    missing: MissingScores,
    other_column: str | None = None,
) -> ItemList:
    """The items of a list, of a table's `named` column, or of phenopackets.

    They will be scored on these `sides` of a pair, and `missing` is told of the unknown ones.
    `other_column` is one that the command reads for something else.
    """
    if chosen.of_concepts and chosen.of_sets and holds_phenopackets(path):
        return _read_patients(path, sides, missing)
    asked = [*named, *filter(None, [args.label, other_column])]
    table = open_table(args, path, names=LIST_NAMES, chosen=asked, is_data=chosen.is_item)
    label_column = table.index(args.label) if args.label else None
    is_named = label_column is not None
    taken = list(map(table.index, asked))
    (column,) = map(table.index, named) if named else item_columns(table, 1, chosen, taken)
    texts = table.column(column)
    lines = table.lines
    labels = texts if label_column is None else table.column(label_column)
    if not any(texts):
        raise FileError.at(table.source, "holds no items")
    if is_named and "" in labels:
        raise FileError.at(table.source, f"no name under {args.label!r}", lines[labels.index("")])
    items = missing.items(texts)
    is_lost = missing.add_items(items, sides, table.source, lines)
    usable = (~is_lost & list(map(bool, texts))).tolist()
    item_of_row = np.arange(len(texts))
    if "" in texts and not is_named:
        is_filled = np.array(list(map(bool, texts)))
        item_of_row = np.where(is_filled, is_filled.cumsum() - 1, -1)
        say(f"{table.source}: skipped {counted(texts.count(''), 'row')} with an empty item")
        items = list(compress(items, texts))
        usable = list(compress(usable, texts))
        labels = list(filter(None, texts))
    listed = ItemList(labels, items, usable, is_named, table, item_of_row)
    return _pooled(listed, chosen) if is_named and chosen.of_sets else listed


def _read_patients(path: str, sides: list[int], missing: MissingScores) -> ItemList:
    patients = read_phenopackets(path)
    sets = list(patients.values())
    is_lost = missing.add_items(sets, sides, path, range(1, len(sets) + 1))
    usable = (~is_lost & list(map(bool, sets))).tolist()
    return ItemList(list(patients), sets, usable, True, None, np.arange(len(sets)))


def _pooled(rows: ItemList, chosen: ChosenVerbs) -> ItemList:
    """One set for each label, with the members of all the rows that have that label."""
    pooled: dict[str, list[str]] = {}
    for label, item in zip(rows.labels, rows.items, strict=True):
        # A set that is one string is the name of an annotated item, such as a disease.
        members = chosen.taxonomy.annotations[item] if isinstance(item, str) else item
        pooled.setdefault(label, []).extend(members)
    usable_labels = set(compress(rows.labels, rows.usable))
    usable = [label in usable_labels for label in pooled]
    place_of = {label: place for place, label in enumerate(pooled)}
    item_of_row = np.array([place_of[label] for label in rows.labels])
    return ItemList(list(pooled), list(pooled.values()), usable, True, rows.table, item_of_row)
