"""Telling a copy from a variant: a text that scores as a duplicate, yet says something else.

A score is a sum over all words, so it hardly moves with the one word that makes another record.
The texts of each close pair are therefore read again, and compared by the facts in `Details`: what
they negate, what follows `from` and `to`, and their numbers. Short texts, or *records*, must also
agree in their words. docs/duplicates.md has examples of each rule.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, distinct, owners, places_of, run_positions
from semkin.engine.storage.strings import picked
from semkin.engine.term_matrix import (
    Sparse,
    TermMatrix,
    first_places,
    kept_entries,
    places_in,
    representatives,
    row_sums,
    rows_of,
)
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.text import flags
from semkin.text.bags import Bag, count_matrix, word_places
from semkin.text.english import DETERMINERS, QUESTION_WORDS
from semkin.text.reader import Reader
from semkin.text.tokens import Tokens
from semkin.text.vocabulary import Vocabulary
from semkin.text.wordings import MIXER, sequence_hashes
from semkin.verbs.run import Run

LONGEST_RECORD = 400
"""In characters. A longer text with another name or wording is still the same letter or story."""

# Stop words that change a record when one stands in the place of another: `who` and `when`.
_TELLING_STOP_WORDS = QUESTION_WORDS | {"to", "from", "he", "him", "his", "she", "her"}
# A *qualifier* makes another record just by being added: a negation, an adjective or adverb, a lone
# letter, or a word with a digit. So do these sizes and models, which are no adjectives in WordNet.
_QUALIFIERS = frozenset({"max", "xs", "xl", "xxl", "xxxl"})
_LETTER_OR_FIGURE = re.compile(r"^\w$|\d")

# A word's *cue* says how it bears on the words after it. Any cue but `_PLAIN` starts a new phrase:
# an origin after `from`, a destination after `to`, an id after `reference`, and one of no special
# kind after most other stop words. `_PLAIN` must be 0.
_PLAIN, _FROM, _TO, _ENDS_PHRASE, _NAMES_A_REFERENCE = range(5)
_CUES = {
    "from": _FROM,
    **dict.fromkeys(("to", "into", "onto"), _TO),
    **dict.fromkeys(("of", *DETERMINERS), _PLAIN),
    **dict.fromkeys(("reference", "ref", "id", "ticket"), _NAMES_A_REFERENCE),
}


class Details(NamedTuple):
    """What some texts say. Each matrix counts some of the words of `terms`, in the same columns."""

    terms: Bag
    negated: TermMatrix
    origins: TermMatrix
    """What follows `from`."""
    destinations: TermMatrix
    """What follows `to`."""
    amounts: TermMatrix
    """Numbers with the words beside them, except those that follow a word such as `reference`."""
    figures: Array
    """For each text, a hash of its words with digits."""
    figures_in_order: Array
    """Likewise, but changing with their order."""
    lengths: Array
    """In characters."""

    @classmethod
    def read(cls, reader: Reader, texts: Sequence[str], workers: int | None) -> "Details":
        parts = list(map(_details, reader.batches(texts, workers)))
        return cls(
            terms=Bag.joined([part.terms for part in parts]),
            negated=TermMatrix.stacked([part.negated for part in parts]),
            origins=TermMatrix.stacked([part.origins for part in parts]),
            destinations=TermMatrix.stacked([part.destinations for part in parts]),
            amounts=TermMatrix.stacked([part.amounts for part in parts]),
            figures=np.concatenate([part.figures for part in parts]),
            figures_in_order=np.concatenate([part.figures_in_order for part in parts]),
            lengths=np.concatenate([part.lengths for part in parts]),
        )

    def hashes(self) -> Array:
        """A hash of each text's details. Texts with the same words and the same hash are copies."""
        hashes = self.figures_in_order
        for words in (self.negated, self.origins, self.destinations):
            hashes = hashes * MIXER + words.row_hashes()
        return hashes


