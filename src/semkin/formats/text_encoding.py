"""Turning the bytes of a user's file into text.

A file that is not Unicode is read in the code page that chardetng, Firefox's detector, finds.

A file's bytes come in *blocks*, and a *piece* here is the text of one block. `source` is the file's
name, for messages.
"""

import codecs
import io
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice, pairwise
from typing import NamedTuple, TypeVar

from semkin.errors import FileError, InputError, SemkinWarning

_Result = TypeVar("_Result")
_Blocks = Callable[[], Iterable[bytes]]
"""Starts a pass over a file's bytes."""

_named: ContextVar[str | None] = ContextVar("encoding", default=None)
"""The encoding that the user has named, through `assume_encoding`."""
# The mark of UTF-32 starts with that of UTF-16, so it comes first.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
# The detector uses the web's names, which stand for wider code pages than Python's do. These are
# Python's names for the wider ones.
_WIDER_CODE_PAGES = {"gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950"}


class NotTextError(FileError):
    """A file holds a picture, a program or the like."""


class _WrongEncodingError(FileError):
    """Some bytes stand for no character in the encoding that was tried."""


class Decoded(NamedTuple):
    text: str
    code_page: str | None
    """None for Unicode."""


@contextmanager
def assume_encoding(encoding: str | None) -> Iterator[None]:
    """Within a `with` block, read files that are not Unicode in this encoding, and detect none.

    A reader's `encoding` argument does the same, but only for that reader's files. This holds for
    every file, such as a measure's `ic`.

    Args:
        encoding: Any of Python's names for one. None changes nothing.

    Returns:
        A context manager.

    Example:
        >>> import pathlib
        >>> _ = pathlib.Path("notes.txt").write_bytes("кошка".encode("cp1251"))
        >>> with semkin.assume_encoding("cp1251"):
        ...     semkin.read_texts("notes.txt").texts
        ['кошка']
    """
    try:
        name = None if encoding is None else codecs.lookup(encoding).name
        "".encode(name or "utf-8")  # Python also has codecs that are not for text.
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"unknown encoding {encoding!r:.60}; give a name such as cp1250, cp932 or mac-roman"
        ) from None
    if name in ("utf-16", "utf-32"):  # Little-endian, unless a byte-order mark says otherwise.
        name += "-le"
    token = _named.set(name or _named.get())
    try:
        yield
    finally:
        _named.reset(token)


def named_encoding() -> str | None:
    """The encoding that `assume_encoding` has put in force, if any."""
    return _named.get()


