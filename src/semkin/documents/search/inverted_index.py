"""The inverted index of a corpus: for each term, the texts that have it, and how often.

Those lists are the term's *postings*. Beside them lie the other facts that BM25 needs (Robertson
and Zaragoza 2009), such as each text's length, and a vector of each text for reranking. The texts'
tokens are kept too, in `CorpusWords`, so that a phrase is found by reading the texts that have its
words. Adding or removing texts builds the postings again from those tokens.

A term's *uses* are how often a text has it, and its *lead* is a bonus for standing among the text's
first words. A token is stored as its *form*, a norm with its term: `jams` and `jammed` are two
forms of the term `jam`.

A term's *kind* is `CONTENT`, `STOP_WORD` or a minor stop word, such as `not`. A minor one has
postings, but adds nothing to a text's length or vector. `narrowed` stores arrays of integers in
smaller types, and `widened` reads them back.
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
    """An index that never changes. It holds no strings or ids of texts: a text is its position.

    Args:
        knowledge: The taxonomy whose language and words the reader uses.
        stop_words: The user's own, in place of the language's.
        arrays: Those that `_inverted` made.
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
        """The flag by which this index knows a stop word."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only what the constructor takes, and nothing that is cached."""
        return InvertedIndex, (self.knowledge, self.stop_words, dict(self.arrays))

    def __len__(self) -> int:
        return len(self.words)

    def new_reader(self) -> Reader:
        """A reader by this index's rules, for texts and for queries alike."""
        return Reader(self.knowledge, self.stop_words or frozenset(), keeps_parts=True)

    @classmethod
    def empty(cls, knowledge: KnowledgeBase, stop_words: frozenset[str] | None = None) -> Self:
        """An index of no texts, which is only good for extending."""
        return cls(knowledge, stop_words, section("corpus", CorpusWords.empty().arrays))

    def of_words(
        self, words: CorpusWords, workers: int | None = None, parameters: Parameters = DEFAULT
    ) -> "InvertedIndex":
        """The index of another corpus, with this one's taxonomy and stop words.

        The texts' vectors depend on the `k1`, `b`, `lead` and `burstiness` of `parameters`, so
        reranking must use the same values.
        """
        return InvertedIndex(self.knowledge, self.stop_words, _inverted(words, workers, parameters))

    def extended(self, texts: Sequence[str], workers: int | None = None) -> "InvertedIndex":
        """The index of these texts too, without reading the others again."""
        expect(sum(map(len, texts)))  # A long job has its kernels compiled from the start.
        words = self.words.extended(self.new_reader(), self.stopped, texts, workers)
        return self.of_words(words, workers)

    def rearranged(self, order: Array) -> "InvertedIndex":
        """The index of the texts at these positions."""
        return self.of_words(self.words.rearranged(order))

    def arrays_to_save(self) -> dict[str, Array]:
        return narrowed(self.arrays)

    @cached_property
    def postings(self) -> Postings:
        """The texts of each term. A stop word has none, unless it is a minor one."""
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
        """BM25's parameters and the texts' mean length: what turns uses into an impact."""
        return _saturation(self.lengths, parameters)

    def term_weights(self, parameters: Parameters) -> Array:
        """The weight of each term, and a last 0, which the -1 of an unknown term picks."""
        uses = widened(self.arrays, "total_uses", np.int64)
        return np.append(term_weights(len(self), self.frequencies, uses, parameters), 0)

    def texts_with(self, terms: Sequence[int], norms: Sequence[int] = ()) -> tuple[Array, Array]:
        """The texts that have these terms in a row, and how often each does.

        For an exact phrase, `norms` has the positions of its words in `CorpusWords.words`. Those
        must then be in a row, and `terms` only narrows down the texts to read.
        """
        words = self.words
        starts, texts, _, _ = self.postings
        postings = [texts[starts.item(term) : starts.item(term + 1)] for term in terms]
        # Only the texts that have both of the two rarest terms are read. Stop words have no
        # postings, so if there is no other term, every text is read.
        postings = sorted(filter(len, postings), key=len) or [np.arange(len(self), dtype=np.int32)]
        rarest = postings[0]
        next_rarest = postings[min(1, len(postings) - 1)]
        # The kernel seeks `keys` in a row among the tokens, each taken as its norm or as its term.
        key_of_form = words.word_of_form if norms else words.term_of_form
        keys = np.array(norms or terms, np.int32)
        matching_texts = np.empty(len(rarest), np.int32)
        counts = np.empty(len(rarest), np.int32)
        size = count_runs(
            words.starts,
            words.tokens,
            key_of_form,
            keys,
            rarest,
            next_rarest,
            matching_texts,
            counts,
            steps=len(rarest) * self._mean_token_count,
        )
        return matching_texts[:size], counts[:size]

    @cached_property
    def _mean_token_count(self) -> int:
        return len(self.words.tokens) // len(self) + 1