def _cues(vocabulary: Vocabulary, rows: slice) -> Array:
    """The cue of each of these rows of the vocabulary: as in `_CUES`, or else by its flags."""
    others = np.where(vocabulary.flags[rows] & flags.STOP_WORD, _ENDS_PHRASE, _PLAIN).tolist()
    return np.fromiter(map(_CUES.get, vocabulary.norms[rows], others), np.uint8)


def _have_digits(vocabulary: Vocabulary, rows: slice) -> Array:
    norms = vocabulary.norms[rows]
    return np.array([not norm.isalpha() and any(map(str.isdigit, norm)) for norm in norms], bool)


def _details(tokens: Tokens) -> Details:
    """The details of one batch of texts. The arrays here have a value for each word, in order."""
    bag = tokens.bag()
    words = word_places(tokens)
    types = tokens.types[words]
    texts = tokens.texts[words]
    keys = tokens.vocabulary.keys.take(types)
    # This marks the words that are in the same text as the word before.
    goes_on = np.diff(texts, prepend=-1) == 0

    def counts(chosen: Array) -> TermMatrix:
        """Each text's counts of the chosen words."""
        columns = places_in(bag.keys, keys[chosen])
        is_term = columns >= 0
        matrix = count_matrix(texts[chosen][is_term], columns[is_term], bag.matrix.shape)
        return TermMatrix(matrix, bag.keys)

    cues = tokens.vocabulary.column(_cues).take(types)
    # The cue of the word before, or `_PLAIN` at the start of a text.
    cues_before = np.roll(cues, 1) * goes_on
    opens_phrase = (cues_before != _PLAIN) | ~goes_on
    # A word's governor is the cue that stands before its phrase: `from`, in `from New York`.
    governors = cues_before[opens_phrase][opens_phrase.cumsum() - 1]
    # A word such as `ticket` is a cue, but may itself be a part of an origin or a destination.
    is_plain = (cues == _PLAIN) | (cues == _NAMES_A_REFERENCE)

    word_flags = tokens.flags[words]
    # An amount is a number that is no id. Its units are its neighbours, other than stop words.
    is_amount = (word_flags & flags.NUMBER > 0) & (governors != _NAMES_A_REFERENCE)
    follows_amount = np.roll(is_amount, 1) & goes_on
    precedes_amount = np.roll(is_amount & goes_on, -1)
    is_unit = (follows_amount | precedes_amount) & (word_flags & flags.STOP_WORD == 0)

    # A *figure* is a word with a digit. `figure_starts` says where each text's figures begin.
    figures = places_of(tokens.vocabulary.column(_have_digits).take(types))
    figure_starts = texts[figures].searchsorted(np.arange(len(bag) + 1))
    return Details(
        terms=bag,
        negated=counts(tokens.negations.is_negated[words]),
        origins=counts(is_plain & (governors == _FROM)),
        destinations=counts(is_plain & (governors == _TO)),
        amounts=counts(is_amount | is_unit),
        figures=counts(figures).row_hashes(),
        figures_in_order=sequence_hashes(keys[figures], figure_starts),
        lengths=np.fromiter(map(len, tokens.sources), np.int64),
    )


def without_variants(
    reader: Reader, texts: Sequence[str], firsts: Array, wordings: Array, run: Run
) -> Array:
    """For each text, the first that has the same words and also says the same.

    `firsts` gives the first text with the same words, and `wordings` a hash of each text's tokens.
    Texts with the same words are read again only if their wordings are not all equal.
    """
    # Each set of texts with the same words is marked at its first text.
    has_rewording = np.zeros(len(firsts), bool)
    has_rewording[firsts[wordings != wordings[firsts]]] = True
    doubtful = places_of(has_rewording[firsts])
    if not len(doubtful):
        return firsts
    # Read one text for each wording. `row_of` gives each doubtful text its row of `details`.
    to_read, row_of = representatives(wordings[doubtful])
    details = Details.read(reader, picked(texts, doubtful[to_read]), run.threads)
    # Texts stay together only if they agree in both their details and their first text.
    meanings = details.hashes()[row_of] * MIXER + firsts[doubtful]
    parted = firsts.copy()
    parted[doubtful] = doubtful[first_places(meanings)]
    return parted


