"""From the rows of any annotation file to each item's concepts.

Rows that say NOT, or that have a frequency of zero, are left out, and so are those that the user's
`Selection` refuses. A row's *source* is its database, such as OMIM, and its *aspect* is the branch
of the ontology that it belongs to, such as P for a biological process.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from semkin.errors import FileError, InputError, quoted
from semkin.formats.annotations.evidence import check_excluded, evidence_names, has_no_code
from semkin.formats.notes import tally, warned
from semkin.taxonomy.concept_names import find_concept, find_concepts
from semkin.taxonomy.gene_ontology import ASPECT_LETTERS, aspect_of
from semkin.taxonomy.knowledge_base import KnowledgeBase

ALL_ASPECTS = "all"

_EXCLUDED = "with the excluded evidence"
_MIXED_ASPECTS = (
    "the items mix aspects of the Gene Ontology, which are usually compared one at a time; "
    "choose BP, MF or CC with `annotation_aspect=`, or all to keep the mix"
)
# A frequency of zero, also as HPO's term Excluded.
_NEVER = re.compile(r"0/\d+|0(?:\.0*)?%|HP:0040285")
_SEVERAL = re.compile(r"[|;,]")

Row = tuple[int, str, str, str, str, str, str, str, str]
"""Line, item, concept, the item's name, source, qualifier, frequency, aspect and evidence."""


@dataclass(frozen=True)
class Selection:
    """Which rows to keep. An empty field refuses none.

    The exception is HPO's annotation file (HPOA), of which only phenotypes are kept by default.
    """

    sources: Collection[str] = ()
    aspects: Collection[str] = ()
    without_evidence: Collection[str] = ()


@dataclass
class Annotations:
    concepts: dict[str, list[str]]
    """By item, as the file writes them. Each is known to the taxonomy."""
    row_counts: dict[str, int]
    """How many rows name each concept, also those with excluded evidence."""
    names: dict[str, str] = field(default_factory=dict)
    """Disease names and gene symbols, by item."""
    notes: list[str] = field(default_factory=list)


def concepts_in(cell: str, is_concept: Callable[[str], bool]) -> list[str]:
    """A cell is one concept or, failing that, a list of them."""
    if is_concept(cell):
        return [cell]
    if cell.startswith("[") and cell.endswith("]"):  # A list, as pandas writes one.
        return [part for part in (part.strip(" '\"") for part in cell[1:-1].split(",")) if part]
    parts = [part for part in map(str.strip, _SEVERAL.split(cell)) if part]
    if len(parts) == 1 and any(map(is_concept, cell.split())):
        return cell.split()
    return parts


class _RowFilter:
    """Says why a row is left out, and remembers the values that it has met."""

    def __init__(self, selection: Selection) -> None:
        self._sources = {source.upper() for source in selection.sources}
        self._aspects = set(map(_aspect_letter, selection.aspects))
        if ALL_ASPECTS.upper() in self._aspects:
            self._aspects.clear()
        self._excluded = {code.upper() for code in selection.without_evidence}
        self._sources_met: set[str] = set()
        self._aspects_met: set[str] = set()
        self._evidence_met: set[str] = set()

    def objection(self, source: str, qualifier: str, aspect: str, evidence: str) -> str:
        """What is wrong with rows that have these cells, or nothing. Evidence is looked at last."""
        source = source.strip().upper()
        aspect = _aspect_letter(aspect)
        self._sources_met.add(source)
        self._aspects_met.add(aspect)
        self._evidence_met.add(evidence)
        if self._sources and source not in self._sources:
            return "of other sources"
        if self._aspects and aspect not in self._aspects:
            return f"of aspects other than {', '.join(sorted(self._aspects))}"
        if "NOT" in re.split(r"[|\s]", qualifier.upper()):
            return "that say NOT"
        if self._excluded and self._excluded & evidence_names(evidence):
            return _EXCLUDED
        return ""

    def check_choices(self, file: str) -> list[str]:
        """After the last row, refuse choices that the file cannot meet. Returns any notes."""
        for what, chosen, met in (
            ("source", self._sources, self._sources_met),
            ("aspect", self._aspects, self._aspects_met),
        ):
            if missing := sorted(chosen - met):
                has = quoted(sorted(met - {""})) or "none"
                raise InputError(f"{file} has no {what} {quoted(missing)}; it has {has}")
        if not self._excluded:
            return []
        check_excluded(file, self._excluded, self._evidence_met)
        unmapped = set(filter(has_no_code, self._evidence_met)) - self._excluded
        what = f"{file}: kept the rows whose evidence falls under no known code"
        return list(map(warned, tally(what, unmapped)))


