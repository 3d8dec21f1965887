"""The corpus's other spellings of a query's compounds: `smart watch` for `smartwatch`, and back.

The index keeps a compound's parts apart, so that each can be searched for. So a query must look for
every spelling that the corpus has. A word is cut at each place where both halves are words of the
corpus, and neighbours are joined where the whole is one. `text/compounds.py` says whether the two
spellings mean the same. A *code* has digits, as `KX-TS108W` does, and may be cut anywhere.

A *word* of the corpus is a string that it has as a norm or as a stem, and a *term* is what is
scored: a stem, or a stop word. Each has its own numbers, with -1 for one that the corpus lacks.
`Runs` makes one new term of several in a row, such as `smart watch`. An `Entry` is a term to look
for, with its weight. The *vocabulary* is that of the queries.
"""

import numpy as np

from semkin.documents.search.entry_lists import SPELLING, Entry
from semkin.documents.search.lookups import find_compounds
from semkin.documents.search.runs import Runs
from semkin.engine.arrays import Array
from semkin.engine.kernels.indexing import STOP_WORD
from semkin.engine.kernels.ranking import RESPELT
from semkin.engine.storage.strings import GrowingStrings
from semkin.text import flags
from semkin.text.compounds import LONGEST_COMPOUND, is_same_when_closed
from semkin.text.stems import stems
from semkin.text.tokens import Tokens
from semkin.text.vocabulary import Vocabulary

SPELLING_WEIGHT = 0.9
"""Of another spelling, against the one that was typed."""
_SHORTEST_CODE_IN_THREE_PARTS = 7
_SHORTEST_COMPOUND = 3
_SHORTEST_PART = 3
_LONGEST_BEFORE_A_SHORT_PART = 4
"""A last part of one or two letters may only follow a part this short: `USB-C`, `wi-fi`."""


