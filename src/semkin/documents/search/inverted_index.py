"""The texts of each term, with all that a ranking needs of a corpus."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from semkin.documents.search.parameters import BM25, DEFAULT, LEAD_LENGTH, Parameters
from semkin.documents.search.vocabulary import Analyzer, Vocabulary
from semkin.engine.arrays import Array, Csr, ranges, starts_of
from semkin.engine.forks import cached_property
from semkin.engine.kernels.indexing import (
    Saturation,
    Tokens,
    count_terms,
    post_terms,
    scale_vectors,
)
from semkin.engine.kernels.ranking import UNIT
from semkin.engine.storage.array_file import Section, section


class InvertedIndex:
    """Immutable. It holds no texts or ids: a text is its position.

    A term's impact on a text is BM25's `tf / (tf + k1 * (1 - b + b * length / mean length))`.
    """

    def __init__(self, analyzer: Analyzer, arrays: Mapping[str, Array]) -> None:
        self.analyzer, self.arrays = analyzer, arrays
        self.vocabulary = Vocabulary(Section(arrays, "vocabulary"))

    def __reduce__(self) -> tuple[Any, ...]:
        return InvertedIndex, (self.analyzer, dict(self.arrays))

    def __len__(self) -> int:
        return len(self.vocabulary.starts) - 1

    @classmethod
    def of(cls, analyzer: Analyzer, texts: Sequence[str]) -> Self:
        return cls.inverted(analyzer, Vocabulary.of(analyzer, texts))

    @classmethod
    def inverted(
        cls, analyzer: Analyzer, vocabulary: Vocabulary, parameters: Parameters = DEFAULT
    ) -> Self:
        """A ranker that is not plain must have the same `k1`, `b`, `lead` and `burstiness`."""
        return cls(analyzer, _inverted(vocabulary, parameters))

    def extended(self, texts: Sequence[str]) -> Self:
        """What `of` would give with these texts at the end, without reading the others again."""
        return self.inverted(self.analyzer, Vocabulary.of(self.analyzer, texts, self.vocabulary))

    def postings(self, parameters: Parameters) -> Csr:
        """A row for each term: its texts in order, and its impacts."""
        impacts = self.arrays["plain_impacts" if parameters.is_plain else "impacts"]
        return Csr(self.term_starts, self._texts, impacts)

    @cached_property
    def term_starts(self) -> Array:
        return self.arrays["term_starts"]

    @cached_property
    def frequencies(self) -> Array:
        """How many texts have each term."""
        return np.diff(self.term_starts)

    @cached_property
    def vectors(self) -> Csr:
        """A row for each text: its terms as they come, and at each one's first use its weight."""
        return Csr(*(self.arrays[f"vectors/{part}"] for part in Csr._fields))

    def term_weights(self, parameters: Parameters) -> Array:
        return _term_weights(len(self), self.frequencies, self.arrays["uses"], parameters)

    def having(self, phrase: Sequence[Sequence[int]]) -> Array:
        """A mask of the texts with a run of forms. Each word lists the forms that it may have."""
        mask, vocabulary = np.zeros(len(self), bool), self.vocabulary
        if not all(phrase):
            return mask
        terms = [vocabulary.term_of_form[list(forms)] for forms in phrase]
        sizes = [self.frequencies[some].sum() for some in terms]
        order = np.argsort(sizes).tolist()
        rarest = np.unique(terms[order[0]])
        texts = self._texts[ranges(self.term_starts[rarest], self.frequencies[rarest])]
        starts, tokens = vocabulary.starts, vocabulary.tokens
        counts = np.maximum(starts[texts + 1] - starts[texts] - (len(phrase) - 1), 0)
        firsts = ranges(starts[texts], counts)
        for word in order:
            found = tokens[word:][firsts]
            firsts = firsts[np.logical_or.reduce([found == form for form in phrase[word]])]
        mask[starts.searchsorted(firsts, "right") - 1] = True
        return mask

    def has_pair(self, first: int, second: int) -> bool:
        """Whether some text has the one form just before the other."""
        vocabulary = self.vocabulary
        few, many = sorted(map(self._texts_with_term_of, (first, second)), key=len)
        texts = few[many.take(many.searchsorted(few), mode="clip") == few]
        if not len(texts):
            return False
        starts, tokens = vocabulary.starts[texts], vocabulary.tokens
        places = ranges(starts, vocabulary.starts[texts + 1] - starts - 1)
        return second in tokens[places[tokens[places] == first] + 1]

    def _texts_with_term_of(self, form: int) -> Array:
        term, starts = self.vocabulary.term_of_form.item(form), self.term_starts
        return self._texts[starts.item(term) : starts.item(term + 1)]

    @cached_property
    def _texts(self) -> Array:
        return self.arrays["texts"]


def _term_weights(count: int, frequencies: Array, uses: Array, parameters: Parameters) -> Array:
    weights: Array = np.log1p((count - frequencies + 0.5) / (frequencies + 0.5))
    if parameters.burstiness:
        weights *= ((uses + 1.5) / (frequencies + 1)) ** parameters.burstiness
    return weights


def _inverted(vocabulary: Vocabulary, parameters: Parameters) -> dict[str, Array]:
    is_small, count = vocabulary.is_small.view(np.uint8), len(vocabulary.starts) - 1
    tokens = Tokens(vocabulary.starts, vocabulary.term_of_form[vocabulary.tokens], is_small)
    steps, width = 4 * len(tokens.terms), len(is_small)
    frequencies, uses, lengths = (np.zeros(size, np.int64) for size in (width, width, count))
    count_terms(tokens, np.full(width, -1, np.int32), frequencies, uses, lengths, steps=steps)

    term_starts = starts_of(frequencies)
    texts = np.empty(term_starts[-1], np.int32)
    relative_lengths = lengths * (count / max(lengths.sum(), 1))
    in_order = np.zeros(len(tokens.terms), np.float32)

    def impacts(chosen: Parameters) -> Array:
        saturation = Saturation(*map(float, (chosen.k1, chosen.b, chosen.lead, LEAD_LENGTH)))
        postings = Csr(term_starts.copy(), texts, np.empty(len(texts), np.float32))
        counts = np.zeros(width)
        post_terms(tokens, relative_lengths, saturation, counts, postings, in_order, steps=steps)
        return postings.data

    plain, default = impacts(BM25), impacts(parameters)
    starts = starts_of(lengths)
    vectors = Csr(starts, np.empty(starts[-1], np.int32), np.empty(starts[-1], np.uint8))
    weights = _term_weights(count, frequencies, uses, parameters) * (1 - is_small)
    scale_vectors(tokens, in_order, weights, UNIT, np.empty(count), vectors, steps=steps)
    return {
        **section("vocabulary", vocabulary.arrays),
        **section("vectors", vectors._asdict()),
        "term_starts": term_starts,
        "uses": uses,
        "texts": texts,
        "plain_impacts": plain,
        "impacts": default,
    }
