"""`taxonomy.concepts`: the verbs, looking concepts up, and walking the graph.

Users give and get names. Underneath, a concept is a *number* in `_knowledge`, which holds the
taxonomy's data, and a look-up gives -1 for an unknown one.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from semkin.api._items import _Items, _Sets
from semkin.engine.arrays import Array
from semkin.engine.forks import cached_property
from semkin.taxonomy import navigation
from semkin.taxonomy.concept import Concept
from semkin.taxonomy.concept_names import find_concept, find_concepts, require_concept
from semkin.verbs.comparison import as_list
from semkin.verbs.concepts import ConceptComparison
from semkin.verbs.signatures.concepts import ConceptSetVerbs, ConceptVerbs

if TYPE_CHECKING:
    from semkin.measures._content.sources import Source
    from semkin.taxonomy.relations import Relations


class ConceptSets(ConceptSetVerbs, _Sets):
    """The six verbs on sets of concepts: `taxonomy.concepts.sets`.

    A set is any collection of concepts, a text that lists them between semicolons or commas, or
    the name of an annotated item. Repeats collapse.

    Example:
        >>> semkin.wordnet().concepts.sets.similarity(["dog.n.01", "n02084071"], {"dog.n.01"})
        1.0
    """


class Concepts(ConceptVerbs, _Items):
    """`taxonomy.concepts`: the six verbs on concepts. Iterating over it gives their names.

    A concept is given by its name or id, or as a `Concept`. In WordNet that is `dog.n.01`,
    `n02084071`, `02084071-n` or a sense key. `concepts[name]` looks one up.

    Example:
        >>> concepts = semkin.wordnet().concepts
        >>> concepts["n02084071"].name, "dog.n.99" in concepts, len(concepts)
        ('dog.n.01', False, 117659)
    """

    _kind = ConceptComparison  # The inherited verbs compare their items with this.

    @cached_property
    def sets(self) -> ConceptSets:
        """The six verbs on sets of concepts."""
        return ConceptSets(self)

    def __len__(self) -> int:
        return self._knowledge.graph.concept_count

    def __iter__(self) -> Iterator[str]:
        return iter(self._knowledge.names)

    def __contains__(self, concept: object) -> bool:
        return find_concept(self._knowledge, concept) >= 0

    def __getitem__(self, concept: Any) -> Concept:
        return Concept._of(self._knowledge, require_concept(self._knowledge, concept))

    def ids(self, concepts: Iterable[Any]) -> list[str]:
        """The id that the source gives each of many concepts, as `Concept.id` has it.

        Args:
            concepts: Names, labels or ids.

        Returns:
            An id for each, or an empty string for one that is unknown.

        Example:
            >>> semkin.wordnet().concepts.ids(["dog.n.01", "dog"])
            ['n02084071', '']
        """
        numbers = find_concepts(self._knowledge, as_list(concepts, "concepts")).tolist()
        # An unknown concept has the number -1.
        id_of = {number: self._knowledge.source_id(number) for number in set(numbers) - {-1}}
        return [id_of.get(number, "") for number in numbers]

    def known(self, concepts: Iterable[Any]) -> Array:
        """Whether each of many is a concept.

        Args:
            concepts: Names or ids.

        Returns:
            An array of booleans.

        Example:
            >>> semkin.wordnet().concepts.known(["dog.n.01", "dog"]).tolist()
            [True, False]
        """
        return find_concepts(self._knowledge, as_list(concepts, "concepts")) >= 0

    def parents(self, concept: Any) -> list[str]:
        """The concepts directly above one.

        Args:
            concept: A name, an id or a `Concept`.

        Returns:
            Their names. A root has none.

        Example:
            >>> semkin.wordnet().concepts.parents("dog.n.01")
            ['domestic_animal.n.01', 'canine.n.02']
        """
        return self._names(navigation.parents(self._knowledge, self._number(concept)))

    def children(self, concept: Any) -> list[str]:
        """The concepts directly below one.

        Args:
            concept: A name, an id or a `Concept`.

        Returns:
            Their names, in the order of their ids. In a wordnet, instances are among them.

        Example:
            >>> semkin.wordnet().concepts.children("violin.n.01")
            ['amati.n.02', 'guarnerius.n.03', 'stradavarius.n.01']
        """
        return self._names(navigation.children(self._knowledge, self._number(concept)))

    def ancestors(self, concept: Any) -> list[str]:
        """All the concepts above one, without itself.

        Args:
            concept: A name, an id or a `Concept`.

        Returns:
            Their names, the nearest first.

        Example:
            >>> semkin.wordnet().concepts.ancestors("object.n.01")
            ['physical_entity.n.01', 'entity.n.01']
        """
        return self._names(navigation.ancestors(self._knowledge, self._number(concept)))

    def descendants(self, concept: Any) -> list[str]:
        """All the concepts below one, without itself.

        Args:
            concept: A name, an id or a `Concept`.

        Returns:
            Their names, the nearest first.

        Example:
            >>> len(semkin.wordnet().concepts.descendants("dog.n.01"))
            189
        """
        return self._names(navigation.descendants(self._knowledge, self._number(concept)))

    def roots(self) -> list[str]:
        """The concepts that have no parent.

        Returns:
            Their names. A wordnet's adjectives and adverbs have no hierarchy, and are left out.

        Example:
            >>> semkin.from_edges([("cat", "pet"), ("oak", "tree")]).concepts.roots()
            ['pet', 'tree']
        """
        return self._names(navigation.roots(self._knowledge))

    def common_ancestors(self, a: Any, b: Any) -> list[str]:
        """The concepts that are at or above both of two.

        Args:
            a: A name, an id or a `Concept`.
            b: Another.

        Returns:
            Their names, the deepest first. If one of the two is above the other, it leads.

        Example:
            >>> semkin.wordnet().concepts.common_ancestors("dog.n.01", "cat.n.01")[:2]
            ['carnivore.n.01', 'placental.n.01']
        """
        pair = self._number(a), self._number(b)
        return self._names(navigation.common_ancestors(self._knowledge, *pair))

    def path(self, a: Any, b: Any) -> list[str]:
        """A shortest way up from one concept to a common ancestor, and down to another.

        Args:
            a: A name, an id or a `Concept`.
            b: Another.

        Returns:
            The names from `a` to `b`, or none if the two have no ancestor in common.

        Example:
            >>> semkin.wordnet().concepts.path("dog.n.01", "cat.n.01")
            ['dog.n.01', 'canine.n.02', 'carnivore.n.01', 'feline.n.01', 'cat.n.01']
        """
        return self._names(navigation.path(self._knowledge, self._number(a), self._number(b)))

    def root_paths(self, concept: Any) -> list[list[str]]:
        """Every way down from a root to a concept.

        Args:
            concept: A name, an id or a `Concept`.

        Returns:
            A list of names for each way, with both ends.

        Raises:
            LimitError: There are more than 100,000.

        Example:
            >>> semkin.wordnet().concepts.root_paths("object.n.01")
            [['entity.n.01', 'physical_entity.n.01', 'object.n.01']]
        """
        return list(map(self._names, navigation.root_paths(self._knowledge, self._number(concept))))

    def related(self, concept: Any, relation: str) -> list[str]:
        """The concepts that one relation leads to.

        Args:
            concept: A name, an id or a `Concept`.
            relation: In a wordnet, a name such as `"part_meronym"`, `"part_holonym"` or
                `"entailment"`. Elsewhere one of the file's, such as `"part_of"`, or
                `"inverse_part_of"` for the way back. `"parents"`, `"children"`, `"ancestors"` and
                `"descendants"` serve too.

        Returns:
            Their names.

        Raises:
            InputError: The relation is unknown. The message lists those that there are.

        Example:
            >>> semkin.wordnet().concepts.related("tree.n.01", "member_holonym")
            ['forest.n.01']
        """
        return self._names(self._relations.of(self._number(concept), relation))

    def relations(self, concept: Any) -> dict[str, list[str]]:
        """All of a concept's links, but for plain is-a links.

        Args:
            concept: A name, an id or a `Concept`.

        Returns:
            What `related` gives, for each relation that gives something.

        Example:
            >>> semkin.wordnet().concepts.relations("dog.n.01")
            {'part_meronym': ['flag.n.07'], 'member_holonym': ['canis.n.01', 'pack.n.06']}
        """
        links = self._relations.all_of(self._number(concept))
        return {relation: self._names(others) for relation, others in links.items()}

    def information_content(self, concept: Any, ic: "Source" = None) -> float:
        """How specific a concept is, as `resnik` and `lin` take it.

        Args:
            concept: A name, an id or a `Concept`.
            ic: A source, as for those measures. By default it is the annotations, or else the
                Brown corpus for WordNet 3.0, or else `"seco"`, which counts descendants.

        Returns:
            A number from 0 up.

        Example:
            >>> round(semkin.wordnet().concepts.information_content("dog.n.01"), 3)
            9.006
        """
        from semkin.measures._content.sources import information_content

        return float(information_content(self._knowledge, ic)[self._number(concept)])

    def edges(self) -> list[tuple[str, str]]:
        """Every link of the hierarchy.

        Returns:
            The (child, parent) pairs of names, as `from_edges` takes them.

        Example:
            >>> pets = semkin.from_edges([("cat", "pet"), ("dog", "pet")])
            >>> pets.concepts.edges()
            [('cat', 'pet'), ('dog', 'pet')]
        """
        names = list(self)
        children, parents = (side.tolist() for side in self._knowledge.graph.links())
        return [
            (names[child], names[parent]) for child, parent in zip(children, parents, strict=True)
        ]

    @cached_property
    def _relations(self) -> "Relations":
        from semkin.taxonomy.relations import relations_of

        return relations_of(self._knowledge)

    def _number(self, concept: Any) -> int:
        return require_concept(self._knowledge, concept)

    def _names(self, concepts: list[int]) -> list[str]:
        return list(map(self._knowledge.names.__getitem__, concepts))
