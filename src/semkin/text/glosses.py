"""Each word as a vector of the terms that define its senses and their neighbours.

Two words are then alike if their definitions are. Such *gloss vectors* need no corpus. Each
concept's gloss is a TF-IDF vector. A word sums those of its senses, of their parents and
grandparents, and of their related concepts, and keeps the largest entries. A term is known by its
*key*, a hash of its spelling.

Here a concept's *gloss* is its definition and its own words, without the examples. A word that the
taxonomy lacks is described by its *trigrams*, each three adjacent letters of it. `entries_of` gives
each term's number among the lexicon's words, or -1; it has nothing to do with a matrix's `Entries`.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from semkin.engine.arrays import Array, owners, places_of, run_positions, starts_of
from semkin.engine.forks import cached_property
from semkin.engine.numbering import numbered
from semkin.engine.storage.array_file import Section, section
from semkin.engine.storage.strings import Strings, pack_strings, picked
from semkin.engine.term_matrix import (
    Sparse,
    TermMatrix,
    by_row,
    kept_entries,
    looked_up,
    places_in,
    row_sizes,
    sparse,
    summed,
    union,
    unit_rows,
    with_values,
)
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.text import english, flags
from semkin.text.bags import Bag
from semkin.text.phrases import phrases_of
from semkin.text.reader import Reader
from semkin.text.relatives import sense_weights
from semkin.text.term_weights import WEIGHTS, Weights
from semkin.text.tokens import Tokens
from semkin.text.trigrams import trigrams
from semkin.text.typos import is_spelt_out, likely_edit, words_meant
from semkin.text.version import derived_by_reading
from semkin.text.vocabulary import keys_of

Entries = tuple[Array, Array, Array]
"""The rows, columns and values of a matrix."""

ENTRIES_KEPT = 32
"""The most defining terms that a word keeps."""
TRIGRAM_WEIGHT = 0.6
"""The length of an unknown word's vector of trigrams, beside a unit vector of glosses."""
TAG_WEIGHT = 4
"""In a term's frequency, its tag count has this weight, since that comes from running text."""
_HASHED_COLUMNS = 1_048_573  # A prime, since the keys of trigrams are not scrambled.
_HIGHEST_STOP_WORD_IDF = 5.0
_SMOOTHING = 10
"""Added to each frequency, so that the rarest terms do not stand far above the rare."""
_USES_OF_A_NAME = 5
"""A word that a wordnet always capitalises needs this many uses before a typo may stand for it."""
_RELATED = ("derivation", "pertainym", "attribute", "verb_group", "similar")


def glosses_of(knowledge: KnowledgeBase) -> "Glosses":
    return knowledge.remembered(Glosses, lambda: Glosses(knowledge))


