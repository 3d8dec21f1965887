"""Cutting a list into its items, as people type it or paste it from a document or a program."""

import re
from collections.abc import Callable, Iterator

_BULLETS = "•‣⁃∙●○◦▪▫■□◆◇►▶➢➤✓✔☐\uf0a7\uf0b7"  # The last two are Word's, from symbol fonts.
_LINE_END = re.compile(f"[\n\r\t\u2028{_BULLETS}]")
_LIST_MARK = re.compile(r"^([-–—*+·]|\(?\d+[.)])\s+")
_PADDING = ' \xa0\u200b\ufeff"“”„«»[]'
_COMMAS = ",;，；、"
# An apostrophe inside a word, as in `bull's eye`, neither opens a quotation nor closes one.
_QUOTED = r"""["“„«][^"“”„«»]*["”“»]|(?<!\w)['‘](?:[^'‘’,]|\b['’]\b)*['’](?!\w)"""
# One part of a line: a whole quotation, or else all up to the next comma, or the next space.
_BETWEEN_COMMAS = re.compile(rf"\s*(?:{_QUOTED})\s*(?![^{_COMMAS}])|[^{_COMMAS}]+")
_BETWEEN_SPACES = re.compile(rf"(?:{_QUOTED})(?!\S)|\S+")
_MOST_PARTS_IN_A_NAME = 8


def split_list(text: str, is_name: Callable[[str], bool], joins_words: bool) -> Iterator[str]:
    """Yield the items of a list, without their bullets, numbers and quotes.

    Lines and commas separate the items, or else spaces do. An item that has a comma stays whole if
    `is_name` knows it. With `joins_words`, so does one that has a space, which otherwise needs
    quotes.
    """
    # An empty row of a table has only commas.
    lines = [line.strip() for line in _LINE_END.split(text) if _bare(line).strip(_COMMAS + " ")]
    for typed in lines:
        line = _LIST_MARK.sub("", typed)
        if whole := next(filter(is_name, (line, _bare(line))), None):
            yield whole
            continue
        line = line.strip("[]")
        unquoted = re.sub(_QUOTED, "", line)
        has_commas = any(comma in unquoted for comma in _COMMAS)
        # Spaces separate items in a list of one line, and in a line of nothing but quotations.
        is_spaced = not has_commas and (len(lines) == 1 or not unquoted.strip())
        pattern = _BETWEEN_SPACES if is_spaced else _BETWEEN_COMMAS
        parts = [part for part in pattern.finditer(line) if _bare(part[0])]
        most = 1 if is_spaced and not joins_words else _MOST_PARTS_IN_A_NAME
        yield from _longest_names(line, parts, most, is_name)


def _longest_names(
    line: str, parts: list[re.Match[str]], most: int, is_name: Callable[[str], bool]
) -> Iterator[str]:
    """From the left, the longest run of up to `most` parts that is a name, or else one part."""
    first = 0
    while first < len(parts):
        for last in reversed(range(first, min(first + most, len(parts)))):
            item = _bare(line[parts[first].start() : parts[last].end()])
            if last == first or is_name(item):
                break
        yield item
        first = last + 1


def _bare(text: str) -> str:
    """An item without its list mark, its padding and its quotes."""
    text = _LIST_MARK.sub("", text.strip()).strip(_PADDING)
    return re.sub("^['‘](.*)['’]$", r"\1", text)
