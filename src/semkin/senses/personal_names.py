"""Lowers the weight of the senses that name a person, for a word that is typed in lower case:
`crane` hardly means Stephen Crane.

WordNet lists the senses with no tag count in no useful order, and often puts a surname first.

A sense's *weight* is its tag count plus one over its *rank*, its place from 1 among the senses of
its word in one part of speech. An *individual* is a concept that is an instance of another.
"""

import numpy as np

from semkin.engine.arrays import Array, owners, places_of, run_heads, starts_of
from semkin.engine.forks import cached_property
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.lexicon import Lexicon
from semkin.taxonomy.source import INSTANCE_OF

NAME_WEIGHT = 0.05
"""The weight of a name in lower case, where an untagged first sense weighs 1."""
_FEWEST_TAGS_OF_FAME = 2
"""A name with this many tags keeps its place, as `god` and `napoleon` do."""


def is_capitalised(text: str) -> bool:
    """Whether a text starts with a capital. One that is all in capitals does not count."""
    return text.lstrip()[:1].isupper() and not text.isupper()


class PersonalNames:
    """The senses of a lexicon that are names of people."""

    def __init__(self, knowledge: KnowledgeBase, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._is_individual = np.zeros(knowledge.graph.concept_count, bool)
        self._is_person = self._is_individual.copy()
        if knowledge.lexnames:
            # WordNet's lexicographer files sort concepts into broad classes, such as people.
            files, file_of_concept = knowledge.lexnames
            self._is_individual[knowledge.links_of_kind(INSTANCE_OF)[0]] = True
            self._is_person = self._is_individual & np.equal(files, "noun.person")[file_of_concept]

    @classmethod
    def of(cls, knowledge: KnowledgeBase, lexicon: Lexicon) -> "PersonalNames":
        return knowledge.remembered(("personal names", lexicon), lambda: cls(knowledge, lexicon))

    def are_among(self, senses: Array) -> bool:
        """Whether any of these senses is a person's name."""
        return bool(self._is_person[self._lexicon.concepts[senses]].any())

    @cached_property
    def depends_on_case(self) -> Array:
        """For each word of the lexicon, whether it is a person's name and also a common word or
        an inflection of one.

        `lincoln` is no common word, so it still means the president. One more entry at the end is
        false, for the word -1 that stands for an unknown one.
        """
        lexicon = self._lexicon
        name_senses = places_of(self._is_person[lexicon.concepts])
        words = np.unique(lexicon.words_of(name_senses))
        # A word's readings are its own senses and those of its base forms.
        reading_starts, _ = lexicon.readings
        reading_counts = reading_starts[words + 1] - reading_starts[words]
        sense_counts = lexicon.sense_starts[words + 1] - lexicon.sense_starts[words]
        is_inflection = reading_counts > sense_counts
        is_common = np.array(list(map(str.islower, lexicon.spellings.take(words))), bool)
        depends = np.zeros(len(lexicon) + 1, bool)
        depends[words[is_common | is_inflection]] = True
        return depends

    def put_last(self, senses: Array, sizes: Array, in_lower_case: Array) -> tuple[Array, Array]:
        """Return new weights for the senses of some words, and a mask of the names put last.

        Word `i` has the next `sizes[i]` senses. Only the words `in_lower_case` that may name a
        person change. Their other obscure names go last too, such as the constellation Crane.
        """
        lexicon = self._lexicon
        concepts = lexicon.concepts[senses]
        word = owners(sizes)
        has_person = np.bincount(word, self._is_person[concepts], len(sizes)) > 0
        is_obscure = self._is_individual[concepts] & (lexicon.counts[senses] < _FEWEST_TAGS_OF_FAME)
        is_name = is_obscure & (has_person & in_lower_case)[word]

        # Senses are ranked within one base form and part of speech. In each such ranking, a sense
        # moves up by the number of names before it.
        top_senses = senses - (lexicon.ranks[senses] - 1)  # The first sense of each one's ranking.
        starts_ranking = run_heads(top_senses) | run_heads(word)
        ranking = starts_ranking.cumsum() - 1
        names_so_far = starts_of(is_name)[:-1]
        names_before = names_so_far - names_so_far[starts_ranking][ranking]
        new_ranks = lexicon.ranks[senses] - names_before
        weights = lexicon.counts[senses] + 1 / new_ranks
        return np.where(is_name, NAME_WEIGHT, weights), is_name
