"""Writing texts and numbers as the cells of CSV, TSV and JSON.

A text that a spreadsheet would run as a formula gets an apostrophe before it, which is the usual
defence against "CSV injection".
"""

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semkin.engine.storage.strings import Strings, terminated

# A formula, in a cell that stands between line ends. Signed numbers and a lone sign are safe.
_FORMULA = re.compile(r"\n[ \t\r\v\f]*(?:[=@]|[-+](?![\d.,]*(?:[eE][-+]?\d+)?%?\n))")
_MAY_OPEN_FORMULA = np.array([chr(code) in "=@+- \t\v\f" for code in range(256)])
# A number such as `-1 200,50` is safe too.
_SIGNED_GROUPS = re.compile(r"[-+]\d+(?:[\s'’]\d{3})+[\d.,]*")
# Some locales split at semicolons whatever the file's separator.
_NEED_QUOTES = '",;\t\r'


def delimited_cells(texts: Sequence[str], separator: str) -> Sequence[str]:
    """Quote where needed, and put an apostrophe before what a spreadsheet would take for code."""
    marks = _NEED_QUOTES if separator == "," else '"\t\r'
    if _are_plain(texts, marks):
        return texts
    needs_quotes = re.compile(f"[{marks}\n]").search

    def cell(text: str) -> str:
        if _FORMULA.match("\n" + text.replace("\n", " ") + "\n"):
            text = text if _SIGNED_GROUPS.fullmatch(text) else f"'{text}"
        return '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text

    cells = {text: cell(text) for text in set(texts)}
    return list(map(cells.__getitem__, texts))


def _are_plain(texts: Sequence[str], marks: str) -> bool:
    """Whether no text has a character of `marks`, a line end or a formula.

    For speed, the texts are scanned as one string, with a line end before and after each.
    """
    if isinstance(texts, Strings):
        joined = (b"\0" + terminated(texts, slice(0, len(texts)))).replace(b"\0", b"\n").decode()
    else:
        joined = "\n".join(["", *texts, ""])
    if any(mark in joined for mark in marks):
        return False
    codes = np.frombuffer(joined.encode("utf-8", "surrogatepass"), np.uint8)
    first_of_lines = codes[1:][np.flatnonzero(codes[:-1] == ord("\n"))]
    if len(first_of_lines) != len(texts):  # Some text has a line end of its own.
        return False
    return not (_MAY_OPEN_FORMULA.take(first_of_lines).any() and _FORMULA.search(joined))


def json_cells(texts: Sequence[str]) -> Sequence[str]:
    return list(map(json.encoder.encode_basestring, texts))


def number_cells(values: NDArray[Any], form: str) -> list[str]:
    """The shortest text that reads back as each number. NaN is an empty cell, or null."""
    texts = values.astype(str)
    if form == "json":
        texts[~np.isfinite(values)] = "null"  # JSON has no word for infinity either.
    else:
        texts[np.isnan(values)] = ""
    return list(texts.tolist())
