"""Reading the queries and relevance judgments on which search is evaluated.

A *judgment* gives a text a grade for a query, and above 0 is relevant. Judgments come as a table,
as in the BEIR benchmark; as TREC's lines of `query 0 text grade`; or inside the queries' JSON.
"""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from semkin.engine.storage.home import with_home
from semkin.errors import FileError, quoted
from semkin.formats.files import StrPath, display_name, read_head, read_text
from semkin.formats.json_files import json_records
from semkin.formats.tables.table import Table, read_table, table_of
from semkin.formats.text_collections import read_queries
from semkin.formats.text_encoding import assume_encoding

_QUERY_NAMES = ("query-id", "query", "qid", "topic")
_TEXT_NAMES = ("corpus-id", "doc_id", "document_id", "docno", "doc", "document", "id")
_GRADE_NAMES = ("score", "relevance", "rel", "grade", "label")
_TREC_LINE = re.compile(r"\s*(\S+)\s+(?:Q?\d+(?:\.\d+)?)\s+(\S+)\s+(-?\d+(?:\.\d+)?)\s*")
"""Captures a query's id, a text's id and a grade. The second field, such as `Q0`, is ignored."""


@dataclass(frozen=True)
class JudgedQueries:
    """What `read_judgments` gives.

    Attributes:
        queries: In the order of their file.
        judgments: For each query, the grade of each text that was judged for it, by id.
        notes: What was taken as a header or a column.
    """

    queries: list[str]
    judgments: list[dict[str, float]]
    notes: list[str]


def read_judgments(
    queries: StrPath, judgments: StrPath | None = None, *, encoding: str | None = None
) -> JudgedQueries:
    """Read queries and their judgments for `evaluate_search`.

    Args:
        queries: A table or JSON Lines with an id and a text for each query, or one query a line,
            whose number is then its id. Without `judgments`, it is JSON Lines in which each query
            has a field `relevant`: a list of ids, or an object of ids and grades.
        judgments: A table of a query's id, a text's id and optionally a grade, as in BEIR; or
            TREC's four columns, whose second is ignored.
        encoding: That of a file which is not Unicode; by default it is detected.

    Returns:
        The `queries` and their `judgments`.

    Raises:
        FileError: A file cannot be read, or judges a query that the other lacks.

    Example:
        >>> import pathlib
        >>> _ = pathlib.Path("queries.txt").write_text("physician\\njam\\n")
        >>> _ = pathlib.Path("qrels.txt").write_text("1 0 a 2\\n2 0 b 1\\n")
        >>> semkin.evaluation.read_judgments("queries.txt", "qrels.txt").judgments
        [{'a': 2.0}, {'b': 1.0}]
    """
    with assume_encoding(encoding):
        return _judged(with_home(queries), with_home(judgments))


def _judged(queries: StrPath, judgments: StrPath | None) -> JudgedQueries:
    """The work of `read_judgments`. In a table with no grades, each row counts as grade 1."""
    listed_queries = read_queries(queries)
    if judgments is None:
        return JudgedQueries(listed_queries.texts, _inline(queries), listed_queries.notes)
    graded: dict[str, dict[str, float]] = {name: {} for name in listed_queries.ids}
    table = _judgment_table(judgments)
    query_column, text_column, grade_column = _judgment_columns(table)
    grades = ["1"] * len(table.lines) if grade_column is None else table.column(grade_column)
    cells = table.column(query_column), table.column(text_column), grades
    for query, text, grade, line in zip(*cells, table.lines, strict=True):
        if query not in graded:
            listed = f"{display_name(queries)} has {quoted(listed_queries.ids, 3)}"
            raise FileError.at(table.source, f"judges the query {query!r}, but {listed}", line)
        graded[query][text] = _grade(grade, table.source, line)
    return JudgedQueries(
        listed_queries.texts, list(graded.values()), listed_queries.notes + table.notes
    )


def _judgment_columns(table: Table) -> tuple[int, int, int | None]:
    """The columns of the query, the text and any grade: by their names, or else by position."""
    query = table.find(*_QUERY_NAMES)
    text = table.find(*_TEXT_NAMES)
    grade = table.find(*_GRADE_NAMES)
    if query is not None and text is not None and (grade is not None or table.width <= 2):
        return query, text, grade
    if table.width > 4:
        problem = "should have a query's id, a text's id and a grade"
        raise FileError.at(table.source, f"has {table.width} columns, and {problem}")
    if table.width == 4:  # As in TREC's lines.
        return 0, 2, 3
    return 0, 1, 2 if table.width == 3 else None


def _judgment_table(path: StrPath) -> Table:
    """Read a file as TREC's lines if every line is one, and otherwise as any table."""
    # Only text can be TREC's lines. `read_head` gives "" for a binary file, such as a workbook. A
    # pipe can be read only once, so it is assumed to be text, and `read_table` gets its `content`.
    is_text = read_head(path) if Path(path).is_file() else not Path(path).is_dir()
    content = read_text(path) if is_text else None
    numbered = enumerate((content or "").split("\n"), 1)
    lines = [(number, line) for number, line in numbered if line.strip()]
    matches = [_TREC_LINE.fullmatch(line) for _, line in lines]
    if matches and all(matches):
        rows = [list(match.groups()) for match in matches if match]
        numbers = [number for number, _ in lines]
        return table_of(display_name(path), ["query", "doc", "grade"], rows, numbers)
    names = _QUERY_NAMES + _TEXT_NAMES + _GRADE_NAMES
    return read_table(path, names=names, min_columns=2, advise=False, content=content)


def _inline(path: StrPath) -> list[dict[str, float]]:
    """The judgments that queries in JSON carry in their field `relevant`."""
    content = read_text(path)
    source = display_name(path)
    judgments = []
    records = json_records(content, source) if content.lstrip().startswith(("{", "[")) else {}
    if not any("relevant" in record for record in records.values()):
        problem = "has no JSON field 'relevant'; give the judgments with `judgments=FILE`"
        raise FileError.at(source, problem)
    for line, record in records.items():
        judged = record.get("relevant") or {}
        # The field holds one id, a list of ids, or an object of ids and grades.
        names = [judged] if isinstance(judged, str) else judged
        if not isinstance(names, list | dict) or not all(isinstance(n, str) for n in names):
            raise FileError.at(source, f"'relevant' holds {judged!r:.60}, and not ids", line)
        grades = names if isinstance(names, dict) else dict.fromkeys(names, "1")
        judgments.append({name: _grade(str(g), source, line) for name, g in grades.items()})
    return judgments


def _grade(cell: str, source: object, line: int) -> float:
    """The finite number in a cell, which may have a decimal comma."""
    try:
        grade = float(cell.replace(",", "."))
    except ValueError:
        grade = math.nan
    if not math.isfinite(grade):
        raise FileError.at(source, f"the grade {cell!r:.60} is no number", line)
    return grade
