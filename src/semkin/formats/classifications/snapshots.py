"""Reading SNOMED CT in its Release Format 2 (RF2): a file of relationships, or a whole release.

A release has tab-separated files of concepts, descriptions and relationships. Each row is one dated
version of such a *component*. Only a component's newest row counts, and only if it is active.

A file comes in up to three *forms*: a Snapshot has the newest rows, Full has all, and a Delta has
only the changes since the release before. In RF2, a `term` is the wording of a description, while
`Ontology.terms` are the ids of the concepts.
"""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.resources.abc import Traversable
from pathlib import Path

from semkin.errors import FileError, quoted
from semkin.formats.files import StrPath, check_unpacked_size, decode, reporting
from semkin.formats.ontologies.ontology import EXACT_SYNONYM, LABEL, Ontology
from semkin.formats.tables.delimited import Delimited
from semkin.formats.tables.table import Table, table_under_header
from semkin.formats.text_blocks import TextBlocks
from semkin.taxonomy.lexicon.language_codes import ENGLISH, language_code
from semkin.taxonomy.source import IS_A, Source

LINK_COLUMN_NAMES = ("sourceId", "destinationId", "typeId")
# SNOMED CT's own ids for three values of `typeId`.
_IS_A = "116680003"
_FULL_NAME = "900000000000003001"
_DEFINITION = "900000000000550004"
_FILE = re.compile(
    r"x?sct2_(?P<kind>Concept|Description|TextDefinition|Relationship)_\w*?"
    r"(?P<form>Snapshot|Full|Delta)(?P<module>.*)"
)
"""A file's name. `module` is the rest of it, which tells editions and extensions apart."""
_FORMS = ("Snapshot", "Full", "Delta")
"""In order of preference. A Snapshot gives the same result as Full, and is quicker to read."""
_SEMANTIC_TAG = re.compile(r" \([^()]*\)$")
_FOLDER_LEVELS = 10
_AFTER_ANY_DATE = "9"  # Dates such as `20240131` are compared as strings.


def is_release_file(name: str) -> bool:
    return bool(_FILE.match(name))


def has_relationships(table: Table) -> bool:
    return None not in map(table.find, (*LINK_COLUMN_NAMES, "active"))


def read_relationships(table: Table, relations: Iterable[str]) -> Source:
    """A file of relationships alone. `relations` are those that make the hierarchy."""
    ontology = Ontology(table.source, notes=list(table.notes))
    ontology.notes.append("no words were read; for the descriptions, give the release's folder")
    return _source(ontology, [table], relations)


def read_release(path: StrPath, relations: Iterable[str]) -> Source:
    """A folder or zip. The files of an edition and of its extensions are read together."""
    ontology = Ontology(str(path), Path(path).resolve().name)
    with _opened(Path(path)) as top:
        files = _files_by_kind(top)

        def tables(kind: str) -> Iterator[Table]:
            return map(_table, files[kind])

        for concept, active in _latest(tables("Concept"), ["id"]):
            ontology.terms.add(concept)
            if not active:
                ontology.obsolete.add(concept)
        for kind in ("Description", "TextDefinition"):
            _add_descriptions(ontology, tables(kind))
        return _source(ontology, tables("Relationship"), relations)


def _files_by_kind(top: Traversable) -> dict[str, list[Traversable]]:
    """The files of each edition and extension, each in the best of the forms that it comes in."""
    forms: dict[tuple[str, str], dict[str, list[Traversable]]] = defaultdict(dict)
    for file in release_files(top):
        if name := _FILE.match(file.name):
            forms[name["kind"], name["module"]].setdefault(name["form"], []).append(file)
    if all(list(by_form) == ["Delta"] for by_form in forms.values()):
        raise FileError.at(top, "holds only a Delta, which needs its Snapshot beside it")
    files: dict[str, list[Traversable]] = defaultdict(list)
    for (kind, _), by_form in forms.items():
        files[kind] += by_form[min(by_form, key=_FORMS.index)]
    return files


