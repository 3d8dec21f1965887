"""Collecting a classification's concepts, labels and links, as a reader comes upon them.

A classification is a hierarchy in a table, an outline or JSON, such as a shop's categories. The
readers add to a `Classification`, whose `source` checks the whole and returns a `Source`, from
which a taxonomy is built.
"""

from collections import defaultdict
from collections.abc import Iterable

from semkin.errors import FileError, LimitError, quoted
from semkin.formats.notes import tally, twin_notes, warned
from semkin.formats.ontologies.ontology import EXACT_SYNONYM, LABEL
from semkin.taxonomy.lexicon.language_codes import ENGLISH
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.taxonomy.source import IS_A, Senses, Source

MAX_PATH_LEVELS = 1000
# A concept's path repeats the names of all its ancestors, so a small file could grow large. This
# limits the characters of all paths together.
MAX_IMPLIED_CHARACTERS = 500_000_000
ASIDES = ("# ", "```")
"""What starts a line that is no data: a comment or a code fence."""
_MANY_ROOTS = 10
_SUSPECT_SHARE_OF_ROOTS = 1 / 4


class Classification:
    """A concept goes by its id or, where it has only a name, by its path: `A > B > C`."""

    def __init__(self, file: str, notes: Iterable[str] = ()) -> None:
        self.file = file
        self.notes = list(notes)
        self.definitions: dict[str, str] = {}
        self._labels: dict[str, str] = {}
        self._second_labels: dict[tuple[str, str], int | None] = {}
        """The line on which a concept came again with another label, by concept and label."""
        self._links: list[tuple[str, str]] = []
        self._aliases: dict[str, str] = {}
        """The concept that each other id stands for."""
        self._path_lengths: dict[str, int] = {}
        """How many names each path has. Empty where concepts go by ids."""
        self._path_characters = 0

    def add(self, concept: str, label: str, line: int | None = None) -> None:
        """Add a concept by its id. It keeps its first label, and any other is a *second label*.

        A label that differs from the first only in case, hyphens or spacing is ignored.
        """
        known = self._labels.get(concept)
        if not known:
            self._labels[concept] = label
        elif label and label != known and word_key(label) != word_key(known):
            self._second_labels.setdefault((concept, label), line)

    def label(self, concept: str) -> str:
        return self._labels.get(concept, "")

    def link(self, child: str, parent: str) -> None:
        """Add an is-a link, unless the parent is empty or is the child itself."""
        if parent and parent != child:
            self._links.append((child, parent))

    def add_under(self, parent: str, name: str, line: int | None = None) -> str:
        """Add a concept that has only a name, and return its path. A root's `parent` is empty."""
        name = " ".join(name.split())
        path = f"{parent} > {name}" if parent else name
        if path not in self._path_lengths:
            self._path_lengths[path] = self._path_lengths.get(parent, 0) + 1
            self._path_characters += len(path)
            place = self.file if line is None else f"{self.file}, line {line}"
            if self._path_lengths[path] > MAX_PATH_LEVELS:
                raise LimitError(f"{place}: more than {MAX_PATH_LEVELS:,} levels, the limit")
            if self._path_characters > MAX_IMPLIED_CHARACTERS:
                raise LimitError(f"{place}: the paths pass {MAX_IMPLIED_CHARACTERS:,} characters")
            self._labels[path] = name
            self.link(path, parent)
        # `B > C` under `A` has the same path as `C` under `A > B`.
        elif self._labels[path] != name:
            problem = f"a name holds ' > ', so two concepts have the path {quoted([path])}"
            raise FileError.at(self.file, problem, line)
        return path

    def alias(self, name: str, concept: str, line: int | None = None) -> None:
        """Let `name`, another id that the file gives, stand for the concept too."""
        if name and self._aliases.setdefault(name, concept) != concept:
            both = quoted([self._aliases[name], concept])
            raise FileError.at(self.file, f"the id {name!r} is given to two concepts: {both}", line)

    def source(self, *, may_be_flat: bool = False) -> Source:
        """What was collected, as a `Source`. It needs a link, unless it `may_be_flat`."""
        if not (self._links or may_be_flat):
            raise FileError.at(self.file, "holds no hierarchy: nothing in it has a parent")
        ids = list(self._labels)
        position = {concept: number for number, concept in enumerate(ids)}
        children = [position[child] for child, _ in self._links]
        parents = [position[parent] for _, parent in self._links]
        aliases = {name: position[concept] for name, concept in self._aliases.items()}
        notes = [*self.notes, *self._second_label_notes()]
        # Warn of any two paths that differ only in case or punctuation. The keys of `_path_lengths`
        # are both the paths to check and those to check them against.
        notes += twin_notes(self.file, self._path_lengths, self._path_lengths)
        if self._links:
            roots = position.keys() - {child for child, _ in self._links}
            notes += many_roots_notes(self.file, roots, len(ids))
        return Source(
            title=self.file,
            ids=ids,
            parents={IS_A: (children, parents)},
            labels=list(self._labels.values()),
            definitions=[self.definitions.get(concept, "") for concept in ids],
            aliases=aliases,
            own_ids=own_ids(aliases, len(ids)) if self._path_lengths else None,
            senses={ENGLISH: self._senses(position)} if self._second_labels else {},
            notes=notes,
        )

    def _second_label_notes(self) -> list[str]:
        """Note the ids that have a second label, which becomes a synonym.

        If such an id also has two parents, it was used for two concepts, and that is an error.
        """
        if not self._second_labels:
            return []
        parents = defaultdict(set)
        for child, parent in self._links:
            parents[child].add(parent)
        for (concept, label), line in self._second_labels.items():
            if len(parents[concept]) > 1:
                problem = two_labels(concept, self._labels[concept], label)
                raise FileError.at(self.file, problem, line)
        return synonym_notes(self.file, {concept for concept, _ in self._second_labels})

    def _senses(self, position: dict[str, int]) -> Senses:
        """The words of the concepts: each one's label, and its second labels as synonyms."""
        labelled = [(concept, label or concept) for concept, label in self._labels.items()]
        entries = [*labelled, *self._second_labels]
        return Senses(
            words=[word for _, word in entries],
            concepts=[position[concept] for concept, _ in entries],
            ranks=[LABEL] * len(labelled) + [EXACT_SYNONYM] * len(self._second_labels),
        )


def own_ids(aliases: dict[str, int], concept_count: int) -> list[str]:
    """For concepts that go by paths: the first id that the file gives each, or an empty text."""
    ids = [""] * concept_count
    for alias, concept in reversed(aliases.items()):  # The first is written last, and so stays.
        ids[concept] = alias
    return ids


def two_labels(concept: str, first: str, second: str) -> str:
    """The message for an id that was used for two concepts."""
    return f"the id {quoted([concept])} has two labels, {quoted([first, second])}"


def synonym_notes(file: str, ids: set[str]) -> list[str]:
    what = f"{file}: ids that come again with a second label, which is kept as a synonym"
    return list(map(warned, tally(what, ids)))


def many_roots_notes(file: str, roots: Iterable[str], concept_count: int) -> list[str]:
    """Warn where so many concepts have no parent that the file may have been misread."""
    roots = list(roots)
    if len(roots) < _MANY_ROOTS or len(roots) < _SUSPECT_SHARE_OF_ROOTS * concept_count:
        return []
    what = f"{file}: many of its {concept_count:,} concepts have no parent, and are roots"
    return list(map(warned, tally(what, roots)))
