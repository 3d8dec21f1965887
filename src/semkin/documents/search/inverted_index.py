"""The inverted index of a corpus: for each term, the texts that have it, and how often.

Those lists are the term's *postings*. Beside them lie the other facts that BM25 needs (Robertson
and Zaragoza 2009), such as each text's length.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from semkin.documents.search.corpus_words import CorpusWords
from semkin.documents.search.parameters import DEFAULT, Parameters
from semkin.engine.arrays import Array, split_by_cost, starts_of
from semkin.engine.forks import cached_property
from semkin.engine.kernels.dispatch import expect
from semkin.engine.kernels.indexing import (
    CONTENT,
    STOP_WORD,
    Postings,
    Saturation,
    count_runs,
    count_terms,
    post_terms,
)
from semkin.engine.storage.array_file import Section, section
from semkin.engine.storage.narrowing import narrowed, narrowest, widened
from semkin.engine.threads import in_order, thread_count
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.text import flags
from semkin.text.reader import Reader

_MOST_THREADS = 4
"""Each needs several arrays with a value for every term."""
_FEWEST_TOKENS_FOR_A_THREAD = 1 << 17


class InvertedIndex:
    """Immutable. It holds no texts or ids: a text is its position.

    `stop_words` are the user's own, in place of the language's.
    """

    def __init__(
        self,
        knowledge: KnowledgeBase,
        stop_words: frozenset[str] | None,
        arrays: Mapping[str, Array],
    ) -> None:
        self.knowledge = knowledge
        self.stop_words = stop_words
        self.arrays = arrays
        self.words = CorpusWords(Section(arrays, "corpus"))
        self.stopped = flags.STOP_WORD if stop_words is None else flags.IGNORED
        """The flag of a stop word."""

    def __reduce__(self) -> tuple[Any, ...]:
        return InvertedIndex, (self.knowledge, self.stop_words, dict(self.arrays))

    def __len__(self) -> int:
        return len(self.words)

    def new_reader(self) -> Reader:
        """Texts and queries are read alike."""
        return Reader(self.knowledge, self.stop_words or frozenset(), keeps_parts=True)

    @classmethod
    def empty(cls, knowledge: KnowledgeBase, stop_words: frozenset[str] | None = None) -> Self:
        """One to extend."""
        return cls(knowledge, stop_words, section("corpus", CorpusWords.empty().arrays))

    def of_words(
        self, words: CorpusWords, workers: int | None = None, parameters: Parameters = DEFAULT
    ) -> "InvertedIndex":
        """The index of other words, read by this one's rules.

        Its weights depend on `k1`, `b`, `lead` and `burstiness`, which a reranker must share.
        """
        return InvertedIndex(self.knowledge, self.stop_words, _inverted(words, workers, parameters))

    def extended(self, texts: Sequence[str], workers: int | None = None) -> "InvertedIndex":
        """The index of these texts too, without reading the others again."""
        expect(sum(map(len, texts)))
        words = self.words.extended(self.new_reader(), self.stopped, texts, workers)
        return self.of_words(words, workers)

    def rearranged(self, order: Array) -> "InvertedIndex":
        """The index of the texts at these positions."""
        return self.of_words(self.words.rearranged(order))

    def arrays_to_save(self) -> dict[str, Array]:
        return narrowed(self.arrays)

    @cached_property
    def postings(self) -> Postings:
        """The texts of each term. A stop word has none, unless it is in `MINOR_WORDS`."""
        arrays = self.arrays
        starts = widened(arrays, "term_starts", np.int64)
        texts = widened(arrays, "texts")
        return Postings(starts, texts, arrays["uses"], arrays["leads"])

    @cached_property
    def frequencies(self) -> Array:
        """How many texts have each term."""
        return widened(self.arrays, "frequencies")

    @cached_property
    def lengths(self) -> Array:
        """How many words each text has, stop words aside."""
        return widened(self.arrays, "lengths")

    def saturation(self, parameters: Parameters) -> Saturation:
        return _saturation(self.lengths, parameters)

    def term_weights(self, parameters: Parameters) -> Array:
        """Each term's, and then a 0 for the term -1."""
        uses = widened(self.arrays, "total_uses", np.int64)
        return np.append(term_weights(len(self), self.frequencies, uses, parameters), 0)

    def texts_with(self, terms: Sequence[int], norms: Sequence[int] = ()) -> tuple[Array, Array]:
        """The texts that have these terms in a row, and how often each does.

        With `norms`, which are positions in the corpus's words, it is those that must be in a row.
        `terms` then only lists some that such a text has.
        """
        words = self.words
        starts, texts, _, _ = self.postings
        postings = [texts[starts.item(term) : starts.item(term + 1)] for term in terms]
        # Stop words have no postings, and if all are such, any text may have the run.
        postings = sorted(filter(len, postings), key=len) or [np.arange(len(self), dtype=np.int32)]
        rarest = postings[0]
        next_rarest = postings[min(1, len(postings) - 1)]
        key_of_form = words.word_of_form if norms else words.term_of_form
        keys = np.array(norms or terms, np.int32)
        found = np.empty(len(rarest), np.int32)
        counts = np.empty(len(rarest), np.int32)
        size = count_runs(
            words.starts,
            words.tokens,
            key_of_form,
            keys,
            rarest,
            next_rarest,
            found,
            counts,
            steps=len(rarest) * self._mean_token_count,
        )
        return found[:size], counts[:size]

    @cached_property
    def _mean_token_count(self) -> int:
        return len(self.words.tokens) // len(self) + 1