def unicode_encoding(data: bytes) -> str:
    """The encoding to try first: that of the byte-order mark, or else UTF-8."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    named = _named.get() or ""
    # Text in these is often valid UTF-8 too, so they are tried first if the user names them.
    return named if named.startswith(("utf-16", "utf-32", "iso2022", "hz")) else "utf-8"


def is_binary(text: str) -> bool:
    return _are_too_many_nuls(text.count("\0"), len(text))


def _are_too_many_nuls(nul_count: int, length: int) -> bool:
    """Whether there are more NULs than the few with which some exports pad a cell."""
    return nul_count > 1 + length // 100


def decoded(data: bytes, source: str) -> Decoded:
    """The text, with no byte-order mark, no closing Ctrl-Z, and `\\n` for every line end."""
    text, _, code_page = read_in_its_encoding(lambda: [data], source, "".join)
    return Decoded(text, code_page)


def read_in_its_encoding(
    blocks: _Blocks, source: str, read: Callable[[Iterable[str]], _Result]
) -> tuple[_Result, str, str | None]:
    """Give all of a file's text to `read`, in pieces, and start again if it is not Unicode.

    Returns the result of `read`, the encoding, and the code page, which is None for Unicode.
    """
    encoding = unicode_encoding(next(iter(blocks()), b""))
    try:
        pieces = decoded_pieces(blocks, encoding, source)
        return read(_refusing_binary(pieces, source)), encoding, None
    except _WrongEncodingError:
        # A file with a NUL is binary, or UTF-16 with no mark. No code page would read it rightly.
        if any(b"\0" in block for block in blocks()):
            raise _not_text(source) from None
    code_page = _named.get() or _detected_code_page(blocks, source)
    return read(decoded_pieces(blocks, code_page, source)), code_page, code_page


def decoded_pieces(
    blocks: _Blocks, encoding: str, source: str, errors: str = "strict"
) -> Iterator[str]:
    """The text of each block, as `decoded` describes it. A piece may end within a line."""
    characters = codecs.getincrementaldecoder(encoding)(errors)
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    for number, (block, next_block) in enumerate(pairwise(chain(blocks(), [b""]))):
        is_last = not next_block  # Only the empty block that was added follows the last.
        try:
            piece = characters.decode(block, is_last)
        except UnicodeDecodeError as error:
            # Read the earlier blocks again, to tell the line of the fault.
            line = 1 + sum(earlier.count(b"\n") for earlier in islice(blocks(), number))
            line += error.object.count(b"\n", 0, error.start)
            problem = f"is not text in {encoding}; `encoding=` names another"
            raise _WrongEncodingError.at(source, problem, line) from None
        if is_last:
            piece = piece.removesuffix("\x1a")  # Ctrl-Z, with which DOS ends a file
        yield line_ends.decode(piece, is_last)


def whole_lines(pieces: Iterable[str], least_length: int = 1) -> Iterator[str]:
    """The same text, cut only at line ends. Each part but the last has `least_length` or more."""
    waiting: list[str] = []
    waiting_length = 0
    for piece in pieces:
        end = piece.rfind("\n") + 1
        if end and waiting_length + end >= least_length:
            yield "".join([*waiting, piece[:end]])
            waiting = [piece[end:]]
            waiting_length = len(piece) - end
        else:
            waiting.append(piece)
            waiting_length += len(piece)
    if waiting_length:
        yield "".join(waiting)


def _refusing_binary(pieces: Iterable[str], source: str) -> Iterator[str]:
    """Pass the pieces on, and after the last raise an error if together they are no text."""
    nul_count = 0
    length = 0
    for piece in pieces:
        if "\0" in piece:  # Looking is many times quicker than counting.
            nul_count += piece.count("\0")
        length += len(piece)
        yield piece
    if _are_too_many_nuls(nul_count, length):
        raise _not_text(source)


def _not_text(source: str) -> FileError:
    return NotTextError.at(source, "is not a text file, or needs `encoding=utf-16-le`")


def _detected_code_page(blocks: _Blocks, source: str) -> str:
    from chardetng_py import EncodingDetector

    detector = EncodingDetector()
    for block in blocks():
        detector.feed(block, last=False)
    detector.feed(b"", last=True)
    # A French domain favours the Western code page, where a file is too short to tell.
    name = codecs.lookup(detector.guess(tld=b"fr", allow_utf8=False)).name
    _refuse_mixed(blocks, name, source)
    return _WIDER_CODE_PAGES.get(name, name)


def _refuse_mixed(blocks: _Blocks, code_page: str, source: str) -> None:
    """Refuse a file with rows in UTF-8 and rows that are not, which no one encoding reads."""
    as_utf8 = whole_lines(decoded_pieces(blocks, "utf-8", source, errors="replace"))
    lines = chain.from_iterable(text.removesuffix("\n").split("\n") for text in as_utf8)
    first_broken_line = None
    broken_count = 0
    utf8_count = 0
    for number, line in enumerate(lines, 1):
        if "\ufffd" in line:
            first_broken_line = first_broken_line or number
            broken_count += 1
        elif not line.isascii():
            utf8_count += 1
    # In other scripts than the Western one, a short row can be valid UTF-8 by chance. So there the
    # UTF-8 rows must be over half as many as the broken ones, whereas in cp1252 one is enough.
    if utf8_count > (0 if code_page == "cp1252" else broken_count // 2):
        problem = (
            "is not UTF-8, though other lines are; type its accented letters again, "
            "or name the whole file's code page with `encoding=`"
        )
        raise FileError.at(source, problem, first_broken_line)


def report_code_page(files: str, code_page: str | None) -> None:
    """Warn that these files were read in a code page, unless the user named it."""
    if code_page and not _named.get():
        problem = f"{files}: not UTF-8, so read as {code_page} (`encoding=` names another)"
        warnings.warn(problem, SemkinWarning, stacklevel=2)
