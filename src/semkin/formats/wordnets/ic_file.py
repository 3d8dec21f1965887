"""Reading the corpus counts in an `ic-*.dat` file of WordNet::Similarity, which NLTK also carries.

A line such as `1740n 1915712 ROOT` has a synset's offset and part of speech, and its count.
"""

import math
import re
from typing import NamedTuple

from semkin.errors import FileError
from semkin.formats.files import StrPath, display_name, read_text

VERSION_MARK = "wnver::"
_ROW = re.compile(r"\s*(\d{1,8})([nvar])\s+(\S+)(\s+ROOT)?\s*")


class SynsetCounts(NamedTuple):
    """Each count already includes those of the synsets below."""

    ids: tuple[str, ...]
    counts: tuple[float, ...]
    is_root: tuple[bool, ...]


def read_ic_file(path: StrPath) -> SynsetCounts:
    name = display_name(path)
    rows: dict[str, tuple[float, bool]] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        row = _ROW.fullmatch(line)
        if row is None:
            if not line.strip() or line.lstrip().startswith(VERSION_MARK):
                continue
            problem = f"expected a synset and its count, as in '1740n 25', not {line[:40]!r}"
            raise FileError.at(name, problem, number)
        offset, pos, written, root_mark = row.groups()
        try:
            count = float(written)
        except ValueError:
            count = math.nan
        if not 0 <= count < math.inf:
            raise FileError.at(name, f"{written[:40]!r} is not a count", number)
        entry = count, root_mark is not None
        if rows.setdefault(pos + offset.zfill(8), entry) != entry:
            raise FileError.at(name, f"{offset}{pos} already has another count", number)
    if not rows:
        raise FileError.at(name, "holds no counts")
    counts, is_root = zip(*rows.values(), strict=True)
    return SynsetCounts(tuple(rows), counts, is_root)
