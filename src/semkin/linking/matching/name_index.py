"""The inverted index behind `match`: from each word to the concepts whose names or definitions have
it.

A *name* is a label or a synonym, and a *slot* is one word of one name. A *term* is a lemma or a
phrase that the taxonomy uses. `name_tables` reads all the names once, into arrays that are stored
with the taxonomy. `NameIndex` turns those into postings and sparse matrices.

A slot's *role* is the part that its word plays. In `bed with drawers, except bunks`, the drawers
are an *aside* and bunks are *negated*. The bed is the *head*, or main noun. A slot's *phrase* is
the term of the phrase that its word is part of, or -1.
"""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

from semkin.engine.arrays import Array, adjacency, owners, places_of
from semkin.engine.forks import cached_property
from semkin.engine.kernels.name_scores import Slots
from semkin.engine.storage.array_file import Section, section
from semkin.engine.storage.strings import Strings, pack_strings
from semkin.engine.term_matrix import (
    Sparse,
    TermMatrix,
    places_in,
    row_sizes,
    rows_of,
    sparse,
    summed,
    with_values,
)
from semkin.linking.matching.exact_names import wording_keys
from semkin.linking.matching.parameters import (
    ANCESTOR_STRENGTHS,
    DEFINITION_STRENGTH,
    SYNONYM_WORTH,
    Parameters,
)
from semkin.linking.matching.short_texts import (
    NEGATED,
    TextWords,
    are_inflected,
    word_weights,
    words_of,
)
from semkin.linking.matching.word_links import WordLinks, WordnetLinks
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.written_names import names_of
from semkin.text.dictionary import language_source
from semkin.text.glosses import glosses_of
from semkin.text.reader import Reader
from semkin.text.tokens import Tokens
from semkin.text.version import derived_by_reading


