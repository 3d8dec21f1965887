"""A corpus as runs of numbered words, from which an inverted index is made.

A *term* is a stem, or a stop word as it stands, and is what counts towards a score. A *norm* is a
word's standard spelling in lower case. A *form* is a norm with its term, and is what a quoted
phrase must match: `jams` and `jammed` are two forms of the term `jam`.
"""

from collections.abc import Iterable, Mapping, Sequence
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
"""Stop words that make no hit, but can tell two apart: `can opener`, `living will`."""


class _Forms(NamedTuple):
    """Some forms, which may repeat."""

    norms: list[str]
    stems: list[str]
    are_stopped: Array


class CorpusWords:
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
        """The norm's position in `words`. The forms are in this order."""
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
        return self.arrays["kind_of_term"]

    @cached_property
    def starts(self) -> Array:
        return widened(self.arrays, "starts", np.int64)

    @cached_property
    def tokens(self) -> Array:
        """The forms of all texts in order, without their punctuation."""
        return widened(self.arrays, "tokens")

    @cached_property
    def texts(self) -> Texts:
        return Texts(self.starts, self.tokens, self.term_of_form, self.kind_of_term)

    @cached_property
    def term_of_stem(self) -> Array:
        """For each word, and then for -1: the term that has it as its stem, or -1."""
        return self._term_of_word(self.kind_of_term == CONTENT)

    @cached_property
    def _term_of_stop_word(self) -> Array:
        return self._term_of_word(self.kind_of_term != CONTENT)

    def _term_of_word(self, is_wanted: Array) -> Array:
        table = np.full(len(self.words) + 1, -1, np.int32)
        terms = places_of(is_wanted)
        table[self.word_of_term[terms]] = terms
        return table

    def term_of(self, word: int, is_stopped: bool) -> int:
        """The term of a stem or of a stop word, given by its position in `words`. -1 has none."""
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
        terms[self.word_of_form[::-1]] = self.term_of_form[::-1]
        return terms

    def _forms(self, chosen: Array) -> _Forms:
        terms = self.term_of_form[chosen]
        norms = self.words.take(self.word_of_form[chosen])
        stems = self.words.take(self.word_of_term[terms])
        return _Forms(norms, stems, self.kind_of_term[terms] != CONTENT)

    @classmethod
    def of(cls, forms: _Forms, parts: list[tuple[Array, Array]], sizes: Array) -> Self:
        """Number the distinct words, terms and forms, and write the texts in those numbers.

        Each part has a table of positions in `forms`, and tokens that index that table. `sizes`
        says how many tokens each text has.
        """
        numbering = Numbering[str]()
        stems, words = numbering.numbers(forms.stems, 0)
        norms, other_words = numbering.numbers(forms.norms, len(words))
        words += other_words

        # A term is a stem and whether it is a stop word, and a form is a norm and a term.
        term_codes, terms = distinct(stems + len(words) * forms.are_stopped)
        is_stopped, word_of_term = divmod(term_codes, max(len(words), 1))
        form_codes, renumbered = np.unique(
            norms.astype(np.int64) << 32 | terms, return_inverse=True
        )

        starts = starts_of(sizes)
        tokens = np.empty(starts[-1], np.int32)
        done = 0
        for table, run in parts:
            if len(run):
                new_forms = renumbered.astype(np.int32).take(table, mode="clip")
                new_forms.take(run, out=tokens[done : done + len(run)], mode="clip")
                done += len(run)

        kinds = np.where(is_stopped, STOP_WORD, CONTENT).astype(np.uint8)
        stopped = places_of(is_stopped)
        is_minor = [word in MINOR_WORDS for word in picked(words, word_of_term[stopped])]
        kinds[stopped[np.array(is_minor, bool)]] = MINOR_STOP_WORD
        return cls(
            {
                **section("words", pack_strings(words, searchable=True)),
                "word_of_form": (form_codes >> 32).astype(np.int32),
                "term_of_form": form_codes.astype(np.int32),
                "word_of_term": word_of_term.astype(np.int32),
                "kind_of_term": kinds,
                "starts": starts,
                "tokens": tokens,
            }
        )

    @classmethod
    def empty(cls) -> Self:
        return cls.of(_Forms([], [], np.zeros(0, bool)), [], np.zeros(0, np.int64))

    def extended(
        self, reader: Reader, stopped: int, texts: Sequence[str], workers: int | None
    ) -> Self:
        """With more texts. Stop words are those with the flag `stopped`."""
        old = self._forms(np.arange(len(self.word_of_form)))
        runs = []
        sizes = [np.diff(self.starts)]
        for tokens in reader.batches(texts, workers):
            is_word = tokens.flags & flags.PUNCTUATION == 0
            runs.append(np.compress(is_word, tokens.types))
            sizes.append(np.add.reduceat(is_word, tokens.starts[:-1], dtype=np.int64))
        vocabulary = tokens.vocabulary
        is_used = np.zeros(len(vocabulary), bool)
        for run in runs:
            is_used.put(run, True)
        rows = places_of(is_used)
        place_of_row = (is_used.cumsum() + (len(old.norms) - 1)).astype(np.int32)
        forms = _Forms(
            old.norms + picked(vocabulary.norms, rows),
            old.stems + picked(vocabulary.stems, rows),
            np.append(old.are_stopped, vocabulary.flags[rows] & stopped > 0),
        )
        return self.of(
            forms,
            [(np.arange(len(old.norms)), self.tokens), *((place_of_row, run) for run in runs)],
            np.concatenate(sizes),
        )

    def rearranged(self, order: Array) -> Self:
        """The texts at these positions. No word of the others is kept."""
        positions, sizes = run_positions(self.starts, order)
        used, tokens = distinct(self.tokens[positions])
        return self.of(self._forms(used), [(np.arange(len(used)), tokens)], sizes)
