"""Writing named arrays and a JSON description to one file, and reading them by memory mapping.

The layout is `MAGIC`, the header's length and CRC-32 (little-endian, 8 and 4 bytes), the JSON
header, and the arrays, each on a 64-byte boundary. Kernels check no bounds, so an array's CRC-32 is
verified before it is first handed out. A file's *kind* says what it holds, such as `compiled
taxonomy`.
"""

import json
import mmap
import os
import struct
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.storage.mapping import MAGIC as MAGIC
from semkin.engine.storage.mapping import open_to_map
from semkin.errors import FileError

_PREFIX = struct.Struct("<8sQI")
"""What comes before the header: `MAGIC`, the header's length and its CRC-32."""

pinned: dict[str, Any] = {}
"""By path, the copies that this process reads in place of files. A new process can inherit them."""


def pin(path: str | os.PathLike[str]) -> None:
    """From now on, read a copy in shared memory, whatever becomes of the file.

    A mapped file that is written over kills the process, and one that is replaced reads
    differently in a process that opens it later. A file that lacks `MAGIC` is not copied.
    """
    from multiprocessing.sharedctypes import RawArray

    if not os.path.isfile(path) or not os.access(path, os.R_OK):  # noqa: PTH113
        return
    with open_to_map(path) as file:
        if file.read(len(MAGIC)) == MAGIC:
            copy = RawArray("B", file.seek(0, os.SEEK_END))
            file.seek(0)
            file.readinto(copy)
            pinned[os.path.abspath(path)] = copy  # noqa: PTH100


def is_stored(path: str | os.PathLike[str]) -> bool:
    """Whether the path exists, or has a pinned copy."""
    return os.path.abspath(path) in pinned or os.path.exists(path)  # noqa: PTH100, PTH110


def _contents(path: str | os.PathLike[str], kind: str) -> memoryview:
    """The bytes of the pinned copy, or else of the mapped file. `kind` is only for the error."""
    if (copy := pinned.get(os.path.abspath(path))) is not None:  # noqa: PTH100
        return memoryview(copy).cast("B").toreadonly()
    try:
        with open_to_map(path) as file:
            if file.read(len(MAGIC)) != MAGIC:
                raise FileError.at(path, f"is not a semkin {kind}")
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    except OSError as error:
        raise FileError.at(path, error.strerror or str(error)) from error


def _aligned(size: int) -> int:
    """The size, rounded up to a multiple of 64."""
    return size + -size % 64


def _protect_other_kinds(path: str | os.PathLike[str], kind: str) -> None:
    """Refuse to write over a file of another kind. One of this kind may go, even if damaged."""
    if not os.path.isfile(path):  # noqa: PTH113
        return
    is_other = False
    with suppress(OSError, ValueError, struct.error), open_to_map(path) as file:
        prefix = file.read(_PREFIX.size)
        if prefix.startswith(MAGIC):
            size = min(_PREFIX.unpack(prefix)[1], os.fstat(file.fileno()).st_size)
            is_other = json.loads(file.read(size)).get("kind", kind) != kind
        else:
            # Without `MAGIC`, only an empty file or one named `.semkin` may go.
            is_other = bool(prefix) and not os.fspath(path).endswith(".semkin")
    if is_other:
        raise FileError.at(path, f"is not a semkin {kind}, so it is not replaced; name another")


def write_arrays(
    path: str | os.PathLike[str],
    kind: str,
    version: int,
    description: Mapping[str, Any],
    arrays: Mapping[str, Array],
) -> None:
    """Write the file whole or not at all. `version` is that of this kind's format."""
    from semkin.engine.storage.atomic import replacing

    _protect_other_kinds(path, kind)
    contents = {
        name: np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
        for name, array in sorted(arrays.items())
    }
    # For each array: its dtype, its shape, its offset from the first array, and its CRC-32.
    layout = {}
    size = 0
    for name, array in contents.items():
        layout[name] = [array.dtype.str, array.shape, size, zlib.crc32(array.data)]
        size += _aligned(array.nbytes)
    header = json.dumps(
        {"kind": kind, "version": version, "size": size, "about": description, "arrays": layout}
    ).encode()
    with replacing(path, is_array_file=True) as draft, draft.open("wb") as file:
        prefix = _PREFIX.pack(MAGIC, len(header), zlib.crc32(header))
        for chunk in (memoryview(prefix + header), *(array.data for array in contents.values())):
            file.write(chunk)
            file.write(bytes(-chunk.nbytes % 64))