def are_variants(details: Details, a: Array, b: Array, knowledge: KnowledgeBase) -> Array:
    """For each pair of rows `a[i]` and `b[i]`, whether the two texts say different things.

    They do if a word is negated in only one, if an origin, a destination or an amount stands in the
    place of another, if their figures come in another order, or if two records differ in a word.
    """

    def surplus(counts: TermMatrix) -> Sparse:
        """A row for each pair: how much more often the first text has each word than the other."""
        return rows_of(counts.matrix, a) - rows_of(counts.matrix, b)

    words = surplus(details.terms)

    def moved(some_words: TermMatrix) -> Sparse:
        """The `surplus` of `some_words`, kept for the words that the other text has elsewhere.

        So it keeps a word that one text negates and the other affirms. Such a word's surplus inside
        `some_words` and its surplus outside have opposite signs.
        """
        inside = surplus(some_words)
        outside = words - inside
        return inside.multiply(inside.multiply(outside) < 0).tocsr()

    differ = _has_any(moved(details.negated))
    differ |= _has_a_swap(moved(details.origins)) | _has_a_swap(moved(details.destinations))
    # A word that both texts have may stand beside a number in only one: `$25` and `25 dollars`.
    # So an amount counts only if the same text also has the word more often overall.
    amounts = surplus(details.amounts)
    differ |= _has_a_swap(amounts.multiply(amounts.multiply(words) > 0).tocsr())
    has_same_figures = details.figures[a] == details.figures[b]
    differ |= has_same_figures & (details.figures_in_order[a] != details.figures_in_order[b])
    are_records = np.maximum(details.lengths[a], details.lengths[b]) <= LONGEST_RECORD
    records = places_of(are_records & ~differ)
    differ[records] = _differ_in_a_word(rows_of(words, records), details.terms, knowledge)
    return differ


def _has_any(surplus: Sparse) -> Array:
    """For each pair's row of a surplus, whether the texts differ in any word."""
    return row_sums(surplus, surplus.data != 0) > 0


def _has_a_swap(surplus: Sparse) -> Array:
    """For each pair's row of a surplus, whether each text has more of some word than the other."""
    return (row_sums(surplus, surplus.data > 0) > 0) & (row_sums(surplus, surplus.data < 0) > 0)


def _differ_in_a_word(surplus: Sparse, bag: Bag, knowledge: KnowledgeBase) -> Array:
    """For each pair, whether one text has a word in the place of another, or adds a qualifier."""
    # Each differing term is judged once. `places` leads from the entries of `surplus` to those.
    columns, places = distinct(surplus.indices)
    terms = picked(bag.terms, columns)
    term_flags = bag.flags[columns]
    negates = term_flags & flags.NEGATION > 0
    is_stop_word = term_flags & flags.STOP_WORD > 0
    is_telling = np.array([term in _TELLING_STOP_WORDS for term in terms], bool)
    matters = (term_flags & flags.PHRASE == 0) & (~is_stop_word | is_telling | negates)
    is_listed = [term in _QUALIFIERS or bool(_LETTER_OR_FIGURE.search(term)) for term in terms]
    is_modifier = _can_modify(terms, knowledge) & ~is_stop_word
    qualifies = negates | is_modifier | np.array(is_listed, bool)
    swaps = _has_a_swap(kept_entries(surplus, matters[places]))
    return np.asarray(swaps | _has_any(kept_entries(surplus, (matters & qualifies)[places])))


def _can_modify(terms: list[str], knowledge: KnowledgeBase) -> Array:
    """Whether each term is an adjective or adverb in any sense, as `light` and `silver` are."""
    lexicon = knowledge.lexicon()
    graph = knowledge.graph
    senses, sizes = run_positions(lexicon.sense_starts, lexicon.keys.find_all(terms, 1))
    # A concept's `group` is its part of speech, where `a` is an adjective and `r` an adverb.
    modifies = np.isin(graph.group_names, ["a", "r"])[graph.group[lexicon.concepts[senses]]]
    return np.bincount(owners(sizes), modifies, len(terms)) > 0
