"""Finds the pairs and the groups of near-duplicates in a corpus.

Of texts with the same vector only the first, their *original*, is compared with others, and the
copies are put back at the end. A thousand copies then cost no more than one. `matches.py` does the
comparing. For groups, `variants.py` then parts close texts that say different things, and
`mending.py` joins those that differ only in typos.

A *variant* is a text that scores as a duplicate yet differs in a fact, such as a number or a
negation. A text's *kept* text is the earliest of its group. Its *wordings* are hashes of its words
in their order. A *usable* text is one that the method can score. The scorer's `sign` is -1 for a
distance, and otherwise 1. A `Run` has the number of threads and says whether to show progress.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from semkin.documents.corpus import Corpus
from semkin.documents.duplicates.matches import Matches, matches
from semkin.documents.duplicates.mending import mistyped_copies
from semkin.documents.duplicates.variants import Details, are_variants, without_variants
from semkin.documents.methods.term_vectors import TermVectors
from semkin.documents.text_comparison import rounded_scorer
from semkin.engine.arrays import Array, distinct, places_of, ranges, run_heads, starts_of
from semkin.engine.storage.strings import picked
from semkin.engine.term_matrix import first_places, representatives
from semkin.errors import LimitError
from semkin.text.bags import Bag, read_counts
from semkin.text.reader import Reader
from semkin.text.wordings import Wordings
from semkin.verbs.options import DUPLICATE_THRESHOLD, MOST_PAIRS
from semkin.verbs.run import Run

# Grouping goes in rounds (see `_kept`). Among many variants of one text, each round may settle only
# one, so the rounds have a budget, which is counted in texts compared. Texts that are still waiting
# when it runs out join no other.
_COST_OF_A_ROUND = 2000
"""Starting a round takes as long as comparing this many texts."""
_SPARE_ROUNDS = 30


class Groups(NamedTuple):
    """Positions in the corpus, group after group. Each group starts with the text to keep."""

    members: Array
    starts: Array
    scores: Array
    """Each member's score with the text to keep."""


