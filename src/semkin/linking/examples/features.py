"""Turns short texts into the vectors that `Taxonomy.with_examples` learns from.

A vector joins several *descriptions* of a text: its words, their exact forms, its last words before
any aside (the *heads*), its pairs of words, the concepts whose names it matches, and an encoder's
vector. A word stands for the words of its gloss and for its runs of letters, so that what is
learned carries over to synonyms and other spellings. A feature is known by a hash, its *key*.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, owners, places_of, run_heads
from semkin.engine.kernels.sparse_products import squared_lengths
from semkin.engine.term_matrix import (
    Sparse,
    TermMatrix,
    as_csr,
    by_row,
    inverse,
    places_in,
    rows_of,
    sparse,
    summed,
    unit_rows,
    with_values,
)
from semkin.linking.matching.short_texts import MAIN, TextWords
from semkin.text import flags
from semkin.text.bags import Bag, word_places
from semkin.text.glosses import glosses_of
from semkin.text.tokens import Tokens

# The length of each description. `benchmarks/categories.py` scores a change.
WORDS_WEIGHT = 0.95
HEADS_WEIGHT = 0.42
PAIRS_WEIGHT = 0.45
MATCHES_WEIGHT = 0.35
FORMS_WEIGHT = 0.35
LETTERS_SHARE = 0.5
"""The letters' share of a word's vector. The rest is its gloss."""
HEAD_DECAY = 0.6
"""Among the heads, each word counts this many times as much as the word after it."""
_LAST_WORDS = 4
_PAIR_WINDOW = 3
"""The farthest apart that two words of a pair may stand."""
_MIXER = -0x61C8864680B583EB
"""2 ** 64 over the golden ratio, as a signed number: the usual multiplier for hashing."""
# Each is mixed into the keys of one description, which keeps them apart from the others'.
_HEADS, _PAIRS, _MATCHES, _ENCODER, _FORMS = (salt << 56 for salt in range(1, 6))


@dataclass(frozen=True)
class Features:
    """The vectors of some texts, kept as two matrices that are far smaller than their product.

    An *atom* is a thing that a text has, such as a word or a pair of words. A text's vector is the
    weighted sum of its atoms' meanings.
    """

    atoms: TermMatrix
    """A row for each text, and a column for each atom."""
    meanings: TermMatrix
    """A row for each atom, in the order of `atoms.keys`, and a column for each feature."""

    def __len__(self) -> int:
        return len(self.atoms)

    @classmethod
    def stacked(cls, parts: Sequence["Features"]) -> "Features":
        """The texts of several, one after another."""
        if len(parts) == 1:
            return parts[0]
        atom_keys = np.concatenate([part.atoms.keys for part in parts])
        # A `TermMatrix` has its keys sorted, so this picks one meaning for each atom, in order.
        _, firsts = np.unique(atom_keys, return_index=True)
        meanings = TermMatrix.stacked([part.meanings for part in parts])
        return cls(TermMatrix.stacked([part.atoms for part in parts]), meanings[firsts])

    def of_texts(self, rows: Array) -> "Features":
        """With only the atoms and the features of these texts."""
        atoms = self.atoms[rows].compact()
        return Features(atoms, self.meanings[places_in(self.atoms.keys, atoms.keys)].compact())

    def vectors(self) -> TermMatrix:
        return TermMatrix(self.atoms.matrix @ self.meanings.matrix, self.meanings.keys)

    def times(self, weights: Array) -> Array:
        """The vectors times a dense matrix."""
        return np.asarray(self.atoms.matrix @ (self.meanings.matrix @ weights))

    def weighted_sums(self, weights: Array) -> Array:
        """Weighted sums of the texts' vectors, as columns. `weights` has a row for each text, and
        a column for each sum."""
        return np.asarray(self.meanings.matrix.T @ (self.atoms.matrix.T @ weights))


class Description(NamedTuple):
    features: Features
    weight: float


def joined(descriptions: Sequence[Description]) -> Features:
    """Put the descriptions side by side, each at its weight, as vectors of length 1 at most."""
    total = np.sqrt(sum(weight**2 for _, weight in descriptions))
    keys = np.concatenate([features.atoms.keys for features, _ in descriptions])
    keys, firsts = np.unique(keys, return_index=True)
    atoms = sum(
        TermMatrix(_scaled(features, weight / total), features.atoms.keys).over(keys)
        for features, weight in descriptions
    )
    meanings = TermMatrix.stacked([features.meanings for features, _ in descriptions])[firsts]
    return Features(_in_single_precision(TermMatrix(atoms, keys)), _in_single_precision(meanings))


def _in_single_precision(table: TermMatrix) -> TermMatrix:
    """The table in float32, with each row's entries sorted by column.

    That fixes the order of each sum, whose rounding would otherwise depend on the other texts.
    """
    matrix = with_values(table.matrix, table.matrix.data.astype(np.float32))
    matrix.sort_indices()
    return TermMatrix(matrix, table.keys)


def _scaled(features: Features, length: float) -> Sparse:
    """The atoms, scaled so that each vector has this length."""
    atoms = features.atoms.matrix
    meanings = features.meanings.matrix
    squares = np.empty(len(features))
    steps = 2 * atoms.nnz * meanings.nnz // (meanings.shape[0] + 1)
    sums = np.zeros(meanings.shape[1])  # Room for the kernel to add up one vector at a time.
    squared_lengths(as_csr(atoms), as_csr(meanings), sums, squares, steps=steps)
    return with_values(atoms, atoms.data * by_row(atoms, length * inverse(np.sqrt(squares))))


def _by_keys(rows: Array, keys: Array, values: Array, height: int) -> TermMatrix:
    """A matrix of `height` rows, with each value at its row and key. Those of a cell add up."""
    distinct, columns = np.unique(keys, return_inverse=True)
    return TermMatrix(summed(rows, columns, values, (height, len(distinct))), distinct)


def _plain(atoms: TermMatrix) -> Features:
    """Features in which each atom stands only for itself."""
    count = len(atoms.keys)
    identity = sparse(np.ones(count), np.arange(count), np.arange(count + 1), count)
    return Features(atoms, TermMatrix(identity, atoms.keys))


def of_words(tokens: Tokens, words: TextWords) -> list[Description]:
    """Describe each text by its words, their forms, its heads and its pairs of words."""
    bag = tokens.bag()
    glosses = glosses_of(tokens.reader.knowledge)
    meanings = _word_meanings(bag, glosses.expansion(bag.terms, bag.flags, bag.keys))
    # A word weighs by its *prior*, its rarity in the glosses, however often the text has it.
    weights = np.sqrt(glosses.prior(bag))[bag.matrix.indices]
    every_word = Features(TermMatrix(with_values(bag.matrix, weights), bag.keys), meanings)

    forms = tokens.bag(inflected=True)
    last_words = _last_words(words, len(bag))
    of_last = meanings[places_in(bag.keys, last_words.keys)].compact()
    heads = Features(
        TermMatrix(last_words.matrix, last_words.keys ^ _HEADS),
        TermMatrix(of_last.matrix, of_last.keys ^ _HEADS),
    )
    return [
        Description(every_word, WORDS_WEIGHT),
        Description(_plain(TermMatrix(forms.matrix.sign(), forms.keys ^ _FORMS)), FORMS_WEIGHT),
        Description(heads, HEADS_WEIGHT),
        Description(_plain(_pairs(tokens)), PAIRS_WEIGHT),
    ]


def of_matches(concepts: Array, scores: Array) -> Description:
    """Describe each text by the concepts whose names it matches best.

    Both arrays have a row for each text, best first. A concept counts by how far its score is
    above the last in the row.
    """
    leads = scores - scores[:, -1:]
    rows, ranks = leads.nonzero()
    atoms = _by_keys(rows, concepts[rows, ranks] ^ _MATCHES, leads[rows, ranks], len(scores))
    return Description(_plain(atoms), MATCHES_WEIGHT)


def with_encoder(others: list[Description], vectors: Array, share: float) -> list[Description]:
    """The `others` and one more description, an encoder's `vectors`, all weighted so that the
    encoder gives `share` of each cosine."""
    height, width = vectors.shape
    columns = np.tile(np.arange(width), height)
    matrix = sparse(vectors.ravel(), columns, width * np.arange(height + 1), width)
    encoded = _plain(TermMatrix(matrix, np.arange(width) ^ _ENCODER))
    scale = np.sqrt((1 - share) / sum(weight**2 for _, weight in others))
    scaled = [Description(features, weight * scale) for features, weight in others]
    return [*scaled, Description(encoded, np.sqrt(share))]


def _word_meanings(bag: Bag, glosses: TermMatrix) -> TermMatrix:
    """A vector for each term: its gloss, beside its runs of three and of four letters."""
    single = places_of(~bag.are(flags.PHRASE))
    spelt = [bag.terms[term] for term in single.tolist()]
    # All the words end to end as code points, each between two spaces, and each letter's term.
    padded = "".join(f" {word} " for word in spelt)
    letters = np.frombuffer(padded.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)
    owner = single[owners(np.fromiter(map(len, spelt), np.int64, len(spelt)) + 2)]

    # Hash the run that starts at each letter, and keep those that lie within one word.
    threes = ((letters[:-2] * _MIXER + letters[1:-1]) * _MIXER + letters[2:]) * _MIXER
    fours = (threes[:-1] + letters[3:]) * _MIXER
    has_three = owner[:-2] == owner[2:]
    has_four = owner[:-3] == owner[3:]
    rows = np.append(owner[:-2][has_three], owner[:-3][has_four])
    keys = np.append(threes[has_three], fours[has_four])
    runs = _by_keys(rows, keys, np.ones(len(keys)), len(bag.keys))

    keys = np.union1d(runs.keys, glosses.keys)
    by_letters = runs.over(keys)
    matrix = np.sqrt(LETTERS_SHARE) * unit_rows(by_letters, by_letters.data)
    return TermMatrix(matrix + np.sqrt(1 - LETTERS_SHARE) * glosses.over(keys), keys)


def _last_words(words: TextWords, height: int) -> TermMatrix:
    """A row for each of `height` texts, with the last words of its first main part.

    Punctuation, conjunctions and prepositions cut a text into *parts*. In `oak bed with drawers`,
    `oak bed` is a main part and the drawers are an aside. The last words of the main part mostly
    say what kind of thing the text names. Each counts less than the one after it.
    """
    is_number = words.known.flags[words.terms] & flags.NUMBER > 0
    places = places_of((words.roles == MAIN) & ~is_number)
    # Keep the words that are in the same part as the first main word of their text.
    firsts = places[run_heads(words.texts[places])]
    first_parts = np.zeros(height, np.int64)
    first_parts[words.texts[firsts]] = words.parts[firsts]
    places = places[words.parts[places] == first_parts[words.texts[places]]]
    texts = words.texts[places]
    # How many of these words follow each one in its text. They are in order, so `texts` is sorted.
    from_end = texts.searchsorted(texts, "right") - 1 - np.arange(len(texts))
    kept = from_end < _LAST_WORDS
    keys = words.known.keys[words.terms[places[kept]]]
    return _by_keys(texts[kept], keys, HEAD_DECAY ** from_end[kept], height)


def _pairs(tokens: Tokens) -> TermMatrix:
    """A row for each text, with its pairs of words that stand close. Closer ones weigh more."""
    places = word_places(tokens)
    texts = tokens.texts[places]
    keys = tokens.vocabulary.keys[tokens.types[places]]
    rows = []
    pairs = []
    weights = []
    for gap in range(1, _PAIR_WINDOW + 1):
        firsts = places_of(texts[:-gap] == texts[gap:])
        rows.append(texts[firsts])
        # A pair's key is the sum of its words' keys, which is the same in either order.
        pairs.append((keys[firsts] + keys[firsts + gap]) ^ _PAIRS)
        weights.append(np.full(len(firsts), gap**-0.5))
    height = len(tokens.sources)
    return _by_keys(np.concatenate(rows), np.concatenate(pairs), np.concatenate(weights), height)


def cosines(examples: Features, text: Features) -> Array:
    """The cosine of each example with one text."""
    vector = rows_of(text.vectors().over(examples.meanings.keys), slice(0, 1))
    return examples.times(vector.toarray()[0])
