"""Reading people's ratings of pairs from a table.

The header and the cells tell which columns hold the two items, the rating and any parts of speech.
Published sets, such as SimLex-999, SimVerb, MEN and the STS Benchmark, are read as they come.
"""

import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from semkin.api import Taxonomy, wordnet
from semkin.engine.storage.home import with_home
from semkin.errors import FileError, InputError, SemkinWarning, quoted
from semkin.evaluation._ratings import EMBEDDED_SETS, Ratings, embedded_ratings, is_long
from semkin.formats.files import Frame, StrPath
from semkin.formats.tables.columns import PAIR_NAMES, choose_columns, named_columns
from semkin.formats.tables.header import mostly, name_key
from semkin.formats.tables.numerals import is_missing, is_number, parse_numbers
from semkin.formats.tables.table import Table, read_table
from semkin.formats.text_encoding import assume_encoding
from semkin.taxonomy.source import POS_NAMES

_TEXT_STEMS = ("sentence", "text", "sent", "document")
"""How the heading of a column of texts may start."""
_TEXT_PAIR_NAMES = [
    (stem + first, stem + second) for stem in _TEXT_STEMS for first, second in ("12", "ab")
]
"""Such as `sentence1` with `sentence2`, and `texta` with `textb`."""
_PAIR_NAMES = (*_TEXT_PAIR_NAMES, *PAIR_NAMES)
_RATING_NAMES = (
    "SimLex999", "Human (mean)", "relatedness_score", "similarity_score", "avg_score", "rating",
    "human", "gold", "score", "similarity", "relatedness", "sim", "mean",
)  # fmt: skip
_POS = {**POS_NAMES, "j": "a", "": ""}
"""MEN writes `j` for an adjective."""
_TAGGED = re.compile(r"(.+)-([nvjar])")
"""A word with its part of speech, as MEN writes it: `sun-n`."""
# The STS Benchmark has no header, and is known by the genre in its first cell. A row has seven
# cells, but some name their sources in two more, so the table is widened to nine.
_STS_GENRES = ("main-captions", "main-news", "main-forum")
_STS_COLUMNS = (5, 6, 4)  # The two sentences and the rating.
_STS_WIDTH = 9


