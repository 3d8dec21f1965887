"""The text of a table, as blocks of whole lines that can be gone through any number of times.

A large file is checked in a first pass and decoded again in each later one, so memory holds only
the block in use.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from unicodedata import normalize

from semkin.formats.files import decode, display_name
from semkin.formats.repeatable_file import RepeatableFile
from semkin.formats.text_encoding import (
    decoded_pieces,
    read_in_its_encoding,
    report_code_page,
    whole_lines,
)

_HEAD_CHARACTERS = 1 << 16


@dataclass(frozen=True)
class TextBlocks:
    blocks: Callable[[], Iterable[str]]
    """Starts a pass. No block is empty, and only the last may lack its closing line end."""
    length: int
    """In characters."""
    line_count: int

    @classmethod
    def of_text(cls, text: str) -> "TextBlocks":
        """A text that is in memory already, as one block."""
        blocks = [text] if text else []
        return cls(lambda: blocks, *_length_and_line_count(blocks))

    @classmethod
    def of_file(cls, file: RepeatableFile) -> "TextBlocks":
        """The file's text, with accents composed (NFC) and `\\n` for every line end."""
        if file.is_small:
            return cls.of_text(normalize("NFC", decode(file.whole(), file.path)))
        source = display_name(file.path)
        sizes, encoding, code_page = read_in_its_encoding(
            file.blocks, source, _length_and_line_count
        )
        report_code_page(source, code_page)

        def blocks() -> Iterator[str]:
            pieces = decoded_pieces(file.blocks, encoding, source)
            return map(partial(normalize, "NFC"), whole_lines(pieces))

        return cls(blocks, *sizes)

    def head(self) -> str:
        """Enough of the first lines to tell the format by."""
        return next(whole_lines(self.blocks(), _HEAD_CHARACTERS), "")

    def whole(self) -> str:
        return "".join(self.blocks())

    def __contains__(self, character: str) -> bool:
        return any(character in block for block in self.blocks())


def _length_and_line_count(pieces: Iterable[str]) -> tuple[int, int]:
    length = 0
    line_ends = 0
    ends_within_a_line = False
    for piece in filter(None, pieces):
        length += len(piece)
        line_ends += piece.count("\n")
        ends_within_a_line = not piece.endswith("\n")
    return length, line_ends + ends_within_a_line
