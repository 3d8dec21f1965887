"""`Concept` and `Sense`: the records that users get back, read out of a taxonomy's arrays.

Two things are called `keys`. A lexicon's are its words as `word_key` spells them for looking up. A
`KnowledgeBase`'s are all the strings that identify concepts: first each one's id, in their order,
and last their other ids, the *aliases*.
"""

import re
from dataclasses import dataclass, field

from semkin.taxonomy.knowledge_base import VIRTUAL_ROOT, KnowledgeBase
from semkin.taxonomy.lexicon.lexicon import Lexicon
from semkin.taxonomy.lexicon.spelling import word_key

_QUOTED = re.compile(r'"([^"]*)"')
"""One example. A concept's examples are stored as one string, each in quotes."""


@dataclass(frozen=True)
class Concept:
    """One concept of a taxonomy. It is accepted wherever a concept's name is.

    Attributes:
        name: What results call it: `dog.n.01` in WordNet, and elsewhere the id or the path.
        id: Its identifier in the source, such as `460` for `460 - Furniture > Sofas`. Where the
            source gives none, it is the name.
        label: Its preferred term, if it has one.
        definition: Its definition, if it has one.
        group: The part of speech or the namespace.
        depth: The most links up to a root.
        words: Its words in the default language, with spaces: in WordNet's order, and elsewhere
            the label first.
        examples: Sentences that show it in use.
        lexname: In a wordnet, its lexicographer file.

    Example:
        >>> dog = semkin.wordnet().concepts["dog.n.01"]
        >>> dog.id, dog.group, dog.depth
        ('n02084071', 'n', 13)
        >>> dog.words, dog.examples, dog.lexname
        (['dog', 'domestic dog', 'Canis familiaris'], ['the dog barked all night'], 'noun.animal')
    """

    name: str
    id: str
    label: str
    definition: str
    group: str
    depth: int
    words: list[str] = field(hash=False)
    examples: list[str] = field(hash=False)
    lexname: str

    @classmethod
    def _of(cls, knowledge: KnowledgeBase, node: int) -> "Concept":
        """The record of a node of the graph. The nodes after the concepts are virtual roots."""
        graph = knowledge.graph
        if node >= graph.concept_count:
            return cls(VIRTUAL_ROOT, VIRTUAL_ROOT, "", "a virtual root", "", 0, [], [], "")
        label = knowledge.labels[node] if knowledge.labels else ""
        lexname = ""
        if knowledge.lexnames:
            file_names, file_of_concept = knowledge.lexnames
            lexname = file_names[file_of_concept[node]]
        return cls(
            name=knowledge.name(node),
            id=knowledge.source_id(node),
            label=label,
            definition=knowledge.definitions[node] if knowledge.definitions else "",
            group=graph.group_names[graph.group[node]],
            depth=int(graph.depth[node]),
            words=_words(knowledge, node, label),
            examples=_QUOTED.findall(knowledge.examples[node]) if knowledge.examples else [],
            lexname=lexname,
        )

    def __str__(self) -> str:
        # A label is added only to a name that is a bare id. A synset's name already shows a word.
        return f"{self.name} {self.label}" if self.label and self.name == self.id else self.name


@dataclass(frozen=True)
class Sense(Concept):
    """A concept as the meaning of one word.

    Attributes:
        word: The base form that has this sense.
        count: How often a corpus was tagged with it.
        key: WordNet's sense key, if it has one.
        probability: Given a context, how likely it is that the word means this.
        clues: Given a context, the few words of it that speak most for this sense.

    Example:
        >>> sense = semkin.wordnet().words.senses("geese")[0]
        >>> sense.word, sense.name, sense.key
        ('goose', 'goose.n.01', 'goose%1:05:00::')
    """

    word: str
    count: int
    key: str
    probability: float | None = field(default=None, compare=False)
    clues: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def _in(cls, knowledge: KnowledgeBase, lexicon: Lexicon, sense: int) -> "Sense":
        """The record of the sense that has this number in a lexicon."""
        concept = int(lexicon.concepts[sense])
        word = lexicon.word_of(sense)
        return cls(
            **vars(Concept._of(knowledge, concept)),
            word=lexicon.spellings[word],
            count=int(lexicon.counts[sense]),
            key=_sense_key(knowledge, concept, lexicon.keys[word]) if knowledge.is_wordnet else "",
        )


def written_words(
    knowledge: KnowledgeBase, lexicon: Lexicon, concept: int
) -> list[tuple[int, str]]:
    """The number and the spelling of each sense of a concept.

    The words of the concept's label come first, in the label's order and spelling, and then the
    rest. A wordnet's label lists all the synset's words: `dog, domestic dog, Canis familiaris`.
    """
    senses = lexicon.senses_of(concept)
    written = []
    # Labels are in the default language, so they say nothing of another lexicon's words.
    if (labels := knowledge.labels) is not None and lexicon is knowledge.lexicon():
        sense_of = {lexicon.keys[lexicon.word_of(sense)]: sense for sense in senses}
        texts = labels[concept].split(", ") if knowledge.is_wordnet else [labels[concept]]
        written = [(sense_of[key], text) for text in texts if (key := word_key(text)) in sense_of]
    if rest := set(senses).difference(sense for sense, _ in written):
        # A sense has rank 1 if it is its word's first, so words that mainly mean this come first.
        ordered = sorted(rest, key=lambda sense: (lexicon.ranks[sense], sense))
        written += [(sense, lexicon.spellings[lexicon.word_of(sense)]) for sense in ordered]
    return written


def _words(knowledge: KnowledgeBase, concept: int, label: str) -> list[str]:
    """A concept's words, as `Concept.words` has them."""
    # Where each concept's only word is its label or its id, this spares building a whole lexicon.
    if knowledge.labels_are_words:
        return [label or knowledge.keys[concept]]
    lexicon = knowledge.lexicon()
    listed = label.split(", ")
    if knowledge.is_wordnet and label and len(listed) == len(lexicon.senses_of(concept)):
        return listed  # The label has all of the synset's words.
    return [text for _, text in written_words(knowledge, lexicon, concept)]


def _sense_key(knowledge: KnowledgeBase, concept: int, word: str) -> str:
    """The concept's alias that is a WordNet sense key of this word, such as `goose%1:05:00::`."""
    starts, positions = knowledge.aliases
    for position in positions[starts[concept] : starts[concept + 1]].tolist():
        key: str = knowledge.keys[position]
        lemma, percent, _ = key.rpartition("%")
        if percent and word_key(lemma) == word:
            return key
    return ""