def term_weights(count: int, frequencies: Array, uses: Array, parameters: Parameters) -> Array:
    """Lucene's IDF among `count` texts, times the burstiness of each term."""
    weights: Array = np.log1p((count + 0.5 - frequencies) / (frequencies + 0.5))
    if parameters.burstiness:
        weights *= ((uses + 1.5) / (frequencies + 1.0)) ** parameters.burstiness
    return weights


def _saturation(lengths: Array, parameters: Parameters) -> Saturation:
    mean_length = max(int(lengths.sum(dtype=np.int64)), 1) / len(lengths)
    return Saturation(
        float(parameters.k1), float(parameters.b), float(parameters.lead), mean_length
    )


def _inverted(words: CorpusWords, workers: int | None, parameters: Parameters) -> dict[str, Array]:
    """The arrays of an index, by a counting sort in which each thread takes some of the texts."""
    texts = words.texts
    width = len(texts.kind_of_term)
    size = len(texts.tokens)
    threads = min(thread_count(workers), _MOST_THREADS, size // _FEWEST_TOKENS_FOR_A_THREAD + 1)
    sizes = np.diff(texts.starts)
    longest = int(sizes.max())
    parts = split_by_cost(texts.starts, size // threads + longest)
    lengths = np.empty(len(words), np.int32)

    def count(part: slice) -> Array:
        counts = np.zeros((2, width), np.int64)
        last_text = np.full(width, -1, np.int32)
        count_terms(texts, part.start, part.stop, last_text, *counts, lengths, steps=4 * size)
        return counts

    part_frequencies, part_uses = np.stack(list(in_order(count, parts, threads)), axis=1)
    frequencies = part_frequencies.sum(axis=0)
    total_uses = part_uses.sum(axis=0)
    term_starts = starts_of(frequencies * (texts.kind_of_term != STOP_WORD))
    cursors = term_starts[:-1] + part_frequencies.cumsum(axis=0) - part_frequencies

    weights = term_weights(len(words), frequencies, total_uses, parameters)
    weights *= texts.kind_of_term == CONTENT
    saturation = _saturation(lengths, parameters)
    posted = [np.empty(term_starts[-1], dtype) for dtype in (np.int32, np.uint16, np.uint8)]
    values = np.empty(size, np.uint8)
    norms = np.empty(len(words), np.float32)

    def post(number: int) -> None:
        part = parts[number]
        post_terms(
            texts,
            part.start,
            part.stop,
            lengths,
            weights,
            saturation,
            np.zeros(width, np.int64),
            np.empty(longest),
            Postings(cursors[number], *posted),
            values,
            norms,
            steps=8 * size,
        )

    list(in_order(post, range(len(parts)), threads))
    # A text of less than the mean length stays shorter, since a few words are weak evidence.
    shrinking = np.minimum(norms / max(float(norms.mean(dtype=np.float64)), 1e-30), 1)
    return {
        **section("corpus", words.arrays),
        "term_starts": term_starts,
        "texts": posted[0],
        "uses": narrowest(posted[1]),
        "leads": posted[2],
        "frequencies": frequencies,
        "total_uses": total_uses,
        "lengths": lengths,
        "values": values,
        "shrinking": shrinking.astype(np.float32),
    }
