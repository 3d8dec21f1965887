"""A table in JSON: objects, arrays or strings, in one array or one on each line."""

import json
from typing import Any

from semkin.errors import FileError
from semkin.formats.json_files import json_values
from semkin.formats.tables.delimited import Record


def json_rows(text: str, source: str) -> tuple[list[str], list[Record]]:
    """The fields, if the rows are objects, and the rows."""
    values = json_values(text, source)
    objects = [value for value in values.values() if isinstance(value, dict)]
    if 0 < len(objects) < len(values):
        raise FileError.at(source, "needs an object for every row, or for none")
    fields = list(dict.fromkeys(name for record in objects for name in record))

    def cells(value: Any) -> list[str]:
        if isinstance(value, dict):
            return [_cell(value.get(name)) for name in fields]
        return list(map(_cell, value if isinstance(value, list) else [value]))

    return fields, [(number, cells(value)) for number, value in values.items()]


def _cell(value: Any) -> str:
    if isinstance(value, str) or value is None:
        return value or ""
    if isinstance(value, list) and all(isinstance(member, str) for member in value):
        return "; ".join(value)
    return json.dumps(value, ensure_ascii=False)
