"""The three ways to get a `Taxonomy`: the embedded WordNet, a list of links, or a user's file."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from semkin.api.taxonomy import Names, Taxonomy
from semkin.taxonomy.knowledge_base import embedded
from semkin.verbs.comparison import as_rows

if TYPE_CHECKING:
    from semkin.formats.files import Frame

FilePath = str | os.PathLike[str]
Roots = Literal["join", "separate"]


@cache
def wordnet() -> Taxonomy:
    """The WordNet 3.0 that comes with semkin.

    Returns:
        The same taxonomy on every call. It is memory-mapped, so it opens at once.

    Example:
        >>> semkin.wordnet()
        <WordNet 3.0: 117,659 concepts>
    """
    return Taxonomy(embedded())


def from_edges(edges: "Iterable[Sequence[Any]] | Frame", *, roots: Roots | None = None) -> Taxonomy:
    """A taxonomy from (child, parent) pairs.

    Args:
        edges: Pairs of strings or whole numbers, or a data frame of two columns. Columns named
            `parent` or `child` may stand in any order. A parent of None declares a root.
        roots: Concepts under different roots are scored through a virtual root, or not at all
            with `"separate"`.

    Returns:
        A taxonomy whose ids, as strings, are also its words.

    Raises:
        CycleError: The links run in a circle.

    Example:
        >>> pets = semkin.from_edges([("cat", "pet"), ("dog", "pet")])
        >>> pets.concepts.similarity("cat", "pet", measure="path")
        0.5
    """
    from semkin.taxonomy.builder import build, source_of_edges

    return Taxonomy(build(source_of_edges(_child_parent_pairs(edges)), roots))


def _child_parent_pairs(edges: Any) -> list[Any]:
    from semkin.formats.classifications.named_pairs import frame_pairs, tuple_pairs
    from semkin.formats.files import is_frame

    if is_frame(edges):
        return frame_pairs(edges)
    rows = as_rows(edges, "edges")
    are_named = rows and all(hasattr(row, "_fields") for row in rows)
    return tuple_pairs(rows) if are_named else rows


def load(
    path: "FilePath | Frame | None" = None,
    *,
    annotations: "FilePath | Frame | Mapping[str, Iterable[Any]] | None" = None,
    lexicons: FilePath | Iterable[FilePath] | None = None,
    relations: Names = None,
    roots: Roots | None = None,
    parent_column: str | int | None = None,
    child_column: str | int | None = None,
    code_column: str | int | None = None,
    level_columns: str | Iterable[str | int] | None = None,
    sheet: str | int | None = None,
    annotation_source: Names = None,
    annotation_aspect: Names = None,
    annotation_columns: str | Iterable[str | int] | None = None,
    exclude_evidence: Names = None,
    encoding: str | None = None,
    lang: str | None = None,
) -> Taxonomy:
    """Read a taxonomy from a file, a folder or a data frame, in any supported format.

    Args:
        path: A pandas or polars frame is read as a file's table is. None stands for the
            embedded WordNet. A wordnet with no hierarchy of its own,
            such as an Open Multilingual Wordnet tab file, takes that of the embedded one.
        annotations: An HPOA, GAF or GPAD file, phenopackets, a table or frame of items and
            concepts, or a mapping from each item to its concepts. They give named sets and
            information content.
        lexicons: Tab or WN-LMF files with the words of more languages, or WN-LMF extensions.
        relations: Those that make the hierarchy, such as `["is_a", "part_of"]`. By default it is
            is-a alone, but `wang` also follows part-of.
        roots: "join" or "separate", for concepts with no common ancestor. By default roots
            are joined within each part of speech or namespace.
        parent_column: In a table, a name or a number that counts from 1.
        child_column: The same for the children.
        code_column: In a table with no parents, the codes that start with their parents' codes.
        level_columns: In a table with a column for each level, those columns from the top down.
        sheet: In a workbook, a name or a number that counts from 1.
        annotation_source: Keep only these databases, such as "OMIM".
        annotation_aspect: Keep only these aspects, such as "BP", "MF" or "CC", or "all". For HPOA
            the default is "P".
        annotation_columns: The column of the items, and optionally that of the concepts.
        exclude_evidence: Leave out annotations with these evidence codes, such as "IEA".
        encoding: That of a file which is not Unicode; by default it is detected.
        lang: The language of the labels, such as "de", whose stop words and stems `match` and
            `tag` then use. Of a taxonomy's several languages, it puts that one first.

    Returns:
        The taxonomy. Its `notes` say what was skipped or mended.

    Raises:
        FileError: A file is missing or malformed.

    Example:
        >>> with open("pets.csv", "w") as file:
        ...     print("child,parent", "cat,pet", "dog,pet", sep="\\n", file=file)
        >>> semkin.load("pets.csv").concepts.parents("cat")
        ['pet']
    """
    from semkin.formats.loader import Reading, read_knowledge
    from semkin.formats.text_encoding import assume_encoding

    columns = parent_column, child_column, code_column, level_columns
    reading = Reading.checked(relations, roots, *columns, sheet)
    filters = annotation_source, annotation_aspect, exclude_evidence
    with assume_encoding(encoding):
        knowledge = read_knowledge(
            path, reading, lexicons, annotations, filters, annotation_columns
        )
    if lang is not None:
        from semkin.text.languages import in_language

        knowledge = in_language(knowledge, lang)
    return Taxonomy(knowledge)
