"""Opening and replacing a file that is memory-mapped, in a way that works on Windows too.

Windows cannot overwrite a mapped file. It can rename one, but only if every handle to the file was
opened with `FILE_SHARE_DELETE`, which Python's `open` does not ask for. So on Windows a file is
opened through `CreateFileW`, and is replaced by first renaming it out of the way.
"""

import os
import sys
from contextlib import suppress
from io import BufferedReader
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path

MAGIC = b"\x89semkin\n"
"""The first bytes of a compiled taxonomy or an index."""


def open_to_map(path: str | os.PathLike[str]) -> BufferedReader:
    return open(path, "rb", opener=_open_shared if sys.platform == "win32" else None)


def _open_shared(path: str, flags: int) -> int:
    if sys.platform != "win32":  # This tells mypy to skip the rest on other systems.
        raise NotImplementedError
    import ctypes
    import msvcrt

    generic_read = 0x80000000
    share_all = 7
    open_existing = 3
    create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    word = ctypes.c_uint32
    handle_type = ctypes.c_ssize_t
    create_file.argtypes = [ctypes.c_wchar_p, word, word, ctypes.c_void_p, word, word, handle_type]
    create_file.restype = handle_type
    handle = create_file(path, generic_read, share_all, None, open_existing, 0, 0)
    if handle == -1:
        raise ctypes.WinError(ctypes.get_last_error())
    return msvcrt.open_osfhandle(handle, flags)


def replace(draft: "Path", target: "Path") -> None:
    """Put the new file `draft` in the place of `target`. A mapping of the old file stays valid."""
    try:
        draft.replace(target)
    except PermissionError:
        if sys.platform != "win32" or not (target.is_file() and os.access(target, os.W_OK)):
            raise
        old = target.rename(draft.with_name(f"{draft.name}.old"))
        try:
            draft.replace(target)
        except BaseException:
            old.rename(target)
            raise
        # The old file cannot be deleted now, but can be marked to go with its last handle.
        with suppress(OSError):
            os.close(os.open(old, os.O_RDONLY | os.O_TEMPORARY))
