"""A corpus with a number for each token, from which an inverted index is made.

Three things are numbered.

- A *word* is a string, and is a norm or a stem: `jammed`, `jam`.
- A *term* is what counts towards a score: a stem, or a stop word as it stands. So the stop word
  `us` and the country are two terms with one word.
- A *form* is here a norm with its term, and not a spelling of the dictionary. `jams` and `jammed`
  are two forms of the term `jam`.

Each token is stored as its form, which gives both the term for ranking and the norm that a quoted
phrase must match.

The number -1 means none. A table with a value "for each word, and then for -1" has one more entry
at its end, so that looking up a word that the corpus lacks gives -1.
"""

from collections.abc import Iterable, Mapping, Sequence
from operator import ne
from typing import NamedTuple, Self

import numpy as np

from semkin.engine.arrays import Array, distinct, places_of, run_positions, starts_of
from semkin.engine.forks import cached_property
from semkin.engine.kernels.indexing import CONTENT, MINOR_STOP_WORD, STOP_WORD, Texts
from semkin.engine.numbering import Numbering
from semkin.engine.storage.array_file import Section, section
from semkin.engine.storage.narrowing import widened
from semkin.engine.storage.strings import StringIndex, pack_strings, picked
from semkin.text import flags
from semkin.text.reader import Reader

MINOR_WORDS = frozenset(["can", "may", "might", "must", "no", "not", "still", "will"])
"""Stop words that add to a hit's score, but alone make no text a hit: `can opener`."""


class _Forms(NamedTuple):
    """Some forms, as strings. They may repeat."""

    norms: list[str]
    stems: list[str]
    are_stopped: Array


class _Part(NamedTuple):
    """Some tokens in a numbering of their own, and the form that each of those numbers means.

    `form_of_number` holds positions in a `_Forms`. Its entries for unused numbers mean nothing.
    """

    form_of_number: Array
    tokens: Array


