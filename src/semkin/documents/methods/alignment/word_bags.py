"""Counts the words of texts for `best-match`, which needs more than a plain bag of terms.

A word is counted together with the phrase that it stands in and with whether it is negated. So the
`dog` of `hot dog`, that of `no dog` and a plain `dog` have three columns. A *bag* is a matrix of
counts with a row for each text. A *key* is a hash that identifies a term, or a column.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semkin.engine.arrays import Array, places_of, ranges, run_heads
from semkin.engine.storage.strings import picked
from semkin.engine.threads import progress_bar
from semkin.text import flags
from semkin.text.bags import FLAGS_OF_A_TERM, Bag, Use, count_matrix, uses_in
from semkin.text.reader import Reader
from semkin.text.tokens import Tokens
from semkin.text.wordings import MIXER


@dataclass(frozen=True)
class WordBag(Bag):
    """A bag with a column for each way in which a term is used."""

    term_keys: Array
    """The key of each column's plain term."""
    identities: Array
    """Equal for words that count as the same. A text's second `5` is not the same as its first."""
    phrases: Array
    """The lexicon's word for the phrase that each stands in, or -1."""
    are_negated: Array


class _Words:
    """Each use of a word in some texts, with the columns of a `WordBag`."""

    def __init__(self, tokens: Tokens) -> None:
        vocabulary = tokens.vocabulary
        uses = uses_in(tokens)
        is_word = vocabulary.flags[uses.rows] & flags.PHRASE == 0
        self.firsts, self.lasts, self.rows = (column[is_word] for column in uses)
        self.texts = tokens.texts[self.firsts]
        self.term_keys = vocabulary.keys[self.rows]

        # Each phrase has its first and last token, and its number in the lexicon.
        firsts, lasts, entries = tokens.phrases
        phrase_of_token = np.full(len(tokens), -1)
        phrase_of_token[ranges(firsts, lasts - firsts + 1)] = entries.repeat(lasts - firsts + 1)
        self.phrases = phrase_of_token[self.firsts]
        self.are_negated = tokens.negations.is_focus[self.firsts]

        # A number's identity is its key, plus how often its text has had that number before.
        self.identities = self.term_keys.copy()
        numbers = places_of(vocabulary.flags[self.rows] & flags.NUMBER)
        # Sort a text's uses of one number together. Each one's distance from the first counts them.
        numbers = numbers[np.lexsort((self.term_keys[numbers], self.texts[numbers]))]
        is_first = run_heads(self.texts[numbers]) | run_heads(self.term_keys[numbers])
        repeats = np.arange(len(numbers)) - places_of(is_first)[is_first.cumsum() - 1]
        self.identities[numbers] += repeats

        # A column's key mixes the identity with the phrase and the negation. A plain use adds 0.
        contexts = 2 * (self.phrases + 1) + self.are_negated
        self.keys = self.identities + MIXER * contexts


def _counted(tokens: Tokens) -> WordBag:
    words = _Words(tokens)
    # `leaders` has the first use with each key, from which that key's column takes its facts.
    keys, leaders, columns = np.unique(words.keys, return_index=True, return_inverse=True)
    rows = words.rows[leaders]
    return WordBag(
        count_matrix(words.texts, columns, (len(tokens.sources), len(keys))),
        keys,
        picked(tokens.vocabulary.lemmas, rows),
        tokens.vocabulary.flags[rows] & FLAGS_OF_A_TERM,
        words.term_keys[leaders],
        words.identities[leaders],
        words.phrases[leaders],
        words.are_negated[leaders],
    )


def read_words(reader: Reader, texts: Sequence[str], progress: bool) -> WordBag:
    bags = []
    with progress_bar(len(texts), progress, "texts") as advance:
        for tokens in reader.batches(texts):
            bags.append(_counted(tokens))
            advance(len(tokens.sources))
    return WordBag.joined(bags)


def located_words(reader: Reader, text: str) -> list[Use]:
    """Each use of a word in one text, in order."""
    tokens = reader.read([text])
    words = _Words(tokens)
    starts, ends = tokens.offsets
    columns = starts[words.firsts], ends[words.lasts], words.keys
    return sorted(map(Use, *(column.tolist() for column in columns)), key=lambda use: use[:2])
