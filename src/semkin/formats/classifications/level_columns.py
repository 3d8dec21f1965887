"""Which columns of a table are the levels of a hierarchy, and in which order.

Levels are *named* if their headings are numbered (`Tier 1`) or are known ranks (`Genus`); *paired*
if each has an id and a title (`Task ID`, `Task Title`); and *evident* if the table has no header
but its rows spell out paths. `levels.py` reads the rows.

The patterns match a heading's `name_key`, as `familytitle` for `Family Title`. There `family` is
the level, and `title` the *part*, which says whether the column holds its codes or its names.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from semkin.errors import FileError, InputError
from semkin.formats.classifications import headings
from semkin.formats.tables.header import mostly, name_key
from semkin.formats.tables.table import Table

_NUMBERED = r"(?:level|lvl|lv|l|tier|t|cat|category|rank|depth)(?P<number>\d\d?)(?:category)?"
_RANKS = (
    r"(?:sub|super|major|minor|broad|unit|main|top|industry|detailed|intermediate)*"
    r"(?:domain|kingdom|phylum|class|order|family|tribe|genus|species|segment|commodity|brick"
    r"|section|division|group|category|department|sector|industry|occupation|chapter|block"
    r"|heading|topic|global|continent|region|country(?:orarea)?|major|minor|unit)"
)
_CODE_PARTS = ("code", "id", "number", "no")
_NAME_PARTS = ("name", "title", "label", "description", "desc", "text")
_PARTS = "|".join(_CODE_PARTS + _NAME_PARTS)
_HEADING = re.compile(rf"(?P<level>{_NUMBERED}|{_RANKS})(?P<part>{_PARTS})?")
_ANY_HEADING = re.compile(rf"(?P<level>.+?)(?P<part>{_PARTS})")
_LONGEST_HEADING = 60  # The patterns are slow on long texts.
_PREFIXED_RANK = re.compile(r"((?:sub|super|main|top(?!ic))*)(.+)")
# A ladder lists the ranks of one system from the top down. These are of biology, UNSPSC, ISIC, ISCO
# and SOC, GICS, M49, ICD and shops.
_LADDERS = (
    ("domain", "kingdom", "phylum", "class", "order", "family", "tribe", "genus", "species"),
    ("segment", "family", "class", "commodity", "brick"),
    ("section", "division", "group", "class"),
    ("majorgroup", "minorgroup", "broadgroup", "unitgroup", "detailedoccupation"),
    ("major", "minor", "unit"),
    ("sector", "industrygroup", "industry"),
    ("global", "continent", "region", "intermediateregion", "country", "countryorarea"),
    ("chapter", "block", "heading"),
    ("division", "department", "category"),
)


class Level(NamedTuple):
    key: int
    """The column that tells the level's concepts apart: their codes, or else their names."""
    title: int | None = None
    """The column of their names, if the key holds codes."""


def is_level_heading(heading: str) -> bool:
    return len(heading) < _LONGEST_HEADING and bool(_HEADING.fullmatch(name_key(heading)))


def named_levels(table: Table) -> dict[str, Level]:
    """Each level that the header names, if it names two or more. Numbered ones are in order."""
    columns = _matching_columns(table, _HEADING)
    if not any(match["level"] == "minor" for match in columns.values()):
        # `unit` is a rank only beside `minor`. Elsewhere it means a unit of measure.
        columns = {column: match for column, match in columns.items() if match["level"] != "unit"}
    numbered = [column for column, match in columns.items() if match["number"]]
    if numbered:  # Any ranks beside them are dropped.
        numbered.sort(key=lambda column: int(columns[column]["number"]))
        columns = {column: columns[column] for column in numbered}
    levels = _levels(columns)
    return levels if len(levels) > 1 else {}


def _matching_columns(table: Table, pattern: re.Pattern[str]) -> dict[int, re.Match[str]]:
    """The match of each column whose heading fits the pattern."""
    keys = (name_key(name[:_LONGEST_HEADING]) for name in table.header or ())
    return {column: match for column, match in enumerate(map(pattern.fullmatch, keys)) if match}


def _levels(matches: dict[int, re.Match[str]]) -> dict[str, Level]:
    """Put together the columns of one level, such as `Family` and `Family Title`."""
    parts_of_level: dict[str, dict[str, int]] = defaultdict(dict)
    for column, match in matches.items():
        parts_of_level[match["level"]].setdefault(match["part"] or "", column)
    levels = {}
    for name, column_of_part in parts_of_level.items():
        # The key is the first of: a column of codes, one with the bare heading, one of names. The
        # next of those, if there is one, is the title.
        parts = [part for part in (*_CODE_PARTS, "", *_NAME_PARTS) if part in column_of_part]
        levels[name] = Level(*(column_of_part[part] for part in parts[:2]))
    return levels


