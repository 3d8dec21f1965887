"""From a user's files to a taxonomy's arrays: the work behind `semkin.load`.

A compiled taxonomy is only opened. Any other file goes to the reader of its format, whose `Source`
is built into a `KnowledgeBase`. Other languages' words and the annotations are added last. Readers
are imported late, so that opening a compiled file stays quick.

A *lexicon* here is one language's words from a wordnet's file. A `Lexicon` comes from WN-LMF, the
XML format of wordnets, and may be an *extension* that adds to another, its *base*. An
`ExternalLexicon` only gives words to another wordnet's concepts, as do the tab files of the Open
Multilingual Wordnet (`omw`).

A taxonomy's *notes* tell the user what happened while it was read. A file's `kind` is its format,
such as `wndb` (WordNet's database), `rf2` (a release of SNOMED CT) or `lmf`.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from semkin.engine.collector import collector_paused
from semkin.engine.storage.array_file import MAGIC
from semkin.engine.storage.home import with_home
from semkin.errors import InputError
from semkin.taxonomy.knowledge_base import KnowledgeBase, embedded

if TYPE_CHECKING:
    from semkin.formats.classifications.hierarchy_tables import Columns
    from semkin.formats.files import Frame
    from semkin.formats.wordnets.lmf import Lexicon
    from semkin.formats.wordnets.omw import ExternalLexicon
    from semkin.taxonomy.source import Source

_Path = str | os.PathLike[str]
_Names = str | Iterable[str] | None


@dataclass(frozen=True)
class Reading:
    """The options that shape a taxonomy while it is read."""

    relations: list[str] | None
    roots: str | None
    parent_column: str | None
    child_column: str | None
    code_column: str | None
    level_columns: list[str] | None
    sheet: str | int | None

    @classmethod
    def checked(
        cls,
        relations: _Names,
        roots: str | None,
        parent_column: str | int | None,
        child_column: str | int | None,
        code_column: str | int | None,
        level_columns: str | Iterable[str | int] | None,
        sheet: str | int | None,
    ) -> "Reading":
        """From the keywords of `load`. Columns become strings, and lists of names are split."""
        names = None if relations is None else _names(relations)
        if names == []:
            raise InputError("a hierarchy needs at least one relation")
        columns = parent_column, child_column, code_column
        parent, child, code = (None if column is None else str(column) for column in columns)
        return cls(names, roots, parent, child, code, _names(level_columns) or None, sheet)

    def refuse_all_but(self, what: str, *allowed: str) -> None:
        """Raise an error if any option but the `allowed` ones was set.

        `what` names the input in the message, as in `a wordnet`.
        """
        for name, value in vars(self).items():
            unset = value is None or value == ["is_a"]  # That is the default of `relations`.
            if not unset and name not in allowed:
                raise InputError(f"{name.replace('_', ' ')} cannot be chosen for {what}")


def read_knowledge(
    path: "_Path | Frame | None",
    reading: Reading,
    lexicons: _Path | Iterable[_Path] | None,
    annotations: "_Path | Frame | Mapping[str, Iterable[Any]] | None",
    annotation_filters: Iterable[_Names],
    annotation_columns: str | Iterable[str | int] | None,
) -> KnowledgeBase:
    """Load a taxonomy from a file or a data frame or, for None, the embedded WordNet.

    `annotation_filters` are the three `filters` of `annotated`, each as the user gave it.
    """
    if isinstance(path, str) and not path:
        raise InputError("the taxonomy's file name is empty")
    filters = list(map(_names, annotation_filters))
    columns = _names(annotation_columns)
    if (any(filters) or columns) and (annotations is None or isinstance(annotations, Mapping)):
        raise InputError("annotation filters and columns need a file of annotations")
    lexicon_paths = [lexicons] if isinstance(lexicons, str | os.PathLike) else list(lexicons or ())
    lexicon_paths = list(map(with_home, lexicon_paths))

    with collector_paused():
        if path is None or isinstance(path, str | os.PathLike):
            knowledge = _read(with_home(path), reading, lexicon_paths)
        else:
            knowledge = _built(_read_frame(path, reading), reading, lexicon_paths)
        if annotations is not None:
            knowledge = annotated(knowledge, with_home(annotations), filters, columns)
    return knowledge


def _names(given: str | Iterable[str | int] | None) -> list[str]:
    """An option's names, from a list or from one text with commas."""
    parts = given.split(",") if isinstance(given, str) else map(str, given or ())
    return [name for name in map(str.strip, parts) if name]


def _is_compiled(path: _Path) -> bool:
    # This uses `os.path`, so that opening a compiled taxonomy need not import pathlib.
    if not os.path.isfile(path):  # noqa: PTH113
        return False
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            return file.read(len(MAGIC)) == MAGIC or os.fspath(path).endswith(".semkin")
    except OSError:
        return True  # `KnowledgeBase.open` then fails, and says why the file cannot be read.


