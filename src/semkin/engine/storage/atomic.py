"""Writing a file so that a crash leaves the old one or the new one."""

import os
import shutil
import signal
import stat
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from semkin.engine.storage import mapping
from semkin.errors import FileError

_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_MOST_LINKS = 40
_drafts: dict[Path, int] = {}
"""Each with the id of its process, since a forked child inherits this."""


@contextmanager
def replacing(path: str | os.PathLike[str], *, keeps_links: bool = False) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` if the block succeeds.

    Devices, pipes and symbolic links are written through, and with `keeps_links` so are hard
    links. That changes a file in place, so it is not for one that may be mapped.
    """
    target = Path(path)
    if os.fspath(path).endswith(("/", os.sep)):  # `Path` drops that, and would make a file.
        raise FileError.at(path, "names a folder; add the name of a file")
    try:
        writing: AbstractContextManager[Path]
        if target.exists() and not target.is_file():
            yield target
            return
        if (descriptor := _descriptor(target)) is not None:
            writing = _copying(target.suffix, descriptor)
        elif keeps_links and target.exists() and target.stat().st_nlink > 1:
            writing = _copying(target.suffix, target)
        else:
            writing = _renaming(target.resolve())
        with writing as draft:
            yield draft
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FileError.at(path, f"cannot be written: {error.strerror or error}") from error


@contextmanager
def _renaming(target: Path) -> Iterator[Path]:
    with _draft(target.parent, target.suffix, 0o666) as draft:
        with suppress(FileNotFoundError):
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        mapping.replace(draft, target)


@contextmanager
def _copying(suffix: str, target: Path | int) -> Iterator[Path]:
    """A descriptor is written from where it stands. Opening it by name would empty its file."""
    from tempfile import gettempdir

    with _draft(Path(gettempdir()), suffix, 0o600) as draft:
        yield draft
        with (
            draft.open("rb") as written,
            open(target, "wb", closefd=isinstance(target, Path)) as file,
        ):
            shutil.copyfileobj(written, file)


def _descriptor(path: Path) -> int | None:
    """The open file that a name such as `/dev/stdout` or `/dev/fd/3` stands for."""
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
    # The suffix stays, since writers choose a format by it.
    draft = folder / f".semkin-{os.urandom(6).hex()}{suffix}"
    # Only the main thread can set a handler, and a program's own handler stays.
    is_main = threading.current_thread() is threading.main_thread()
    taken = [
        each for each in _ENDING_SIGNALS if is_main and signal.getsignal(each) is signal.SIG_DFL
    ]
    _drafts[draft] = os.getpid()
    try:
        for each in taken:
            signal.signal(each, _end_without_drafts)
        draft.touch(mode, exist_ok=False)
        yield draft
    finally:
        try:
            draft.unlink(missing_ok=True)
        finally:
            del _drafts[draft]
            for each in taken:
                signal.signal(each, signal.SIG_DFL)


def _end_without_drafts(number: int, frame: object) -> None:
    for draft, process in list(_drafts.items()):
        if process == os.getpid():
            with suppress(OSError):
                draft.unlink()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