def gloss_tables(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    return derived_by_reading(knowledge, "glosses", lambda: _tables(knowledge))


class Glosses:
    """The gloss vectors of one taxonomy."""

    def __init__(self, knowledge: KnowledgeBase, weights: Weights = WEIGHTS) -> None:
        self.knowledge = knowledge
        self.weights = weights

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the taxonomy. The copy is that taxonomy's own, with the default weights."""
        return glosses_of, (self.knowledge,)

    @cached_property
    def _tables(self) -> Mapping[str, Array]:
        return gloss_tables(self.knowledge)

    @cached_property
    def counts(self) -> TermMatrix:
        """How often the gloss of each concept has each term."""
        return TermMatrix.restored(Section(self._tables, "counts"))

    @cached_property
    def _vectors(self) -> Sparse:
        """Each concept's gloss, as a unit row of TF-IDF weights."""
        counts = self.counts.matrix
        idf = self._rarity(self._tables["frequencies"]).astype(np.float32)
        weights = (1 + np.log(counts.data, dtype=np.float32)) * idf[counts.indices]
        return with_values(counts, unit_rows(counts, weights).data.astype(np.float32))

    @cached_property
    def terms(self) -> Strings:
        return Strings(Section(self._tables, "terms"))

    @cached_property
    def links(self) -> tuple[Sparse, Sparse]:
        """Two matrices of concepts by concepts: to their parents, and to their related concepts."""
        return _links(self.knowledge)

    def prior(self, bag: Bag) -> Array:
        """The weight of each term of a bag before any corpus is seen.

        It is the term's `idf`, up to a cap that is lower for stop words. That of a *modifier*, an
        adjective or adverb, is scaled down, and a negation has a fixed weight.
        """
        weights = self.weights
        prior = self.idf(bag.keys)
        # In a small taxonomy even an unseen term has a low IDF, so the caps shrink to match.
        scale = min(1.0, float(self._rarity(np.zeros(1))[0]) / weights.highest_idf)
        highest = np.where(bag.are(flags.STOP_WORD), _HIGHEST_STOP_WORD_IDF, weights.highest_idf)
        prior = np.minimum(prior, highest * scale)
        is_modifier = looked_up(self.counts.keys, self._tables["modifiers"], bag.keys) > 0
        prior[is_modifier] *= weights.modifier
        prior[bag.are(flags.NEGATION)] = weights.negation_idf * scale
        return prior

    def idf(self, keys: Array) -> Array:
        """How rare terms are among the glosses, for when there is no corpus."""
        frequencies = looked_up(self.counts.keys, self._tables["frequencies"], keys)
        return self._rarity(frequencies)

    def _rarity(self, frequencies: Array) -> Array:
        """The inverse document frequency (IDF) of terms that have these frequencies."""
        return np.asarray(np.log(self._total / (frequencies + float(_SMOOTHING))))

    @cached_property
    def _total(self) -> int:
        """The number of glosses, raised above every smoothed frequency so that no IDF is zero."""
        return len(self.counts) + int(self._tables["frequencies"].max(initial=0)) + _SMOOTHING

    def columns(self, keys: Array) -> tuple[Array, int]:
        """Fixed columns for terms, and how many there are.

        Each of `terms` has its own. Any other term is hashed to a later column, and may share it.
        """
        listed = self.counts.keys
        places = places_in(listed, keys)
        hashed = len(listed) + keys % _HASHED_COLUMNS
        return np.where(places < 0, hashed, places), len(listed) + _HASHED_COLUMNS

    def spelling(self, key: int) -> str:
        """The term of a key, or nothing if no gloss has it."""
        place = int(places_in(self.counts.keys, np.array([key]))[0])
        return self.terms[place] if place >= 0 else ""

    def expansion(self, terms: Sequence[str], term_flags: Array, keys: Array) -> TermMatrix:
        """A unit gloss vector for each term, given with its flags and its key.

        A word of the taxonomy has its glosses. Any other has its trigrams, and the glosses of the
        word that it seems to be a typo for. A given name has only its trigrams. Numbers, codes,
        signs and stop words match only themselves.
        """
        listed = list(terms)
        entries_of = phrases_of(self.knowledge).entries_of
        is_name = term_flags & flags.GIVEN_NAME > 0
        is_alone = term_flags & (flags.NUMBER | flags.STOP_WORD) > 0
        words = np.where(is_name | is_alone, -1, entries_of(listed))
        # An unknown term has no word in the lexicon, is all letters, and is of a usual length.
        unlisted = places_of((words < 0) & ~is_alone).tolist()
        unknown = np.array([at for at in unlisted if is_spelt_out(listed[at])], np.int64)

        # Each term is read as itself, and a typo also as the word that was meant. A reading has
        # the row of its term, a key of its own, and one of the lexicon's `words` or -1.
        reading_rows = np.arange(len(keys))
        reading_keys = keys
        letters: Entries = reading_rows[:0], keys[:0], np.zeros(0)
        if len(unknown):
            # `letters` has the entries of the trigrams. `spelt` says whose each trigram is.
            spelt, grams = trigrams(picked(listed, unknown))
            letters = unknown[spelt], grams, TRIGRAM_WEIGHT / np.sqrt(np.bincount(spelt)[spelt])
            suspects = unknown[~is_name[unknown]]
            meant = self.mended(picked(listed, suspects))
            reading_rows = np.append(reading_rows, suspects[meant >= 0])
            meant = meant[meant >= 0]
            reading_keys = np.append(reading_keys, self.counts.keys[meant])
            words = np.append(words, entries_of(self.terms.take(meant)))

        # A term's vector sums its trigrams, and each reading's own key and defining terms.
        themselves = reading_rows, reading_keys, np.full(len(reading_rows), self.weights.own)
        defining = self._defining(words)
        table = defining.matrix
        definitions = by_row(table, reading_rows), defining.keys[table.indices], table.data
        rows, features, values = _joined([letters, themselves, definitions])
        all_keys = union([letters[1], reading_keys, defining.keys])
        vectors = summed(rows, places_in(all_keys, features), values, (len(keys), len(all_keys)))
        return TermMatrix(unit_rows(vectors, vectors.data), all_keys)

    def mended(self, unknown: Sequence[str]) -> Array:
        """For each word, the position in `terms` of one that it seems to be a typo for, or -1."""
        suspects = places_of(~self.are_used(unknown))
        typed = picked(unknown, suspects)
        targets = self._typo_targets
        # The targets are sorted commonest first, so an earlier one wins a tie.
        meant = words_meant(typed, targets, likely_edit, lambda place: len(targets) - place)
        terms = np.full(len(unknown), -1)
        terms[suspects[meant >= 0]] = self._tables["typo_terms"][meant[meant >= 0]]
        return terms

    def are_used(self, words: Sequence[str]) -> Array:
        """Whether a gloss or an example has each word.

        Such a word is no typo, even if it has no entry: `since` is not `sine`, nor `Steve` `stove`.
        """
        keys = Section(self._tables, "counts")["keys"]  # Not `counts`, which would import SciPy.
        return np.asarray(places_in(keys, keys_of(words)) >= 0)

    @cached_property
    def _typo_targets(self) -> Strings:
        """The spellings that a typo may stand for: see `_typo_tables`."""
        return Strings(Section(self._tables, "typo_targets"))

    def _defining(self, words: Array) -> TermMatrix:
        """The defining terms of some of the lexicon's words, as unit rows. That of -1 is empty."""
        senses = sense_weights(self.knowledge, words)
        if not senses.nnz:  # Most words that a corpus lacks are names and numbers.
            nothing = senses.indices.astype(np.int64)
            return TermMatrix(sparse(senses.data, nothing, senses.indptr, 0), nothing)
        weights = self.weights
        parents, related = self.links
        # A word reaches its senses, their parents and grandparents, and their related concepts.
        # Each of these four is `Entries` of words by concepts. Commoner senses weigh more.
        likely = owners(row_sizes(senses)), senses.indices, senses.data**weights.sense_power
        above = _followed(likely, parents, weights.parent)
        higher = _followed(above, parents, weights.grandparent / weights.parent)
        beside = _followed(likely, related, weights.related)
        rows, concepts, values = _joined([likely, above, higher, beside])
        near = summed(rows, concepts, values.astype(np.float32), (len(words), len(self.counts)))
        defining = _largest(near @ self._vectors, ENTRIES_KEPT)
        defining = unit_rows(defining, defining.data.astype(np.float64))
        return TermMatrix(defining, self.counts.keys).compact()


def _joined(parts: list[Entries]) -> Entries:
    rows, columns, values = map(np.concatenate, zip(*parts, strict=True))
    return rows, columns, values


def _followed(entries: Entries, links: Sparse, weight: float) -> Entries:
    """Move each entry from its concept to all those that `links` leads to, scaled by `weight`."""
    rows, concepts, values = entries
    ends, sizes = run_positions(links.indptr, concepts)
    return rows.repeat(sizes), links.indices[ends], weight * values.repeat(sizes) * links.data[ends]


def _largest(matrix: Sparse, count: int) -> Sparse:
    """Each row's `count` largest entries. Of equal ones, those in the first columns."""
    # First drop all below each row's `count`th value. That takes only a `sort`, which is far
    # quicker than the `argsort` that then breaks the ties.
    sort_keys = _by_row_and_falling_value(matrix)
    last_kept = np.minimum(matrix.indptr[:-1] + count, matrix.indptr[1:]) - 1
    cutoffs = np.sort(sort_keys)[by_row(matrix, last_kept)]
    matrix = kept_entries(matrix, sort_keys <= cutoffs)
    # A row is now too long only where values tie with its cutoff.
    matrix.sort_indices()
    order = _by_row_and_falling_value(matrix).argsort(kind="stable")
    ranks = order.argsort() - by_row(matrix, matrix.indptr[:-1])
    return kept_entries(matrix, ranks < count)


def _by_row_and_falling_value(matrix: Sparse) -> Array:
    """A key by which to sort the entries, which must be positive 32-bit floats."""
    rows = owners(row_sizes(matrix)).astype(np.int64)
    falling = ~matrix.data.view(np.uint32)  # Positive floats sort as their bits do.
    return np.asarray(rows << 32 | falling)


def _links(knowledge: KnowledgeBase) -> tuple[Sparse, Sparse]:
    """Each concept's parents, and its related concepts. The more it has, the less each counts."""
    count = knowledge.graph.concept_count

    def linked(sources: Array, targets: Array, power: float) -> Sparse:
        """A matrix of these links, in which each of a concept's n links weighs `1 / n**power`."""
        matrix = summed(sources, targets, np.ones(len(sources), np.float32), (count, count))
        sizes = by_row(matrix, np.diff(matrix.indptr)).astype(np.float32)
        return with_values(matrix, 1 / sizes**power)

    sources, targets = map(np.concatenate, zip(*map(knowledge.links, _RELATED), strict=True))
    return linked(*knowledge.graph.links(), 1), linked(sources, targets, 0.5)


def _tables(knowledge: KnowledgeBase) -> dict[str, Array]:
    """Read every gloss and example of a taxonomy, and count their terms."""
    lexicon = knowledge.lexicon()
    count = knowledge.graph.concept_count
    glosses = [[definition] for definition in knowledge.definitions or [""] * count]
    spellings = list(lexicon.spellings)
    words = owners(np.diff(lexicon.sense_starts))
    for word, concept in zip(words.tolist(), lexicon.concepts.tolist(), strict=True):
        glosses[concept].append(spellings[word])
    tokens = Reader(knowledge).read([*map(" ; ".join, glosses), *(knowledge.examples or ())])
    bag = tokens.bag()

    # A term's frequency is the number of glosses and examples that have it, plus its tag counts.
    is_stopped = bag.are(flags.STOP_WORD)
    entries = np.where(is_stopped, -1, phrases_of(knowledge).entries_of(bag.terms))
    # The total tag count of each of the lexicon's words, and a last 0 for the entry -1.
    tagged = np.append(np.diff(starts_of(lexicon.counts)[lexicon.sense_starts]), 0)
    frequencies = bag.frequencies() + TAG_WEIGHT * tagged[entries]
    dictionary = tokens.vocabulary.dictionary
    is_modifier = dictionary.flags[dictionary.find(bag.terms)] & flags.MODIFIER > 0
    is_modifier &= ~bag.are(flags.NUMBER | flags.STOP_WORD) & knowledge.is_wordnet

    # Stop words define nothing, and are left out of the counts. So is a term that is only spelt
    # like one, such as `get`, the lemma of `getting`.
    is_stopped[bag.among(english.STOP_WORDS - english.ALSO_NOUNS)] |= dictionary.is_english
    is_stopped |= bag.are(flags.GIVEN_NAME)  # Or `John` would be part of what a toilet is.
    counts = bag[:count].matrix  # The glosses, without the examples that follow them.
    counts = with_values(counts, counts.data.clip(max=255).astype(np.uint8))
    counts = kept_entries(counts, ~is_stopped[counts.indices])
    return {
        **section("counts", TermMatrix(counts, bag.keys).arrays()),
        **section("terms", pack_strings(bag.terms)),
        **_typo_tables(tokens, bag),
        "frequencies": frequencies.astype(np.int32),
        "modifiers": is_modifier,
    }


def _typo_tables(tokens: Tokens, bag: Bag) -> dict[str, Array]:
    """The spellings that a typo may stand for, and the term of each.

    `typo_targets` has the norms of the tokens, inflected or not, commonest first. `typo_terms` has
    the column of each one's term in the bag.
    """
    vocabulary = tokens.vocabulary
    # `norms` are the distinct norms, and `numbers` has each vocabulary row's place among them.
    numbers, _, norms = numbered([vocabulary.norms])
    uses = np.bincount(numbers[tokens.types], minlength=len(norms))
    terms = np.full(len(norms), -1, np.int32)  # Each spelling's column in the bag.
    rows = np.unique(tokens.types)[::-1]  # Backwards, so that a spelling's first row wins.
    terms[numbers[rows]] = places_in(bag.keys, vocabulary.keys[rows])
    # In a wordnet, leave out rare names: keep a norm if it is ever in lower case, or is often used.
    is_lower = vocabulary.flags[rows] & flags.CAPITALISED == 0
    is_usual = (np.bincount(numbers[rows], is_lower, len(norms)) > 0) | (uses >= _USES_OF_A_NAME)
    is_usual |= not tokens.reader.knowledge.is_wordnet
    targets = places_of(is_usual & (terms >= 0) & np.array(list(map(is_spelt_out, norms)), bool))
    kept = targets[np.argsort(-uses[targets], kind="stable")]
    return section("typo_targets", pack_strings(picked(norms, kept))) | {"typo_terms": terms[kept]}
