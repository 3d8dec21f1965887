"""Which columns of a table hold its texts: for documents, queries, `match` and `tag`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from semkin.formats.tables.columns import Choice, choose_columns
from semkin.formats.tables.header import mostly
from semkin.formats.tables.table import Table

_BODIES = ("text", "body", "content", "document", "description", "abstract", "sentence")
_NOTES = ("note", "notes", "review", "comment", "message", "tweet")
_HEADINGS = ("title", "subject", "headline", "heading", "question", "summary", "abstract")
_LABELS = (
    "text", "title", "job_title", "product_title", "product_name", "query", "name",
    "product", "job", "occupation", "label", "note", "description",
)  # fmt: skip
_IDS = ("id", "_id", "doc_id", "document_id")


class TextKind(NamedTuple):
    """The names of the columns that may hold one kind of text, and its ids, best first."""

    texts: tuple[str, ...]
    ids: tuple[str, ...] = _IDS
    headings: tuple[str, ...] = ()
    """The names of columns, such as `title`, whose cells are put before the text."""
    is_long: bool = True
    """Whether the wordiest column holds the texts, if no name says so."""
    used_before: tuple[Sequence[str], ...] = ()
    """The columns that earlier files of the same collection were read by."""

    @property
    def header_names(self) -> tuple[str, ...]:
        """Any of these marks a row as the header."""
        earlier = (name for names in self.used_before for name in names)
        return (*self.texts, *self.ids, *earlier, *_NOTES, "texts", "title", "summary")

    def earlier_choice(self, names: Sequence[str]) -> list[str]:
        """The first of `used_before` that a file with these columns allows, or nothing."""
        return next((list(used) for used in self.used_before if set(used) <= set(names)), [])

    def headings_of(self, text_name: str) -> tuple[str, ...]:
        """The columns to read before the text, if the text's column has this name."""
        # A name beside a description is a product's. Beside a note, it is a person's.
        is_product = self.headings and text_name.lower() == "description"
        return (*self.headings, "name", "product_name") if is_product else self.headings


DOCUMENTS = TextKind(_BODIES, headings=_HEADINGS)
QUERIES = TextKind(("query", "queries", "question", *_BODIES), ("query_id", "qid", *_IDS))
RUNNING_TEXTS = TextKind(("text", "note", "notes", *_BODIES, *_NOTES))
SHORT_TEXTS = TextKind(_LABELS, is_long=False)


def text_columns(
    table: Table, kind: TextKind, given: Sequence[str] = (), taken: Sequence[int] = ()
) -> Choice:
    """The columns to join into each row's text: those `given`, or else ones not `taken`.

    `taken` has the positions of the columns that have another use, such as the ids.
    The `Choice` also says whether they are a guess, of which the user should be told.
    """
    if given:
        return Choice(list(map(table.index, given)), False)
    if earlier := kind.earlier_choice(table.names):
        return Choice(list(map(table.names.index, earlier)), False)
    (column,), is_guess = choose_columns(
        table,
        "texts",
        kind.texts,
        taken=taken,
        holds=_has_letters,
        settle=_wordiest(table, taken) if kind.is_long else None,
        advice="pick by name or number with `columns=`",
    )
    named = {table.find(name) for name in kind.headings_of(table.names[column])}
    # A heading such as a title is read too, unless its column holds numbers.
    headings = [
        other
        for other, cells in enumerate(table.sample.columns)
        if other in named - {column, *taken} and (not any(cells) or mostly(_has_letters, cells))
    ]
    if headings:
        return Choice([*headings, column], True)
    # A column named `query` or `text` is too plain a choice to be worth telling.
    return Choice([column], is_guess and column != table.find("query", "text"))


def _has_letters(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def _wordiest(table: Table, taken: Sequence[int]) -> Callable[[list[int]], list[int]]:
    """A function that picks, of the columns that it is given, the one with the most words.

    Given none, it picks among all that are not `taken`.
    """
    words = [sum(len(cell.split()) for cell in cells) for cells in table.sample.columns]
    free = [column for column in range(table.width) if column not in taken]
    return lambda fitting: [max(fitting or free, key=words.__getitem__)]
