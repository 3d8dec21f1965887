"""The `tfidf` and `gloss` methods, which score two texts by the cosine of their vectors.

`tfidf` weighs a text's own terms. `gloss` adds the words that define those terms, and once it is
fitted also the pairs of adjacent words. A *term* is a lemma or a phrase, and is known by its *key*,
a hash. A *feature* is a column of the gloss vectors: a defining word, or a run of three letters.
A term's gloss vector is its *expansion*. *Fitting* counts how many texts of a corpus have each
term, pair and feature. Before that, a term's weight is its *prior*, from its rarity in the glosses.

`term_vectors.py` has the layout of the vectors. Their `share` is the part of a score that comes
from the texts' own terms. A `Bag` is a matrix of texts by terms, with each term's key and flags.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from semkin.documents.methods.method import CLUSTER_DIMS, Method, Shares
from semkin.documents.methods.svd import rough_coordinates
from semkin.documents.methods.term_vectors import TermCosines, TermVectors
from semkin.engine.arrays import Array, spread
from semkin.engine.kernels.counting import weigh_rows
from semkin.engine.kernels.sparse_products import count_rows
from semkin.engine.scorers.scorer import Scorer
from semkin.engine.storage.array_file import Section, section
from semkin.engine.storage.strings import picked
from semkin.engine.term_matrix import (
    Sparse,
    TermMatrix,
    as_csr,
    places_in,
    rows_of,
    sparse,
    with_values,
)
from semkin.errors import UnsupportedError
from semkin.measures import Measure
from semkin.text import flags, relatives
from semkin.text.bags import Bag, Counts, as_spelt, pair_names, read_counts
from semkin.text.glosses import Glosses
from semkin.text.reader import Reader
from semkin.text.term_weights import Frequencies, originals
from semkin.text.trigrams import trigram_spelling
from semkin.verbs.run import Run

Counted = TypeVar("Counted", bound=TermMatrix)

MOST_TERMS_EXPLAINED = 2000
MOST_TEXTS_EXPANDED = 2500
"""A larger corpus is clustered without glosses. Which words occur together there tells as much."""
PAIR_SHARE = 0.2
"""The part of a fitted `gloss` score that comes from pairs of adjacent words."""
_FADED = 0.03
"""What a term that tells nothing of a subject keeps of its weight, in clustering."""
_TEXTS_TO_WEIGH_FEATURES = 100_000
_FEATURES_NAMED = 3


@dataclass(frozen=True)
class TermSpace(Method):
    """Either method. The frequencies of `terms`, `pairs` and `features` are None until it is
    fitted. `Method` says what the public methods with no docstring are for."""

    reader: Reader
    glosses: Glosses
    expands: bool
    """Whether terms also stand for their glosses, which makes this `gloss` and not `tfidf`."""
    has_word_order: bool = False
    """Whether pairs of adjacent words count, once it is fitted."""
    terms: Frequencies | None = None
    pairs: Frequencies | None = None
    features: Frequencies | None = None
    expansion: TermMatrix | None = None
    """The weighted gloss vector of each fitted term."""

    def fitted(self, texts: Sequence[str], run: Run) -> tuple[Self, TermVectors]:
        counts = self._read(texts, run, self.has_word_order, with_wordings=True)
        bag = counts.terms
        fitted, counted_rows = self._with_frequencies(counts)
        if self.expands:
            plain = self.glosses.expansion(bag.terms, bag.flags, bag.keys)
            features = _feature_frequencies(bag, counted_rows, plain)
            fitted = replace(fitted, features=features, expansion=_weighted(plain, features))
        return fitted, replace(fitted._encoded(counts, run), wordings=counts.wordings)

    def fitted_to_cluster(self, texts: Sequence[str], run: Run) -> tuple[Self, TermVectors]:
        """As much of `fitted` as `coordinates` needs for over `MOST_TEXTS_EXPANDED` texts."""
        counts = self._read(texts, run, with_pairs=False)
        fitted, _ = self._with_frequencies(counts)
        bag = _unit_rows(counts.terms, fitted._term_weights(counts.terms))
        return fitted, TermVectors.of(bag, 1.0, None, 1)

    def _read(
        self, texts: Sequence[str], run: Run, with_pairs: bool, with_wordings: bool = False
    ) -> Counts:
        """Count each text's terms and, if asked, its pairs of adjacent words.

        *Wordings* are hashes of each text's words in order, kept for the search for duplicates.
        """
        return read_counts(
            self.reader,
            texts,
            with_pairs=with_pairs,
            with_wordings=with_wordings,
            workers=run.threads,
            progress=bool(run.progress),
        )

    def _with_frequencies(self, counts: Counts) -> tuple[Self, Array]:
        """The method with the frequencies of these texts, and the rows that were counted."""
        bag, pairs, _ = counts
        # `gloss` does not count near copies, which would make their shared words seem common.
        rows = originals(bag) if self.expands else np.arange(len(bag))
        of_pairs = None if pairs is None else Frequencies.counted(pairs, rows)
        return replace(self, terms=Frequencies.counted(bag, rows), pairs=of_pairs), rows

    def encode(self, texts: Sequence[str], run: Run) -> TermVectors:
        return self._encoded(self._read(texts, run, self.pairs is not None), run)

    def _term_weights(self, bag: Bag) -> Array:
        """How much each column of the bag counts: its IDF, adjusted for its kind."""
        if self.terms is None:
            idf = self.glosses.prior(bag)
        elif self.expands:
            # A corpus's common words are often its subjects, so its IDF is averaged with the prior.
            idf = np.sqrt(self.terms.idf(bag.keys) * self.glosses.prior(bag))
            idf *= self.glosses.weights.of_codes(bag)  # A code such as `KXTS108W` weighs more.
        else:
            idf = self.terms.idf(bag.keys)
        return idf * self.glosses.weights.of_kinds(bag, self.reader.knowledge.is_wordnet)

    def _encoded(self, counts: Counts, run: Run) -> TermVectors:
        """The vectors of texts that have been counted."""
        bag = _unit_rows(counts.terms, self._term_weights(counts.terms))
        share = 1.0
        if self.expands:  # Of what pairs leave, the glosses give half or, before fitting, all.
            share = 0.5 if self.terms else 0.0
        vectors = TermVectors.of(bag, share, self._expansion(bag), run.threads)
        if counts.pairs is None or self.pairs is None:
            return vectors
        pairs = _unit_rows(counts.pairs, self.pairs.idf(counts.pairs.keys))
        return replace(vectors, share=share * (1 - PAIR_SHARE), pairs=pairs, pair_share=PAIR_SHARE)

    def _expansion(self, bag: Bag) -> TermMatrix | None:
        """The gloss vector of each term. Those of the fitted terms are not made again."""
        if not self.expands:
            return None
        if not (self.terms and self.features and self.expansion):
            return self.glosses.expansion(bag.terms, bag.flags, bag.keys)
        if np.array_equal(bag.keys, self.terms.keys):
            return self.expansion
        rows = places_in(self.terms.keys, bag.keys)
        new = np.flatnonzero(rows < 0)  # The terms that fitting did not see
        if not len(new):
            return self.expansion[rows]
        unseen = self.glosses.expansion(picked(bag.terms, new), bag.flags[new], bag.keys[new])
        both = TermMatrix.stacked(
            [self.expansion[rows].compact(), _weighted(unseen, self.features)]
        )
        # The rows of the unseen terms are at the end. Put each in its term's place.
        order = np.arange(len(rows))
        order[new] = len(rows) + np.arange(len(new))
        return both[order]

    def joined(self, batches: Sequence[TermVectors]) -> TermVectors:
        bag = Bag.joined([batch.bag for batch in batches])
        scales = np.concatenate([batch.scales for batch in batches])
        pairs = [batch.pairs for batch in batches if batch.pairs is not None]
        expansion = self._expansion(bag)
        whole = replace(batches[0], bag=bag, expansion=expansion, scales=scales, wordings=None)
        return replace(whole, pairs=TermMatrix.stacked(pairs)) if pairs else whole

    def usable(self, batch: TermVectors) -> Array:
        return batch.bag.sizes > 0

    def scorer(self, measure: Measure | None) -> Scorer:
        return TermCosines()

    def vectors(self, batch: TermVectors) -> Sparse:
        from scipy.sparse import hstack

        parts = []
        if batch.share:
            parts.append(batch.share**0.5 * self._under(batch.bag, self.terms))
        if self.expands:
            parts.append(batch.gloss_share**0.5 * self._under(batch.expanded(), self.features))
        if batch.pairs is not None:
            parts.append(batch.pair_share**0.5 * self._under(batch.pairs, self.pairs))
        vectors = hstack(parts, format="csr")
        vectors.sum_duplicates()
        return vectors

    def feature_names(self, corpus: TermVectors, texts: Sequence[str]) -> list[str]:
        if self.terms is None:
            raise UnsupportedError("features are named after a fitted corpus; call fit first")
        bag = corpus.bag
        names = map(_feature_name, bag.terms, bag.flags.tolist())
        name_of = dict(zip(bag.keys.tolist(), names, strict=True))
        columns = [name_of[key] for key in self.terms.keys.tolist()]
        for key in self.features.keys.tolist() if self.features else ():
            name = name_of.get(key) or self.glosses.spelling(key)
            columns.append(f"gloss:{name}" if name else f"letters:{trigram_spelling(key)}")
        if self.pairs is not None:
            words_of = pair_names(self.reader, texts, _feature_name)
            columns += [f"pair:{words_of[key]}" for key in self.pairs.keys.tolist()]
        return columns

    def _under(self, rows: TermMatrix, fitted: Frequencies | None) -> Sparse:
        """The rows, in columns that are the same for every batch of texts.

        Those are the keys of `fitted`. Before fitting, each term of the glosses has a column, and
        any other key is hashed to a later one.
        """
        if fitted:
            return rows.over(fitted.keys)
        matrix = rows.matrix
        columns, width = self.glosses.columns(rows.keys)
        return sparse(matrix.data, columns[matrix.indices], matrix.indptr, width)

    def coordinates(self, batch: TermVectors, measure: Measure | None, run: Run) -> Array:
        """A short vector for each text, by which to cluster: an SVD of the reweighted vectors."""
        # Everyday words and numbers tell of style and not of subject, and a term of one text
        # links it to no other. They fade and do not vanish, since a text may have nothing else.
        batch = batch.without_pairs()
        bag = batch.bag
        emphasis = np.sqrt(self.glosses.idf(bag.keys))  # A factor on each term's weight.
        if self.terms and self.expands:
            # Undo what `_term_weights` does for `gloss`, which leaves the corpus's own IDF.
            emphasis *= np.sqrt(self.terms.idf(bag.keys) / self.glosses.prior(bag))
            emphasis /= self.glosses.weights.of_codes(bag)
        emphasis[bag.are(flags.STOP_WORD) | (bag.frequencies() < 2)] *= _FADED
        emphasis[bag.are(flags.NUMBER)] *= _FADED**2
        if len(batch) > MOST_TEXTS_EXPANDED:
            batch = replace(batch, share=1.0, expansion=None)
        elif batch.expansion and self.features:
            rarer = _weighted(batch.expansion, self.features, power=1)
            batch = replace(batch, expansion=rarer)
        return rough_coordinates(batch, emphasis, CLUSTER_DIMS, run)

    def heaviest(self, text: str) -> tuple[list[str], TermVectors]:
        """A text's heaviest terms as it spells them, and for each its part of the text's vector."""
        whole = self.encode([text], Run(1))
        spelt = as_spelt(self.reader, text)
        row = whole.bag.matrix
        kept = np.argsort(-row.data, kind="stable")[:MOST_TERMS_EXPLAINED]
        parts = sparse(row.data[kept], row.indices[kept], np.arange(len(kept) + 1), row.shape[1])
        names = [spelt[key] for key in whole.bag.keys[parts.indices].tolist()]
        # Each term's row keeps the factor that makes the whole text's gloss vector a unit one.
        scales = whole.scales.repeat(len(kept))
        return names, replace(
            whole, bag=replace(whole.bag, matrix=parts), scales=scales, pairs=None
        )

    def shares(self, a: str, b: str, measure: Measure | None) -> list[Shares]:
        rows, left = self.heaviest(a)
        columns, right = self.heaviest(b)
        values = np.empty((len(rows), len(columns)))
        TermCosines().against(right)(left, values)
        return [Shares(rows, columns, values, lambda i, j: self.link(left, i, right, j))]

    def link(self, left: TermVectors, row: int, right: TermVectors, column: int) -> str:
        """What two terms have in common, in words. Each is a row of what `heaviest` gave."""
        a = left[row : row + 1]
        b = right[column : column + 1]
        if _key(a) == _key(b):
            return relatives.SAME
        if not self.expands:
            return ""
        # Name the features that add most to the product of the two gloss vectors. A run of letters
        # has no spelling, so with only those the terms are said to be alike in spelling.
        other = b.expanded()
        common = a.expanded().over(other.keys).multiply(other.matrix).tocsr()
        keys = other.keys[common.indices[np.argsort(-common.data, kind="stable")[:_FEATURES_NAMED]]]
        names = ", ".join(filter(None, map(self.glosses.spelling, keys.tolist())))
        if names:
            return f"through {names}"
        return relatives.SPELLING if len(keys) else ""

    def fitted_arrays(self) -> dict[str, Array]:
        """What fitting has learnt, for a space with `dims` to store. That never has `pairs`."""
        arrays: dict[str, Array] = {}
        for name in ("terms", "features", "expansion"):
            if (part := getattr(self, name)) is not None:
                arrays |= section(name, part.arrays())
        return arrays

    def refitted(self, arrays: Mapping[str, Array]) -> Self:
        """The way back from `fitted_arrays`."""
        features = Frequencies.restored(Section(arrays, "features"))
        return replace(
            self,
            terms=Frequencies.restored(Section(arrays, "terms")),
            features=features,
            expansion=TermMatrix.restored(Section(arrays, "expansion")) if features else None,
        )


def _unit_rows(texts: Counted, idf: Array) -> Counted:
    """From counts to TF-IDF rows of length 1, with the logarithm of each count."""
    counts = texts.matrix
    weights = np.empty(counts.nnz)
    weigh_rows(as_csr(counts), idf, weights, steps=2 * counts.nnz)
    return replace(texts, matrix=with_values(counts, weights))


def _feature_name(term: str, term_flags: int) -> str:
    """A column's name, which tells the stop word `_us` from the country, and `Bill` from a bill."""
    if term_flags & flags.STOP_WORD:
        return f"_{term}"
    return term.capitalize() if term_flags & flags.GIVEN_NAME else term


