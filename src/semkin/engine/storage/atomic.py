"""Writing a file so that a crash leaves the old one or the new one, and never half of either.

The caller writes a *draft*, a hidden temporary file, which is then renamed over the target. A draft
is removed on an error or a signal. If its process is killed, the next write in its folder removes
it: a draft in use is locked, so one that can be locked is abandoned.
"""

import os
import re
import shutil
import signal
import stat
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from semkin.engine.storage import mapping
from semkin.engine.storage.home import with_home
from semkin.errors import FileError

_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_MOST_LINKS = 40
"""The longest chain of symbolic links that Linux follows."""
_DRAFT_NAME = re.compile(r"\.semkin-[0-9a-f]{12}(?!.*\.old$)(\..*)?")
"""A name that ends in `.old` is no draft, and is never removed here.

On Windows, `mapping.replace` gives such a name to a target that is in use. After a crash, that may
be the target's only copy.
"""
_SECONDS_TO_START_WRITING = 3600
"""Where a lock cannot tell whether a draft is in use, one unchanged for this long is abandoned."""
_drafts: dict[Path, int] = {}
"""The drafts being written, each with its process id, so that a forked child removes only its own.
"""


@contextmanager
def replacing(
    path: str | os.PathLike[str], *, keeps_links: bool = False, is_array_file: bool = False
) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` if the block succeeds.

    A device or a pipe is written to directly. A symbolic link stays, and the file that it leads to
    is replaced. With `keeps_links`, a file with several hard links is overwritten in place, which
    is not safe for one that may be memory-mapped. A compiled taxonomy or an index, an *array file*,
    is replaced only if the new file `is_array_file` too.
    """
    target = Path(with_home(path))
    if os.fspath(path).endswith(("/", os.sep)):  # `Path` drops that, and would make a file.
        raise FileError.at(path, "names a folder; add the name of a file")
    try:
        writing: AbstractContextManager[Path]
        if target.exists() and not target.is_file():
            yield target
            return
        if not is_array_file:
            protect_array_file(path)
        if (descriptor := _descriptor(target)) is not None:
            writing = _copying(target.suffix, descriptor)
        elif keeps_links and target.exists() and target.stat().st_nlink > 1:
            writing = _copying(target.suffix, target)
        else:
            writing = _renaming(target.resolve())
        with writing as draft:
            yield draft
    except BrokenPipeError:  # The reader has left, which is no fault of the file.
        raise
    except OSError as error:
        raise FileError.at(path, f"cannot be written: {error.strerror or error}") from error


def protect_array_file(path: str | os.PathLike[str]) -> None:
    """Raise a `FileError` if the path holds a compiled taxonomy or an index."""
    if not Path(path).is_file():  # To read a pipe would drain it.
        return
    with suppress(OSError), mapping.open_to_map(path) as file:
        if file.read(len(mapping.MAGIC)) == mapping.MAGIC:
            raise FileError.at(
                path, "is a compiled taxonomy or an index, so it is not replaced; name another"
            )


@contextmanager
def _renaming(target: Path) -> Iterator[Path]:
    """Yield a draft beside the target, with the target's permissions, and then rename it."""
    with _draft(target.parent, target.suffix, 0o666) as draft:
        with suppress(FileNotFoundError):
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        mapping.replace(draft, target)


@contextmanager
def _copying(suffix: str, target: Path | int) -> Iterator[Path]:
    """Yield a draft in the temporary folder, and then copy its bytes to a file or a descriptor.

    A descriptor is written to directly, at its present offset, since opening it again by a name
    such as `/dev/stdout` would empty its file.
    """
    from tempfile import gettempdir

    with _draft(Path(gettempdir()), suffix, 0o600) as draft:
        yield draft
        with (
            draft.open("rb") as written,
            open(target, "wb", closefd=isinstance(target, Path)) as file,
        ):
            shutil.copyfileobj(written, file)


def _descriptor(path: Path) -> int | None:
    """The file descriptor that a name such as `/dev/stdout` or `/dev/fd/3` stands for, or None."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


@contextmanager
def _draft(folder: Path, suffix: str, mode: int) -> Iterator[Path]:
    """A hidden file that goes when the block ends, or when a signal ends the process."""
    _remove_abandoned_drafts(folder)
    # The suffix stays, since writers choose a format by it.
    draft = folder / f".semkin-{os.urandom(6).hex()}{suffix}"
    # Only the main thread can set a handler, and a program's own handler stays.
    is_main = threading.current_thread() is threading.main_thread()
    handled_signals = [
        number
        for number in _ENDING_SIGNALS
        if is_main and signal.getsignal(number) is signal.SIG_DFL
    ]
    _drafts[draft] = os.getpid()
    try:
        for number in handled_signals:
            signal.signal(number, _end_without_drafts)
        draft.touch(mode, exist_ok=False)
        with _claimed(draft):
            yield draft
    finally:
        try:
            draft.unlink(missing_ok=True)
        finally:
            del _drafts[draft]
            for number in handled_signals:
                signal.signal(number, signal.SIG_DFL)


@contextmanager
def _claimed(draft: Path) -> Iterator[bool]:
    """Lock a draft for the block, and yield whether that worked.

    A writer does so to mark its draft as in use, and a cleaner to learn whether it is abandoned.
    The system unlocks it when a process dies.
    """
    # Windows has no `flock`, so an old draft counts as abandoned. That is safe, since a file that
    # is being written cannot be deleted there.
    if sys.platform == "win32":
        yield _is_old(draft)
        return
    import fcntl

    with draft.open("rb+") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_locked = True
        except OSError:
            is_locked = False
        yield is_locked


def _is_old(draft: Path) -> bool:
    return time.time() - draft.stat().st_mtime > _SECONDS_TO_START_WRITING


def _remove_abandoned_drafts(folder: Path) -> None:
    """Remove the drafts of killed processes.

    An empty draft may be too new to have its lock yet, so it stays until it is old.
    """
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if _DRAFT_NAME.fullmatch(entry.name) and entry.is_file(follow_symlinks=False):
                draft = Path(entry.path)
                with suppress(OSError):
                    if draft.stat().st_size or _is_old(draft):
                        with _claimed(draft) as is_abandoned:
                            if is_abandoned:
                                draft.unlink()


def _end_without_drafts(signal_number: int, frame: object) -> None:
    """A signal handler: remove this process's drafts, and then let the signal end the process."""
    for draft, process in list(_drafts.items()):
        if process == os.getpid():
            with suppress(OSError):
                draft.unlink()
    signal.signal(signal_number, signal.SIG_DFL)
    signal.raise_signal(signal_number)