class DuplicateFinder:
    def __init__(self, corpus: Corpus, threshold: float) -> None:
        settings = corpus.settings
        settings.check_threshold(threshold)
        self._threshold = float(threshold)
        self._reader = settings.reader
        # A literal reader takes words as they are spelt, which is too little to tell variants and
        # typos. So a full one takes its place.
        if self._reader.is_literal:
            self._reader = Reader(settings.knowledge, settings.own_stop_words or frozenset())
        self._scorer = rounded_scorer(corpus.method, settings.measure)
        self._texts = corpus.texts
        self._batch = corpus.batch
        """The texts as the method encodes them, such as `TermVectors`."""
        self._is_usable = corpus.method.usable(corpus.batch)

    def pairs(self, run: Run, most: int = MOST_PAIRS) -> Matches:
        """The pairs that reach the threshold, as positions in the corpus, best first."""
        usable = places_of(self._is_usable)
        originals, original_of = distinct(first_places(self._vector_hashes())[usable])
        sizes = np.bincount(original_of)  # Each original's texts: itself and its copies.
        parts = []
        total = 0
        for part in self._pairs_of_originals(originals, sizes, run):
            total += _count_with_copies(part, sizes)
            if total > most:
                raise LimitError(
                    f"more than {most:,} pairs score {self._threshold:g} or better; ask for a "
                    "stricter threshold, or for groups (duplicate_groups, or --groups)"
                )
            parts.append(part)
        copies = usable[original_of.argsort(kind="stable")]
        earlier, later, scores = _with_copies(Matches.joined(parts), copies, sizes)
        # Sort by position first, so that equal scores stay in that order.
        order = np.argsort(earlier << 32 | later, kind="stable")
        order = order[np.argsort(-self._scorer.sign * scores[order], kind="stable")]
        return Matches(earlier[order], later[order], scores[order])

    def _pairs_of_originals(self, originals: Array, sizes: Array, run: Run) -> Iterator[Matches]:
        """The close pairs, by places in `originals`. One with copies may pair with itself."""
        copied = places_of(sizes > 1)
        scores = self._own_scores(originals[copied])
        is_close = scores * self._scorer.sign >= self._threshold * self._scorer.sign
        yield Matches(copied[is_close], copied[is_close], scores[is_close])
        yield from self._matches(originals, run, keeps_all=True)

    def groups(self, run: Run) -> Groups:
        """The groups of two texts or more, in the order of the texts to keep."""
        bag, wordings = self._reading(run)
        # Unlike in `pairs`, this has each text's original as a position in the corpus.
        original_of = first_places(self._vector_hashes())
        if self._parts_variants and isinstance(self._batch, TermVectors):
            # Texts with one term vector may still be variants, which become originals themselves.
            texts = self._texts
            original_of = without_variants(self._reader, texts, original_of, wordings.tokens, run)
        originals, _ = distinct(original_of[self._is_usable])
        kept, scores = self._kept(originals, run)
        kept = kept[original_of]
        scores = scores[original_of]

        # Join mistyped copies too, unless a threshold of 1 asks for exact ones.
        if self._threshold < 1 or self._scorer.sign < 0:
            copies = mistyped_copies(self._reader, self._texts, bag, wordings, self._is_usable, run)
            merged = _merged(kept, *copies)
            moved = places_of(merged != kept)
            kept = merged
            scores[moved] = self._scores(kept[moved], moved)
        return self._listed(kept, scores)

    def _listed(self, kept: Array, scores: Array) -> Groups:
        """The groups, from each text's kept text and its score with that text.

        The score comes as NaN for a kept text and for its exact copies, and is filled in here.
        """
        has_company = np.bincount(kept)[kept] > 1
        members = places_of(self._is_usable & has_company)
        members = members[kept[members].argsort(kind="stable")]
        unscored = members[np.isnan(scores[members])]
        leaders, leader_of = distinct(kept[unscored])
        scores[unscored] = self._own_scores(leaders)[leader_of]
        starts = np.append(places_of(run_heads(kept[members])), len(members))
        return Groups(members, starts, scores[members])

    @property
    def _parts_variants(self) -> bool:
        """Whether variants are kept apart. A loose threshold or a distance lets them join."""
        return self._threshold >= DUPLICATE_THRESHOLD and self._scorer.sign > 0

    def _vector_hashes(self) -> Array:
        """A number for each text, equal for the same term vector or else the same characters."""
        batch = self._batch
        if not isinstance(batch, TermVectors):
            seen: dict[str, int] = {}
            return np.fromiter(map(seen.setdefault, self._texts, count()), np.int64)
        # `batch.pairs` has each text's pairs of adjacent words, if the method counts those.
        if batch.pairs is None:
            return batch.bag.row_hashes()
        if batch.wordings is None:
            return np.asarray(batch.bag.row_hashes() + batch.pairs.row_hashes())
        # Texts with the same tokens have the same pairs of adjacent words, which are hashed once.
        rows, row_of = representatives(batch.wordings.tokens)
        return np.asarray(batch.bag.row_hashes() + batch.pairs[rows].row_hashes()[row_of])

    def _reading(self, run: Run) -> tuple[Bag, Wordings]:
        """The terms and wordings of the texts: those that fitting kept, or else read anew."""
        if isinstance(self._batch, TermVectors) and self._batch.wordings:
            return self._batch.bag, self._batch.wordings
        counts = read_counts(self._reader, self._texts, with_wordings=True, workers=run.threads)
        assert counts.wordings
        return counts.terms, counts.wordings

    def _kept(self, originals: Array, run: Run) -> tuple[Array, Array]:
        """For each position, its kept text and their score. A text that joins none has itself, NaN.

        In a round, each waiting text joins its best match among the earlier ones, unless it is a
        variant of that match. Those variants are compared among themselves in the next round.
        """
        kept = np.arange(len(self._texts))
        scores = np.full(len(self._texts), np.nan)
        details = None
        waiting = originals
        budget = 2 * len(originals) + _SPARE_ROUNDS * _COST_OF_A_ROUND
        while len(waiting) > 1:
            budget -= len(waiting) + _COST_OF_A_ROUND
            if budget <= 0:
                break
            best = Matches.joined(self._matches(waiting, run, keeps_all=False))
            earlier = waiting[best.earlier]
            later = waiting[best.later]
            joins = np.ones(len(later), bool)
            if self._parts_variants and len(later):
                if details is None:  # The texts of later rounds are among those of the first.
                    matched, _ = distinct(np.append(earlier, later))
                    details = Details.read(self._reader, picked(self._texts, matched), run.threads)
                # `details` has a row for each of `matched`, which is sorted.
                rows = matched.searchsorted(earlier), matched.searchsorted(later)
                joins = ~are_variants(details, *rows, self._reader.knowledge)
            kept[later[joins]] = earlier[joins]
            scores[later[joins]] = best.scores[joins]
            waiting = later[~joins]
            run = Run(run.threads)  # Only the first round shows its progress.
        return kept, scores

    def _scores(self, left: Array, right: Array) -> Array:
        if not len(left):
            return np.zeros(0)
        return self._scorer.pairs(self._batch[left], self._batch[right])

    def _own_scores(self, rows: Array) -> Array:
        """Each text's score with itself. Under a distance or the method `onto` it may not be 1."""
        if isinstance(self._batch, TermVectors):
            return np.ones(len(rows))
        return self._scores(rows, rows)

    def _matches(self, rows: Array, run: Run, keeps_all: bool) -> Iterator[Matches]:
        """The pairs that reach the threshold, by places in `rows`.

        Unless `keeps_all`, a text gives only its best match, and is then no match for later ones.
        """
        return matches(self._scorer, self._batch, rows, self._threshold, run, keeps_all)


def _merged(kept: Array, copies: Array, firsts: Array) -> Array:
    """Each text's kept text, once the groups of mistyped copies are joined.

    `copies[i]` is a copy of the text `firsts[i]`. If it heads a group, that whole group moves into
    the group of `firsts[i]`.
    """
    merged = kept.copy()
    is_kept = kept[copies] == copies
    merged[copies[is_kept]] = firsts[is_kept]
    # Follow each chain of moves to its end.
    while (merged[merged] != merged).any():
        merged = merged[merged]
    return merged


def _count_with_copies(pairs: Matches, sizes: Array) -> int:
    """How many pairs of texts these pairs of originals make. `sizes` counts each one's texts."""
    left = sizes[pairs.earlier]
    right = sizes[pairs.later]
    return int(np.where(pairs.earlier == pairs.later, left * (left - 1) // 2, left * right).sum())


def _with_copies(pairs: Matches, copies: Array, sizes: Array) -> Matches:
    """From pairs of originals to pairs of texts. `copies` lists each original's texts in turn."""
    starts = starts_of(sizes)
    # First each pair is repeated for each text on its left, and then for each on its right.
    lefts = ranges(starts[pairs.earlier], sizes[pairs.earlier])
    earlier, later, scores = (field.repeat(sizes[pairs.earlier]) for field in pairs)
    # Among the copies of one original, each meets only those after it.
    first_rights = np.where(earlier == later, lefts + 1, starts[later])
    counts = starts[later + 1] - first_rights
    left = copies[lefts.repeat(counts)]
    right = copies[ranges(first_rights, counts)]
    return Matches(np.minimum(left, right), np.maximum(left, right), scores.repeat(counts))
