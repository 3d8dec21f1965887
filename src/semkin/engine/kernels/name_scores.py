"""The kernel of `match`: scoring short texts against every concept, by the words that they share.

A *name* is a label or a synonym of a concept, and a *slot* is one word of one name. A *term* is a
word or phrase of the taxonomy. A *link* leads from a word of a text to a term, with a *likeness*
from 0 to 1. The *head* of a text or name is its main noun: `chair` in `oak office chair`.

A concept's score has two parts. One is how well its best name and the text cover each other. The
other is how much of the text its *profile* covers: all the terms that describe the concept, each
with a strength. Inverted indexes lead from terms to names and to profiles, so no time goes on a
concept that has none of the linked terms.

A word *covers* a name by its strongest link to any of the name's slots, and a slot is covered by
its strongest link from any word. The weighted sums of these are the shares that text and name cover
of each other. They are kept as running totals: a stronger link adds only what it gains.
"""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, Csr
from semkin.engine.kernels.dispatch import In, Kernel, Out, Written, unsigned


class Queries(NamedTuple):
    """The words of some texts. Text `t` has the words from `starts[t]` to `starts[t + 1]`."""

    starts: Array
    weights: Array
    """For each word. Those of one text add up to 1."""
    is_head: Array
    link_rows: Array
    """For each word, its row in the matrix of links."""


class Slots(NamedTuple):
    """The index of names. Term `t` fills the slots `of_terms[starts[t] : starts[t + 1]]`."""

    starts: Array
    of_terms: Array
    names: Array
    """For each slot, the name that it is a word of."""
    weights: Array
    """For each slot, its share of its name."""
    is_head: Array
    concept_of_name: Array
    worth_of_name: Array
    """A factor on each name's score, which is lower for a synonym than for a label."""


class Tallies(NamedTuple):
    """The kernel's working arrays. They start as zeros, and serve for all texts of one `Queries`.

    - `*_best`: the strongest link so far to each slot, name or concept.
    - `*_last_word`: the last word to reach each name or concept, whose `*_best` is for that word
      alone. Words are numbered from 1 through all the texts, so the concepts' need no reset.
    - `*_met`: the slots or names that the present text has touched, so that only those are reset.
    - `text_covered`, `name_covered`: for each name, the share of the text that the name covers,
      and the share of the name that the text covers.
    - `concept_named`: the score of each concept's best name.
    """

    slot_best: Array
    slots_met: Array
    name_best: Array
    name_last_word: Array
    text_covered: Array
    name_covered: Array
    names_met: Array
    concept_best: Array
    concept_last_word: Array
    concept_named: Array

    @classmethod
    def of(cls, slots: int, names: int, concepts: int) -> "Tallies":
        return cls(
            slot_best=np.zeros(slots),
            slots_met=np.zeros(slots, np.int32),
            name_best=np.zeros(names),
            name_last_word=np.zeros(names, np.int32),
            text_covered=np.zeros(names),
            name_covered=np.zeros(names),
            names_met=np.zeros(names, np.int32),
            concept_best=np.zeros(concepts),
            concept_last_word=np.zeros(concepts, np.int32),
            concept_named=np.zeros(concepts),
        )


@Kernel
def score_names(
    queries: Queries,
    links: Csr,
    slots: Slots,
    profiles: Csr,
    profile_of_link: In,
    head_as_modifier: float,
    modifier_as_head: float,
    name_share: float,
    profile_share: float,
    tallies: Written[Tallies],
    scores: Out,
) -> None:
    """Add to `scores`, a flat matrix with a row for each text and a column for each concept.

    `profiles` has the concepts and strengths of terms, and `profile_of_link` the row there for each
    link's term. A link between a head and a word that is no head is weakened: by `head_as_modifier`
    if the head is the text's, and by `modifier_as_head` if it is the name's. `name_share` weighs
    covering the name against covering the text, and `profile_share` weighs the profile against the
    best name.
    """
    word_starts, word_weights, word_is_head, link_rows = queries
    link_starts, linked_terms, likenesses = links
    slot_starts, slots_of_terms, name_of, slot_weights, slot_is_head, concept_of, worths = slots
    profile_starts, profile_concepts, strengths = profiles
    slot_best, slots_met, name_best, name_last_word, text_covered, name_covered = tallies[:6]
    names_met, concept_best, concept_last_word, concept_named = tallies[6:]
    width = len(concept_best)
    for text in range(len(word_starts) - 1):
        slot_count = 0
        name_count = 0
        row_start = text * width
        for word in range(word_starts[text], word_starts[text + 1]):
            weight = word_weights[word]
            is_head = word_is_head[word]
            # This weakens a link to a slot whose role, head or not, differs from the word's.
            role_factor = head_as_modifier if is_head else modifier_as_head
            for link in range(link_starts[link_rows[word]], link_starts[link_rows[word] + 1]):
                term = linked_terms[link]
                likeness = likenesses[link]
                # A word covers each name once, and a slot is covered by its best word.
                for entry in range(slot_starts[term], slot_starts[term + 1]):
                    slot = unsigned(slots_of_terms[unsigned(entry)])
                    name = unsigned(name_of[slot])
                    value = likeness if slot_is_head[slot] == is_head else likeness * role_factor
                    # On this word's first link to the name, start its best anew. 0 means that no
                    # word of the text has met the name yet.
                    if name_last_word[name] != word + 1:
                        if name_last_word[name] == 0:
                            names_met[name_count] = name
                            name_count += 1
                        name_last_word[name] = word + 1
                        name_best[name] = 0.0
                    if value > name_best[name]:
                        text_covered[name] += weight * (value - name_best[name])
                        name_best[name] = value
                    if value > slot_best[slot]:
                        if slot_best[slot] == 0:
                            slots_met[slot_count] = slot
                            slot_count += 1
                        name_covered[name] += slot_weights[slot] * (value - slot_best[slot])
                        slot_best[slot] = value
                # A word counts once for each concept's profile too, by its best link.
                profile = profile_of_link[link]
                for entry in range(profile_starts[profile], profile_starts[profile + 1]):
                    concept = unsigned(profile_concepts[unsigned(entry)])
                    value = likeness * strengths[unsigned(entry)]
                    if concept_last_word[concept] != word + 1:
                        concept_last_word[concept] = word + 1
                        concept_best[concept] = 0.0
                    if value > concept_best[concept]:
                        gain = value - concept_best[concept]
                        scores[unsigned(row_start + concept)] += profile_share * weight * gain
                        concept_best[concept] = value

        # Score the names that the text met, keep each concept's best, and reset the tallies.
        for place in range(slot_count):
            slot_best[unsigned(slots_met[place])] = 0.0
        for place in range(name_count):
            name = unsigned(names_met[place])
            text_cover = text_covered[name]
            name_cover = name_covered[name]
            # Squaring punishes a half-covered name: `bike` prefers `Bicycles` to `Exercise Bikes`.
            cover = name_share * name_cover * name_cover + (1 - name_share) * text_cover
            score = worths[name] * cover
            concept = unsigned(concept_of[name])
            concept_named[concept] = max(concept_named[concept], score)
            text_covered[name] = 0.0
            name_covered[name] = 0.0
            name_last_word[name] = 0
        # A concept may have several of these names. Zeroing its score makes it count only once.
        for place in range(name_count):
            concept = unsigned(concept_of[names_met[place]])
            scores[unsigned(row_start + concept)] += (1 - profile_share) * concept_named[concept]
            concept_named[concept] = 0.0