class Respellings:
    """Finds other spellings of one vocabulary's words, each as a list of the corpus's terms."""

    def __init__(self, runs: Runs, vocabulary: Vocabulary) -> None:
        self._runs = runs
        self._words = runs.index.words
        """The corpus's words and terms. Its own `words` is the table of the words' strings."""
        self._vocabulary = vocabulary
        self._dictionary = vocabulary.dictionary
        self._stems = GrowingStrings()
        """The stem of each row of the vocabulary, packed for the kernel."""

    def compounds_in(self, tokens: Tokens, are_content: Array) -> list[tuple[int, int]]:
        """The first and the last token of each stretch that the corpus may spell otherwise.

        `are_content` says which rows of the vocabulary are content words.
        """
        vocabulary = self._vocabulary
        if len(self._stems) < len(vocabulary):
            self._stems.extend(vocabulary.stems[len(self._stems) :])
        # The tokens that may make a compound with the next one.
        firsts = np.empty(len(tokens), np.int64)
        count = find_compounds(
            self._words.words.table,
            vocabulary.encoded_norms,
            self._stems.values,
            are_content,
            tokens.types,
            tokens.marks,
            firsts,
            steps=40 * len(firsts),
        )
        marks = tokens.marks.data
        spans = {}  # The last token of each stretch, by its first
        for first in firsts[:count].tolist():
            spans[first] = last = first + 1
            # A code may have more parts. So if no space parts these two, widen the stretch both
            # ways up to a space, and keep that too unless it is all letters. A token is `ATTACHED`
            # if no space stands before it.
            while marks[first + 1] & marks[first] & flags.ATTACHED:
                first -= 1
            while marks[last] & marks[last + 1] & flags.ATTACHED:
                last += 1
            if last > first + 1 and not "".join(tokens.norms(slice(first, last + 1))).isalpha():
                spans[first] = last
        return list(spans.items())

    def of_words(self, norms: list[str]) -> list[tuple[int, list[int]]]:
        """The ways in which the corpus may write some words apart.

        Each way is the word's place in `norms`, and the terms of its parts.
        """
        places = [
            place
            for place, norm in enumerate(norms)
            if _SHORTEST_COMPOUND <= len(norm) <= LONGEST_COMPOUND
        ]
        if not places:
            return []
        words = self._words.words
        ways = []
        # `halves` has a row for each cut into two words: which string was cut, and those words.
        for position, first_word, last_word in words.halves([norms[at] for at in places]).tolist():
            place = places[position]
            first = words[first_word]
            last = words[last_word]
            # A letter or two after a long part is taken for a mere ending, except in a code.
            is_ending = len(last) < _SHORTEST_PART and len(first) > _LONGEST_BEFORE_A_SHORT_PART
            if is_ending and norms[place].isalpha():
                continue
            terms = self._terms_of_words([first_word, last_word], last)
            # Without a dictionary to tell, a stop word is no part: `erhalten` is not `er halten`.
            if not self._dictionary.is_english and any(map(self._is_stop_word, terms)):
                continue
            if is_same_when_closed(first, last, self._dictionary):
                ways.append((place, terms))
        for place in places:
            if not norms[place].isalpha():
                ways += [(place, terms) for terms in self._in_three_parts(norms[place])]
        return ways

    def of_code(self, code: str) -> list[list[int]]:
        """The terms of each way in which the corpus may write a code, in up to three parts."""
        if len(code) > LONGEST_COMPOUND:
            return []
        words = self._words.words
        ways = [self.terms_of([code])] if code in words else []
        for _, first, last in words.halves([code]).tolist():
            ways.append(self._terms_of_words([first, last], words[last]))
        return ways + self._in_three_parts(code)

    def _in_three_parts(self, code: str) -> list[list[int]]:
        """The terms of each way to cut a code into three words of the corpus."""
        if len(code) < _SHORTEST_CODE_IN_THREE_PARTS:
            return []
        words = self._words.words
        # Find each start of the code that is a word, and then cut what follows it in two.
        seams = range(2, len(code) - 1)
        firsts = words.find_each([code[:seam] for seam in seams])
        openings = [(seam, first) for seam, first in zip(seams, firsts, strict=True) if first >= 0]
        rests = [code[seam:] for seam, _ in openings]
        return [
            self._terms_of_words([openings[place][1], middle, last], words[last])
            for place, middle, last in words.halves(rests).tolist()
        ]

    def terms_of(self, norms: list[str]) -> list[int]:
        """The term of each of some words that were not read from a query, or -1."""
        return self._terms_of_words(self._words.words.find_each(norms), norms[-1])

    def _terms_of_words(self, words: list[int], last: str) -> list[int]:
        """The term of each of some words, or -1.

        If only the last word has none, the stem of its spelling `last` is tried.
        """
        # The table ends in a spare -1, so the word -1 gets the term -1.
        terms = list(map(self._words.term_of_norm.item, words))
        if terms[-1] < 0 and -1 not in terms[:-1]:
            last_stem = stems([last], self._dictionary.language)
            terms[-1:] = self._words.terms_of(last_stem, are_stopped=[False])
        return terms

    def _is_stop_word(self, term: int) -> bool:
        return term >= 0 and bool(self._words.kind_of_term.item(term) == STOP_WORD)

    def entries(self, terms: list[int], typed: list[int]) -> list[Entry]:
        """A list of the one entry for another spelling, or none if no text has `terms` in a row.

        The entry weighs as much as the terms that were `typed`. If the corpus lacks one of those,
        the other spelling's own weight is added.
        """
        # Refuse stop words alone: `if i` is no spelling of `IFI`, and every text would have to be
        # searched for it.
        if terms == typed or all(map(self._is_stop_word, terms)):
            return []
        term = self._runs.term(terms)
        if term < 0 or term in typed:
            return []
        weight = sum(self._runs.weight(typed_term) for typed_term in typed if typed_term >= 0)
        if min(typed) < 0:
            weight += self._runs.weight(term)
        return [Entry(term, SPELLING_WEIGHT * weight, role=RESPELT, link=SPELLING)]
