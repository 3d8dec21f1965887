"""Query expansion: the terms that each word of a query looks for, and their weights.

A word looks for its own term, for those of its synonyms and other spellings, or, if it is a typo,
for that of the word that was meant. Each distinct word is a *row* of the reader's vocabulary, and
is expanded once into a numbered list of `Entry`. Queries then hold only the lists' numbers.
"""

import math
from itertools import count

import numpy as np

from semkin.documents.search.corpus_words import MINOR_WORDS
from semkin.documents.search.entry_lists import (
    EMPTY,
    TYPO,
    Entry,
    EntryLists,
    room_for_entries,
)
from semkin.documents.search.lookups import IRREGULAR, LEVELS, STRONG, NewEntries, expand_words
from semkin.documents.search.relative_stems import NO_RELATIVES, RelativeStems
from semkin.documents.search.respellings import SPELLING_WEIGHT, Respellings
from semkin.documents.search.runs import Runs
from semkin.engine.arrays import Array, GrowingArray
from semkin.engine.forks import cached_property
from semkin.engine.kernels.indexing import CONTENT
from semkin.engine.kernels.ranking import MINOR, RELATED, RESPELT, TYPED
from semkin.text import flags, relatives
from semkin.text.typos import any_edit, words_meant
from semkin.text.vocabulary import Vocabulary

MINOR_WEIGHT = 0.5
_LONGEST_ACRONYM = 6
_NO_SYNONYMS = flags.GIVEN_NAME | flags.SIGN | flags.PUNCTUATION
_MAY_HAVE_TWO_READINGS = flags.ACRONYM | flags.AMBIGUOUS | flags.STOP_WORD | flags.IGNORED
_IS_LISTED = flags.KNOWN | flags.NUMBER | _NO_SYNONYMS


