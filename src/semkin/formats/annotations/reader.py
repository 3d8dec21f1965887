"""Reading a file of annotations: telling its format, and reading those that are tables.

A table has a column of items and one of concepts. HPOA, the Human Phenotype Ontology's file of
diseases, is one. The other formats are the Gene Ontology's GAF and GPAD, and phenopackets, which
describe patients. Every format gives the same `Row` tuples, of which `rows.py` makes the result:
line, item, concept, the item's name, source, qualifier, frequency, aspect and evidence. A *source*
is a database, such as OMIM, and an *aspect* is a branch of the ontology.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import repeat
from os import PathLike

from semkin.errors import FileError, InputError, quoted
from semkin.formats.annotations.gene_files import gene_rows
from semkin.formats.annotations.phenopackets import holds_phenopackets, read_phenopackets
from semkin.formats.annotations.rows import Annotations, Row, Selection, concepts_in, gather
from semkin.formats.detection import is_gaf_or_gpad
from semkin.formats.files import Frame, StrPath, display_name, is_parquet_folder
from semkin.formats.notes import tally, twin_notes, warned
from semkin.formats.tables.columns import choose_columns, named_columns
from semkin.formats.tables.header import name_key
from semkin.formats.tables.table import Table, read_table
from semkin.taxonomy.concept_names import find_by_id, find_concept
from semkin.taxonomy.knowledge_base import KnowledgeBase

_ITEM_NAMES = (
    "item", "item_id", "patient", "patient_id", "database_id", "gene_symbol", "gene", "gene_id",
    "symbol", "protein", "disease", "disease_id", "product", "product_id", "id", "name",
)  # fmt: skip
_CONCEPT_NAMES = (
    "concept", "concepts", "concept_id", "hpo_id", "go_id", "term", "terms", "term_id",
    "phenotype", "phenotypes", "category", "class",
)  # fmt: skip
# For each heading of items, the headings of the column that gives their names. The keys are as
# `name_key` spells them, with no underscores.
_ITEM_LABELS = {
    **dict.fromkeys(("databaseid", "diseaseid"), ("disease_name",)),
    **dict.fromkeys(("geneid", "ncbigeneid"), ("gene_symbol", "symbol")),
    **dict.fromkeys(("id", "itemid", "productid"), ("name", "item_name", "product_name")),
}
# The headings of the optional columns, in the order in which `_table_rows` unpacks them.
_DETAIL_NAMES = ("disease_name", "qualifier", "frequency", "aspect", "evidence")


def read_annotations(
    path: StrPath | Frame,
    knowledge: KnowledgeBase,
    selection: Selection,
    columns: Sequence[str] = (),
) -> Annotations:
    """Read each item's concepts from a file of any of the formats, or from a data frame.

    `selection` says which rows to keep. `columns` may name the items' column and then the
    concepts'. For a GAF it names what to take as the item: `id` or `symbol`.
    """
    if len(columns) > 2:
        raise InputError(f"annotations have an item and a concept column, not {quoted(columns)}")
    if isinstance(path, str | PathLike) and not is_parquet_folder(path):
        if holds_phenopackets(path):
            return _read_patients(path, knowledge, selection, columns)
        if is_gaf_or_gpad(path):
            return _read_genes(path, knowledge, selection, columns)

    def is_id(text: str) -> bool:
        return find_by_id(knowledge, text) >= 0

    def is_concept(text: str) -> bool:
        return find_concept(knowledge, text) >= 0

    @cache
    def holds(test: Callable[[str], bool], cell: str) -> bool:
        """Whether a cell, or any member of a list in it, passes the test."""
        return any(map(test, concepts_in(cell, test)))

    holds_concept = partial(holds, is_id)

    names = (*_ITEM_NAMES, *_CONCEPT_NAMES, *_DETAIL_NAMES)
    table = read_table(
        path, names=names, chosen=columns, is_data=holds_concept, min_columns=2, advise=False
    )
    is_hpoa = None not in map(table.find, ("database_id", "hpo_id", "aspect"))
    if is_hpoa and not selection.aspects:
        # Keep only aspect P, the phenotypes. The others are inheritance, onset and the like.
        selection = Selection(selection.sources, ("P",), selection.without_evidence)
    if not table.holding(holds_concept):
        # No column has ids, so a cell may also give a concept by its label.
        holds_concept = partial(holds, is_concept)
    item, concept = _table_columns(table, columns, holds_concept)
    annotations = gather(
        table.source, _table_rows(table, item, concept, is_hpoa), knowledge, selection
    )
    if not is_hpoa:
        # The notes tell the user how the table was read, and which columns were guessed.
        if table.width > 2 and not columns:
            chosen = f"items in {table.names[item]!r} and concepts in {table.names[concept]!r}"
            annotations.notes.insert(0, f"{table.source}: {chosen}")
        annotations.notes[:0] = table.notes
        # Warn of items whose names differ only in case or punctuation.
        annotations.notes += twin_notes(table.source, annotations.concepts, annotations.concepts)
    return annotations


def _read_genes(
    path: StrPath, knowledge: KnowledgeBase, selection: Selection, columns: Sequence[str]
) -> Annotations:
    """Read a GAF or a GPAD. Rows that lack an item or a concept are skipped, with a warning."""
    file = display_name(path)
    blank_lines: list[int] = []

    def is_filled(row: Row) -> bool:
        line, item, term = row[:3]
        if not (item and term):
            blank_lines.append(line)
        return bool(item and term)

    annotations = gather(file, filter(is_filled, gene_rows(path, columns)), knowledge, selection)
    if blank_lines:
        what = f"rows with no item or no term, skipped ({len(blank_lines):,})"
        annotations.notes.append(warned(f"{file}: {what}, first on line {blank_lines[0]}"))
    return annotations


def _read_patients(
    path: StrPath, knowledge: KnowledgeBase, selection: Selection, columns: Sequence[str]
) -> Annotations:
    """Read phenopackets. Each patient is an item, and its observed features are its concepts."""
    if columns:
        raise InputError("phenopackets have no columns to choose from")
    file = display_name(path)
    patients = read_phenopackets(path)
    # These rows have no line number, and none of a `Row`'s details.
    rows = ((0, name, term, "", "", "", "", "", "") for name in patients for term in patients[name])
    annotations = gather(file, rows, knowledge, selection)
    what = f"{file}: phenopackets with no known feature that was observed, left out"
    annotations.notes += map(warned, tally(what, patients.keys() - annotations.concepts.keys()))
    return annotations


def _table_columns(
    table: Table, columns: Sequence[str], holds_concept: Callable[[str], bool]
) -> tuple[int, int]:
    """The positions of the items' and the concepts' columns, as given or else as guessed."""
    advice = "name the item's and the concept's with `annotation_columns=`"
    items = list(map(table.index, columns[:1]))
    (concept,) = choose_columns(
        table,
        "concepts of this taxonomy",
        _CONCEPT_NAMES,
        given=columns[1:],
        taken=items,
        holds=holds_concept,
        # A column whose cells hold concepts beats one that only has the right heading. The
        # heading alone decides only if no column holds any.
        vague=_CONCEPT_NAMES,
        settle=lambda fitting: fitting or next(named_columns(table, _CONCEPT_NAMES, items), []),
        advice=advice,
    ).columns
    if not items:
        items = choose_columns(table, "items", _ITEM_NAMES, taken=[concept], advice=advice).columns
    (item,) = items
    if item == concept:
        raise InputError(f"the items and the concepts need a column each; {advice}")
    return item, concept


def _table_rows(table: Table, item: int, concept: int, is_hpoa: bool) -> Iterator[Row]:
    """The table's rows, given the columns of its items and concepts. A missing detail is empty."""
    details = {name: table.find(name) for name in _DETAIL_NAMES}
    if not is_hpoa:
        # `disease_name` is where HPOA has an item's name. Other tables have their own heading.
        labels = _ITEM_LABELS.get(name_key(table.names[item]), ())
        details["disease_name"] = table.find(*labels)
    source = table.find("database_id", "disease_id")
    for rows in table.chunks():
        cells = rows.columns
        name, qualifier, frequency, aspect, evidence = (
            repeat("") if column is None else cells[column] for column in details.values()
        )
        if is_hpoa and "" in aspect:
            line = rows.lines[list(aspect).index("")]
            raise FileError.at(table.source, "the row has no aspect, so it is cut short", line)
        # The source is the prefix of an id such as `OMIM:154700`.
        sources = (cell.partition(":")[0] for cell in cells[item if source is None else source])
        yield from zip(
            rows.lines,
            cells[item],
            cells[concept],
            name,
            sources,
            qualifier,
            frequency,
            aspect,
            evidence,
            strict=False,  # A missing column repeats without end.
        )
