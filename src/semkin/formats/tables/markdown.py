"""Tables in Markdown, as the GitHub Flavored Markdown spec defines them."""

import re

from semkin.formats.tables.delimited import Record

_FENCE = re.compile(r"\s*+```\w* *$", re.M)
# Any headings, then the row of names, and then the *rule* below it, such as `|---|---|`.
_TOP = re.compile(
    r"(?:\s*+#++ [^|\n]*+\n)*+\s*+(?P<names>[^|\n]*+\|.*+)\n(?=.*---| *\|[ :]*-)[ :|-]++$", re.M
)
_BAR = re.compile(r"(?<!\\)\|")
_OUTER_BARS = re.compile(r"^\||(?<!\\)\|$")


def has_fence(text: str) -> bool:
    return bool(_FENCE.match(text))


def without_fence(text: str) -> str:
    """Blank out a code fence around the text. Lines keep their numbers."""
    if fence := _FENCE.match(text):
        blank_lines = "\n" * fence[0].count("\n")
        return blank_lines + text[fence.end() :].rstrip().removesuffix("```")
    return text


def starts_with_table(text: str) -> bool:
    return bool(_TOP.match(text))


def is_markdown_table(text: str) -> bool:
    return starts_with_table(without_fence(text))


def markdown_rows(text: str) -> list[Record]:
    """The row of names and those below the rule; or none, if the text is no such table."""
    if not (top := _TOP.match(text)):
        return []
    names_at = text.count("\n", 0, top.start("names"))
    lines = list(enumerate(text.split("\n"), 1))
    del lines[names_at + 1]  # The rule
    return [(number, _cells(line)) for number, line in lines[names_at:]]


def _cells(line: str) -> list[str]:
    return [cell.replace("\\|", "|") for cell in _BAR.split(_OUTER_BARS.sub("", line.strip()))]
