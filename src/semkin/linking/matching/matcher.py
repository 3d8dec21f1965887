"""Scores short texts, such as titles, against all the concepts of a taxonomy, by their words.

`Matcher.read` cuts the texts into words, weighs each word, and *links* it to the *terms* that it is
like, which are the words and phrases of the taxonomy's names (see `word_links.py`).
`Matcher.scores` then follows those links through the `NameIndex`, in the kernel `score_names`.

A *name* is a label or a synonym. A concept's score has two parts: how well its best name and the
text cover each other, and how much of the text its *profile* covers. The profile has the terms of
all its names, of its ancestors' labels and of its definition. The *head* of a text or a name is its
main noun.

A link has a *likeness* from 0 to 1. A *slot* is one word of one name. A word's *role* says whether
it is a main word, an aside, negated, a brand and so on (see `short_texts.py`).

The texts' own distinct words and phrases are `words.known`. `words.terms` and `words.phrases` are
positions in that, and not among the taxonomy's terms. The index has two *rows* for each of the
taxonomy's terms: first come all their affirmed uses in names, and then all their negated ones.
"""

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from semkin.engine.arrays import Array, Csr, distinct, owners, places_of, run_positions, starts_of
from semkin.engine.kernels.name_scores import Queries, Slots, Tallies, score_names
from semkin.engine.term_matrix import (
    Sparse,
    TermMatrix,
    row_sizes,
    rows_of,
    summed,
)
from semkin.engine.threads import slices
from semkin.linking.matching.exact_names import ExactMatches, ExactNames, are_placeholders
from semkin.linking.matching.heads import with_product_roles
from semkin.linking.matching.name_index import NameIndex
from semkin.linking.matching.opposites import polarities
from semkin.linking.matching.parameters import DEFAULT, OPPOSED_WORTH, OTHER_POLARITY, Parameters
from semkin.linking.matching.short_texts import (
    BRAND,
    NEGATED,
    TextWords,
    spaced_paths,
    word_weights,
    words_of,
)
from semkin.linking.matching.word_links import strongest
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.text.tokens import Tokens

if TYPE_CHECKING:
    from semkin.linking.matching.shared_names import SharedNames

_LEAST_LIKENESS_OF_A_HEAD = 0.3
"""A word can be its text's head only if it is this like some term."""
_LIKENESS_OF_A_NAME = 0.9
"""A word that is this like the head of a label is taken to name a concept."""
_STEPS_FOR_A_POSTING = 5


class Batch(NamedTuple):
    """Some texts, ready to score."""

    tokens: Tokens
    words: TextWords
    queries: Queries
    links: Csr
    """Likenesses, from the rows that `queries.link_rows` names to the rows of the index."""
    profiles: Csr
    """For each linked row of the index, its strength in each concept's profile."""
    profile_rows: Array
    """For each link, the row of `profiles` that it leads to."""
    opposed: Sparse | None
    """For each text, the concepts whose names say the opposite."""
    exact: ExactMatches
    """The concepts whose id or name is a whole text."""
    shared: "SharedNames | None"
    """For a wordnet, what reorders the senses of one name by the rest of the text."""
    is_blank: Array
    """Whether each text has no word, or only stands for a missing value."""
    steps: Array
    """A running total of the kernel's work: text `t` costs `steps[t + 1] - steps[t]`."""
    vectors: Array | None = None
    """An encoder's vector for each text."""


