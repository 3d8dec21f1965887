"""Query expansion: the terms that each word of a query looks for, and their weights.

A word looks for its own term, for those of its synonyms and other spellings, or, if it is a typo,
for that of the word that was meant. Each distinct word is a *row* of the reader's vocabulary, and
is expanded once into numbered lists of `Entry`. Queries then hold only the lists' numbers.
"""

import numpy as np

from semkin.documents.search.corpus_words import MINOR_WORDS
from semkin.documents.search.entry_lists import EMPTY, TYPO, Entry, EntryLists, room_for_entries
from semkin.documents.search.lookups import NewEntries, expand_words
from semkin.documents.search.query_words import QueryWord, correct_typos, query_words
from semkin.documents.search.relative_stems import NO_RELATIVES, relative_stems_of
from semkin.documents.search.respellings import Respellings
from semkin.documents.search.runs import Runs
from semkin.engine.arrays import Array, GrowingArray
from semkin.engine.kernels.indexing import CONTENT
from semkin.engine.kernels.ranking import MINOR, RELATED, TYPED
from semkin.text import flags
from semkin.text.vocabulary import Vocabulary

# Each token of a query has a slot for a list of each of these kinds.
OF_WORD = 0
"""Its own term, and those of its relatives."""
FURTHER = 1
"""Its other readings and its other spellings."""
IF_SHORT = 2
"""What it looks for only in a short query."""
OF_PHRASE = 3
"""The relatives of a phrase that starts with it."""
OF_COMPOUND = 4
"""The other spellings of a compound that starts with it."""
SLOTS = 5

MINOR_WEIGHT = 0.5
_NO_SYNONYMS = flags.GIVEN_NAME | flags.SIGN | flags.PUNCTUATION
_MAY_HAVE_TWO_READINGS = (
    flags.ACRONYM | flags.AMBIGUOUS | flags.STOP_WORD | flags.IGNORED | flags.NEGATION
)
_IS_LISTED = flags.KNOWN | flags.NUMBER | _NO_SYNONYMS