class CorpusWords:
    """The words, terms, forms and tokens of a corpus. Its length is the number of texts."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = arrays

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def words(self) -> StringIndex:
        """Every norm and every stem."""
        return StringIndex(Section(self.arrays, "words"))

    @cached_property
    def word_of_form(self) -> Array:
        """The position in `words` of each form's norm. The forms are sorted by this."""
        return widened(self.arrays, "word_of_form")

    @cached_property
    def term_of_form(self) -> Array:
        return widened(self.arrays, "term_of_form")

    @cached_property
    def word_of_term(self) -> Array:
        """Each term's position in `words`. All stems come first, and then the stop words."""
        return widened(self.arrays, "word_of_term")

    @cached_property
    def kind_of_term(self) -> Array:
        """`CONTENT`, `MINOR_STOP_WORD` or `STOP_WORD` for each term."""
        return self.arrays["kind_of_term"]

    @cached_property
    def starts(self) -> Array:
        """Where each text's tokens start, and where the last one's stop."""
        return widened(self.arrays, "starts", np.int64)

    @cached_property
    def tokens(self) -> Array:
        """The forms of all texts in order, without their punctuation."""
        return widened(self.arrays, "tokens")

    @cached_property
    def texts(self) -> Texts:
        """The arrays that kernels read."""
        return Texts(self.starts, self.tokens, self.term_of_form, self.kind_of_term)

    @cached_property
    def term_of_stem(self) -> Array:
        """For each word, and then for -1: the term that has it as its stem, or -1."""
        return self._term_of_word(self.kind_of_term == CONTENT)

    @cached_property
    def _term_of_stop_word(self) -> Array:
        return self._term_of_word(self.kind_of_term != CONTENT)

    def _term_of_word(self, is_wanted: Array) -> Array:
        """For each word, and then for -1: its term among those of the mask `is_wanted`, or -1."""
        table = np.full(len(self.words) + 1, -1, np.int32)
        terms = places_of(is_wanted)
        table[self.word_of_term[terms]] = terms
        return table

    def term_of(self, word: int, is_stopped: bool) -> int:
        """The term of a stem or of a stop word, given by its position in `words`; or else -1."""
        return int((self._term_of_stop_word if is_stopped else self.term_of_stem).item(word))

    def terms_of(self, stems: Sequence[str], are_stopped: Iterable[bool]) -> list[int]:
        """The term of each stem, or of each stop word, or -1."""
        return list(map(self.term_of, self.words.find_each(stems), are_stopped))

    def terms_of_norm(self, word: int) -> list[int]:
        """The terms of the forms with this norm. `us` may have two, and a mere stem has none."""
        first, stop = self.word_of_form.searchsorted(np.array([word, word + 1], np.int32)).tolist()
        return list(self.term_of_form[first:stop].tolist())

    @cached_property
    def term_of_norm(self) -> Array:
        """For each word, and then for -1: the first of `terms_of_norm`, or -1."""
        terms = np.full(len(self.words) + 1, -1, np.int32)
        # Written backwards, so that a norm's first form is the one that stays.
        terms[self.word_of_form[::-1]] = self.term_of_form[::-1]
        return terms

    def _forms(self, chosen: Array) -> _Forms:
        """The forms with these numbers, as strings."""
        terms = self.term_of_form[chosen]
        norms = self.words.take(self.word_of_form[chosen])
        stems = self.words.take(self.word_of_term[terms])
        return _Forms(norms, stems, self.kind_of_term[terms] != CONTENT)

    @classmethod
    def of(cls, forms: _Forms, parts: list[_Part], sizes: Array) -> Self:
        """Number the distinct words, terms and forms, and write the texts in those numbers.

        Args:
            forms: Every form that the texts have.
            parts: The tokens of all texts, in order. They lead to positions in `forms`.
            sizes: How many tokens each text has.
        """
        # `stems` and `norms` get each form's numbers in `words`, the list of distinct strings.
        numbering = Numbering[str]()
        stems, words = numbering.numbers(forms.stems, 0)
        # Most norms are their own stems, and need no second look-up.
        norms = stems.copy()
        others = places_of(np.fromiter(map(ne, forms.norms, forms.stems), bool, len(stems)))
        norms[others], other_words = numbering.numbers(picked(forms.norms, others), len(words))
        words += other_words

        # A term's key is its stem, plus the number of words if it is a stop word.
        term_keys, terms = distinct(stems + len(words) * forms.are_stopped)
        is_stopped, word_of_term = divmod(term_keys, max(len(words), 1))
        # A form's key has its norm in the high 32 bits, and its term in the low ones, which are
        # all that a cast to `int32` keeps.
        form_keys, distinct_form = np.unique(
            norms.astype(np.int64) << 32 | terms, return_inverse=True
        )
        starts = starts_of(sizes)
        return cls(
            {
                **section("words", pack_strings(words, searchable=True)),
                "word_of_form": (form_keys >> 32).astype(np.int32),
                "term_of_form": form_keys.astype(np.int32),
                "word_of_term": word_of_term.astype(np.int32),
                "kind_of_term": _kinds_of_terms(words, word_of_term, is_stopped),
                "starts": starts,
                "tokens": _renumbered(parts, distinct_form.astype(np.int32), starts[-1]),
            }
        )

    @classmethod
    def empty(cls) -> Self:
        return cls.of(_Forms([], [], np.zeros(0, bool)), [], np.zeros(0, np.int64))

    def extended(
        self, reader: Reader, stopped: int, texts: Sequence[str], workers: int | None
    ) -> Self:
        """This corpus with more texts. Stop words are those with the flag `stopped`."""
        old = self._forms(np.arange(len(self.word_of_form)))
        rows_of_batches = []
        sizes = [np.diff(self.starts)]
        for tokens in reader.batches(texts, workers):
            is_word = tokens.flags & flags.PUNCTUATION == 0
            rows_of_batches.append(np.compress(is_word, tokens.types))
            # No text's run is empty, as `reduceat` needs, since a token ends each text.
            sizes.append(np.add.reduceat(is_word, tokens.starts[:-1], dtype=np.int64))

        # There is always a batch, and all share a vocabulary, so take the last one's. Each row that
        # they use becomes a form, after the old ones. `of` merges the forms that repeat.
        vocabulary = tokens.vocabulary
        is_used = np.zeros(len(vocabulary), bool)
        for rows in rows_of_batches:
            is_used.put(rows, True)
        used_rows = places_of(is_used)
        form_of_row = (is_used.cumsum() + (len(old.norms) - 1)).astype(np.int32)
        forms = _Forms(
            old.norms + picked(vocabulary.norms, used_rows),
            old.stems + picked(vocabulary.stems, used_rows),
            np.append(old.are_stopped, vocabulary.flags[used_rows] & stopped > 0),
        )
        parts = [_Part(np.arange(len(old.norms)), self.tokens)]
        parts += [_Part(form_of_row, rows) for rows in rows_of_batches]
        return self.of(forms, parts, np.concatenate(sizes))

    def rearranged(self, order: Array) -> Self:
        """The corpus of the texts at these positions, less the words that only the others had."""
        positions, sizes = run_positions(self.starts, order)
        used, tokens = distinct(self.tokens[positions])
        return self.of(self._forms(used), [_Part(np.arange(len(used)), tokens)], sizes)


def _kinds_of_terms(words: list[str], word_of_term: Array, is_stopped: Array) -> Array:
    kinds = np.where(is_stopped, STOP_WORD, CONTENT).astype(np.uint8)
    stopped = places_of(is_stopped)
    is_minor = [word in MINOR_WORDS for word in picked(words, word_of_term[stopped])]
    kinds[stopped[np.array(is_minor, bool)]] = MINOR_STOP_WORD
    return kinds


def _renumbered(parts: list[_Part], new_of_form: Array, token_count: int) -> Array:
    """The tokens of all parts end to end, each as the new number of its form."""
    renumbered = np.empty(token_count, np.int32)
    done = 0
    for form_of_number, tokens in parts:
        if len(tokens):
            new_of_number = new_of_form.take(form_of_number, mode="clip")  # Unused ones may be -1.
            # With `clip`, NumPy writes straight to `out`, and not through a buffer.
            new_of_number.take(tokens, out=renumbered[done : done + len(tokens)], mode="clip")
            done += len(tokens)
    return renumbered
