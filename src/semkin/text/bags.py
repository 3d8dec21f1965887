"""Turns tokens into bags of words: each text's counts of its terms, and of its pairs of words.

A *term* is a word's lemma, or a phrase such as `heart attack`. It is known by its *key*, a hash of
its spelling. A token's *type* is its row in the vocabulary, which holds that lemma and key, and its
*place* is its position among the tokens of all the texts. `tokens.phrases` has each phrase's first
and last token, and its *entry*, which is its number in the lexicon. A *literal* reader keeps each
word's spelling, for methods that follow a published paper.

The last token of each text is a mark of its end. A function that takes `(vocabulary, rows)` is for
`Vocabulary.column`, which keeps its result for each row.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple, Self

import numpy as np

from semkin.engine.arrays import Array, Csr, distinct, places_of, ranges
from semkin.engine.kernels.counting import KeyTable, Pairs, count_cells, count_keys, list_pairs
from semkin.engine.storage.strings import picked
from semkin.engine.term_matrix import (
    Sparse,
    TermMatrix,
    places_in,
    representatives,
    rows_of,
    sparse,
    term_keys,
)
from semkin.engine.threads import progress_bar
from semkin.text import flags
from semkin.text.numerals import CURRENCIES
from semkin.text.reader import Reader
from semkin.text.stop_words import unspaced_stop_words
from semkin.text.tokens import Tokens
from semkin.text.vocabulary import Vocabulary, keys_of
from semkin.text.wordings import MIXER, Wordings

FLAGS_OF_A_TERM = (
    flags.STOP_WORD | flags.GIVEN_NAME | flags.NUMBER | flags.PHRASE | flags.NEGATION | flags.SIGN
)
"""The flags that all spellings of one term share."""
_FEWEST_TEXTS_TO_SEEK_COPIES = 100


@dataclass(frozen=True)
class Bag(TermMatrix):
    """A row for each text and a column for each term, in the order of the terms' `keys`."""

    terms: Sequence[str]
    flags: Array

    def __getitem__(self, rows: slice | Array) -> Self:
        return replace(self, matrix=rows_of(self.matrix, rows))

    def are(self, wanted: int) -> Array:
        """Whether each term has any of these flags."""
        return np.asarray(self.flags & wanted > 0)

    def among(self, terms: Iterable[str], term_flags: int = 0) -> Array:
        """The columns of those of these terms that the bag has.

        A key depends on some flags too, so `term_flags` tells the stop word `can` from the noun.
        """
        columns = places_in(self.keys, keys_of(list(terms), term_flags))
        return columns[columns >= 0]

    @classmethod
    def joined(cls, bags: Sequence[Self]) -> Self:
        """The texts of all the bags in turn, with the union of their terms."""
        if len(bags) == 1:
            return bags[0]
        whole = TermMatrix.stacked(bags)
        # For each column of the whole, a place among the bags' columns laid end to end.
        sources = np.empty(len(whole.keys), np.int64)
        all_keys = np.concatenate([bag.keys for bag in bags])
        sources[whole.keys.searchsorted(all_keys)] = np.arange(len(all_keys))
        terms = picked([term for bag in bags for term in bag.terms], sources)
        # Each field after `matrix`, `keys` and `terms` is an array with a value for each column.
        names = [field.name for field in fields(cls)[3:]]
        arrays = (np.concatenate([getattr(bag, name) for bag in bags])[sources] for name in names)
        return cls(whole.matrix, whole.keys, terms, *arrays)


class Uses(NamedTuple):
    """Each use of a term: its first and last token, and its row in the vocabulary.

    Single words come first, in order. Terms of several tokens follow.
    """

    firsts: Array
    lasts: Array
    rows: Array


class Use(NamedTuple):
    """A term's key, and the characters of a text that stand for it."""

    start: int
    end: int
    key: int


def word_places(tokens: Tokens) -> Array:
    """The places of the tokens that count as words. A literal reader leaves out signs too."""
    left_out = flags.PUNCTUATION | flags.IGNORED | flags.SIGN * tokens.reader.is_literal
    return places_of(tokens.flags & left_out == 0)


def uses_in(tokens: Tokens, inflected: bool = False) -> Uses:
    """Each use of a term among the tokens.

    A phrase counts beside its words and, in a script without spaces, so does each pair of
    characters. With `inflected`, words keep their endings, and phrases replace their words.
    """
    words = word_places(tokens)
    firsts, lasts, entries = tokens.phrases
    if inflected:
        words = np.setdiff1d(words, ranges(firsts, lasts - firsts + 1), assume_unique=True)
    types = _with_nouns_in_phrases(tokens) if len(firsts) else tokens.types
    uses = [Uses(words, words, types[words])]
    if len(firsts):
        used, choices = distinct(entries)
        names = tokens.reader.knowledge.lexicon().keys.take(used)
        rows = tokens.vocabulary.rows_of_terms([(name, flags.PHRASE) for name in names])
        uses.append(Uses(firsts, lasts, rows[choices]))
    unspaced = tokens.having(flags.UNSPACED)
    if len(unspaced) and not tokens.reader.is_literal:
        uses.append(_unspaced_pairs(tokens, unspaced))
    return uses[0] if len(uses) == 1 else Uses(*map(np.concatenate, zip(*uses, strict=True)))


