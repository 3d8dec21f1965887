"""The one place where a user's YAML is parsed. As JSON does, it gives lists, dicts and texts."""

import re
from typing import Any

import yaml

from semkin.errors import FileError, LimitError
from semkin.formats.files import StrPath, display_name, read_text

MAX_NESTING = 2000
_VALUES_FOR_A_CHARACTER = 10
"""With its aliases written out, a file may have about so many values for each of its characters."""


class _TextLoader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Leaves `007`, `1.10` and `no` as they are written, which YAML would read as other types."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012


_TextLoader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile(r"(?:~|null|)$"), None)
_TextLoader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile(r"<<$"), ["<"])


def read_yaml(path: StrPath) -> Any:
    """The document, or a list of them if there are several."""
    file = display_name(path)
    text = read_text(path)
    try:
        _check_size(file, text)
        documents = list(yaml.load_all(text, _TextLoader))
        return _with_text_keys(documents[0] if len(documents) == 1 else documents)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise FileError.at(file, f"malformed YAML: {error.problem}", line) from None
    except (yaml.YAMLError, ValueError) as error:
        raise FileError.at(file, f"malformed YAML: {' '.join(str(error).split())}") from None
    except RecursionError:
        raise FileError.at(file, "the YAML is nested too deeply") from None


def _check_size(file: str, text: str) -> None:
    """Refuse deep nesting, which overflows the C parser's stack, and aliases that multiply values.

    `total` counts the parser's events as if each alias were written out.
    """
    sizes: dict[str | None, int] = {}  # By anchor
    open_collections: list[tuple[str | None, int]] = []
    total = 0
    for event in yaml.parse(text, _TextLoader):
        total += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_collections.pop()
            sizes[anchor] = total - start
        if len(open_collections) > MAX_NESTING:
            raise FileError.at(file, "the YAML is nested too deeply")
        if total > 1000 + _VALUES_FOR_A_CHARACTER * len(text):
            raise LimitError(f"{file}: its aliases repeat too much of it; write them out")


def _with_text_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            "null" if key is None else str(key): _with_text_keys(inner)
            for key, inner in value.items()
        }
    return list(map(_with_text_keys, value)) if isinstance(value, list) else value
