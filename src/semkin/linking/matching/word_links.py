"""For `match`: how much each word of a text is like each *term*, which is a word or phrase of the
taxonomy's names.

A *link* joins a word to a term, with a *likeness* from 0 to 1. The kinds of link are: the same
word, a typo, one word family, a synonym, a kind of the term, and related by glosses. `WordLinks`
finds them for any taxonomy with WordNet's help, and `WordnetLinks` for a wordnet itself.

A *family* has words of one root or meaning, such as `hypoplasia` and `hypoplastic`. A word's *key*
is its hash. The *source* is the taxonomy that supplies senses and glosses: WordNet for an English
taxonomy, and otherwise the taxonomy itself. Position -1 means none, and row -1 is empty. The
dictionary's arrays have a spare last value, so -1 is a valid position in them too.
"""

from collections.abc import Mapping
from functools import reduce

import numpy as np
from scipy.sparse import csr_array

from semkin.engine.arrays import Array, owners, places_of, run_positions
from semkin.engine.storage.array_file import Section, section
from semkin.engine.storage.strings import Strings, picked
from semkin.engine.term_matrix import (
    Sparse,
    TermMatrix,
    kept_entries,
    places_in,
    row_sizes,
    rows_of,
    sparse,
    summed,
)
from semkin.linking.matching.opposites import polarities
from semkin.linking.matching.parameters import FAMILY_LIKENESS, TYPO_LIKENESS, Parameters
from semkin.linking.matching.short_texts import Terms
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.text import flags
from semkin.text.dictionary import dictionary_of, language_source
from semkin.text.families import families
from semkin.text.glosses import glosses_of
from semkin.text.phrases import phrases_of
from semkin.text.relatives import (
    FAMILY,
    KIND,
    LINKS,
    RELATED,
    SAME,
    SYNONYM,
    TYPO,
    relatives_of,
    restatements,
)
from semkin.text.typos import is_spelt_out, likely_edit, words_meant
from semkin.text.version import derived_by_reading
from semkin.text.vocabulary import keys_of

LEAST_LIKENESS = 0.15
"""Weaker links change few answers, and would treble the time."""
_SENSE_POWER = 0.3
"""Lifts a small overlap of senses, since even a rarer sense makes two words synonyms."""
_WEIGHT_OF_NO_NOUN = 0.2
"""The words of titles are mostly nouns, so other senses count for less."""
_KIND_LEVELS = 4
"""A word is a kind of its ancestors up to so many hops away."""
_KIND_DECAY = 0.5
"""Each hop after the first multiplies an ancestor's weight by this."""
_COSINES_AT_ONCE = 1 << 24
_HAS_NO_SENSES = flags.GIVEN_NAME | flags.STOP_WORD | flags.NUMBER

Links = dict[str, Sparse]
"""For each kind of link, a row for each word and a column for each of the taxonomy's terms."""


