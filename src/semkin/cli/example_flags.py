"""Reading a table of texts and their right concepts, for --examples and `semkin evaluate`."""

import argparse
from collections.abc import Sequence
from typing import Any, NamedTuple

from semkin.api import Taxonomy
from semkin.cli.flags import comma_list, encoder_options
from semkin.cli.messages import counted, say
from semkin.cli.taxonomy_flags import chosen_taxonomy
from semkin.cli.text_input import joined_cells
from semkin.errors import FileError, InputError, UnknownItemError, quoted
from semkin.formats.tables.columns import choose_columns
from semkin.formats.tables.table import Table, read_table
from semkin.formats.text_columns import SHORT_TEXTS, text_columns

_CONCEPT_NAMES = ("concept", "category", "class", "intent", "label", "code", "concept_id")


class LabelledTable(NamedTuple):
    table: Table
    texts: list[str]
    concepts: list[str]


def add_example_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("learning from examples")
    group.add_argument(
        "--examples", metavar="FILE", help="a table of texts and their right concepts"
    )
    group.add_argument(
        "--example-columns",
        metavar="TEXT,CONCEPT",
        help="its columns, by name or by number from 1; several for the text are joined",
    )


def trained_taxonomy(args: argparse.Namespace, text_names: Sequence[str] = ()) -> Taxonomy:
    """The taxonomy, with what it learns from any --examples.

    Their texts come from the columns of `text_names`, if the file has those.
    """
    if args.examples is None and args.example_columns:
        raise InputError("--example-columns goes with --examples")
    taxonomy = chosen_taxonomy(args)
    if args.examples is None:
        return taxonomy
    chosen = comma_list(args.example_columns or "")
    table, texts, concepts = read_labelled(
        taxonomy, args.examples, chosen, "--example-columns", text_names=text_names
    )
    is_whole = [
        bool(text.strip() and concept.strip())
        for text, concept in zip(texts, concepts, strict=True)
    ]
    if lacking := is_whole.count(False):
        say(f"{table.source}: left out {counted(lacking, 'row')} with no text or no concept")
    workers = getattr(args, "workers", None)
    threads = workers if isinstance(workers, int) else None
    try:
        return taxonomy.with_examples(texts, concepts, workers=threads, **encoder_options(args))
    except UnknownItemError as error:
        raise FileError.at(table.source, str(error)) from error


def read_labelled(
    taxonomy: Taxonomy,
    path: str,
    chosen: list[str],
    flag: str,
    *,
    text_names: Sequence[str] = (),
    other_columns: Sequence[str] = (),
    layout: dict[str, Any] | None = None,
) -> LabelledTable:
    """Read a table's texts and concepts, and say which columns were taken for them.

    `chosen` is what the user listed in `flag`: the columns of the text, then that of the concept.
    `other_columns` hold something else, and `layout` has the keywords of --header and the like.
    """
    if len(chosen) == 1:
        raise InputError(f"{flag} takes the column of the texts, then that of the concepts")
    table = read_table(
        path,
        names=(*SHORT_TEXTS.texts, *_CONCEPT_NAMES, *text_names),
        chosen=[*chosen, *other_columns],
        min_columns=2,
        advise=layout is not None,
        **(layout or {}),
    )
    for note in table.notes:
        say(note)
    taken = list(map(table.index, other_columns))
    advice = f"name those of the texts and the concepts in {flag}"
    (concept_column,), is_guess = choose_columns(
        table,
        "concepts",
        _CONCEPT_NAMES,
        given=chosen[-1:],
        taken=taken,
        holds=taxonomy.concepts.__contains__,
        advice=advice,
    )
    named = chosen[:-1] or (text_names if set(text_names) <= set(table.names) else ())
    try:
        columns, is_text_a_guess = text_columns(table, SHORT_TEXTS, named, [*taken, concept_column])
    except FileError as error:
        if named:
            raise
        raise FileError.at(
            table.source, f"cannot tell which column holds the texts; {advice}"
        ) from error
    if is_guess or is_text_a_guess:
        listed = quoted(table.names[column] for column in (*columns, concept_column))
        say(f"{table.source}: reading {listed} ({flag} picks others)")
    cells = [table.column(column) for column in columns]
    return LabelledTable(table, joined_cells(cells), table.column(concept_column))
