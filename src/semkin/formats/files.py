"""The one place where a user's file becomes bytes or text.

A file may be plain or compressed, or `-` for standard input. Here too are the limits on unpacking,
and the hook by which the command refuses to write over a file that it reads.
"""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from importlib import import_module
from pathlib import Path, PurePath
from typing import IO, Any, Protocol, TypeGuard

from semkin.errors import FileError, LimitError, SemkinError, quoted
from semkin.formats.text_encoding import decoded, is_binary, report_code_page, unicode_encoding

StrPath = str | os.PathLike[str]


class Frame(Protocol):
    """A data frame of pandas or polars, neither of which semkin imports."""

    @property
    def columns(self) -> Any: ...


FRAME_NAME = "the data frame"
STANDARD_INPUT = "-"
BLOCK_BYTES = 1 << 18
MAX_UNPACKED_BYTES = 2 << 30
# Real text packs about 5 to 50 times. A small file that was made to unpack to a huge one is stopped
# by this ratio long before it reaches the size limit.
MAX_PACKING_RATIO = 500
ALWAYS_UNPACKED_BYTES = 256 << 20
"""A file may unpack to this size whatever its ratio."""

_DECOMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_PACKED_SUFFIXES = (*_DECOMPRESSORS, ".zip")
_HEAD_BYTES = 1 << 16
# A zip or xlsx file, an old Excel file, and Parquet.
_BINARY_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15")
_check: ContextVar[Callable[[StrPath], None]] = ContextVar("check", default=lambda path: None)


@contextmanager
def checking_inputs(check: Callable[[StrPath], None]) -> Iterator[None]:
    """Within the block, `check` is given each file that is read, and may raise."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def check_input(path: StrPath) -> None:
    """Run the check of `checking_inputs` on a file. The readers here do so by themselves."""
    _check.get()(path)


def is_frame(given: object) -> TypeGuard[Frame]:
    """Whether this is a data frame, which is known by its class having `columns`."""
    return hasattr(type(given), "columns")


def is_plain_file(path: StrPath) -> bool:
    """Whether the path names a file on disk that needs no unpacking, and not a pipe."""
    file = Path(path)
    return path != STANDARD_INPUT and file.suffix.lower() not in _PACKED_SUFFIXES and file.is_file()


def is_parquet_folder(path: StrPath) -> bool:
    """Whether a folder is one table in several Parquet files, as pandas and Spark write it."""
    for _, folders, files in os.walk(path):
        # Skip names that start with `.` or `_`, as Arrow does: they hold checksums and marks of
        # success. The first folder with any other file decides.
        folders[:] = [name for name in folders if not name.startswith((".", "_"))]
        if parts := [name for name in files if not name.startswith((".", "_"))]:
            return all(name.endswith(".parquet") for name in parts)
    return False


def display_name(path: StrPath | Frame) -> str:
    """What a message calls the file."""
    if not isinstance(path, str | os.PathLike):
        return FRAME_NAME
    return "standard input" if path == STANDARD_INPUT else os.fspath(path)


def plain_suffix(path: StrPath) -> str:
    """The lower-case suffix under any compression: `.obo` for `HP.OBO.gz`.

    For a zip archive it is the suffix of the file inside.
    """
    name = PurePath(os.fspath(path).lower())
    if name.suffix == ".zip":
        with reporting(path), _open_only_member(path) as member:
            return PurePath(member.name.lower()).suffix
    return PurePath(name.stem).suffix if name.suffix in _DECOMPRESSORS else name.suffix


def read_blocks(path: StrPath) -> Iterator[bytes]:
    """The bytes of a plain or compressed file, or of standard input for `-`, a block at a time."""
    check_input(path)
    suffix = PurePath(path).suffix.lower()
    unpacked_bytes = 0
    with reporting(path), _open(path, suffix) as stream:
        packed_bytes = Path(path).stat().st_size if suffix in _PACKED_SUFFIXES else None
        while block := stream.read(BLOCK_BYTES):
            unpacked_bytes += len(block)
            if packed_bytes is not None:
                check_unpacked_size(path, packed_bytes, unpacked_bytes)
            yield block


def read_bytes(path: StrPath) -> bytes:
    whole = io.BytesIO()  # Joining the blocks would hold the file twice.
    whole.writelines(read_blocks(path))
    return whole.getvalue()


def read_text(path: StrPath) -> str:
    """The whole file as text, with no byte-order mark and with `\\n` for every line end."""
    return decode(read_bytes(path), path)


def read_head(path: StrPath) -> str:
    """The first lines as text, or nothing for a workbook, a Parquet file and the like."""
    if Path(path).is_dir():
        return ""
    data = next(read_blocks(path), b"")[:_HEAD_BYTES]
    return "" if data.startswith(_BINARY_STARTS) else decode_head(data)


def decode_head(data: bytes) -> str:
    """The start of a file as text, for telling its kind, or nothing if it is binary.

    Bytes that are not valid in the file's Unicode encoding become U+FFFD.
    """
    text = data.decode(unicode_encoding(data), "replace")
    return "" if is_binary(text) else text.replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes, path: StrPath) -> str:
    """The text in `data`, which came from `path`. A code page, if one was used, is reported."""
    check_input(path)  # The files of a folder come here without `read_blocks`.
    text, code_page = decoded(data, display_name(path))
    report_code_page(display_name(path), code_page)
    return text


def check_unpacked_size(path: StrPath, packed_bytes: int, unpacked_bytes: int) -> None:
    """Raise an error once a compressed file has unpacked to more than its size allows."""
    limit = min(MAX_UNPACKED_BYTES, max(ALWAYS_UNPACKED_BYTES, MAX_PACKING_RATIO * packed_bytes))
    if unpacked_bytes > limit:
        raise LimitError(
            f"{display_name(path)}: unpacks to more than {limit >> 20:,} MiB, the limit for a "
            "compressed file of its size; if you trust it, unpack it first"
        )


@contextmanager
def reporting(path: StrPath, problem: str = "cannot be read") -> Iterator[None]:
    """Turn what a library raises on a damaged file into an error that names the file."""
    try:
        yield
    except (SemkinError, MemoryError):
        raise
    except Exception as error:  # The libraries' errors share no narrower base.
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise FileError.at(display_name(path), f"{problem}: {cause}") from error


def _open(path: StrPath, suffix: str) -> AbstractContextManager[IO[bytes]]:
    if path == STANDARD_INPUT:
        if sys.stdin is None:
            raise OSError("it is closed")
        return nullcontext(sys.stdin.buffer)
    if suffix in _DECOMPRESSORS:
        unpacked: IO[bytes] = import_module(_DECOMPRESSORS[suffix]).open(path)
        return unpacked
    return _open_only_member(path) if suffix == ".zip" else Path(path).open("rb")


@contextmanager
def _open_only_member(path: StrPath) -> Iterator[IO[bytes]]:
    """Open the one file in a zip archive. Hidden files, such as macOS adds, do not count."""
    import zipfile

    with zipfile.ZipFile(path) as archive:
        members = [
            member
            for member in archive.infolist()
            if not member.is_dir() and not PurePath(member.filename).name.startswith(".")
        ]
        if len(members) != 1:
            held = quoted((member.filename for member in members), 3) or "nothing"
            raise FileError.at(path, f"a zip archive must hold one file, and this holds {held}")
        with archive.open(members[0]) as stream:
            yield stream
