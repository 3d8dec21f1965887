"""What an OBO, OBO Graphs or RDF file states about its terms, before any rule is applied."""

from collections import defaultdict
from dataclasses import dataclass, field


@dataclass
class Statements:
    """A *term* is a concept's id. The lists are in any order, and may have repeats."""

    file: str
    title: str = ""
    terms: set[str] = field(default_factory=set)
    edges: list[tuple[str, str, str]] = field(default_factory=list)
    """As (child, relation, parent)."""
    intersections: list[tuple[str, str, str]] = field(default_factory=list)
    """As `edges`, for the links that follow from a term's logical definition.

    Such a definition says "a kind of X that is part of Y". The link to X is is-a.
    """
    equivalents: list[tuple[str, str]] = field(default_factory=list)
    conditional: set[str] = field(default_factory=set)
    """Terms with links that were left out, since they do not always hold."""
    words: dict[str, list[tuple[str, str, int]]] = field(default_factory=lambda: defaultdict(list))
    """By language, as (term, word, rank). A label has rank 1, an exact synonym 2, any other 3."""
    definitions: list[tuple[str, str]] = field(default_factory=list)
    namespaces: list[tuple[str, str]] = field(default_factory=list)
    default_namespace: str = ""
    alternatives: list[tuple[str, str]] = field(default_factory=list)
    """As (term, its other id)."""
    cross_references: list[tuple[str, str]] = field(default_factory=list)
    """As (term, its id in another vocabulary)."""
    obsolete: set[str] = field(default_factory=set)
    replacements: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """For an obsolete term, those that take its place."""
    suggestions: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """For an obsolete term, those that the user may consider."""
    relation_names: dict[str, str] = field(default_factory=dict)
    """The name of each declared relation, by each of its ids."""
    notes: list[str] = field(default_factory=list)