def name_tables(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    return derived_by_reading(knowledge, "names", lambda: _tables(knowledge))


class NameIndex:
    """Each term has two *rows* in the index. Term `t` has row `t` where a name affirms it, and row
    `len(terms) + t` where a name negates it, as `Dogs, except puppies` does `puppy`."""

    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        self.tables = name_tables(knowledge)
        self.reader = Reader(language_source(knowledge))
        self.links: WordLinks | WordnetLinks
        """Finds the terms that are like a word of a text, as by spelling or by sense."""
        if knowledge.is_wordnet:
            self.terms = glosses_of(knowledge).terms
            definitions = glosses_of(knowledge).counts
            self.links = WordnetLinks(knowledge)
        else:
            self.terms = Strings(Section(self.tables, "terms"))
            definitions = TermMatrix.restored(Section(self.tables, "definitions"))
            term_flags = self.tables["term_flags"]
            self.links = WordLinks(knowledge, self.terms, term_flags, definitions.keys)
        self.keys = definitions.keys
        """The hash of each term, in rising order."""
        self.row_count = 2 * len(self.terms)
        self._in_definitions = definitions.matrix.T.tocsr()  # Terms by concepts.
        self.concept_of_name = self.tables["concepts"]
        self._name_of_slot = owners(self.tables["sizes"])
        self._index_names()
        self._index_concepts()

    def _index_names(self) -> None:
        """List the slots, and the names, that have each row's term."""
        tables = self.tables
        # A slot is found by its word, and by the phrase that the word is part of.
        in_phrases = places_of(tables["phrases"] >= 0)
        slots = np.append(np.arange(len(self._name_of_slot)), in_phrases)
        rows = np.append(tables["words"], tables["phrases"][in_phrases])
        rows[tables["roles"][slots] == NEGATED] += len(self.terms)
        self._slot_starts, self._slots = adjacency(rows, slots, self.row_count)
        shape = self.row_count, len(self.concept_of_name)
        self.in_names = summed(rows, self._name_of_slot[slots], np.ones(len(slots), bool), shape)
        """A mask of rows by names."""

        self.heads_a_label = np.zeros(len(self.terms) + 1, bool)
        """Whether each term is the main noun of some label. The last entry is for term -1."""
        is_head_of_label = tables["is_head"] & tables["is_label"][self._name_of_slot]
        self.heads_a_label[tables["words"][is_head_of_label]] = True

    def _index_concepts(self) -> None:
        """List the concepts that have each row's term in a name, and so find each term's rarity."""
        graph = self._knowledge.graph
        count = graph.concept_count
        concepts = self.concept_of_name

        def by_concept(name_weights: Array) -> Sparse:
            """Rows by concepts: the summed weight of the concept's names that have the term."""
            starts = np.arange(len(concepts) + 1)
            return self.in_names @ sparse(name_weights, concepts, starts, count)

        self.name_shares = by_concept(1 / np.bincount(concepts)[concepts])
        """Rows by concepts: the share of the concept's names that have the term."""
        self.in_labels = by_concept(self.tables["is_label"]).astype(float)
        children, parents = graph.links()
        self._children = summed(parents, children, np.ones(len(children)), (count, count))
        affirmed, negated = row_sizes(self.name_shares).reshape(2, -1)
        self.is_ever_negated = negated > 0
        self.idf = np.log1p(count / (affirmed + negated).clip(1))
        """The inverse document frequency of each term, where a concept is a document."""

    @cached_property
    def written(self) -> list[str]:
        """Each name as the taxonomy writes it."""
        return names_of(self._knowledge).texts

    def slots(self, parameters: Parameters) -> Slots:
        """The postings of the names, with weights, as the kernel `score_names` takes them."""
        tables = self.tables
        names = self._name_of_slot
        is_head = tables["is_head"]
        rarities = (self.idf**parameters.name_rarity)[tables["words"]]
        weights = word_weights(
            names, rarities, tables["roles"], is_head, parameters.name_head, parameters.aside
        )
        worths = np.where(tables["is_label"], 1, SYNONYM_WORTH)  # A factor on each name's score.
        # The name `dog do` loses its stop word, and must not then score as high as the name `dog`.
        # So a name of several tokens with only one slot is worth less.
        worths[tables["has_several_tokens"] & (tables["sizes"] == 1)] *= SYNONYM_WORTH
        return Slots(
            self._slot_starts, self._slots, names, weights, is_head, self.concept_of_name, worths
        )

    def profiles(self, rows: Array, parameters: Parameters) -> list[Sparse]:
        """Three matrices of these rows by concepts. They say how strongly each concept has the
        row's term: in its own names, in the labels of its nearest ancestors, and in its definition.
        """
        shares = rows_of(self.name_shares, rows).power(parameters.saturation)
        labels = rows_of(self.in_labels, rows)
        naming = shares * (1 - parameters.label_share) + labels * parameters.label_share
        inherited = csr_array(labels.shape)
        for strength in ANCESTOR_STRENGTHS:
            labels = labels @ self._children  # Pass each label's terms down by one more link.
            if not labels.nnz:
                break
            inherited = inherited.maximum(_all_at(labels, strength))
        # Definitions have no negated terms, so those get row -1, which is empty.
        defining = rows_of(self._in_definitions, np.where(rows < len(self.terms), rows, -1))
        return [naming, inherited, _all_at(defining, DEFINITION_STRENGTH)]


def _all_at(matrix: Sparse, value: float) -> Sparse:
    return with_values(matrix, np.full(matrix.nnz, value))


def _tables(knowledge: KnowledgeBase) -> dict[str, Array]:
    """Read the names. The result has for each slot its term (`words`), `phrases`, `roles` and
    `is_head`; and for each name its number of slots (`sizes`), `concepts`, `is_label` and
    `has_several_tokens`. Except for a wordnet, it also has the arrays of `_term_tables`, and
    `wordings`: a hash of each name's lemmas in their order."""
    names = names_of(knowledge)
    count = len(names.texts)
    definitions = [] if knowledge.is_wordnet else list(knowledge.definitions or ())
    tokens = Reader(language_source(knowledge)).read(names.texts + definitions)
    words = words_of(tokens)
    terms = words.terms
    phrases = words.phrases
    # `words.texts` has the number of each word's text, and the names come before the definitions.
    is_slot = words.texts < count
    is_label = names.is_label
    token_counts = np.diff(tokens.starts)[:count] - 1  # Less the token that ends each text.
    if knowledge.is_wordnet:
        # A wordnet's glosses already have a list of terms, which covers its names. Use that list.
        columns = places_in(glosses_of(knowledge).counts.keys, words.known.keys)
        terms = columns[terms]
        phrases = np.append(columns, -1)[phrases]  # -1, for no phrase, stays -1.
        is_slot &= terms >= 0  # A word that the list lacks has -1.
        # `banking` and `Banks` are read as `bank` too. They count as mere synonyms, so `bank` wins.
        is_label = is_label & ~((token_counts == 1) & _start_inflected(tokens))
        tables = {}
    else:
        tables = _term_tables(words, count, knowledge.graph.concept_count)
        tables["wordings"] = wording_keys(tokens)[:count]
    return tables | {
        "words": terms[is_slot].astype(np.int32),
        "phrases": phrases[is_slot].astype(np.int32),
        "roles": words.roles[is_slot],
        "is_head": words.heads()[is_slot],
        "sizes": np.bincount(words.texts[is_slot], minlength=count).astype(np.int32),
        "concepts": names.concepts,
        "is_label": is_label,
        "has_several_tokens": token_counts > 1,
    }


def _start_inflected(tokens: Tokens) -> Array:
    """Whether each text's first token differs from its lemma."""
    return np.asarray(tokens.vocabulary.column(are_inflected)[tokens.types[tokens.starts[:-1]]])


def _term_tables(words: TextWords, name_count: int, concept_count: int) -> dict[str, Array]:
    """The list of terms, and the terms of each concept's definition. The texts of `words` are the
    names and then the definitions."""
    known = words.known  # The distinct terms, in which `words.terms` are positions.
    # Each word comes twice: as its term, and as its phrase or -1. A name's words get a concept
    # below 0, and are dropped.
    concepts = np.tile(words.texts - name_count, 2)
    terms = np.append(words.terms, words.phrases)
    kept = (concepts >= 0) & (terms >= 0)
    starts, terms = adjacency(concepts[kept], terms[kept], concept_count)
    defining = sparse(np.ones(len(terms), bool), terms, starts, len(known.keys))
    return {
        **section("terms", pack_strings(known.lemmas)),
        **section("definitions", TermMatrix(defining, known.keys).arrays()),
        "term_flags": known.flags,
    }