def _with_nouns_in_phrases(tokens: Tokens) -> Array:
    """The tokens' types, with each ambiguous stop word in a phrase of two words read as a noun.

    So the `can` of `can opener` gets its second row in the vocabulary, which is no stop word.
    """
    firsts, lasts, _ = tokens.phrases
    # The places of both tokens of each phrase of two words.
    ends = np.append(firsts, lasts)[np.tile(lasts == firsts + 1, 2)]
    doubtful = flags.STOP_WORD | flags.AMBIGUOUS
    ends = ends[tokens.flags[ends] & doubtful == doubtful]
    types = tokens.types.copy() if len(ends) else tokens.types
    types[ends] = tokens.vocabulary.second_rows[types[ends]]
    return types


def _unspaced_pairs(tokens: Tokens, places: Array) -> Uses:
    """A use for each two adjacent characters, among the unspaced ones at these places.

    An *unspaced* token is one character of a script without spaces, such as Chinese.
    """
    firsts = places[tokens.flags[places + 1] & flags.UNSPACED > 0]
    stopped = unspaced_stop_words()
    pairs = map(str.__add__, tokens.norms(firsts), tokens.norms(firsts + 1))
    terms = [(pair, flags.UNSPACED | flags.STOP_WORD * (pair in stopped)) for pair in pairs]
    return Uses(firsts, firsts + 1, tokens.vocabulary.rows_of_terms(terms))


def _inflected_keys(vocabulary: Vocabulary, rows: slice) -> Array:
    return term_keys(vocabulary.norms[rows])


def _keys(vocabulary: Vocabulary, inflected: bool) -> Array:
    """The key of each row of the vocabulary: that of its lemma, or with `inflected` its norm."""
    return np.asarray(vocabulary.column(_inflected_keys)) if inflected else vocabulary.keys


def counted(tokens: Tokens, inflected: bool = False) -> Bag:
    """Each text's counts of its terms. Spellings with one key share a column."""
    vocabulary = tokens.vocabulary
    firsts, _, rows = uses_in(tokens, inflected)
    used, choices = distinct(rows)
    # `leaders` has one spelling for each key, from which its column takes its term and flags.
    keys, leaders, columns = np.unique(
        _keys(vocabulary, inflected)[used], return_index=True, return_inverse=True
    )
    shape = len(tokens.sources), len(keys)
    matrix = count_matrix(tokens.texts.take(firsts), columns.astype(np.int32).take(choices), shape)
    terms = picked(vocabulary.norms if inflected else vocabulary.lemmas, used[leaders])
    return Bag(matrix, keys, terms, vocabulary.flags[used[leaders]] & FLAGS_OF_A_TERM)


def count_matrix(rows: Array, columns: Array, shape: tuple[int, int]) -> Sparse:
    """The matrix of how often each cell `(rows[i], columns[i])` is listed."""
    row_count, width = shape
    # Pack each cell's row and column into one number, sort those, and count the equal ones.
    column_bits = width.bit_length()
    # Narrow numbers sort twice as quickly.
    kind: Any = np.uint32 if row_count.bit_length() + column_bits <= 32 else np.int64
    cells: Array = rows.astype(kind)
    cells <<= column_bits
    np.bitwise_or(cells, columns, out=cells, dtype=kind, casting="unsafe")
    cells.sort()
    size = len(cells)
    # The kernel writes each row's size one place on, so that their running sums are the starts.
    row_sizes = np.zeros(row_count + 1, np.int64)
    out = Csr(row_sizes, np.empty(size, np.int32), np.empty(size, np.float32))
    filled = count_cells(cells, column_bits, out, steps=3 * size)
    return sparse(out.data[:filled], out.indices[:filled], row_sizes.cumsum(), width)


def _are_currencies(vocabulary: Vocabulary, rows: slice) -> Array:
    return np.fromiter(map(CURRENCIES.__contains__, vocabulary.lemmas[rows]), bool)


def _pairs_in(tokens: Tokens, words: Array) -> Pairs:
    """The pairs of adjacent words, across any punctuation. `words` comes from `word_places`.

    Text `i` has the pairs from `starts[i]` on, and each pair is the places of its two tokens. In a
    text with no pair, each word makes one with the place -1, which indexes the last end mark.
    """
    # Currencies are passed over, so that `$25` and `25 dollars` are the same.
    is_currency = tokens.vocabulary.column(_are_currencies)
    starts = np.empty(len(tokens.starts), np.int64)
    firsts, lasts = np.empty((2, len(words)), np.int32)
    word_starts = words.searchsorted(tokens.starts)
    out = Pairs(starts, firsts, lasts)
    list_pairs(word_starts, words, tokens.types, is_currency, out, steps=2 * len(words))
    return Pairs(starts, firsts[: starts[-1]], lasts[: starts[-1]])


