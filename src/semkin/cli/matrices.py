"""Scoring and writing a matrix some rows at a time, for items of any kind."""

import argparse
from collections.abc import Callable, Iterator, Sequence

from semkin.cli.output import write_matrix
from semkin.engine.arrays import Array
from semkin.engine.threads import progress_bar, slices

# A block of rows is scored in one call of a verb, and written in smaller parts. Each call prepares
# the columns again, so the blocks are large.
_CELLS_IN_A_BLOCK = 1 << 25


def row_slices(rows: int, columns: int, cells: int = 1 << 20) -> list[slice]:
    """Runs of whole rows, each of about this many cells."""
    return slices(rows, cells // columns + 1)


def write_in_blocks(
    args: argparse.Namespace,
    rows: Sequence[str],
    cols: Sequence[str],
    score_rows: Callable[[slice], Array],
) -> None:
    """Score and write a labelled matrix without holding all of it."""

    def chunks() -> Iterator[Array]:
        with progress_bar(len(rows), args.progress) as advance:
            for block in map(score_rows, row_slices(len(rows), len(cols), _CELLS_IN_A_BLOCK)):
                for part in row_slices(*block.shape):
                    yield block[part]
                    advance(part.stop - part.start)

    write_matrix(args, rows, cols, chunks())
