"""How an index's source files were read, so that `docs index --add` reads the next one alike.

An index stores a *reading* for each: the columns and flags that were used. A source that is read
another way gives other texts and ids, and its records would be held twice.
"""

import argparse
from collections.abc import Sequence
from typing import Any

from semkin.cli.flags import given
from semkin.formats.files import plain_suffix
from semkin.formats.text_collections import TextCollection
from semkin.formats.text_columns import DOCUMENTS, TextKind

Reading = dict[str, Any]
"""As JSON: a source's `suffix`, its `columns` and `id` column, and the flags of its `layout`."""

_LAYOUT_FLAGS = ("header", "sheet", "separator", "encoding")


def with_reading(
    earlier: Sequence[Reading], args: argparse.Namespace, found: TextCollection
) -> list[Reading]:
    """The readings of an index that has taken in `args.source`, latest first."""
    latest = {
        "suffix": plain_suffix(args.source),
        "columns": list(found.columns),
        "id": found.id_column or args.id,
        "layout": given(args, _LAYOUT_FLAGS),
    }
    return [latest, *(reading for reading in earlier if reading != latest)]


def earlier_layout(readings: Sequence[Reading], args: argparse.Namespace) -> dict[str, Any]:
    """The flags that the last source of the same type had, and this command leaves out."""
    suffix = plain_suffix(args.source)
    layouts = [reading["layout"] for reading in readings if reading["suffix"] == suffix]
    layout = layouts[0] if layouts else {}
    return {name: value for name, value in layout.items() if getattr(args, name) is None}


def earlier_names(readings: Sequence[Reading]) -> TextKind:
    """The column names under which to look for a source's texts and ids.

    They are the usual ones for documents, after those that the earlier readings used.
    """
    used = tuple(reading["columns"] for reading in readings if reading["columns"])
    ids = [reading["id"] for reading in readings if reading["id"] is not None]
    # `--id ''` asks for line numbers. If that was the latest choice, no column gives the ids.
    is_numbered = ids[:1] == [""]
    id_names = () if is_numbered else (*filter(None, ids), *DOCUMENTS.ids)
    return DOCUMENTS._replace(ids=id_names, used_before=used)