def _key(single: TermVectors) -> int:
    """The key of the only term of a row of `heaviest`."""
    return int(single.bag.keys[single.bag.matrix.indices[0]])


def _feature_frequencies(bag: Bag, rows: Array, expansion: TermMatrix) -> Frequencies:
    """How many texts have each feature in their gloss vector, in a sample of these rows."""
    texts = rows_of(bag.matrix, rows[spread(len(rows), _TEXTS_TO_WEIGH_FEATURES)])
    counts = np.zeros(len(expansion.keys), np.int32)
    # The last text in which each feature was met, so that a text counts only once for it.
    last_rows = np.full(len(expansion.keys), -1, np.int32)
    count_rows(as_csr(texts), as_csr(expansion.matrix), last_rows, counts, steps=40 * texts.nnz)
    return Frequencies(expansion.keys, counts, texts.shape[0])


def _weighted(expansion: TermMatrix, features: Frequencies, power: float = 0.5) -> TermMatrix:
    """The gloss vectors, with each feature times its IDF to a power, so that common features do
    not swamp the rare ones."""
    rarity = np.log((1 + features.total) / (0.5 + features.of(expansion.keys))) ** power
    table = expansion.matrix
    return TermMatrix(with_values(table, table.data * rarity[table.indices]), expansion.keys)
