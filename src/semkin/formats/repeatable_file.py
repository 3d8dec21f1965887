"""A user's file as bytes that can be read several times over, without holding a large one."""

import io
import weakref
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO

from semkin.errors import FileError
from semkin.formats import files
from semkin.formats.files import StrPath, display_name, is_plain_file, read_blocks, reporting

MOST_BYTES_HELD = 1 << 22


class RepeatableFile:
    """A small file is held in memory, and a large one stays open for as long as this object lives.

    A large pipe or compressed file is first copied to a temporary file, since a pipe can be read
    only once and unpacking is slow.
    """

    def __init__(self, path: StrPath) -> None:
        self.path = path
        self.stream = _open_seekable(path)
        weakref.finalize(self, self.stream.close)
        # What is added later is not read. It may be our own output, as with `>> input.csv`.
        self.size = self.stream.seek(0, io.SEEK_END)

    @property
    def is_small(self) -> bool:
        return self.size <= MOST_BYTES_HELD

    def blocks(self) -> Iterator[bytes]:
        """The bytes from the start, a block at a time. Several passes may be under way at once."""
        for start in range(0, self.size, files.BLOCK_BYTES):
            yield self.read(start, files.BLOCK_BYTES)

    def whole(self) -> bytes:
        return self.read(0, self.size)

    def read(self, start: int, most_bytes: int) -> bytes:
        count = min(most_bytes, self.size - start)
        with reporting(self.path):
            self.stream.seek(start)
            data = self.stream.read(count)
        if len(data) < count:
            raise FileError.at(display_name(self.path), "was cut short while it was being read")
        return data


def _open_seekable(path: StrPath) -> IO[bytes]:
    blocks = read_blocks(path)
    held = io.BytesIO()
    for block in blocks:
        held.write(block)
        if held.tell() > MOST_BYTES_HELD:
            break
    else:
        return held
    if is_plain_file(path):
        with reporting(path):
            return Path(path).open("rb")

    from tempfile import TemporaryFile

    with reporting(path, "cannot be copied to a temporary file (TMPDIR names its folder)"):
        copy = TemporaryFile()  # noqa: SIM115
        try:
            copy.writelines(chain([held.getvalue()], blocks))
            copy.flush()
        except BaseException:
            copy.close()
            raise
    return copy