def _read(path: _Path | None, reading: Reading, lexicon_paths: list[_Path]) -> KnowledgeBase:
    if path is None or _is_compiled(path):
        reading.refuse_all_but("a compiled taxonomy" if path else "the embedded WordNet")
        knowledge = embedded() if path is None else KnowledgeBase.open(path)
        return (
            _with_languages(knowledge, *_read_lexicons(lexicon_paths))
            if lexicon_paths
            else knowledge
        )

    from semkin.formats.detection import detect_format

    kind = detect_format(path)
    if kind in ("lmf", "omw"):
        return _read_wordnet(path, reading, lexicon_paths)
    source = _read_source(path, kind, reading)
    source.title, *source.notes = _without_folder(path, [source.title, *source.notes])
    return _built(source, reading, lexicon_paths)


def _read_frame(frame: "Frame", reading: Reading) -> "Source":
    from semkin.formats.classifications.hierarchy_tables import read_hierarchy_frame
    from semkin.formats.files import is_frame

    if not is_frame(frame):
        given = type(frame).__name__
        raise InputError(
            f"load takes a path or a data frame, not a {given}; from_edges takes pairs"
        )
    if reading.sheet is not None:
        raise InputError("sheet cannot be chosen for a data frame")
    return read_hierarchy_frame(frame, _columns(reading), reading.relations or ["is_a"])


def _built(source: "Source", reading: Reading, lexicon_paths: list[_Path]) -> KnowledgeBase:
    from semkin.taxonomy.builder import build

    knowledge = build(source, reading.roots)
    # Wang's measure adds part-of links to the hierarchy, unless the user chose the relations.
    if reading.relations:
        knowledge = knowledge.extended({}, relations_are_chosen=True)
    return (
        _with_languages(knowledge, *_read_lexicons(lexicon_paths)) if lexicon_paths else knowledge
    )


def _without_folder(path: _Path, texts: list[str]) -> list[str]:
    """Replace the file's path by its bare name in these texts, since a server may show them."""
    from pathlib import Path

    file = Path(path)
    return [text.replace(os.fspath(path), file.name) for text in texts] if file.is_file() else texts


def _read_source(path: _Path, kind: str, reading: Reading) -> "Source":
    relations = reading.relations or ["is_a"]
    if kind in ("table", "json", "yaml"):
        return _read_classification(path, kind, reading, relations)
    if kind == "wndb":
        from semkin.formats.wordnets.tag_counts import with_tag_counts
        from semkin.formats.wordnets.wndb import read_wndb

        reading.refuse_all_but("a wordnet", "roots")
        return with_tag_counts(read_wndb(path))
    reading.refuse_all_but("an ontology", "roots", "relations")
    if kind == "rf2":
        from semkin.formats.classifications.snapshots import read_release

        return read_release(path, relations)
    if kind == "obo":
        from semkin.formats.ontologies.obo import read_obo

        return read_obo(path, relations)
    if kind == "obographs":
        from semkin.formats.json_files import read_json
        from semkin.formats.ontologies.obographs import read_obographs

        return read_obographs(path, read_json(path), relations)
    from semkin.formats.detection import RDF_SYNTAXES
    from semkin.formats.ontologies.rdf import read_rdf

    return read_rdf(path, RDF_SYNTAXES[kind], relations)


def _columns(reading: Reading) -> "Columns":
    from semkin.formats.classifications.hierarchy_tables import Columns

    levels = reading.level_columns or ()
    return Columns(reading.parent_column, reading.child_column, reading.code_column, levels)


def _read_classification(
    path: _Path, kind: str, reading: Reading, relations: list[str]
) -> "Source":
    from semkin.formats.classifications import hierarchy_tables

    columns = _columns(reading)
    if kind == "table":
        return hierarchy_tables.read_hierarchy_table(path, columns, reading.sheet, relations)
    if reading.sheet is not None:
        raise InputError(f"sheet cannot be chosen for {kind.upper()}")
    if kind == "yaml":
        from semkin.formats.yaml_files import read_yaml

        document = read_yaml(path)
    else:
        from semkin.formats.json_files import read_json

        document = read_json(path)
    return hierarchy_tables.read_hierarchy_document(path, document, columns, relations)


def _read_lexicons(paths: list[_Path]) -> tuple[list["Lexicon"], list["ExternalLexicon"]]:
    """The lexicons of the files in WN-LMF, and those of the tab files."""
    from semkin.formats.detection import detect_format
    from semkin.formats.wordnets.lmf import read_lmf
    from semkin.formats.wordnets.lmf_graph import with_borrowed_synsets
    from semkin.formats.wordnets.omw import read_omw

    lexicons = []
    external = []
    for path in paths:
        if detect_format(path) == "lmf":
            lexicons += with_borrowed_synsets(read_lmf(path))
        else:
            external += read_omw(path)
    return lexicons, external