def restatement_tables(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    """For each concept of a wordnet, those that are the same thing in everyday use, as sparse rows.

    An example is `heart attack` and `myocardial infarction`. Their words count as synonyms too.
    """

    def compute() -> dict[str, Array]:
        matrix = restatements(knowledge)
        return {"starts": matrix.indptr, "concepts": matrix.indices}

    return derived_by_reading(knowledge, "restatements", compute)


class WordLinks:
    """Links words to terms by the features that they share.

    Words and terms get a sparse vector of features for each kind of link: their spelling, their
    family, their senses, or the words of their glosses. A likeness is then a dot product.
    """

    def __init__(
        self, knowledge: KnowledgeBase, terms: Strings, term_flags: Array, keys: Array
    ) -> None:
        """`term_flags` and `keys` have a value for each of the taxonomy's `terms`."""
        source = language_source(knowledge)
        self._source = source
        self._glosses = glosses_of(source)
        self._language = knowledge.languages[0]
        groups = source.graph.group[: source.graph.concept_count]
        self._is_noun = (np.array(source.graph.group_names) == "n")[groups]
        """For each concept of the source, so its length is also the number of concepts."""
        self._terms = terms
        self._keys = keys
        tables = derived_by_reading(
            knowledge,
            "name-features",
            lambda: self._tables(Terms(list(terms), term_flags, keys)),
            has_stems=True,
        )
        self._postings = {}
        """For each kind of link, its features' keys and a matrix of those features by terms."""
        for kind in (SAME, FAMILY, SYNONYM, RELATED):
            features = TermMatrix.restored(Section(tables, kind))
            self._postings[kind] = features.keys, features.matrix.T.tocsr()
        restated = restatement_tables(source)
        ones = np.ones(len(restated["concepts"]))
        self._restated = sparse(ones, restated["concepts"], restated["starts"], len(self._is_noun))
        self.words_at_once = _COSINES_AT_ONCE // (len(terms) + 1024) + 1
        """How many words to give `by_kind` in one call, which bounds the memory that it takes."""

    def _tables(self, terms: Terms) -> Mapping[str, Array]:
        """The terms' features, as arrays that are saved with the taxonomy."""
        tables: dict[str, Array] = {}
        for kind, features in self._features(terms).items():
            tables |= section(kind, features.compact().arrays())
        return tables

    def _features(self, words: Terms) -> dict[str, TermMatrix]:
        """For each kind of link, the vectors of some words, be they a text's or the taxonomy's."""
        return {
            SAME: _one_each(words.keys),
            FAMILY: _one_each(keys_of(families(words.lemmas, self._language))),
            SYNONYM: TermMatrix(self._senses(words), np.arange(len(self._is_noun))),
            RELATED: self._glosses.expansion(*words),
        }

    def by_kind(self, words: Terms, parameters: Parameters) -> Links:
        """The links of some words. A typo gets those of the intended word, a little weaker."""
        typos, meant = self._mended(words)
        if not len(typos):
            return self._as_spelt(words, parameters)
        # The words that were meant are linked along with the rest, in rows after theirs.
        both = Terms(
            words.lemmas + meant,
            np.append(words.flags, np.zeros(len(meant), words.flags.dtype)),
            np.append(words.keys, keys_of(meant)),
        )
        links = self._as_spelt(both, parameters)
        count = len(words.keys)
        row_meant = np.full(count, -1)
        row_meant[typos] = count + np.arange(len(typos))
        mended = strongest({kind: rows_of(matrix, row_meant) for kind, matrix in links.items()})
        links = {kind: matrix[:count] for kind, matrix in links.items()}
        return links | {TYPO: TYPO_LIKENESS * mended}

    def _mended(self, words: Terms) -> tuple[Array, list[str]]:
        """The places of the typos among the words, and the word that each was meant to be.

        A term of the taxonomy is preferred to a word of the dictionary.
        """
        unknown = _unknown(words, self._keys, self._source)
        typed = picked(words.lemmas, unknown)
        if not typed:
            return unknown, []
        terms = words_meant(typed, self._terms, likely_edit, lambda _: 1)  # All equally common.
        general = self._glosses.mended(typed)
        is_term = terms >= 0
        is_general = ~is_term & (general >= 0)
        meant = self._terms.take(terms[is_term]) + self._glosses.terms.take(general[is_general])
        return np.append(unknown[is_term], unknown[is_general]), meant

    def _as_spelt(self, words: Terms, parameters: Parameters) -> Links:
        """The links of some words, with no regard for typos. No word is linked to its opposite."""
        features = self._features(words)
        senses = features[SYNONYM].matrix

        def shared(kind: str, vectors: TermMatrix) -> Sparse:
            """The dot product of each word's vector with each term's."""
            keys, postings = self._postings[kind]
            return vectors.over(keys) @ postings

        def by_senses(concepts: Sparse) -> Sparse:
            """How far each word's row of `concepts` overlaps each term's senses, from 0 to 1."""
            vectors = TermMatrix(concepts, features[SYNONYM].keys)
            return shared(SYNONYM, vectors).minimum(1).power(_SENSE_POWER)

        links = {
            SAME: shared(SAME, features[SAME]),
            FAMILY: FAMILY_LIKENESS * shared(FAMILY, features[FAMILY]),
            SYNONYM: parameters.synonym * by_senses(senses.maximum(senses @ self._restated)),
            KIND: parameters.kind * by_senses(self._ancestors(senses)),
            RELATED: parameters.gloss * _strong(shared(RELATED, features[RELATED])),
        }
        # Masks of words by terms: those that are opposites, and those that point the same way.
        # The former lose all their links, and the latter count as synonyms.
        directions = polarities(self._source, words, self._keys)
        if directions is None:
            return links
        links[SYNONYM] = links[SYNONYM].maximum(parameters.synonym * directions.same_direction)
        return {
            kind: matrix - matrix.multiply(directions.opposite) for kind, matrix in links.items()
        }

    def _ancestors(self, senses: Sparse) -> Sparse:
        """Turn a matrix of words by their concepts into one of words by those concepts' nearest
        ancestors. Each further level counts less."""
        ancestry = self._source.ancestry
        entries, sizes = run_positions(ancestry.starts, senses.indices)
        rows = owners(row_sizes(senses)).repeat(sizes)
        concepts = ancestry.ancestors[entries]
        hops = ancestry.hops[entries].astype(np.int64)
        shares = senses.data.repeat(sizes) * _KIND_DECAY ** (hops - 1)
        # 0 hops is the concept itself, and an ancestor past the last column is a virtual root.
        kept = (hops > 0) & (hops <= _KIND_LEVELS) & (concepts < senses.shape[1])
        return summed(rows[kept], concepts[kept], shares[kept], senses.shape)

    def _senses(self, words: Terms) -> Sparse:
        """A matrix of words by WordNet's concepts, in which a word's commonest sense has 1."""
        lexicon = self._source.lexicon()
        # Each lemma is looked up with an `s` too, since `pants` is read as `pant`, which means
        # something else. But `new` must not get the senses of `news`, which is its own lemma.
        dictionary = dictionary_of(self._source)
        plurals = dictionary.find([lemma + "s" for lemma in words.lemmas])
        are_own_lemmas = (dictionary.lemmas[plurals] == plurals).tolist()
        forms: list[str] = []
        for lemma, is_own_lemma in zip(words.lemmas, are_own_lemmas, strict=True):
            forms += lemma, "" if is_own_lemma else lemma + "s"
        entries = lexicon.keys.find_all(forms, 1)  # Two for each word.
        entries[(words.flags & _HAS_NO_SENSES > 0).repeat(2)] = -1
        senses, sizes = run_positions(lexicon.sense_starts, entries)
        rows = owners(sizes) // 2  # The word that each sense belongs to.
        concepts = lexicon.concepts[senses]
        weights = lexicon.weights(senses) * np.where(self._is_noun[concepts], 1, _WEIGHT_OF_NO_NOUN)
        commonest = np.zeros(len(words.keys))
        np.maximum.at(commonest, rows, weights)
        shares = np.sqrt(weights / commonest[rows])
        return summed(rows, concepts, shares, (len(words.keys), len(self._is_noun)))


class WordnetLinks:
    """A wordnet has nearly every word of a text in its own names, so a few links are enough: to
    the relatives that search uses, and from a typo to the word that was meant."""

    words_at_once = 1 << 16

    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        self._glosses = glosses_of(knowledge)

    def by_kind(self, words: Terms, parameters: Parameters) -> Links:
        """As `WordLinks.by_kind`. The columns are the terms that the wordnet's `Glosses` counts."""
        knowledge = self._knowledge
        keys = self._glosses.counts.keys
        count = len(words.keys)

        def linked(rows: Array, columns: Array, likeness: Array | float) -> Sparse:
            """A link from each row to the column beside it, unless that is -1."""
            kept = columns >= 0
            values = np.broadcast_to(likeness, len(rows))[kept]
            return summed(rows[kept], columns[kept], values, (count, len(keys)))

        # A given name's key differs from the plain word's. If it is no term, try the plain word.
        same = places_in(keys, words.keys)
        same = np.where(same < 0, places_in(keys, keys_of(words.lemmas)), same)
        links = {SAME: linked(np.arange(count), same, 1.0)}
        unknown = _unknown(words, keys, knowledge)
        if len(unknown):
            meant = self._glosses.mended(picked(words.lemmas, unknown))
            links[TYPO] = linked(unknown, meant, TYPO_LIKENESS)

        entries = phrases_of(knowledge).entries_of(words.lemmas)
        entries[words.flags & _HAS_NO_SENSES > 0] = -1
        relatives = relatives_of(knowledge, entries, LEAST_LIKENESS)
        columns = places_in(keys, keys_of(knowledge.lexicon().keys.take(relatives.entries)))
        # Each relative has its kind of link as a position in `LINKS`. Make a matrix for each kind.
        for link in np.unique(relatives.links).tolist():
            of_kind = np.where(relatives.links == link, columns, -1)
            links[LINKS[link]] = linked(
                relatives.places, of_kind, parameters.gloss * relatives.strengths
            )
        return links


def _unknown(words: Terms, listed_keys: Array, source: KnowledgeBase) -> Array:
    """The places of the words that may be typos: not listed, nor in the dictionary or a gloss."""
    is_unlisted = (places_in(listed_keys, words.keys) < 0) & (words.flags & _HAS_NO_SENSES == 0)
    places = places_of(is_unlisted & np.array(list(map(is_spelt_out, words.lemmas)), bool))
    dictionary = dictionary_of(source)
    lemmas = picked(words.lemmas, places)
    is_known = dictionary.flags[dictionary.find(lemmas)] & flags.KNOWN > 0
    return np.asarray(places[~is_known & ~glosses_of(source).are_used(lemmas)])


def strongest(links: Links) -> Sparse:
    """The strongest link of any kind from each word to each term, without the weak ones."""
    return _strong(reduce(csr_array.maximum, links.values()))


def _strong(links: Sparse) -> Sparse:
    return kept_entries(links, links.data >= LEAST_LIKENESS)


def _one_each(keys: Array) -> TermMatrix:
    """A row for each key, with a 1 under it."""
    distinct, columns = np.unique(keys, return_inverse=True)
    starts = np.arange(len(keys) + 1)
    return TermMatrix(sparse(np.ones(len(keys)), columns, starts, len(distinct)), distinct)