@contextmanager
def _opened(path: Path) -> Iterator[Traversable]:
    """The top of a folder or a zip. A zip whose largest release file is too large is refused."""
    with reporting(path):
        if path.is_dir():
            yield path
            return
        with zipfile.ZipFile(path) as archive:
            sizes = (
                member.file_size
                for member in archive.infolist()
                if is_release_file(Path(member.filename).name)
            )
            check_unpacked_size(path, path.stat().st_size, max(sizes))
            yield zipfile.Path(archive)


def release_files(top: Traversable) -> Iterator[Traversable]:
    """The files with RF2's names in a folder and its subfolders, down to `_FOLDER_LEVELS`."""
    folders = [top]
    for _ in range(_FOLDER_LEVELS):
        entries = sorted((entry for folder in folders for entry in folder.iterdir()), key=str)
        yield from (entry for entry in entries if is_release_file(entry.name) and entry.is_file())
        folders = [entry for entry in entries if entry.is_dir()]


def _table(file: Traversable) -> Table:
    text = TextBlocks.of_text(decode(file.read_bytes(), str(file)))
    # A description may hold quotes, which RF2 does not escape, so they are read as plain text.
    return table_under_header(Delimited(str(file), text, "\t", quoting=False))


def _latest(tables: Iterable[Table], names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """The `names` cells of each component's newest row, and then "1" if active or else ""."""
    newest: dict[str, tuple[str, ...]] = {}
    for table in tables:
        columns = list(map(table.index, ("id", "effectiveTime", *names, "active")))
        for rows in table.chunks():
            cells = [rows.columns[column] for column in columns]
            for line, component, date, *values, active in zip(rows.lines, *cells, strict=True):
                if not component.isdecimal() or active not in ("0", "1"):
                    problem = f"the id {quoted([component])} or its active flag is not a number"
                    raise FileError.at(table.source, problem, line)
                date = date or _AFTER_ANY_DATE  # A row that is not yet released has no date.
                if component not in newest or newest[component][0] <= date:
                    newest[component] = (date, *values, active.strip("0"))
    return (row[1:] for row in newest.values())


def _add_descriptions(ontology: Ontology, tables: Iterable[Table]) -> None:
    """Add each active description as a definition, a label or a synonym, by its `typeId`."""
    names = ("conceptId", "languageCode", "typeId", "term")
    for concept, code, kind, term, active in _latest(tables, names):
        if not active:
            continue
        words = ontology.words[language_code(code)]
        if kind == _DEFINITION:
            if language_code(code) == ENGLISH:
                ontology.definitions.append((concept, term))
        elif kind == _FULL_NAME:
            # The label of `Asthma (disorder)` is `Asthma`.
            words.append((concept, _SEMANTIC_TAG.sub("", term), LABEL))
            words.append((concept, term, EXACT_SYNONYM))
        else:
            words.append((concept, term, EXACT_SYNONYM))


def _source(ontology: Ontology, tables: Iterable[Table], relations: Iterable[str]) -> Source:
    """Add the active relationships of these tables to the ontology, and finish it."""
    rows = _latest(tables, ("sourceId", "typeId", "destinationId"))
    ontology.edges = [(child, kind, parent) for child, kind, parent, active in rows if active]
    ends = {end for child, _, parent in ontology.edges for end in (child, parent)}
    if damaged := sorted(end for end in ends if not end.isdecimal()):
        problem = f"{quoted(damaged, 3)} is no concept id; a spreadsheet rounds long numbers"
        raise FileError.at(ontology.file, problem)
    is_a = [(child, parent) for child, kind, parent in ontology.edges if kind == _IS_A]
    if not is_a:
        raise FileError.at(ontology.file, f"holds no active is-a relationship (type {_IS_A})")
    # With no file of concepts, the concepts are the ends of the is-a links.
    ontology.terms = ontology.terms or {end for link in is_a for end in link}
    # A relationship's type is itself a concept, whose English label names the relation.
    kinds = {kind for _, kind, _ in ontology.edges}
    words = ontology.words.get(ENGLISH, ())
    ontology.relation_names = {
        concept: word for concept, word, rank in words if rank == LABEL and concept in kinds
    }
    ontology.relation_names[_IS_A] = IS_A
    return ontology.source(relations)