def _pair_keys(tokens: Tokens, pairs: Pairs) -> Array:
    """A hash of each pair, made of its two words' keys, which depends on their order."""
    key_of_type = tokens.vocabulary.keys
    keys: Array = key_of_type.take(tokens.types.take(pairs.firsts))
    keys *= MIXER
    keys += key_of_type.take(tokens.types.take(pairs.lasts))
    return keys


def _counted_pairs(tokens: Tokens, words: Array) -> TermMatrix:
    """Each text's counts of its pairs of adjacent words. A row's columns are in no order."""
    pairs = _pairs_in(tokens, words)
    keys = _pair_keys(tokens, pairs)
    starts = pairs.starts
    size = len(keys)
    # A hash table that is at most two thirds full. -1 marks an empty slot.
    slots = np.full(1 << (size + size // 2).bit_length(), -1, np.int32)
    table = KeyTable(slots, np.empty(size, np.int64), np.empty(size, np.int32))
    counts = Csr(np.empty_like(starts), np.empty(size, np.int32), np.empty(size, np.float32))
    width = count_keys(starts, keys, table, counts, steps=5 * size)

    # The table numbers the pairs as it meets them, and columns must be in the order of their keys.
    order = table.keys[:width].argsort()
    column_of = np.empty(width, np.int32)
    column_of[order] = np.arange(width)
    filled = counts.indptr[-1]
    columns = column_of.take(counts.indices[:filled])
    return TermMatrix(
        sparse(counts.data[:filled], columns, counts.indptr, width), table.keys[order]
    )


def pair_names(
    reader: Reader, texts: Sequence[str], name: Callable[[str, int], str]
) -> dict[int, str]:
    """A name for each pair of adjacent words in some texts, by the pair's key.

    `name` gives the text to show for one word, from its lemma and its flags.
    """
    name_of_key: dict[int, str] = {}
    for tokens in reader.batches(texts):
        pairs = _pairs_in(tokens, word_places(tokens))
        keys, leaders = np.unique(_pair_keys(tokens, pairs), return_index=True)
        names = list(map(name, tokens.vocabulary.lemmas, tokens.vocabulary.flags.tolist()))
        # `leaders` has one pair for each key. Name its first word and its last.
        sides = (picked(names, tokens.types[side[leaders]]) for side in (pairs.firsts, pairs.lasts))
        name_of_key.update(zip(keys.tolist(), map("{} {}".format, *sides), strict=True))
    return name_of_key


class Counts(NamedTuple):
    """What is read of some texts. `wordings` are hashes of each text's words in their order."""

    terms: Bag
    pairs: TermMatrix | None
    wordings: Wordings | None

    def of_rows(self, rows: Array) -> "Counts":
        """The counts of the texts at these positions, which may repeat."""
        terms, pairs, wordings = self
        if wordings is not None:
            wordings = wordings._replace(words=wordings.words[rows], tokens=wordings.tokens[rows])
        return Counts(terms[rows], None if pairs is None else pairs[rows], wordings)


def read_counts(
    reader: Reader,
    texts: Sequence[str],
    *,
    with_pairs: bool = False,
    with_wordings: bool = False,
    inflected: bool = False,
    workers: int | None = 1,
    progress: bool = False,
) -> Counts:
    """The counts of any number of texts, which are read a part at a time, and copies only once."""
    originals = texts
    if len(texts) >= _FEWEST_TEXTS_TO_SEEK_COPIES:
        firsts, original_of = representatives(np.fromiter(map(hash, texts), np.int64, len(texts)))
        originals = picked(list(texts), firsts)
    bags = []
    pairs = []
    wordings = []
    with progress_bar(len(originals), progress, "texts") as advance:
        for tokens in reader.batches(originals, workers):
            bags.append(tokens.bag(inflected))
            if with_pairs or with_wordings:
                words = word_places(tokens)
            if with_pairs:
                pairs.append(_counted_pairs(tokens, words))
            if with_wordings:
                wordings.append(Wordings.of(tokens, words))
            advance(len(tokens.sources))
    counts = Counts(
        Bag.joined(bags),
        TermMatrix.stacked(pairs) if with_pairs else None,
        Wordings.joined(wordings) if with_wordings else None,
    )
    return counts if len(originals) == len(texts) else counts.of_rows(original_of)


def read_bag(reader: Reader, texts: Sequence[str]) -> Bag:
    return read_counts(reader, texts).terms


def located_uses(tokens: Tokens, inflected: bool = False) -> list[Use]:
    """Each use of a term in one text, in order. A phrase follows its first word."""
    firsts, lasts, rows = uses_in(tokens, inflected)
    starts, ends = tokens.offsets
    columns = starts[firsts], ends[lasts], _keys(tokens.vocabulary, inflected)[rows]
    return sorted(map(Use, *(column.tolist() for column in columns)), key=lambda use: use[:2])


def as_spelt(reader: Reader, text: str, inflected: bool = False) -> dict[int, str]:
    """The key of each term of a text, and the characters with which it first appears there."""
    uses = located_uses(reader.read([text]), inflected)
    # Backwards, so that the first use of a term is the one that stays.
    return {key: text[start:end] for start, end, key in reversed(uses)}