class Matcher:
    """The index of one taxonomy, with parameters. `width` is the number of concepts."""

    def __init__(self, knowledge: KnowledgeBase, parameters: Parameters = DEFAULT) -> None:
        self.knowledge = knowledge
        self.parameters = parameters
        self.index = knowledge.remembered(NameIndex, lambda: NameIndex(knowledge))
        self.slots = self.index.slots(parameters)
        self.width = knowledge.graph.concept_count
        self._exact_names = ExactNames(knowledge, self.index.tables)

    def read(self, texts: Sequence[str]) -> Batch:
        tokens = self.index.reader.read(spaced_paths(texts))
        words = words_of(tokens)
        to_terms, link_rows = self._links(words)
        # For each word, the term that it is most like, or -1, and how like it is.
        best_likenesses, best_terms = _row_maxima(to_terms)
        likeness = best_likenesses[link_rows]
        nearest = best_terms[link_rows]
        opposed = None
        if not self.knowledge.is_wordnet:
            # The term -1 reads a spare last value of `heads_a_label`, which is False.
            names_a_concept = (likeness >= _LIKENESS_OF_A_NAME) & self.index.heads_a_label[nearest]
            words = with_product_roles(tokens, words, names_a_concept)
            opposed = self._opposed(words, len(texts))
        links, link_rows = self._by_polarity(to_terms, link_rows, words.roles)
        starts = words.texts.searchsorted(np.arange(len(texts) + 1))
        queries = Queries(starts, *self._weights(words, likeness, nearest), link_rows)
        profiles, profile_rows = self._profiles(links)

        # Each whole text's position in the lexicon, or -1.
        entries = self.knowledge.lexicon().keys.find_all(list(map(word_key, texts)), workers=1)
        exact = self._exact_names.matches(texts, entries, tokens)
        word_counts = np.diff(starts)
        is_blank = are_placeholders(texts) | (word_counts == 0)
        shared = None
        if self.knowledge.is_wordnet:
            from semkin.linking.matching.shared_names import SharedNames

            # A text gives context if it has several words, and is not itself in the lexicon.
            has_context = (entries < 0) & (word_counts > 1)
            shared = SharedNames.of(self.knowledge, texts, places_of(has_context))
        return Batch(
            tokens=tokens,
            words=words,
            queries=queries,
            links=links,
            profiles=profiles,
            profile_rows=profile_rows,
            opposed=opposed,
            exact=exact,
            shared=shared,
            is_blank=is_blank,
            steps=self._steps(queries, links, profiles, profile_rows),
        )

    def _links(self, words: TextWords) -> tuple[Sparse, Array]:
        """Return a matrix of likenesses with a column for each term, and each word's row in it.

        A word has its own links, and those of any phrase that it is part of.
        """
        linker = self.index.links
        blocks = []
        for part in slices(len(words.known.keys), linker.words_at_once):
            # `by_kind` gives a matrix for each kind of link, such as by synonym or by gloss.
            known = words.known.take(np.arange(part.start, part.stop))
            blocks.append(strongest(linker.by_kind(known, self.parameters)))
        blocks = blocks or [csr_array((0, len(self.index.terms)))]
        of_known = vstack(blocks, format="csr") if len(blocks) > 1 else blocks[0]

        # A row serves each distinct pair of a word and its phrase, which is packed in one number.
        # A word in no phrase has the phrase -1, for which `rows_of` gives an empty row.
        pairs = words.terms.astype(np.int64) << 32 | (words.phrases + 1)
        pairs, rows = np.unique(pairs, return_inverse=True)
        of_words = rows_of(of_known, pairs >> 32)
        of_phrases = rows_of(of_known, (pairs & 0xFFFFFFFF) - 1)
        links = of_words.maximum(of_phrases)
        # SciPy's order within a row depends on the other rows. Sort it, so that ties between terms
        # fall the same way in any batch.
        links.sort_indices()
        return links, rows

    def _weights(self, words: TextWords, likeness: Array, nearest: Array) -> tuple[Array, Array]:
        """Return each word's share of its text's weight, and whether the word is a head.

        `nearest` has the term that each word is most like, or -1, and `likeness` says how like.
        """
        parameters = self.parameters
        is_linked = likeness >= _LEAST_LIKENESS_OF_A_HEAD
        is_head = words.heads(is_linked)
        is_only_head = is_head & (np.bincount(words.texts, is_head)[words.texts] == 1)
        # A word is as rare as the one that it is most like, and one like no other is the rarest.
        idf = np.where(nearest < 0, np.log1p(self.width), self.index.idf[nearest])
        rarities = idf**parameters.rarity * np.where(is_linked, 1, parameters.unlinked)
        weights = word_weights(
            words.texts, rarities, words.roles, is_only_head, parameters.text_head, parameters.aside
        )
        return weights, is_head

    def _opposed(self, words: TextWords, text_count: int) -> Sparse | None:
        """For each text, the concepts with a name that has the opposite of one of its words.

        `indoor` opposes neither a concept that is also `Indoor`, nor any if the text has `outdoor`.
        """
        index = self.index
        directions = polarities(index.reader.knowledge, words.known, index.keys)
        if directions is None:
            return None
        # Two matrices of words by terms: `high` is opposite to `low`, and agrees with `raised`.
        opposite, same_direction = directions
        places = places_of((row_sizes(opposite) > 0)[words.terms] & (words.roles != NEGATED))
        if not len(places):
            return None

        # Leave out the words whose opposite stands in the same text. `same` takes each known word
        # to the term with its spelling, so `in_texts` is a matrix of texts by terms.
        count = len(words.known.keys)
        same = TermMatrix(eye_array(count, format="csr"), words.known.keys).over(index.keys)
        shape = text_count, count
        in_texts = summed(words.texts, words.terms, np.ones(len(words.terms)), shape) @ same
        opposites_in_text = opposite[words.terms[places]].multiply(in_texts[words.texts[places]])
        places = places[opposites_in_text.sum(axis=1) == 0]

        # For each word, the concepts that have its opposite, and no word that agrees with it.
        # `in_names` is the index's affirmed rows, as a matrix of terms by concepts.
        in_names = index.name_shares[: len(index.terms)]
        has_opposite = (opposite @ in_names).sign()
        has_agreeing = ((same_direction + same) @ in_names).sign()
        against = has_opposite - has_opposite.multiply(has_agreeing)
        uses = summed(words.texts[places], words.terms[places], np.ones(len(places)), shape)
        return uses @ against

    def _by_polarity(self, links: Sparse, rows: Array, roles: Array) -> tuple[Csr, Array]:
        """Turn links to terms into links to the index, which has an affirmed and a negated row for
        each term. `rows` has each word's row in `links`. Return the new links and the new rows.

        A negated word gets a row of its own, and a brand gets an empty one.
        """
        # A new row is known by twice the old one, plus 1 if negated. Row -1 has no links.
        choices = np.where(roles == BRAND, -1, 2 * rows + (roles == NEGATED))
        used, word_rows = distinct(choices)
        entries, sizes = run_positions(links.indptr, used // 2)
        is_negated = (used % 2 == 1).repeat(sizes)
        # Each link goes to its term's affirmed row, and to its negated one if a name has that.
        # These two are the columns below. The link is weaker where only one side is negated.
        terms = links.indices[entries]
        targets = np.column_stack([terms, terms + links.shape[1]])
        agrees = np.column_stack([~is_negated, is_negated])
        likenesses = links.data[entries, None] * np.where(agrees, 1, OTHER_POLARITY)
        kept = np.column_stack([np.ones(len(terms), bool), self.index.is_ever_negated[terms]])
        # The running count of kept links, read where each row's old links start.
        starts = starts_of(kept.sum(axis=1))[starts_of(sizes)]
        return Csr(starts, targets[kept].astype(np.int32), likenesses[kept]), word_rows

    def _profiles(self, links: Csr) -> tuple[Csr, Array]:
        """`Batch.profiles` and `Batch.profile_rows`.

        A term may come from names, ancestors and the definition. Its strongest source counts.
        """
        rows, places = distinct(links.indices)
        by_source = self.index.profiles(rows, self.parameters)
        return _csr(reduce(csr_array.maximum, by_source)), places

    def _steps(self, queries: Queries, links: Csr, profiles: Csr, profile_rows: Array) -> Array:
        """`Batch.steps`, from the number of postings that the words' links lead to."""
        slot_starts = self.slots.starts
        in_names = slot_starts[links.indices + 1] - slot_starts[links.indices]
        in_profiles = np.diff(profiles.indptr)[profile_rows]
        # `starts_of` gives running totals, whose differences are the sums over runs.
        of_link_rows = np.diff(starts_of(in_names + in_profiles)[links.indptr])
        running_by_word = starts_of(of_link_rows[queries.link_rows])
        return _STEPS_FOR_A_POSTING * running_by_word[queries.starts]

    def scores(self, batch: Batch, part: slice, tallies: Tallies | None = None) -> Array:
        """A row for each of some texts, and a column for each concept."""
        tallies = tallies or self.tallies()
        scores = self._scores(batch, part, self.slots, self.parameters.profile_share, tallies)
        if batch.shared:
            batch.shared.reorder(scores, part)
        if batch.opposed is not None:
            starts = batch.opposed.indptr[part.start : part.stop + 1]
            concepts = batch.opposed.indices[starts[0] : starts[-1]]
            scores[owners(np.diff(starts)), concepts] *= OPPOSED_WORTH
        scores[batch.is_blank[part]] = 0
        return scores

    def name_scores(self, batch: Batch) -> Array:
        """How well each of the taxonomy's names fits the batch's first text."""
        # The kernel scores concepts, so each name stands in as a concept with no profile.
        names = np.arange(len(self.slots.concept_of_name), dtype=np.int32)
        slots = self.slots._replace(concept_of_name=names)
        no_profiles = batch.profiles._replace(indptr=np.zeros_like(batch.profiles.indptr))
        batch = batch._replace(profiles=no_profiles)
        return self._scores(batch, slice(0, 1), slots, 0.0, self.tallies(len(names))).reshape(-1)

    def tallies(self, width: int | None = None) -> Tallies:
        """New working arrays for the kernel. Each thread needs its own."""
        slots = self.slots
        return Tallies.of(len(slots.names), len(slots.concept_of_name), width or self.width)

    def _scores(
        self, batch: Batch, part: slice, slots: Slots, profile_share: float, tallies: Tallies
    ) -> Array:
        """Run the kernel on a `part` of the texts. `tallies` sets the number of columns."""
        scores = np.zeros((part.stop - part.start, len(tallies.concept_best)))
        score_names(
            batch.queries._replace(starts=batch.queries.starts[part.start : part.stop + 1]),
            batch.links,
            slots,
            batch.profiles,
            batch.profile_rows,
            self.parameters.head_as_modifier,
            self.parameters.modifier_as_head,
            self.parameters.name_share,
            profile_share,
            tallies,
            scores.reshape(-1),
            steps=int(batch.steps[part.stop] - batch.steps[part.start]),
        )
        return scores


def matcher_of(knowledge: KnowledgeBase) -> Matcher:
    return knowledge.remembered(Matcher, lambda: Matcher(knowledge))


def _csr(matrix: Sparse) -> Csr:
    starts = matrix.indptr.astype(np.int32, copy=False)
    return Csr(starts, matrix.indices.astype(np.int32, copy=False), matrix.data)


def _row_maxima(matrix: Sparse) -> tuple[Array, Array]:
    """The largest entry of each row and its first column, or else 0 and -1."""
    sizes = row_sizes(matrix)
    order = np.lexsort((-matrix.data, owners(sizes)))
    # An empty row points to position -1, where the fallbacks are appended.
    firsts = np.append(order, -1)[np.where(sizes > 0, matrix.indptr[:-1], -1)]
    return np.append(matrix.data, 0)[firsts], np.append(matrix.indices, -1)[firsts]
