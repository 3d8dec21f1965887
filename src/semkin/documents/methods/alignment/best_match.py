"""`best-match` as a `Method` of `DocumentSpace`: it reads texts, and weighs words by rarity.

Each word takes its most similar partner in the other text, and the score is the weighted share of
the words that found one. `aligner.py` works that out, and `account.py` explains it.

A `WordBag` counts each text's *words*. A word is a term in one kind of use, so the `dog` of
`hot dog`, that of `no dog` and a plain `dog` are three words, with the rarity of their one term.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, cast

import numpy as np

from semkin.documents.methods.alignment.account import account
from semkin.documents.methods.alignment.aligner import Aligner
from semkin.documents.methods.alignment.links import Links
from semkin.documents.methods.alignment.parameters import FITTED, Parameters
from semkin.documents.methods.alignment.word_bags import WordBag, read_words
from semkin.documents.methods.alignment.word_vectors import WordBatch, WordVectors
from semkin.documents.methods.method import Method, Shares
from semkin.documents.methods.word_pairs import WordTexts
from semkin.engine.arrays import Array
from semkin.engine.scorers.groups import Groups
from semkin.engine.term_matrix import by_row, row_sums
from semkin.measures import Measure
from semkin.text import flags
from semkin.text.glosses import Glosses
from semkin.text.reader import Reader
from semkin.text.term_weights import Frequencies, originals
from semkin.verbs.run import Run


@dataclass(frozen=True)
class BestMatch(Method):
    reader: Reader
    glosses: Glosses
    parameters: Parameters = FITTED
    terms: Frequencies | None = None
    """How many texts of the corpus have each term, once it is fitted."""

    def fitted(self, texts: Sequence[str], run: Run) -> tuple[Self, WordTexts]:
        bag = read_words(self.reader, texts, bool(run.progress))
        vectors = WordVectors(bag, self.glosses, self.parameters)
        counts = vectors.terms.matrix.copy()
        counts.sum_duplicates()  # Several words of a text may have the same term.
        # Near copies of earlier texts are not counted, or their terms would seem common.
        terms = replace(vectors.terms, matrix=counts)
        fitted = replace(self, terms=Frequencies.counted(terms, originals(terms)))
        return fitted, fitted._weighed(bag, vectors)

    def encode(self, texts: Sequence[str], run: Run) -> WordTexts:
        return self.grouped(read_words(self.reader, texts, bool(run.progress)))

    def grouped(self, bag: WordBag) -> WordTexts:
        return self._weighed(bag, WordVectors(bag, self.glosses, self.parameters))

    def _weighed(self, bag: WordBag, vectors: WordVectors) -> WordTexts:
        """The texts as groups of words. Rare words weigh more, and a text's weights sum to 1."""
        parameters = self.parameters
        terms = vectors.terms
        counts = bag.matrix
        # Rarity comes from the glosses. Once fitted, it is the geometric mean of that and the IDF.
        rarity = self.glosses.prior(terms)
        if self.terms:
            rarity = np.sqrt(rarity * self.terms.idf(terms.keys))
        rarity = rarity * self.glosses.weights.of_kinds(terms, is_wordnet=False)
        term_weights = rarity**parameters.rarity_power
        term_weights[terms.are(flags.STOP_WORD)] *= parameters.stop_word
        damped_counts = 1 + np.log(counts.data, dtype=np.float64)
        weights = damped_counts * term_weights[terms.matrix.indices]
        weights /= by_row(counts, row_sums(counts, weights))
        # Each text is a group whose members are positions in `pool`, the bag's distinct words.
        pool = WordBatch(vectors, np.arange(len(bag.keys)))
        return WordTexts(**vars(Groups.of(bag.sizes, counts.indices, weights, pool)), bag=bag)

    def joined(self, batches: Sequence[WordTexts]) -> WordTexts:
        return self.grouped(WordBag.joined([cast(WordBag, batch.bag) for batch in batches]))

    def usable(self, batch: WordTexts) -> Array:
        return batch.sizes > 0

    def scorer(self, measure: Measure | None) -> Aligner:
        return Aligner(Links(self.reader.knowledge, measure), self.parameters)

    def shares(self, a: str, b: str, measure: Measure | None) -> list[Shares]:
        encoded = (self.encode([text], Run(1)) for text in (a, b))
        return [account((a, b), encoded, self.reader, self.scorer(measure))]
