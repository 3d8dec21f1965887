"""The `onto` method: the mean similarity of each word of one text with each word of the other.

It is from Song, Liang and Park (2014). Any word measure can give the similarities.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from semkin.documents.methods.method import Method, Shares
from semkin.documents.methods.terms import MOST_TERMS_EXPLAINED
from semkin.engine.arrays import Array
from semkin.engine.scorers.combined import Combined
from semkin.engine.scorers.groups import Groups
from semkin.engine.scorers.scorer import Batch, BlockScorer, Scorer
from semkin.engine.term_matrix import (
    Sparse,
    by_row,
    kept_entries,
    row_sums,
    sparse,
)
from semkin.engine.threads import slices
from semkin.explanation import number
from semkin.measures import Measure
from semkin.text import relatives
from semkin.text.bags import Bag, as_spelt, read_counts
from semkin.text.reader import Reader
from semkin.verbs.options import TEXT_MEASURE
from semkin.verbs.run import Run
from semkin.verbs.senses import SenseChooser
from semkin.verbs.words import WordComparison

_WORDS_AT_ONCE = 128
_MOST_MEANS_KEPT = 1 << 26
_WORDS_IN_A_SLAB = 1024
_CELLS_IN_A_SLAB = 1 << 23


@dataclass(frozen=True)
class _WordSenses:
    """A batch of words: the key of each, and its senses.

    A *key* is a hash of the word or, in what `_by_meaning` returns, of its senses.
    """

    keys: Array
    senses: Batch

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, chosen: slice | Array) -> "_WordSenses":
        return _WordSenses(self.keys[chosen], self.senses[chosen])


@dataclass(frozen=True, kw_only=True)
class WordTexts(Groups):
    """Texts as groups of words, whose weights add up to 1.

    A member is a column of `bag`, and a position in the `pool`, which is a `_WordSenses`.
    """

    bag: Bag
    """Each text's count of each word, from which the groups were made. Slicing leaves it whole."""


class _WordScores(Scorer):
    """A word measure under which an incomparable pair has the worst score."""

    def __init__(self, inner: Scorer) -> None:
        self._inner = inner
        self.sign = inner.sign
        self.worst = inner.worst

    def size(self, batch: _WordSenses) -> int:
        return self._inner.size(batch.senses)

    def _finish(self, scores: Array) -> Array:
        """Put the worst score in place of each NaN."""
        np.copyto(scores, self.worst, where=np.isnan(scores))
        return scores

    def pairs(self, left: _WordSenses, right: _WordSenses) -> Array:
        return self._finish(self._inner.pairs(left.senses, right.senses))

    def against(self, columns: _WordSenses) -> BlockScorer:
        fill_words = self._inner.against(columns.senses)

        def fill(rows: _WordSenses, out: Array) -> None:
            for part in slices(len(rows), _WORDS_AT_ONCE):
                fill_words(rows.senses[part], out[part])
                self._finish(out[part])

        return fill


def _by_meaning(texts: Groups) -> tuple[Sparse, _WordSenses]:
    """The texts as a matrix of weights, and its columns: one for each distinct set of senses.

    Words with the same senses score alike, so they share a column. Its key is a hash of the senses.
    """
    runs, words = texts.over_distinct()
    senses = words.senses.flat()
    meanings = [
        hash((senses.members[first:last].tobytes(), senses.weights[first:last].tobytes()))
        for first, last in pairwise(senses.starts.tolist())
    ]
    _, leaders, places = np.unique(meanings, return_index=True, return_inverse=True)
    # Put the columns in the order of their first words, the `leaders`. Hashes differ between
    # processes, so in their order the sums would round differently.
    order = np.argsort(leaders)
    column_of_word = np.argsort(order)[places]  # Sorting again inverts `order`.
    columns = column_of_word[runs.members]
    leaders = leaders[order]
    merged = _WordSenses(np.array(meanings, np.int64)[leaders], words.senses[leaders])
    return sparse(runs.weights, columns, runs.starts, len(leaders)), merged


