"""The errors and warnings that semkin raises on purpose, and helpers that word and check for them.

Each message is one line. It names an option in backticks, as `header=False`, which the command
words as its flag.
"""

import importlib
from collections.abc import Collection, Iterable
from numbers import Integral
from types import ModuleType


class SemkinError(Exception):
    """The base of all of semkin's errors."""


class InputError(SemkinError, ValueError):
    """An argument or option cannot be used as given."""


class UnknownItemError(SemkinError, LookupError):
    """A word or concept is not in the taxonomy."""


class UnsupportedError(SemkinError):
    """The work needs something that this taxonomy or this installation lacks."""


class LimitError(SemkinError):
    """The input is past a stated limit."""


class FileError(SemkinError):
    """A file is missing, malformed or cannot be written."""

    @classmethod
    def at(cls, file: object, problem: str, line: int | None = None) -> "FileError":
        return cls(f"{file}: {problem}" if line is None else f"{file}, line {line}: {problem}")


class CycleError(InputError):
    """Is-a links run in a circle."""


class SemkinWarning(UserWarning):
    """The work went on, but something was left out."""


def quoted(items: Iterable[object], limit: int = 10) -> str:
    """List items for a message, cut short after `limit`."""
    texts = [repr(str(item)[:80]) for item in items]
    rest = f" and {len(texts) - limit:,} more" if len(texts) > limit else ""
    return ", ".join(texts[:limit]) + rest


def printable(text: str) -> str:
    """The text on one line, with its control characters escaped so that a terminal shows them."""
    if text.isprintable():
        return text
    # Persian, Indic scripts and emoji need the zero-width joiners.
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in text)


def check_choice(option: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"unknown {option} {value!r}; choose from {', '.join(choices)}")


def check_count(name: str, value: object) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or value < 1:
        raise InputError(f"{name} must be a whole number from 1 up, not {value!r}")
    return int(value)


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise UnsupportedError(
            f'this needs {module.partition(".")[0]}; run: pip install "semkin[{extra}]"'
        ) from error