def read_ratings(
    path: StrPath | Frame,
    *,
    kind: str | None = None,
    taxonomy: Taxonomy | None = None,
    columns: Sequence[str | int] = (),
    encoding: str | None = None,
    **layout: Any,
) -> Ratings:
    r"""Read rated pairs from a table.

    Args:
        path: A table or data frame of two items and a rating, where higher means more alike.
            Where no such file exists, it may be the name of an embedded set.
        kind: "words", "concepts" or "texts". By default it is worked out from the items.
        taxonomy: The one whose items they are; by default, the embedded WordNet.
        columns: Those of the two items, the rating and optionally the part of speech, by name
            or by number from 1. By default they are found by name or by content.
        encoding: That of a file which is not Unicode; by default it is detected.
        **layout: `header`, `sheet` or `separator`.

    Returns:
        The rows that have both items and a rating.

    Example:
        >>> from pathlib import Path
        >>> from semkin.evaluation import read_ratings
        >>> rows = ["word1,word2,rating", "cat,dog,6.1", "cup,tree,1.2"]
        >>> _ = Path("mine.csv").write_text("\n".join(rows))
        >>> read_ratings("mine.csv")
        <mine.csv: 2 rated pairs of words>
    """
    if isinstance(columns, str) or len(columns) not in (0, 3, 4):
        raise InputError(f"columns lists two items, a rating and optionally a pos, not {columns!r}")
    if isinstance(path, str) and path in EMBEDDED_SETS and not Path(path).is_file():
        return embedded_ratings(path)._of_kind(kind)
    taxonomy = taxonomy or wordnet()
    chosen = list(map(str, columns))
    names = [*chain.from_iterable(_PAIR_NAMES), *_RATING_NAMES]
    is_item = partial(_is_item, taxonomy)
    with assume_encoding(encoding):
        table = read_table(
            with_home(path), names=names, chosen=chosen, is_data=is_item, min_columns=3, **layout
        )
    if not table.sample.lines:
        raise FileError.at(table.source, "has no rows below its header")
    notes = table.notes
    is_sts = table.width >= 7 and table.sample.columns[0][0].startswith(_STS_GENRES)
    # `indexes` are the columns of the two items, the rating and, if it was chosen, the pos.
    if is_sts and not table.header:
        table = replace(table, width=max(table.width, _STS_WIDTH))
        indexes = list(map(table.index, chosen)) or list(_STS_COLUMNS)
    else:
        indexes = list(map(table.index, chosen)) or _columns(table, is_item)
    if len(set(indexes)) < len(indexes):
        raise InputError(f"the columns must differ, but they are {quoted(chosen)}")
    if not chosen and table.width > 3:
        pair = quoted(table.names[index] for index in indexes[:2])
        rating = table.names[indexes[2]]
        notes.append(f"{table.source}: pairs in {pair} and ratings in {rating!r}")

    rows, values = _rated_rows(table, indexes)
    left, right = ([table.column(index)[row] for row in rows] for index in indexes[:2])
    named_texts = name_key(table.names[indexes[0]]).startswith(_TEXT_STEMS)
    kind = kind or kind_of([*left[:15], *right[:15]], taxonomy, named_texts)
    ratings = Ratings(table.source, left, right, np.array(values), kind, notes=tuple(notes))
    if kind != "words":
        return ratings
    pos_columns = indexes[3:] or _pos_columns(table, indexes)
    sides = [_pos_cells(table, index, rows) for index in pos_columns]
    if sides:  # If there is only one column, it serves both sides.
        ratings = replace(ratings, pos=list(zip(sides[0], sides[-1], strict=True)))
    return _untagged(ratings) if taxonomy._knowledge.is_wordnet else ratings


def kind_of(items: Sequence[str], taxonomy: Taxonomy, named_texts: bool = False) -> str:
    """Whether these items are mostly words, concepts or texts.

    `named_texts` says that their column has a name such as `sentence1`.
    """
    if named_texts:
        return "texts"
    if mostly(taxonomy.words.__contains__, items):
        return "words"
    if mostly(taxonomy.concepts.__contains__, items):
        return "concepts"
    return "texts" if mostly(is_long, items) else "words"


def _is_item(taxonomy: Taxonomy, cell: str) -> bool:
    """Whether a cell is a word or a concept, which shows a row of data or a column of items."""
    # WordNet knows numbers and letters, but columns of them are ratings and codes, so they fail.
    if cell.startswith("#") or is_number(cell) or len(cell) < 2:
        return False
    word = tagged[1] if (tagged := _TAGGED.fullmatch(cell)) else cell
    return word in taxonomy.words or cell in taxonomy.concepts


def _columns(table: Table, is_item: Callable[[str], bool]) -> list[int]:
    """The columns of the two items and of the rating."""
    numeric = table.holding(is_number)
    advice = "name the two items' columns and the rating's, as in `columns=[1, 2, 3]`"
    named_pair = next(named_columns(table, _PAIR_NAMES), [])
    if table.width == len(numeric) == 3 and not named_pair and table.find(*_RATING_NAMES) is None:
        return [0, 1, 2]  # A taxonomy's ids may be numbers, so go by the usual order.
    # `settle` gets the columns whose cells pass `holds`, if they are too many or too few.
    (rating,) = choose_columns(
        table,
        "the ratings",
        _RATING_NAMES,
        taken=named_pair,
        holds=is_number,
        settle=lambda fitting: [column for column in fitting if not _counts_rows(table, column)],
        advice=advice,
    ).columns

    def settle(fitting: list[int]) -> list[int]:
        """Narrow the columns that may hold items down to two, if anything tells which."""
        # The columns that are neither empty nor parts of speech.
        filled = table.holding(lambda cell: cell.casefold() not in _POS)
        texts = [column for column in filled if column != rating and column not in numeric]
        # What follows the rating, such as SimVerb's relation, describes the pair and is no item.
        before = [column for column in fitting if column < rating]
        return next((pair for pair in (named_pair, texts, before) if len(pair) == 2), fitting)

    pair = choose_columns(
        table,
        "the pairs",
        _PAIR_NAMES,
        count=2,
        taken=[rating],
        holds=lambda cell: is_long(cell) or is_item(cell),
        settle=settle,
        advice=advice,
    )
    return [*pair.columns, rating]