def _aspect_letter(name: str) -> str:
    key = name.strip().upper().replace(" ", "_")
    return ASPECT_LETTERS.get(key, key)


def gather(
    file: str, rows: Iterable[Row], knowledge: KnowledgeBase, selection: Selection
) -> Annotations:
    """Each item's known concepts, from the rows that `selection` keeps."""
    is_concept = cache(lambda text: find_concept(knowledge, text) >= 0)
    if selection.aspects:
        rows = _with_aspects(rows, knowledge, is_concept)
    row_filter = _RowFilter(selection)
    objection = cache(row_filter.objection)
    never_occurs = cache(_NEVER.fullmatch)
    cells_of_item: dict[str, set[str]] = defaultdict(set)
    names: dict[str, str] = {}
    counted_cells: list[str] = []  # For `row_counts`, which takes in excluded evidence too
    skipped: Counter[str] = Counter()
    for line, item, cell, name, source, qualifier, frequency, aspect, evidence in rows:
        if not item or not cell:
            raise FileError.at(file, f"the row has no {'concept' if item else 'item'}", line)
        if reason := objection(source, qualifier, aspect, evidence):
            skipped[reason] += 1
            if reason == _EXCLUDED and not never_occurs(frequency):
                counted_cells.append(cell)
        elif item == "-":  # HPO's gene files give several genes this symbol.
            skipped["whose item is '-'"] += 1
        elif never_occurs(frequency):
            skipped["with a frequency of zero"] += 1
        else:
            cells_of_item[item].add(cell)
            counted_cells.append(cell)
            if name and names.setdefault(item, name) > name:  # The first in the alphabet stays.
                names[item] = name
    notes = [
        f"annotation rows {why}, skipped ({count:,})" for why, count in sorted(skipped.items())
    ]
    notes += row_filter.check_choices(file)

    rows_of_cell = Counter(counted_cells)
    concepts_of_cell = {cell: concepts_in(cell, is_concept) for cell in rows_of_cell}
    row_counts: Counter[str] = Counter()
    for cell, count in rows_of_cell.items():
        for concept in filter(is_concept, concepts_of_cell[cell]):
            row_counts[concept] += count
    concepts, unknown = _known_concepts(cells_of_item, concepts_of_cell, is_concept)
    if not concepts:
        cause = f"the taxonomy lacks {quoted(sorted(unknown), 3)}" if unknown else "no row is left"
        raise FileError.at(file, f"gives no annotations: {cause}")
    notes += map(warned, tally(f"{file}: left out concepts that the taxonomy lacks", unknown))
    if not selection.aspects and _mixes_aspects(knowledge, row_counts):
        notes.append(warned(f"{file}: {_MIXED_ASPECTS}"))
    return Annotations(concepts, row_counts, names, notes)


def _known_concepts(
    cells_of_item: dict[str, set[str]],
    concepts_of_cell: dict[str, list[str]],
    is_concept: Callable[[str], bool],
) -> tuple[dict[str, list[str]], set[str]]:
    """The known concepts of each item that has any, and all the names that are unknown."""
    concepts: dict[str, list[str]] = {}
    unknown: set[str] = set()
    for item, cells in sorted(cells_of_item.items()):
        written = {concept for cell in cells for concept in concepts_of_cell[cell]}
        if known := sorted(filter(is_concept, written)):
            concepts[item] = known
        unknown |= written.difference(known)
    return concepts, unknown


def _with_aspects(
    rows: Iterable[Row], knowledge: KnowledgeBase, is_concept: Callable[[str], bool]
) -> Iterator[Row]:
    """The rows, with each missing aspect taken from the row's concept. GPAD files state none.

    Such a row that lists several concepts becomes one row for each.
    """

    @cache
    def aspect(concept: str) -> str:
        return aspect_of(knowledge, find_concept(knowledge, concept)) if is_concept(concept) else ""

    for row in rows:
        line, item, cell, name, source, qualifier, frequency, stated_aspect, evidence = row
        if stated_aspect or not cell:
            yield row
            continue
        for concept in concepts_in(cell, is_concept):
            yield line, item, concept, name, source, qualifier, frequency, aspect(concept), evidence


def _mixes_aspects(knowledge: KnowledgeBase, concepts: Iterable[str]) -> bool:
    numbers = find_concepts(knowledge, list(concepts)).tolist()
    return len({aspect_of(knowledge, number) for number in numbers} - {""}) > 1