def _read_wordnet(path: _Path, reading: Reading, lexicon_paths: list[_Path]) -> KnowledgeBase:
    """Read WN-LMF or a tab file of words. Its language becomes the default.

    The hierarchy is the file's own if it has one, or else that of another of the lexicons, or else
    that of the embedded WordNet.
    """
    from semkin.formats.wordnets.lmf_graph import graph_lexicon, lmf_source, with_extensions
    from semkin.formats.wordnets.other_languages import with_default_language
    from semkin.formats.wordnets.tag_counts import with_tag_counts
    from semkin.taxonomy.builder import build

    lexicons, external = _read_lexicons([path])
    file_languages = [lexicon.language for lexicon in lexicons if not lexicon.extends]
    file_languages += [words.language for words in external]
    more_lexicons, more_external = _read_lexicons(lexicon_paths)
    # Extensions are folded into their bases. The `unattached` ones have no base here.
    bases, unattached = with_extensions(lexicons + more_lexicons)
    if not bases and not external:
        raise InputError(
            f"{os.fspath(path)} only extends {lexicons[0].extends!r}; "
            "load that wordnet, with this file among its lexicons"
        )
    if (base := graph_lexicon(bases)) is None:  # No lexicon has a hierarchy of its own to give.
        reading.refuse_all_but("words on the embedded WordNet")
        knowledge = embedded()
    else:
        reading.refuse_all_but("a wordnet", "roots")
        knowledge = build(with_tag_counts(lmf_source(base)), reading.roots)
    others = [lexicon for lexicon in bases if lexicon is not base]
    knowledge = _with_languages(knowledge, others + unattached, external + more_external)
    # If the hierarchy came from elsewhere, so did the default language so far.
    if file_languages and (base is None or os.fspath(path) != base.file):
        return with_default_language(knowledge, file_languages[0])
    return knowledge


def _with_languages(
    knowledge: KnowledgeBase, lexicons: list["Lexicon"], external: list["ExternalLexicon"]
) -> KnowledgeBase:
    """Add the lexicons' words to the taxonomy. An extension with no base among them gets a note."""
    from semkin.formats.notes import warned
    from semkin.formats.wordnets.lmf_graph import external_lexicon, with_extensions
    from semkin.formats.wordnets.other_languages import with_lexicons

    bases, unattached = with_extensions(lexicons)
    knowledge = with_lexicons(knowledge, [*map(external_lexicon, bases), *external])
    for extension in unattached:
        note = f"skipped {extension.title}, since {extension.extends!r} was not read from WN-LMF"
        knowledge = knowledge.extended({}, notes=[*knowledge.description["notes"], warned(note)])
    return knowledge


def annotated(
    knowledge: KnowledgeBase,
    annotations: "_Path | Frame | Mapping[str, Iterable[Any]]",
    filters: Sequence[Sequence[str]] = ((), (), ()),
    columns: Sequence[str] = (),
) -> KnowledgeBase:
    """The taxonomy with these annotations, in place of any earlier ones and their labels and notes.

    `filters` are the fields of a `Selection`: sources, aspects and the evidence to leave out. The
    labels here are the names of the annotated items, such as diseases.
    """
    from semkin.formats.files import is_frame
    from semkin.taxonomy.builder import with_annotations
    from semkin.taxonomy.item_labels import with_item_labels

    concepts: Mapping[str, Iterable[Any]]
    row_counts = None
    if isinstance(annotations, str | os.PathLike) or is_frame(annotations):
        from semkin.formats.annotations.reader import read_annotations
        from semkin.formats.annotations.rows import Selection

        read = read_annotations(annotations, knowledge, Selection(*filters), columns)
        row_counts = read.row_counts
        concepts = read.concepts
        labels = read.names
        notes = read.notes
        if isinstance(annotations, str | os.PathLike):
            notes = _without_folder(annotations, notes)
    elif isinstance(annotations, Mapping):
        concepts = annotations
        labels = {}
        notes = []
    else:
        raise InputError("annotations are a file, a data frame, or a mapping of items to concepts")
    # The annotations' notes are also kept apart, so that the next annotations can take them out.
    stale = knowledge.description.get("annotation_notes", ())
    kept = [note for note in knowledge.description["notes"] if note not in stale]
    cleared = knowledge.extended({}, notes=kept, annotation_notes=notes)
    return with_item_labels(with_annotations(cleared, concepts, notes, row_counts), labels)