class Expansions:
    """The expansions of the words of one vocabulary, which grow as queries bring new words."""

    def __init__(self, runs: Runs, vocabulary: Vocabulary) -> None:
        self.runs = runs
        self.vocabulary = vocabulary
        self.lists = EntryLists()
        self.respellings = Respellings(runs, vocabulary)
        self.words: list[QueryWord] = []
        """One for each row."""
        self.are_content = GrowingArray(np.uint8)
        """Each word's `is_content`, for kernels."""
        self.typos: set[int] = set()
        """The rows that have a correction."""
        self._slots = GrowingArray(np.int32)
        self._index = runs.index
        self._is_plain = runs.parameters.is_plain
        self._relative_weight = float(runs.parameters.relative_weight)

    def slots_of(self, rows: Array) -> Array:
        """A row of `SLOTS` lists for each of some rows, with those that need no context filled."""
        if len(self.words) < len(self.vocabulary):
            self._add_rows(slice(len(self.words), len(self.vocabulary)))
        return self._slots.values.reshape(-1, SLOTS).take(rows, axis=0)

    def _add_rows(self, rows: slice) -> None:
        words = query_words(self._index, self.vocabulary, rows, not self._is_plain)
        self.words += words
        self.are_content.extend([word.is_content for word in words])
        slots = np.zeros((len(words), SLOTS), np.int32)
        if not self._is_plain:
            self._find_in_lexicon(words, rows)
            further = self._further_entries(words, rows)
            for place, entries in further.items():
                slots[place, FURTHER] = self.lists.add(entries)
            unknown = [word for place, word in enumerate(words) if not further.get(place)]
            correct_typos(
                list(filter(_is_unknown, unknown)), self._index, self.vocabulary.dictionary
            )

        terms = np.array([word.term if word.is_content else -1 for word in words], np.int32)
        lexicon_words = [word.lexicon_word for word in words]
        found = self.expanded(terms, self.runs.weights.take(terms), lexicon_words)
        for place, word in enumerate(words):
            if word.correction:
                self.typos.add(rows.start + place)
                own_entry = found.ends[place - 1] if place else 0
                found.links[own_entry] = TYPO
        slots[:, OF_WORD] = self.lists.add_many(found)
        self._slots.extend(slots.ravel())

    def _find_in_lexicon(self, words: list[QueryWord], rows: slice) -> None:
        found = relative_stems_of(self._index.knowledge).lexicon_words(self.vocabulary, rows)
        for word, lexicon_word in zip(words, found, strict=True):
            if word.is_content and not word.flags & _NO_SYNONYMS:
                word.lexicon_word = lexicon_word

    def expanded(self, terms: Array, most_weights: Array, lexicon_words: list[int]) -> NewEntries:
        """The entries of words that have these terms and are these words of the lexicon.

        No relative of a word weighs more than its value in `most_weights`, unless that is 0.
        """
        relatives = NO_RELATIVES
        if self._relative_weight:
            relatives = relative_stems_of(self._index.knowledge).relatives
        else:
            lexicon_words = [-1] * len(terms)
        found = room_for_entries(len(terms), relatives.most + 1)
        expand_words(
            self._index.words.words.table,
            self._index.words.term_of_stem,
            self.runs.weights,
            relatives,
            self._relative_weight,
            terms,
            most_weights,
            np.array(lexicon_words, np.int32),
            found,
            steps=60 * len(terms),
        )
        return found

    def _further_entries(self, words: list[QueryWord], rows: slice) -> dict[int, list[Entry]]:
        """The other readings and the other spellings of some words, by their places."""
        seams = self.vocabulary.dictionary.seams.take(self.vocabulary.forms[rows]).tolist()
        further: dict[int, list[Entry]] = {}
        closed = []
        for place, word in enumerate(words):
            if word.flags & _MAY_HAVE_TWO_READINGS:
                further[place] = self._other_readings(word)
            if seams[place] or _is_unknown(word):
                closed.append(place)
        for position, terms in self.respellings.of_words([words[place].norm for place in closed]):
            place = closed[position]
            entries = self.respellings.entries(terms, [words[place].term])
            further.setdefault(place, []).extend(entries)
        return further

    def _other_readings(self, word: QueryWord) -> list[Entry]:
        """The corpus's terms that are spelt as this word is: `US` for `us`, `aid` for `AIDS`."""
        terms = self._terms_of_norm(word)
        if word.norm not in MINOR_WORDS:
            kinds = self._index.words.kind_of_term
            terms = [term for term in terms if term != word.term and kinds[term] == CONTENT]
            # A stop word stands for another word only in a corpus that mostly writes it so.
            if not word.is_content and word.term >= 0:
                frequencies = self._index.frequencies
                terms = [term for term in terms if frequencies[term] >= frequencies[word.term]]
        share = self._relative_weight if word.is_content else MINOR_WEIGHT
        role = RELATED if word.is_content else MINOR
        return [Entry(term, share * self.runs.weight(term), role) for term in terms]

    def _terms_of_norm(self, word: QueryWord) -> list[int]:
        corpus_words = self._index.words
        return corpus_words.terms_of_norm(corpus_words.words.find(word.norm))

    def literal(self, row: int) -> int:
        """The list that a word looks for if only its own term will do, be that a stop word."""
        word = self.words[row]
        if word.flags & flags.PUNCTUATION:
            return EMPTY
        is_as_typed = word.term >= 0 and not word.correction
        own_terms = [word.term] if is_as_typed else self._terms_of_norm(word)
        terms = [self.runs.term([term]) for term in own_terms]
        return self.lists.add([Entry(term, self.runs.weight(term), TYPED) for term in terms])


def _is_unknown(word: QueryWord) -> bool:
    """Whether neither the dictionary nor the taxonomy has a word that could make a hit."""
    return word.is_content and word.lexicon_word < 0 and not word.flags & _IS_LISTED