def term_weights(count: int, frequencies: Array, uses: Array, parameters: Parameters) -> Array:
    """Each term's IDF among `count` texts, as in Lucene, times a power of its uses per text.

    `frequencies` says how many texts have each term, and `uses` how often they do in all. The power
    is `burstiness`. It favours terms that recur within a text, as the text's subject does.
    """
    weights: Array = np.log1p((count + 0.5 - frequencies) / (frequencies + 0.5))
    if parameters.burstiness:
        # The constants smooth the ratio for rare terms.
        weights *= ((uses + 1.5) / (frequencies + 1.0)) ** parameters.burstiness
    return weights


def _saturation(lengths: Array, parameters: Parameters) -> Saturation:
    mean_length = max(int(lengths.sum(dtype=np.int64)), 1) / len(lengths)
    return Saturation(
        float(parameters.k1), float(parameters.b), float(parameters.lead), mean_length
    )


def _inverted(words: CorpusWords, workers: int | None, parameters: Parameters) -> dict[str, Array]:
    """The arrays of an index, by a counting sort in which each thread takes a part of the texts."""
    texts = words.texts
    term_count = len(texts.kind_of_term)
    token_count = len(texts.tokens)
    useful_threads = token_count // _FEWEST_TOKENS_FOR_A_THREAD + 1
    threads = min(thread_count(workers), _MOST_THREADS, useful_threads)
    longest = int(np.diff(texts.starts).max())
    parts = split_by_cost(texts.starts, token_count // threads + longest)

    # First count each term in each part.
    lengths = np.empty(len(words), np.int32)  # `count` fills in those of its texts.

    def count(part: slice) -> Array:
        """Two rows: how many of these texts have each term, and how often."""
        counts = np.zeros((2, term_count), np.int64)
        last_text = np.full(term_count, -1, np.int32)  # Where each term was last seen, if at all
        steps = 4 * token_count
        count_terms(texts, part.start, part.stop, last_text, *counts, lengths, steps=steps)
        return counts

    part_frequencies, part_uses = np.stack(list(in_order(count, parts, threads)), axis=1)
    frequencies = part_frequencies.sum(axis=0)
    total_uses = part_uses.sum(axis=0)
    weights = term_weights(len(words), frequencies, total_uses, parameters)
    weights *= texts.kind_of_term == CONTENT  # Stop words get no value in the texts' vectors.
    saturation = _saturation(lengths, parameters)

    # Then each part writes its postings of a term after those of the earlier parts.
    term_starts = starts_of(frequencies * (texts.kind_of_term != STOP_WORD))
    # For each part and term: where that part's postings of the term start.
    part_starts = term_starts[:-1] + part_frequencies.cumsum(axis=0) - part_frequencies
    posting_count = term_starts[-1]
    postings = Postings(
        starts=term_starts,
        texts=np.empty(posting_count, np.int32),
        uses=np.empty(posting_count, np.uint16),
        leads=np.empty(posting_count, np.uint8),
    )
    # The texts' vectors: a term's value stands at its first token in a text, and 0 at the others.
    values = np.empty(token_count, np.uint8)
    vector_lengths = np.empty(len(words), np.float32)

    def post(number: int) -> None:
        """Write one part's postings, and its texts' `values` and `vector_lengths`."""
        part = parts[number]
        # The kernel's working memory, for one text at a time.
        tallies = np.zeros(term_count, np.int64)
        unscaled = np.empty(longest)
        post_terms(
            texts,
            part.start,
            part.stop,
            lengths,
            weights,
            saturation,
            tallies,
            unscaled,
            postings._replace(starts=part_starts[number]),
            values,
            vector_lengths,
            steps=8 * token_count,
        )

    list(in_order(post, range(len(parts)), threads))
    return {
        **section("corpus", words.arrays),
        "term_starts": term_starts,
        "texts": postings.texts,
        "uses": narrowest(postings.uses),
        "leads": postings.leads,
        "frequencies": frequencies,
        "total_uses": total_uses,
        "lengths": lengths,
        "values": values,
        "shrinking": _shrinking(vector_lengths),
    }


def _shrinking(vector_lengths: Array) -> Array:
    """Each vector's length as a share of the mean, up to 1.

    A text's cosines are multiplied by this, since a few shared words are weak evidence.
    """
    mean_length = max(float(vector_lengths.mean(dtype=np.float64)), 1e-30)
    return np.asarray(np.minimum(vector_lengths / mean_length, 1), np.float32)
