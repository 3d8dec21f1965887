"""What goes to standard error: notes, warnings and errors."""

import re
import sys

from semkin.errors import printable

# The library's messages name their options as `header=False` or `columns=[1, 2]`.
_OPTION = re.compile(r"`(\w+)=([^`]*)`")
_FLAGS = {"ic": "--param ic=FILE", "id_column": "--id", "ids": "--remove"}


def say(message: str) -> None:
    """Write one line to standard error, unless the message is empty."""
    if message:
        # Start over any progress bar that holds the line.
        erase = "\r\x1b[K" if "tqdm" in sys.modules and sys.stderr.isatty() else ""
        print(f"{erase}semkin: {printable(_OPTION.sub(_as_flag, message))}", file=sys.stderr)


def _as_flag(option: re.Match[str]) -> str:
    """A keyword in the library's message as a flag: `--no-header` for `header=False`."""
    name, value = option.groups()
    flag = _FLAGS.get(name, "--" + name.replace("_", "-"))
    if value == "False":
        return flag.replace("--", "--no-")
    return flag if value in ("", "True") else f"{flag} {value.strip('[]').replace(', ', ',')}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
