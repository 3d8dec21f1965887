"""Score every item of a list against every other, or against those of a second list.

  semkin matrix words.txt -o matrix.csv
  semkin matrix cues.txt targets.txt -o matrix.npy
  semkin matrix words.txt --top-k 5
  semkin matrix words.txt -o map.png

A .npy file holds the scores alone, with rows and columns in the order of the lists.
A .png, .svg or .pdf file holds a clustered heat map.
"""

import argparse

import numpy as np

from semkin.cli.chosen_verbs import ChosenVerbs
from semkin.cli.item_lists import ItemList, add_list_options, read_items
from semkin.cli.matrices import row_slices, write_in_blocks
from semkin.cli.messages import counted
from semkin.cli.missing_scores import MissingScores
from semkin.cli.output import add_output_options, output_format, output_suffix, write_result
from semkin.cli.scoring_flags import add_running_options, add_scoring_options
from semkin.cli.table_flags import chosen_columns
from semkin.drawing.figures import SUFFIXES
from semkin.drawing.heatmap import check_heat_map, heat_map
from semkin.engine.arrays import Array
from semkin.errors import InputError
from semkin.verbs.comparison import LEFT, RIGHT
from semkin.verbs.tables import neighbors_table


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rows", metavar="FILE", help="a list or a table; - is standard input")
    parser.add_argument("cols", metavar="FILE2", nargs="?", help="the columns (default: the rows)")
    parser.add_argument(
        "-k", "--top-k", type=int, metavar="K", help="list only each row's K best columns"
    )
    add_scoring_options(parser)
    add_list_options(parser, "the column of items, or one for each file")
    add_running_options(parser, batch=True)
    add_output_options(parser, piped="csv")


def run(args: argparse.Namespace) -> None:
    as_array = output_suffix(args) == "npy" and args.top_k is None
    if as_array and args.format:
        raise InputError("a .npy file is no text, so it cannot go with --format")
    as_picture = output_suffix(args) in SUFFIXES
    if as_picture and (args.format or args.top_k is not None):
        raise InputError("a heat map cannot go with --format or --top-k")
    if not (as_array or as_picture):
        output_format(args)  # Refuses a wrong format before any work is done.
    named = chosen_columns(args, 1, 2) if args.cols else chosen_columns(args, 1)
    chosen = ChosenVerbs(args)
    missing = MissingScores(args, chosen)
    # Without a second file, the one list stands on both sides of each pair.
    sides = [LEFT] if args.cols else [LEFT, RIGHT]
    rows = cols = read_items(args, args.rows, named[:1], sides, chosen, missing)
    if args.cols:
        cols = read_items(args, args.cols, named[-1:], [RIGHT], chosen, missing)
    lost = rows.usable.count(False) + (cols.usable.count(False) if args.cols else 0)
    missing.report_unknown(f"{counted(lost, 'item')} kept without scores")

    options = chosen.options(on_unknown="nan", progress=args.progress)

    def score_rows(part: slice = slice(0, None), out: str | None = None) -> Array:
        scores: Array = chosen.verbs.matrix(rows.items[part], cols.items, out=out, **options)
        _count_empty_cells(missing, rows, cols, scores, part.start)
        return scores

    if args.top_k is not None:
        others = cols.items if args.cols else None
        best = chosen.verbs.top_k(rows.items, others, min(args.top_k, len(cols.items)), **options)
        listings = rows.listing(chosen), cols.listing(chosen)
        write_result(args, neighbors_table(chosen.naming, *listings, best))
        _count_absent_neighbors(missing, rows, cols, best[0])
    elif as_picture:
        check_heat_map(len(rows.items), len(cols.items))
        across = cols.labels if args.cols else None
        heat_map(score_rows(), rows.labels, across, measure=options["measure"], path=args.output)
    elif as_array:
        score_rows(out=args.output)
    else:
        write_in_blocks(args, rows.labels, cols.labels, score_rows)
    missing.report_incomparable()


def _count_empty_cells(
    missing: MissingScores, rows: ItemList, cols: ItemList, scores: Array, first_row: int
) -> None:
    """Count the pairs of known items that have no score, in the rows from `first_row` on."""
    usable_rows = np.array(rows.usable[first_row:])
    usable_cols = np.array(cols.usable)
    for part in row_slices(*scores.shape):
        if (empty := np.isnan(scores[part])).any():
            empty &= usable_cols
            empty[~usable_rows[part]] = False
            if count := int(np.count_nonzero(empty)):
                row, col = divmod(int(empty.argmax()), len(usable_cols))
                example = _pair(rows, cols, first_row + part.start + row, col)
                missing.add_incomparable(count, *example)


def _count_absent_neighbors(
    missing: MissingScores, rows: ItemList, cols: ItemList, indices: Array
) -> None:
    """Count the pairs of known items that have no score, as far as --top-k shows them.

    `indices` has each row's K best columns, padded with -1. A padded row lists every column that it
    has a score with, so its unlisted known columns are counted. A full row tells nothing.
    """
    skips_itself = rows is cols
    short_rows = np.flatnonzero(np.array(rows.usable) & (indices[:, -1] < 0))
    candidate_count = sum(cols.usable) - skips_itself
    absent_counts = candidate_count - (indices[short_rows] >= 0).sum(axis=1)
    if count := int(absent_counts.clip(0).sum()):
        row = int(short_rows[(absent_counts > 0).argmax()])
        absent = set(np.flatnonzero(cols.usable).tolist()) - set(indices[row].tolist())
        col = min(absent - {row} if skips_itself else absent)
        missing.add_incomparable(count, *_pair(rows, cols, row, col))


def _pair(rows: ItemList, cols: ItemList, row: int, col: int) -> tuple[list[str], list[object]]:
    """The two labels and the two items of one cell, as an example for a message."""
    return [rows.labels[row], cols.labels[col]], [rows.items[row], cols.items[col]]
