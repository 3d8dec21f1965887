"""`Source`: a taxonomy as plain lists, which every file format is read into before it is built.

The order of its concepts and links makes no difference to the result.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from numpy.typing import NDArray

Positions = Sequence[int] | NDArray[Any]
"""Concepts, as positions in `Source.ids`."""

Links = tuple[Positions, Positions]
"""The concepts that links start from, and the concepts that they lead to."""

IS_A = "is_a"
WORDNET_GROUPS = ("n", "v", "a", "r")
"""Nouns, verbs, adjectives and adverbs. A *group* is a part of speech or a namespace."""
POS_NAMES = {
    "n": "n", "v": "v", "a": "a", "r": "r", "s": "a",
    "noun": "n", "verb": "v", "adj": "a", "adjective": "a", "adv": "r", "adverb": "r",
}  # fmt: skip
"""The group that each way of writing a part of speech stands for."""
INSTANCE_OF = "instance_hypernym"
WORDNET_LINK_KINDS = (INSTANCE_OF, "member_meronym", "part_meronym", "substance_meronym")
"""Finer kinds of link. Measures count an instance as is-a, and the others as plain meronyms."""


@dataclass(eq=False, repr=False)
class Senses:
    """The words of one language: one entry for each pair of a word and a concept."""

    words: list[str] = field(default_factory=list)
    """As written, with spaces between the parts."""
    concepts: list[int] = field(default_factory=list)
    ranks: list[int] | None = None
    """Among the senses of a word in one group, lower is commoner. Ties go by concept id."""
    counts: list[int] | None = None
    """How often the sense was tagged in a corpus."""
    exceptions: list[tuple[str, str, str]] = field(default_factory=list)
    """Irregular inflections, as (form, part of speech, base form)."""
    links: dict[str, Links] = field(default_factory=dict)
    """The `Source.links` that hold between two words only, as positions in `words`."""


@dataclass(eq=False, repr=False)
class Source:
    """A taxonomy as it was read. Each list of texts has one entry for each id."""

    title: str
    ids: list[str]
    parents: dict[str, Links]
    """Child-to-parent links, by relation. Together they make the hierarchy."""
    names: list[str] | None = None
    """Unique names to accept and to show in place of the ids, such as `dog.n.01`."""
    labels: list[str] | None = None
    definitions: list[str] | None = None
    examples: list[str] | None = None
    groups: list[str] | None = None
    """The part of speech or the namespace of each concept."""
    aliases: dict[str, int] = field(default_factory=dict)
    """Other ids that resolve to a concept: alternative and replaced ids, sense keys."""
    own_ids: list[str] | None = None
    """Where `ids` are paths, the id that the file gives each concept, if any. Each is an alias."""
    cross_references: list[tuple[str, int]] = field(default_factory=list)
    """Ids in other vocabularies, each with a concept that has it. Concepts may share one."""
    retired: dict[str, str] = field(default_factory=dict)
    """Ids that resolve to nothing, each with the reason to tell a user who asks for it."""
    senses: dict[str, Senses] = field(default_factory=dict)
    """By language code. The first language is the default."""
    links: dict[str, Links] = field(default_factory=dict)
    """Relations outside the hierarchy. Every wordnet uses the names that `wndb.py` gives them."""
    link_kinds: dict[str, Links] = field(default_factory=dict)
    """Some of the links above once more, under the finer names in `WORDNET_LINK_KINDS`."""
    lexnames: list[str] | None = None
    """The lexicographer file of each concept, such as `noun.animal`."""
    is_wordnet: bool = False
    """Groups are `WORDNET_GROUPS`, verbs hang under a virtual root, and adjectives and adverbs
    have no hierarchy. Ids have the form `n02084071` where the file gives offsets."""
    cycles: Literal["error", "break"] = "error"
    """With "break", links that close a cycle are dropped and reported in the notes."""
    notes: list[str] = field(default_factory=list)
    """What the reader skipped or mended."""