class _MeanOfPairs(Combined):
    """With the texts' word weights X and the words' scores S, this is X·S·Xᵀ.

    S is too large to hold, so it is made for a *slab* of the rows' words at a time.
    """

    def __init__(self, inner: Scorer) -> None:
        super().__init__(inner, "mean")

    def fewest_rows(self, rows: Groups, columns: Groups) -> int:
        # A block scores each of its distinct words once, so it pays to have many texts in it.
        return 4096

    def against(self, columns: Groups) -> BlockScorer:
        texts, words = _by_meaning(columns)
        fill_words = self.inner.against(words)
        slab_size = min(_WORDS_IN_A_SLAB, _CELLS_IN_A_SLAB // (len(columns) + 1) + 1)

        # Each word's means by its key. They are kept, since blocks of rows share most words.
        kept: dict[int, Array] = {}

        def means(slab: _WordSenses, keeps: bool) -> Iterator[Array]:
            """For each word of a slab, its mean score with the words of each column's text.

            With `keeps`, new means go into `kept` while that has room.
            """
            for part in slices(len(slab), _WORDS_AT_ONCE):
                keys = slab.keys[part].tolist()
                new = [place for place, key in enumerate(keys) if key not in kept]
                scores = np.empty((len(new), len(words)))
                fill_words(slab[part][np.array(new, np.int64)], scores)
                new_means = (texts @ scores.T).T.copy()
                fresh = dict(zip(map(keys.__getitem__, new), new_means, strict=True))
                if keeps and len(kept) * len(columns) < _MOST_MEANS_KEPT:
                    kept.update(fresh)
                yield from (fresh[key] if key in fresh else kept[key] for key in keys)

        def fill(rows: Groups, out: Array) -> None:
            weights, row_words = _by_meaning(rows)
            by_word = weights.tocsc()
            out[...] = 0
            for slab in slices(len(row_words) if len(words) else 0, slab_size):
                # The means of a lone text, such as a query, are not kept.
                word_means = np.array(list(means(row_words[slab], keeps=len(rows) > 1)))
                out += by_word[:, slab].tocsr() @ word_means
            # A text with no known word has no score.
            out[rows.sizes == 0] = out[:, columns.sizes == 0] = np.nan

        return fill


@dataclass(frozen=True)
class WordPairs(Method):
    """The method itself. It learns nothing from a corpus, so fitting only encodes the texts."""

    reader: Reader

    def fitted(self, texts: Sequence[str], run: Run) -> tuple[Self, WordTexts]:
        return self, self.encode(texts, run)

    def encode(self, texts: Sequence[str], run: Run) -> WordTexts:
        counts = read_counts(self.reader, texts, inflected=True, progress=bool(run.progress))
        return self._grouped(counts.terms)

    def _grouped(self, bag: Bag) -> WordTexts:
        """The texts as groups of the words that have senses, each weighed by its count."""
        chooser = SenseChooser(self.reader.knowledge, None, None, None, first_only=False)
        terms = list(bag.terms)
        counts = bag.matrix
        # A term with no senses has the place -1, at which `senses` has an empty group.
        places, senses = chooser.number(terms)
        weights = kept_entries(counts, places[counts.indices] >= 0).astype(np.float64)
        shares = weights.data / by_row(weights, row_sums(weights, weights.data))
        pool = _WordSenses(bag.keys, senses[places])
        groups = Groups.of(np.diff(weights.indptr), weights.indices, shares, pool)
        return WordTexts(**vars(groups), bag=bag)

    def joined(self, batches: Sequence[WordTexts]) -> WordTexts:
        return self._grouped(Bag.joined([batch.bag for batch in batches]))

    def usable(self, batch: WordTexts) -> Array:
        return batch.sizes > 0

    def _word_scores(self, measure: Measure | None) -> _WordScores:
        return _WordScores(self._comparison(measure).scorer)

    def _comparison(self, measure: Measure | None) -> WordComparison:
        return WordComparison(self.reader.knowledge, measure or TEXT_MEASURE)

    def scorer(self, measure: Measure | None) -> Scorer:
        return _MeanOfPairs(self._word_scores(measure))

    def _heaviest(self, text: str) -> tuple[list[str], Array, _WordSenses]:
        """A text's commonest words as it spells them, their weights, and their senses."""
        encoded = self.encode([text], Run(1))
        spelt = as_spelt(self.reader, text, inflected=True)
        kept = np.argsort(-encoded.weights, kind="stable")[:MOST_TERMS_EXPLAINED]
        members = encoded.members[kept]
        names = [spelt[key] for key in encoded.bag.keys[members].tolist()]
        return names, encoded.weights[kept], encoded.items(members)

    def shares(self, a: str, b: str, measure: Measure | None) -> list[Shares]:
        """For `explain`: how much of the score each word of `a` carries with each word of `b`."""
        rows, row_weights, left = self._heaviest(a)
        columns, column_weights, right = self._heaviest(b)
        scores = np.empty((len(rows), len(columns)))
        self._word_scores(measure).against(right)(left, scores)
        weights = np.outer(row_weights, column_weights)

        def note(row: int, column: int) -> str:
            """What links two of the words: they are the same, or have this score and subsumer."""
            if left.keys[row] == right.keys[column]:
                return relatives.SAME
            comparison = self._comparison(measure)
            # The names are spelt as in the texts, so read them again to get their terms.
            bags = (self.reader.read([w]).bag(inflected=True) for w in (rows[row], columns[column]))
            first, second = (bag.terms[0] for bag in bags)
            why = comparison.explain(first, second, strict=False)
            under = f", under {why.ancestor}" if why.ancestor else ""
            return f"{comparison.measure.name} {number(why.score)}{under}"

        return [Shares(rows, columns, weights * scores, note)]