class Expansions:
    """The expansions of the words of one vocabulary, which grow as queries bring new words."""

    def __init__(self, runs: Runs, vocabulary: Vocabulary) -> None:
        self.runs = runs
        self.vocabulary = vocabulary
        self.lists = EntryLists()
        self.respellings = Respellings(runs, vocabulary)
        self.corrections: dict[int, str] = {}
        """For the row of a typo, the word that it was taken for."""
        self.terms: list[int] = []
        """Each row's own term, or that of the word that was meant, or -1."""
        self.are_content = GrowingArray(np.uint8)
        """Whether each row is enough to make a hit."""
        self.further_lists: dict[int, int] = {}
        """For the few rows that have other readings or other spellings, the list of those."""
        self._index = runs.index
        self._words = runs.index.words
        self._is_plain = runs.parameters.is_plain
        self._relative_weight = runs.parameters.relative_weight
        self._lexicon_words: list[int] = []
        """Each row's word in the lexicon, if its relatives count, or else -1."""
        self._new_typos: list[int] = []
        self._for_short_queries: dict[tuple[int, ...], int] = {}

    @cached_property
    def _relatives(self) -> RelativeStems:
        knowledge = self._index.knowledge
        return knowledge.remembered(RelativeStems, lambda: RelativeStems(knowledge))

    def is_content(self, row: int) -> bool:
        return bool(self.are_content.values.item(row))

    def usual(self, vocabulary: Vocabulary, rows: slice) -> Array:
        """Expand new rows, and give the number of the list that each looks for outside quotes."""
        stopped = self._index.stopped
        bits = vocabulary.flags[rows].tolist()
        self.terms += self._words.terms_of(
            vocabulary.stems[rows], [own & stopped > 0 for own in bits]
        )
        minor = () if self._is_plain else MINOR_WORDS
        is_content = [
            not own & (stopped | flags.PUNCTUATION) and norm not in minor
            for own, norm in zip(bits, vocabulary.norms[rows], strict=True)
        ]
        self.are_content.extend(is_content)
        if self._is_plain:
            self._lexicon_words += [-1] * len(bits)
        else:
            words = self._relatives.lexicon_words(vocabulary, rows)
            for word, counts, own in zip(words, is_content, bits, strict=True):
                self._lexicon_words.append(word if counts and not own & _NO_SYNONYMS else -1)
            self._add_further_lists(rows, bits, is_content)
        own_terms = [
            term if counts else -1
            for term, counts in zip(self.terms[rows], is_content, strict=True)
        ]
        found = self._expanded(np.array(own_terms, np.int32), None, self._lexicon_words[rows])
        for row in self._new_typos:
            first_entry = found.ends[row - rows.start - 1] if row > rows.start else 0
            found.links[first_entry] = TYPO
        self._new_typos.clear()
        return self.lists.add_many(found)

    def _expanded(self, terms: Array, weights: Array | None, entries: list[int]) -> NewEntries:
        """The entries of words that have these terms and are these words of the lexicon."""
        table = self._relatives if self._relative_weight else NO_RELATIVES
        found = room_for_entries(len(terms), table.most + 1)
        expand_words(
            self._words.words.table,
            self._words.term_of_stem,
            self.runs.weights,
            table.table,
            table.stems,
            float(self._relative_weight),
            terms,
            self.runs.weights[terms] if weights is None else weights,
            np.array(entries if table.most else [-1] * len(terms), np.int32),
            found,
            steps=60 * len(terms),
        )
        return found

    def _add_further_lists(self, rows: slice, bits: list[int], is_content: list[bool]) -> None:
        """Find the other readings, the other spellings and the typos among some rows."""
        vocabulary = self.vocabulary
        seams = vocabulary.dictionary.seams[vocabulary.forms[rows]].tolist()
        further: dict[int, list[Entry]] = {}
        closed = []
        unknown = []
        for row, own, seam, counts in zip(count(rows.start), bits, seams, is_content):
            if own & (_MAY_HAVE_TWO_READINGS | flags.NEGATION):
                further[row] = self._other_readings(row, self.terms[row])
            is_unknown = counts and self._lexicon_words[row] < 0 and not own & _IS_LISTED
            if is_unknown or seam:
                closed.append(row)
            if is_unknown:
                unknown.append(row)
        for row, terms in self.respellings.of_words(closed):
            further.setdefault(row, []).extend(self.respellings.entries(terms, [self.terms[row]]))
        for row, entries in further.items():
            if entries:
                self.further_lists[row] = self.lists.add(entries)
        self._correct_typos([row for row in unknown if row not in self.further_lists])

    def _other_readings(self, row: int, own: int) -> list[Entry]:
        """The corpus's terms that are spelt as this word is: `US` for `us`, `aid` for `AIDS`."""
        terms = self._terms_of_norm(row)
        is_content = self.is_content(row)
        if self.vocabulary.norms[row] not in MINOR_WORDS:
            terms = [t for t in terms if t != own and self._words.kind_of_term[t] == CONTENT]
            if not is_content:  # Only in a corpus that mostly writes it so.
                frequencies = self._index.frequencies
                terms = [t for t in terms if own < 0 or frequencies[t] >= frequencies[own]]
        share = self._relative_weight if is_content else MINOR_WEIGHT
        role = RELATED if is_content else MINOR
        return [Entry(term, share * self.runs.weight(term), role) for term in terms]

    def _terms_of_norm(self, row: int) -> list[int]:
        return self._words.terms_of_norm(self._words.words.find(self.vocabulary.norms[row]))

    def _correct_typos(self, unknown: list[int]) -> None:
        """Give each typo among some rows the term and the lexicon's word that were meant."""
        vocabulary = self.vocabulary
        words = self._words
        rows = [row for row in unknown if not _is_code(vocabulary.spellings[row])]
        if not rows:
            return
        term_of_norm = words.term_of_norm.data
        frequencies = self._index.frequencies.data
        numbers = words.words.find_each([vocabulary.norms[row] for row in rows])
        rows = [row for row, word in zip(rows, numbers, strict=True) if term_of_norm[word] < 0]
        if not rows:
            return

        def uses(word: int) -> int:
            return frequencies[term_of_norm[word]] if term_of_norm[word] >= 0 else 0

        typed = [vocabulary.norms[row] for row in rows]
        meant = words_meant(typed, words.words, any_edit, uses, allows_two_edits=True)
        for row, word in zip(rows, meant.tolist(), strict=True):
            term = term_of_norm[word]
            if term >= 0 and self.terms[row] in (-1, term) and words.kind_of_term[term] == CONTENT:
                norm = self.corrections[row] = words.words[word]
                dictionary = vocabulary.dictionary
                form = dictionary.forms.find(norm)
                lemma = dictionary.forms[int(dictionary.lemmas[form])] if form >= 0 else norm
                self.terms[row] = term
                self._lexicon_words[row] = self._index.knowledge.lexicon().keys.find(lemma)
                self._new_typos.append(row)

    def literal(self, row: int) -> int:
        """What a word looks for if only its own term will do, be that a stop word."""
        if self.vocabulary.flags[row] & flags.PUNCTUATION:
            return EMPTY
        own = self.terms[row]
        is_typed = own >= 0 and row not in self.corrections
        terms = (
            self.runs.term([term]) for term in ([own] if is_typed else self._terms_of_norm(row))
        )
        return self.lists.add([Entry(term, self.runs.weight(term), TYPED) for term in terms])

    def for_short_queries(self, rows: tuple[int, ...], phrase: int = -1) -> int:
        """What a word, or a phrase of the lexicon, also looks for in a short query.

        That is `high blood pressure` for `hypertension` and the reverse, and `mouse` for `mice`
        as much as another spelling. In long queries these cost much and rank no better.
        """
        if rows not in self._for_short_queries:
            own = [self.terms[row] for row in rows if self.is_content(row)]
            most = sum(self.runs.weight(term) for term in own if term >= 0) or math.inf
            found = self._related_phrases(
                phrase if phrase >= 0 else self._lexicon_words[rows[0]], most
            )
            if phrase >= 0:
                related = self._expanded(np.array([-1], np.int32), np.array([most]), [phrase])
                singles = self.lists[int(self.lists.add_many(related)[0])]
                found += [entry for entry in singles if entry.term not in own]
            else:
                usual = self.lists[self.vocabulary.column(self.usual)[rows[0]]]
                for entry in usual:
                    if entry.role == RESPELT and entry.link == IRREGULAR:
                        rest = SPELLING_WEIGHT / self._relative_weight - 1
                        found.append(entry._replace(weight=rest * entry.weight))
            self._for_short_queries[rows] = self.lists.add(found)
        return self._for_short_queries[rows]

    def _related_phrases(self, entry: int, most: float) -> list[Entry]:
        """The phrases of the corpus that are close in meaning to one of the lexicon's words."""
        if entry < 0 or not self._relative_weight:
            return []
        knowledge = self._index.knowledge
        found = relatives.relatives_of(knowledge, np.array([entry]), STRONG / LEVELS)
        names = knowledge.lexicon().keys.take(found.entries)
        related = []
        for name, strength, link in zip(
            names, found.strengths.tolist(), found.links.tolist(), strict=True
        ):
            if (
                " " in name
                and (term := self.runs.term(self.respellings.terms_of(name.split()))) >= 0
            ):
                weight = self._relative_weight * strength * min(self.runs.weight(term), most)
                related.append(Entry(term, weight, RELATED, link))
        return related


def _is_code(word: str) -> bool:
    """Whether its capitals mark a word as a code, as in `mRNA` and `TFRC`. That is no typo."""
    return not (word[1:].islower() or (word.isupper() and len(word) > _LONGEST_ACRONYM))
