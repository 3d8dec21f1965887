"""The one place where a user's JSON is parsed."""

import json
import re
from collections.abc import Iterator
from typing import Any

from semkin.errors import FileError
from semkin.formats.files import StrPath, display_name, plain_suffix, read_text

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
FIRST_FIELD = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
"""How JSON records start, for a pipe, which has no suffix."""
_ARRAY_AFTER_ARRAY = re.compile(r"\] *\n\s*\[")
# Making a decoder takes longer than parsing a short line.
_NUMBERS_AS_TEXT = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)


def read_json(path: StrPath) -> Any:
    """The document, or for JSON Lines a list of them."""
    text = read_text(path)
    lines_before = 0
    try:
        if plain_suffix(path) not in (".jsonl", ".ndjson"):
            return json.loads(text)
        documents = []
        for line in text.split("\n"):
            if line.strip():
                documents.append(json.loads(line))
            lines_before += 1
        return documents
    except json.JSONDecodeError as error:
        problem = f"malformed or truncated JSON: {error.msg} (column {error.colno})"
        raise FileError.at(display_name(path), problem, lines_before + error.lineno) from None
    except (RecursionError, ValueError):
        problem = "the JSON is nested too deeply, or has too long a number"
        raise FileError.at(display_name(path), problem) from None


def json_records(content: str, source: str) -> dict[int, dict[str, Any]]:
    """As `json_values`, with each value that is no object put in one, under the key `text`."""
    values = json_values(content, source)
    return {
        number: value if isinstance(value, dict) else {"text": value}
        for number, value in values.items()
    }


def json_values(content: str, source: str) -> dict[int, Any]:
    """The value on each line, or each member of one array, by its number. Numbers stay strings."""
    if is_one_array(content):
        return dict(enumerate(_parsed(content, source, 1), 1))
    return dict(values_of_lines(content, source))


def is_one_array(content: str) -> bool:
    """Whether the JSON is one array of all the rows, and not JSON Lines."""
    return content.lstrip().startswith("[") and not _ARRAY_AFTER_ARRAY.search(content)


def values_of_lines(content: str, source: str, first_line: int = 1) -> Iterator[tuple[int, Any]]:
    """The number and the value of each line that is not blank."""
    for number, line in enumerate(content.split("\n"), first_line):
        if line.strip():
            yield number, _parsed(line, source, number)


def _parsed(text: str, source: str, line: int) -> Any:
    try:
        if text.startswith("\ufeff"):  # Only `loads` names the byte-order mark as the fault.
            json.loads(text)
        return _NUMBERS_AS_TEXT.decode(text)
    except json.JSONDecodeError as error:
        raise FileError.at(source, f"is not JSON: {error.msg}", line + error.lineno - 1) from None
    except RecursionError:
        raise FileError.at(source, "is nested too deeply", line) from None