class ArrayFile(Mapping[str, Array]):
    """Read-only arrays by name. It pickles as its path, and refuses a file that has changed."""

    def __init__(
        self, path: str | os.PathLike[str], kind: str, version: int, checksum: int | None = None
    ) -> None:
        """`version` is the newest that the caller reads, and `checksum` the header's, if known."""
        self.path = os.path.abspath(path)  # noqa: PTH100 (pathlib is slow to import)
        self._kind = kind
        self._verified: dict[str, Array] = {}
        self._bytes = _contents(path, kind)
        if len(self._bytes) < _PREFIX.size:
            raise self._damage("it is cut short")
        _, header_size, self.checksum = _PREFIX.unpack_from(self._bytes)
        encoded = bytes(self._bytes[_PREFIX.size : _PREFIX.size + header_size])
        if zlib.crc32(encoded) != self.checksum or not encoded:
            raise self._damage("its header is cut short or altered")
        if checksum not in (None, self.checksum):
            raise FileError.at(path, "has changed since it was loaded; load it again")
        header = json.loads(encoded)
        if header["kind"] != kind:
            raise FileError.at(path, f"is a semkin {header['kind']}, not a {kind}")
        self.version: int = header["version"]
        if self.version > version:
            raise FileError.at(
                path,
                f"has {kind} format {self.version}, and this semkin reads up to {version}; "
                "upgrade semkin",
            )
        self._first = _aligned(_PREFIX.size + header_size)  # Where the first array starts.
        if len(self._bytes) != self._first + header["size"]:
            raise self._damage("it is cut short or has grown")
        self.description: dict[str, Any] = header["about"]
        self._layout: dict[str, list[Any]] = header["arrays"]

    def _damage(self, symptom: str) -> FileError:
        return FileError.at(self.path, f"this {self._kind} is damaged: {symptom}")

    def __getitem__(self, name: str) -> Array:
        if name not in self._verified:
            dtype, shape, offset, checksum = self._layout[name]
            array: Array = np.ndarray(shape, dtype, self._bytes, self._first + offset)
            if zlib.crc32(array.data) != checksum:
                raise self._damage(f"the checksum of {name} is wrong")
            self._verified[name] = array
        return self._verified[name]

    def __contains__(self, name: object) -> bool:
        return name in self._layout

    def __iter__(self) -> Iterator[str]:
        return iter(self._layout)

    def __len__(self) -> int:
        return len(self._layout)

    def __reduce__(self) -> tuple[Any, ...]:
        return ArrayFile, (self.path, self._kind, self.version, self.checksum)


class Section(Mapping[str, Array]):
    """The arrays whose names start with `name/`."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self._arrays = arrays
        self._prefix = f"{name}/"

    def __getitem__(self, name: str) -> Array:
        return self._arrays[self._prefix + name]

    def __contains__(self, name: object) -> bool:
        return f"{self._prefix}{name}" in self._arrays

    def __iter__(self) -> Iterator[str]:
        return (n.removeprefix(self._prefix) for n in self._arrays if n.startswith(self._prefix))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def section(name: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    """Rename arrays so that `Section` finds them."""
    return {f"{name}/{key}": array for key, array in arrays.items()}


def stored_links(arrays: Mapping[str, Array], name: str) -> tuple[Array, Array]:
    """The two ends of some links, which a section keeps as the arrays `from` and `to`.

    Both are empty if the section is absent.
    """
    if f"{name}/from" not in arrays:
        return np.zeros(0, np.int32), np.zeros(0, np.int32)
    return arrays[f"{name}/from"], arrays[f"{name}/to"]
