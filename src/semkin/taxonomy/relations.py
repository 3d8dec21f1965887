"""Following a taxonomy's links by the name of a relation, such as `part_meronym`.

A relation is stored once, and has a name for each direction. A wordnet may also tell finer *kinds*
of link apart: instances among its is-a links, and parts, members and substances among its meronyms.
A *meronym* of a concept is a part of it, and a *holonym* a whole that it is a part of. A *hypernym*
is a parent, and a *hyponym* a child.
"""

from collections.abc import Mapping

from semkin.engine.arrays import Array, adjacency
from semkin.errors import InputError, UnsupportedError
from semkin.taxonomy import navigation
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.source import INSTANCE_OF, IS_A, WORDNET_LINK_KINDS

# For each stored relation, its name forward and its name backward: NLTK's, where it has one. A
# relation with one name is followed forward only.
_WORDNET_NAMES = {
    IS_A: ("hypernym", "hyponym"),
    INSTANCE_OF: (INSTANCE_OF, "instance_hyponym"),
    "part_meronym": ("part_meronym", "part_holonym"),
    "member_meronym": ("member_meronym", "member_holonym"),
    "substance_meronym": ("substance_meronym", "substance_holonym"),
    "meronym": ("meronym", "holonym"),
    "antonym": ("antonym",),
    "similar": ("similar_to",),
    "also": ("also_see",),
    "attribute": ("attribute",),
    "verb_group": ("verb_group",),
    "entailment": ("entailment", "entailed_by"),
    "cause": ("cause", "caused_by"),
    "derivation": ("derivation",),
    "pertainym": ("pertainym", "pertainym_of"),
    "participle": ("participle_of", "participle"),
    "topic": ("topic_domain", "in_topic_domain"),
    "region": ("region_domain", "in_region_domain"),
    "usage": ("usage_domain", "in_usage_domain"),
}
# Other spellings that a user may type for the names above.
_OTHER_NAMES = {
    "derivationally_related_form": "derivation",
    "similar": "similar_to",
    "also": "also_see",
    "topic": "topic_domain",
    "region": "region_domain",
    "usage": "usage_domain",
}
_HIERARCHY_LOOK_UPS = {
    "parents": navigation.parents,
    "children": navigation.children,
    "ancestors": navigation.ancestors,
    "descendants": navigation.descendants,
}


class Relations:
    """The links of one taxonomy. Each relation is indexed when it is first followed."""

    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        self._adjacencies: dict[tuple[str, bool], tuple[Array, Array]] = {}
        about = knowledge.description
        stored = dict.fromkeys([*about["hierarchy_relations"], *about["relations"]])
        names: Mapping[str, tuple[str, ...]] = _WORDNET_NAMES
        if not knowledge.is_wordnet:
            names = {relation: (relation, f"inverse_{relation}") for relation in stored}
        self._directions = {
            name: (relation, bool(backward))
            for relation, both in names.items()
            for backward, name in enumerate(both)
        }

    def direction(self, name: object) -> tuple[str, bool]:
        """The stored relation that a name stands for, and whether it is followed backward."""
        # `Part meronyms` is tried as it is, as `part_meronyms`, and as `part_meronym`.
        typed = "_".join(str(name).lower().replace("-", " ").split())
        for spelling in (str(name), typed, typed.removesuffix("s")):
            for known in (spelling, _OTHER_NAMES.get(spelling)):
                if known in self._directions:
                    return self._directions[known]
        choices = ", ".join([*self._directions, *_HIERARCHY_LOOK_UPS])
        raise InputError(f"unknown relation {name!r:.80}; {self._knowledge.title} has {choices}")

    def of(self, concept: int, name: object) -> list[int]:
        """The concepts that a relation leads to, by the name that a user typed for it."""
        # A taxonomy's own relation wins over a look-up of the same name, such as `parents`.
        if str(name) in _HIERARCHY_LOOK_UPS and name not in self._directions:
            return _HIERARCHY_LOOK_UPS[str(name)](self._knowledge, concept)
        return self.linked(concept, *self.direction(name))

    def linked(self, concept: int, relation: str, backward: bool) -> list[int]:
        """The concepts that a stored relation leads to. Is-a leaves out instances, as NLTK does."""
        if (relation, backward) not in self._adjacencies:
            links = self._links(relation)
            sources, targets = links[::-1] if backward else links
            count = self._knowledge.graph.concept_count
            self._adjacencies[relation, backward] = adjacency(sources, targets, count)
        starts, targets = self._adjacencies[relation, backward]
        linked: list[int] = targets[starts[concept] : starts[concept + 1]].tolist()
        if relation == IS_A and self._knowledge.has_link_kinds:
            instances = set(self.linked(concept, INSTANCE_OF, backward))
            return [other for other in linked if other not in instances]
        return linked

    def _links(self, relation: str) -> tuple[Array, Array]:
        """The concepts at which a stored relation's links start, and those at which they end."""
        knowledge = self._knowledge
        if knowledge.is_wordnet and relation in WORDNET_LINK_KINDS:
            if not knowledge.has_link_kinds:
                raise UnsupportedError(
                    f"{knowledge.title} was compiled without kinds of meronym and hypernym; "
                    "compile it again, or use meronym, holonym, hypernym and hyponym"
                )
            return knowledge.links_of_kind(relation)
        if relation == IS_A and relation not in knowledge.description["relations"]:
            return knowledge.graph.links()  # It is the whole hierarchy, and not stored again.
        return knowledge.links(relation)

    def all_of(self, concept: int) -> dict[str, list[int]]:
        """The concepts linked to one concept, by the relation's name, without plain is-a links.

        A link is listed under its finest name only: as a `part_meronym`, and not also as a
        `meronym`.
        """
        # In a wordnet that was compiled without kinds of link, asking for one is an error.
        has_kinds = self._knowledge.has_link_kinds or not self._knowledge.is_wordnet
        skipped = [IS_A] if has_kinds else [IS_A, *WORDNET_LINK_KINDS]
        by_name = {
            name: self.linked(concept, relation, backward)
            for name, (relation, backward) in self._directions.items()
            if relation not in skipped
        }
        if self._knowledge.is_wordnet:
            # Take out of `meronym` and `holonym` what their finer kinds list.
            for name in ("meronym", "holonym"):
                kinds = [kind for kind in by_name if kind.endswith(f"_{name}")]
                finer = {other for kind in kinds for other in by_name[kind]}
                by_name[name] = [other for other in by_name[name] if other not in finer]
        return {name: concepts for name, concepts in by_name.items() if concepts}


def relations_of(knowledge: KnowledgeBase) -> Relations:
    return knowledge.remembered(Relations, lambda: Relations(knowledge))
