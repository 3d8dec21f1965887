"""Reading an outline, in which each line is a child of the last line that is indented less.

Lines may be indented with spaces, bullets, dashes, Markdown's headings or a drawn tree's branches.
"""

import re

from semkin.errors import FileError, quoted
from semkin.formats.classifications.classification import Classification
from semkin.formats.files import StrPath, display_name, read_text
from semkin.taxonomy.source import Source

_INDENT = re.compile(r"(?:[\s│├└─]++|\|(?=\s)|[|`+]--)*+")
_BULLET = re.compile(r"[-*+•◦▪]\s+")
_DASHES = re.compile(r"(?:[-–—]+ )+|[-–—]{2,}")
# A line such as `-- Name`, which shows that the file indents with dashes.
_TWO_DASHES = re.compile(r"^[-–—] ?[-–—]+ ?[^-–—\s>|]", re.M)
_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_BELOW_HEADINGS = 7
"""Headings have the depths 1 to 6, so this is added to the indent of any other line."""
_ENDS_OF_NESTED_DATA = ("{", "[", "(", ",")


def is_outline(head: str) -> bool:
    """Whether the first lines of a file are indented to several depths, or have headings.

    At most half may look like another format: a table's cells, `A > B` paths, or JSON and the like.
    """
    has_dashes = bool(_TWO_DASHES.search(head))
    lines = [_indent_and_name(line, has_dashes) for line in head.split("\n") if line.strip()]
    items = [(indent, name) for indent, name in lines if name and not name.startswith("#")]
    indented = sum(indent > items[0][0] for indent, _ in items)
    with_cells = sum(
        "\t" in name or " > " in name or name.endswith(_ENDS_OF_NESTED_DATA) for _, name in items
    )
    has_headings = sum(name.startswith("##") for _, name in lines) > 1
    is_quarter_indented = bool(items) and 4 * indented >= len(items)
    return 2 * with_cells <= len(items) and (has_headings or is_quarter_indented)


def _indent_and_name(line: str, has_dashes: bool) -> tuple[int, str]:
    """The width of a line's indent, and its text. With `has_dashes`, each dash indents."""
    line = line.rstrip()
    if line[0] == line[-1] == '"':  # A spreadsheet quotes a line that holds a comma.
        line = line[1:-1].replace('""', '"')
    if not line.strip("-–—"):  # A rule across the page
        return 0, ""
    if has_dashes and (dashes := _DASHES.match(line)):
        return len(dashes[0].replace(" ", "")), line[dashes.end() :].strip()
    name = _INDENT.sub("", line, count=1)
    indent = len(line[: len(line) - len(name)].expandtabs(4))
    bullet = _BULLET.match(name)
    # The 1 makes a bullet with no indent a child of the unbulleted line above it.
    depth = indent + 1 if indent or bullet else 0
    return depth, name[bullet.end() :] if bullet else name


def read_outline(path: StrPath) -> Source:
    classification = Classification(display_name(path))
    text = read_text(path)
    has_dashes = bool(_TWO_DASHES.search(text))
    has_headings = bool(re.search(r"^##+ ", text, re.M))
    ancestors: list[tuple[int, str]] = []  # The indent and the path of each, from the top down
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip(" \t\xa0,;") or line.startswith("```"):
            continue
        indent, name = _indent_and_name(line, has_dashes)
        indent += _BELOW_HEADINGS
        if heading := _HEADING.fullmatch(name):
            # With no `##` in the file, a line that starts with `#` is left out.
            if not has_headings:
                continue
            indent = len(heading[1])
            name = heading[2]
        name = name.removesuffix(":").strip()
        if not name:
            continue
        # Close the lines that are no ancestors of this one. The last of them is its sibling, and
        # must have the same indent unless this line is a heading.
        sibling_indent = indent
        while ancestors and ancestors[-1][0] >= indent:
            sibling_indent, _ = ancestors.pop()
        if sibling_indent != indent and indent >= _BELOW_HEADINGS:
            problem = f"{quoted([name])} is indented as none of the lines above it is"
            raise FileError.at(classification.file, problem, number)
        parent = ancestors[-1][1] if ancestors else ""
        ancestors.append((indent, classification.add_under(parent, name, number)))
    return classification.source()
