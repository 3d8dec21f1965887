"""The `semkin` command: it finds the subcommand, parses its flags, runs it and reports errors.

Only the subcommand that runs is imported, which keeps start-up quick.
"""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Iterable, Sequence
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from semkin.cli.commands import COMMANDS, MEANT
from semkin.cli.messages import say
from semkin.cli.overwriting import protect_input
from semkin.errors import SemkinError, SemkinWarning
from semkin.formats.files import checking_inputs
from semkin.formats.text_encoding import assume_encoding

_FAILED = 1
_MISUSED = 2
# As a shell reports a death by SIGINT and by SIGPIPE.
_INTERRUPTED = 130
_PIPE_CLOSED = 141

_OTHER_FLAGS = argparse.Action(["options"], "", nargs=0)
"""Shows as `[options]` in a line of usage."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        say(f"error: {message} (see {self.prog} --help)")
        raise SystemExit(_MISUSED)


class _Help(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, max_help_position=28)

    def add_usage(
        self, usage: str | None, actions: Iterable[argparse.Action], *_: Any, **__: Any
    ) -> None:
        """Leave the many optional flags to the list below."""
        needed = [action for action in actions if action.required or not action.option_strings]
        super().add_usage(usage, [*needed, _OTHER_FLAGS], [])


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    if sys.stdout is None:  # It was closed, which is harmless to a command with -o.
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115, PTH123
    if isinstance(sys.stdout, io.TextIOWrapper):  # Results are UTF-8 on every system.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", SemkinWarning)
            warnings.showwarning = lambda message, *_: say(f"warning: {message}")
            status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return _PIPE_CLOSED
    except SemkinError as error:
        say(f"error: {error}")
    except MemoryError:
        say("error: there is not enough memory for this input")
    except OSError as error:
        say(f"error: {error}")
        _drop_output()
    return _FAILED


def _run(argv: list[str]) -> int:
    if not argv or argv[0] not in COMMANDS:
        _overview(argv)
    name = argv[0]
    command = import_module(f"semkin.cli.commands.{name}")
    parser = _Parser(
        prog=f"semkin {name}",
        description=command.__doc__,
        formatter_class=_Help,
        allow_abbrev=False,
    )
    command.configure(parser)
    # Flags may stand between two files, which argparse allows only without subcommands.
    nested = any(action.nargs == argparse.PARSER for action in parser._actions)
    parse = parser.parse_args if nested else parser.parse_intermixed_args
    args = parse(argv[1:])
    with (
        assume_encoding(getattr(args, "encoding", None)),
        checking_inputs(partial(protect_input, args)),
    ):
        return command.run(args) or 0


def _overview(argv: list[str]) -> NoReturn:
    """With no known command: show the list of commands, the version or an error, and exit."""
    listing = "\n".join(f"  {name:12}{summary}" for name, summary in COMMANDS.items())
    parser = _Parser(
        prog="semkin",
        usage="semkin COMMAND [options]",
        description=f"How alike two words, concepts or documents are, and why.\n\n{listing}",
        epilog="Try `semkin explain car bus`, or `semkin COMMAND --help`.",
        formatter_class=_Help,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    if parser.parse_known_args(argv[:1])[0].version:
        from importlib.metadata import distributions

        versions = (installed.version for installed in distributions(name="semkin"))
        print("semkin", next(versions, "(not installed)"))
    elif argv and argv[0] in MEANT:
        parser.error(f"unknown command {argv[0]!r}; use semkin {MEANT[argv[0]]}")
    elif argv:
        parser.error(f"unknown command {argv[0]!r}; choose from {', '.join(COMMANDS)}")
    else:
        parser.print_help()
    raise SystemExit(0)


def _drop_output() -> None:
    """Keep Python from reporting the same fault when it flushes at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
