"""Preparing a table of results about texts for output: more columns, and shorter texts."""

import argparse
from collections.abc import Mapping, Sequence
from typing import Any

from semkin.cli.output import output_format
from semkin.documents.text_comparison import title
from semkin.formats.tables.results import Picked, ResultTable
from semkin.formats.text_collections import SourceTexts

_TEXT_COLUMNS = ("text", "neighbor_text", "a_text", "b_text")


class _Shortened(Sequence[str]):
    """Texts that are cut short when they are fetched."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, position: Any) -> Any:
        return title(self._texts[position])


def other_columns(source: SourceTexts | None, with_texts: bool = False) -> dict[str, Sequence[str]]:
    """The columns that a table of texts has besides its ids and texts. A saved index has none."""
    return {} if source is None else source.other_columns(with_texts)


def as_shown(
    args: argparse.Namespace, table: ResultTable, kept: Mapping[str, Mapping[str, Sequence[str]]]
) -> ResultTable:
    """The table with the user's own columns added, and with texts cut short for a terminal.

    `kept` maps the name of a column of ids to the source's columns to show beside those ids.
    """
    result_width = len(table.columns)
    for name, columns in kept.items():
        positions = table.positions(name)
        prefix = "" if name == "id" else f"{name}_"
        table.add({other: Picked(cells, positions) for other, cells in columns.items()}, prefix)
    if output_format(args) == "table":
        for number, (name, cells) in enumerate(table.columns.items()):
            # Shorten the texts, and the user's columns, which were added after the result's.
            if isinstance(cells, Picked) and (number >= result_width or name in _TEXT_COLUMNS):
                table.columns[name] = Picked(_Shortened(cells.values), cells.positions)
    return table