def _counts_rows(table: Table, column: int) -> bool:
    """Whether a column only numbers the rows."""
    cells = table.sample.columns[column]
    return all(map(str.isdecimal, cells)) and all(int(a) + 1 == int(b) for a, b in pairwise(cells))


def _rated_rows(table: Table, columns: list[int]) -> tuple[list[int], list[float]]:
    """The rows that hold two items and a rating, and those ratings."""
    first, left, right, cells = (table.column(index) for index in (0, *columns[:3]))
    rows = []
    lacking = []
    for row, line in enumerate(table.lines):
        # Skip comments. A row such as `#dog cat 3` is kept, since its item may be a hashtag.
        if first[row].startswith("#") and (first[row][1:2].isspace() or not is_number(cells[row])):
            continue
        if left[row] and right[row] and not is_missing(cells[row]):
            rows.append(row)
        else:
            lacking.append(line)
    if lacking:
        warnings.warn(
            f"{table.source}: left out {len(lacking):,} of {len(rows) + len(lacking):,} rows for "
            f"lack of an item or a rating, first on line {lacking[0]}",
            SemkinWarning,
            stacklevel=3,
        )
    lines = [table.lines[row] for row in rows]
    return rows, parse_numbers([cells[row] for row in rows], lines, table.source)


def _pos_columns(table: Table, taken: list[int]) -> list[int]:
    """The columns of parts of speech: one for both words of a pair, one for each, or none."""
    if not table.header:
        tags = table.holding(lambda cell: cell.casefold() in _POS)
        tags = [index for index in tags if index not in taken]
        # Other codes, such as WordSim-353's for relations, share some letters with these. So every
        # cell of the column must be a part of speech, and not just most of the first ones.
        return [i for i in tags if _POS.keys() >= set(map(str.casefold, table.column(i)))][:2]
    names = [("pos1", "pos2"), ("pos_a", "pos_b"), ("pos",), ("part of speech",)]
    return next(named_columns(table, names), [])


def _pos_cells(table: Table, column: int, rows: list[int]) -> list[str]:
    """The part of speech in each of these rows, as one letter, or empty where none is given."""
    cells = table.column(column)
    for row in rows:
        if cells[row].casefold() not in _POS:
            problem = f"{cells[row][:80]!r} is not a part of speech; use n, v, a or r"
            raise FileError.at(table.source, problem, table.lines[row])
    return [_POS[cells[row].casefold()] for row in rows]


def _untagged(ratings: Ratings) -> Ratings:
    """Take off MEN's suffixes, as in `sun-n`, where most words have one."""
    if not mostly(lambda word: bool(_TAGGED.fullmatch(word)), ratings.left):
        return ratings
    left, left_pos = zip(*map(_word_and_pos, ratings.left), strict=True)
    right, right_pos = zip(*map(_word_and_pos, ratings.right), strict=True)
    return replace(ratings, left=left, right=right, pos=list(zip(left_pos, right_pos, strict=True)))


def _word_and_pos(cell: str) -> tuple[str, str]:
    tagged = _TAGGED.fullmatch(cell)
    return (tagged[1], _POS[tagged[2]]) if tagged else (cell, "")
