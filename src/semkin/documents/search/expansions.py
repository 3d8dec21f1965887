"""Query expansion: the terms that each word of a query looks for, and their weights.

A word looks for its own term, and for those of its *relatives*, such as synonyms, and of its other
spellings. A typo looks for the word that was meant. Each distinct word is a row of the reader's
vocabulary, and is expanded once into numbered lists of `Entry`. A query's token then has a few
*slots*, which hold only the numbers of its lists. An `Entry` is a term to look for, with its weight
and its role in ranking.

A word's other *readings* are the other words with its spelling, as `US` for `us`. A *content* word
is one that is enough to make a hit. `Runs` has the terms' weights, and makes a term of what the
index has no postings for: words in a row, or a stop word. A *plain* search is bare BM25, in which a
word looks only for its own term. The term -1 stands for one that the corpus lacks, and weighs 0.

An entry's *role* is `TYPED` for the query's own word, `RELATED` for a relative, and `MINOR` for a
term that adds to a hit's score but makes no hit. Its *link* says how the word led to the term.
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
"""The share of its weight that a term has when a stop word stands for it, as `us` for `US`."""
_NO_SYNONYMS = flags.GIVEN_NAME | flags.SIGN | flags.PUNCTUATION
_MAY_HAVE_TWO_READINGS = (
    flags.ACRONYM | flags.AMBIGUOUS | flags.STOP_WORD | flags.IGNORED | flags.NEGATION
)
_IS_LISTED = flags.KNOWN | flags.NUMBER | _NO_SYNONYMS
"""A word with any of these flags is not taken for unknown, and so is never corrected."""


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
        """For each of these rows, the numbers of its `SLOTS` lists.

        Only `OF_WORD` and `FURTHER` are filled, since the others depend on the query.
        """
        if len(self.words) < len(self.vocabulary):
            self._add_rows(slice(len(self.words), len(self.vocabulary)))
        return self._slots.values.reshape(-1, SLOTS).take(rows, axis=0)

    def _add_rows(self, rows: slice) -> None:
        """Expand the words that the vocabulary has gained."""
        words = query_words(self._index, self.vocabulary, rows, not self._is_plain)
        self.words += words
        self.are_content.extend([word.is_content for word in words])
        slots = np.zeros((len(words), SLOTS), np.int32)  # The list 0 is `EMPTY`.
        if not self._is_plain:
            self._find_in_lexicon(words, rows)
            further = self._further_entries(words, rows)
            for place, entries in further.items():
                slots[place, FURTHER] = self.lists.add(entries)
            # An unknown word is tried as a typo only if it has no other reading or spelling.
            unmatched = [word for place, word in enumerate(words) if not further.get(place)]
            unknown = list(filter(_is_unknown, unmatched))
            correct_typos(unknown, self._index, self.vocabulary.dictionary)

        # Fill `OF_WORD`. A word that is no content word gets the term -1, and so an empty list.
        terms = np.array([word.term if word.is_content else -1 for word in words], np.int32)
        lexicon_words = [word.lexicon_word for word in words]
        new = self.expanded(terms, self.runs.weights.take(terms), lexicon_words)
        for place, word in enumerate(words):
            if word.correction:
                self.typos.add(rows.start + place)
                # Its first entry is the word that was meant. Mark that as found through a typo.
                first_entry = new.ends[place - 1] if place else 0
                new.links[first_entry] = TYPO
        slots[:, OF_WORD] = self.lists.add_many(new)
        self._slots.extend(slots.ravel())

    def _find_in_lexicon(self, words: list[QueryWord], rows: slice) -> None:
        """Set the `lexicon_word` of each word whose relatives count."""
        relative_stems = relative_stems_of(self._index.knowledge)
        lexicon_words = relative_stems.lexicon_words(self.vocabulary, rows)
        for word, lexicon_word in zip(words, lexicon_words, strict=True):
            if word.is_content and not word.flags & _NO_SYNONYMS:
                word.lexicon_word = lexicon_word

    def expanded(self, terms: Array, most_weights: Array, lexicon_words: list[int]) -> NewEntries:
        """The entries of some words: each one's own term, and the terms of its relatives.

        Args:
            terms: Each word's term in the corpus, or -1.
            most_weights: The most that a relative's term may weigh for each word, or 0 for no
                limit.
            lexicon_words: Each word's position in the lexicon, or -1.
        """
        relatives = NO_RELATIVES
        if self._relative_weight:
            relatives = relative_stems_of(self._index.knowledge).relatives
        else:
            lexicon_words = [-1] * len(terms)
        new = room_for_entries(len(terms), relatives.most + 1)
        expand_words(
            self._index.words.words.table,
            self._index.words.term_of_stem,
            self.runs.weights,
            relatives,
            self._relative_weight,
            terms,
            most_weights,
            np.array(lexicon_words, np.int32),
            new,
            steps=60 * len(terms),
        )
        return new

    def _further_entries(self, words: list[QueryWord], rows: slice) -> dict[int, list[Entry]]:
        """The other readings and the other spellings of some words, by their places."""
        # A word's *seam* is where it may also be written with a space, or 0 if nowhere.
        seams = self.vocabulary.dictionary.seams.take(self.vocabulary.forms[rows]).tolist()
        further: dict[int, list[Entry]] = {}
        may_be_compounds = []
        for place, word in enumerate(words):
            if word.flags & _MAY_HAVE_TWO_READINGS:
                further[place] = self._other_readings(word)
            if seams[place] or _is_unknown(word):
                may_be_compounds.append(place)
        norms = [words[place].norm for place in may_be_compounds]
        for position, terms in self.respellings.of_words(norms):
            place = may_be_compounds[position]
            entries = self.respellings.entries(terms, [words[place].term])
            further.setdefault(place, []).extend(entries)
        return further

    def _other_readings(self, word: QueryWord) -> list[Entry]:
        """The corpus's terms that are spelt as this word is: `US` for `us`, `aid` for `AIDS`."""
        terms = self._terms_of_norm(word)
        # `MINOR_WORDS`, such as `can` in `can opener`, are no content words but still add to a
        # score. So they keep all these terms, and any other word only the other content terms.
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
        """The terms as which the corpus has read words with this word's norm."""
        corpus_words = self._index.words
        return corpus_words.terms_of_norm(corpus_words.words.find(word.norm))

    def literal(self, row: int) -> int:
        """The number of a new list with only a row's own term, even if that is a stop word."""
        word = self.words[row]
        if word.flags & flags.PUNCTUATION:
            return EMPTY
        is_as_typed = word.term >= 0 and not word.correction
        own_terms = [word.term] if is_as_typed else self._terms_of_norm(word)
        # `Runs` gives a stop word a term with postings, and leaves any other term as it is.
        terms = [self.runs.term([term]) for term in own_terms]
        return self.lists.add([Entry(term, self.runs.weight(term), TYPED) for term in terms])


def _is_unknown(word: QueryWord) -> bool:
    """Whether a content word is in neither the dictionary nor the taxonomy."""
    return word.is_content and word.lexicon_word < 0 and not word.flags & _IS_LISTED