def from_the_top(table: Table, named: dict[str, Level]) -> list[Level]:
    """Named levels in the order of their ranks, or else of their columns.

    The cells never change the order. But if the header leaves any doubt, and the top level has more
    distinct values than the bottom one, an error asks the user for the order.
    """
    levels = list(named.values())
    if any(map(str.isdigit, "".join(named))):  # Numbered levels are in order already.
        return levels
    ranks = {name: _rank(name) for name in named}
    bases = {base for base, _ in ranks.values()}
    if len(bases) == 1:  # As in `category` and `subcategory`, where the prefixes decide.
        ladders = [tuple(bases)]
    else:
        ladders = [ladder for ladder in _LADDERS if bases.issubset(ladder)]
    orders = {_in_order_of(ladder, ranks) for ladder in ladders}
    # Several ladders may have all these ranks, and they count only if they agree on the order.
    if len(orders) == 1:
        ranked = [named[name] for name in orders.pop()]
        # There is no doubt if the columns stand in that order too, or if the prefixes gave it.
        if ranked == levels or len(bases) == 1:
            return ranked
        levels = ranked
    top = table.column(levels[0].key)
    bottom = table.column(levels[-1].key)
    if all(bottom) and len(set(top)) > len(set(bottom)):
        down, up = (_option(table, order) for order in (levels, levels[::-1]))
        raise FileError.at(table.source, f"its levels may run either way; give {down} or {up}")
    return levels


def _in_order_of(ladder: tuple[str, ...], ranks: dict[str, tuple[str, int]]) -> tuple[str, ...]:
    """The names of levels from the top down. `ranks` has what `_rank` gives for each."""
    places = {name: (ladder.index(base), steps_down) for name, (base, steps_down) in ranks.items()}
    return tuple(sorted(places, key=places.__getitem__))


def _rank(name: str) -> tuple[str, int]:
    """A level's base rank, and how many steps below that its prefixes put it.

    `subfamily` gives `("family", 1)`, and `superfamily` gives `("family", -1)`.
    """
    prefixes, base = _PREFIXED_RANK.findall(name)[0]
    return base, prefixes.count("sub") - len(re.findall("super|main|top", prefixes))


def _option(table: Table, levels: list[Level]) -> str:
    """The option that would choose these levels in this order, for a message."""
    names = [table.names[level.key] for level in levels]
    if not all(map(str.isidentifier, names)):
        names = [str(level.key + 1) for level in levels]
    return f"`level_columns={','.join(names)}`"


def paired_levels(table: Table) -> list[Level]:
    """Pairs such as `Task ID` and `Task Title`, if each id lies within one id of the pair above."""
    levels = [
        level
        for level in _levels(_matching_columns(table, _ANY_HEADING)).values()
        if level.title is not None and name_key(table.names[level.key]).endswith(_CODE_PARTS)
    ]

    if len(levels) < 2:
        return []

    def nests(above: Level, below: Level) -> bool:
        """Whether each id of `below` always stands beside the same id of `above`."""
        rows = zip(table.column(below.key), table.column(above.key), strict=True)
        links = {(child, parent) for child, parent in rows if child}
        return len(dict(links)) == len(links)  # The dict keeps one parent for each child.

    for order in (levels, levels[::-1]):
        if all(nests(above, below) for above, below in pairwise(order)):
            # Ids that nest both ways are only other names for the same concepts.
            return [] if nests(order[-1], order[0]) else order
    return []


def evident_levels(table: Table) -> list[Level]:
    """The levels of a table with no header, if every row's parent has a row of its own.

    Each row then holds a whole path, or else one name in the column of its level: a *staircase*.
    Empty columns on the left are no levels, nor is a first column of ids.
    """
    columns = table.sample.columns[table.margin :]
    has_ids = all(columns[0]) and mostly(headings.is_code, columns[0])
    if has_ids:
        columns = columns[1:]
    if table.header is not None or len(columns) < 2:
        return []
    paths = {tuple(filter(None, row)) for row in zip(*columns, strict=True)}
    is_staircase = all(len(path) == 1 for path in paths)
    # Paths need three columns or more, since two could as well be children and their parents.
    lists_parents = len(columns) > 2 and all(len(path) < 2 or path[:-1] in paths for path in paths)
    starts_at_top = bool(columns[0][0])
    if not (starts_at_top and (is_staircase or lists_parents)):
        return []
    return list(map(Level, range(table.width - len(columns), table.width)))


def chosen_levels(table: Table, columns: Sequence[str]) -> list[Level]:
    """The levels that the user named, each with the column of titles that the header gives it."""
    chosen = list(map(table.index, columns))
    if len(chosen) < 2 or len(set(chosen)) < len(chosen):
        raise InputError("`level_columns=` takes two or more different columns, from the top down")
    # A `Level` is a pair, so this maps each key column to its title column. A title column that the
    # user chose as a level is not also used as a title.
    titles = dict([*paired_levels(table), *named_levels(table).values()])
    return [Level(key, None if titles.get(key) in chosen else titles.get(key)) for key in chosen]
