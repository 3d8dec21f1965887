"""`Taxonomy.explain_match`: why a concept gets its score for a short text.

The explanation has the concept's name that fits best, and for each word of the text the *term* (a
word of the taxonomy) that it was linked to. `Explainer` finds these again from the links and the
index that the `Matcher` scored by.

A *link* leads from a word to a term that it is like. The index has two *rows* for each term: one
for the term itself and, after all of those, one for its negation. A concept's *profile* says how
strongly it has each row in its names, in its ancestors' labels and in its definition. Its *names*
are its label and its synonyms, which the index numbers.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from semkin.engine.arrays import Array, places_of
from semkin.errors import printable
from semkin.linking.matching.parameters import OTHER_POLARITY
from semkin.linking.matching.ranking import Ranker
from semkin.linking.matching.short_texts import BRAND, NEGATED
from semkin.linking.matching.word_links import LEAST_LIKENESS
from semkin.text.relatives import SAME


@dataclass(frozen=True)
class WordMatch:
    """What one word of a text was matched with.

    Attributes:
        word: The base form of the text's word, or of the phrase that it is part of. A negated
            one starts with "no".
        term: That of the taxonomy's word.
        link: "same word", "typo", "word family", "synonym", "kind of" or "related".
        likeness: From 0 to 1.
        source: Where the term stands: "name", "another name", "ancestor" or "definition".
    """

    word: str
    term: str
    link: str
    likeness: float
    source: str

    def __str__(self) -> str:
        notes = [] if self.link == SAME else [self.link]
        notes += _SOURCES[self.source]
        pair = self.word if self.word == self.term else f"{self.word} ~ {self.term}"
        return f"{pair} ({', '.join(notes)})" if notes else pair


_SOURCES = {
    "name": [],
    "another name": ["in another name"],
    "ancestor": ["in an ancestor's label"],
    "definition": ["in the definition"],
}
"""Where a term may stand, with the note that says so."""


@dataclass(frozen=True)
class ExampleMatch:
    """An example that a text is like.

    Attributes:
        text: The example's text.
        concept: The concept that it was given with.
        likeness: From 0 to 1, by the words of the two texts.
    """

    text: str
    concept: str
    likeness: float


@dataclass(frozen=True)
class MatchExplanation:
    """Why a concept gets its score for a text. As a string it is one line.

    Attributes:
        concept: The concept's name.
        score: As `match` gives it.
        name: The label or synonym that fits best, or nothing if no word leads to one.
        words: What each word of the text was matched with.
        unmatched: The words that were matched with nothing.
        cosine: With an encoder, that of the text and the label.
        examples: With examples, the nearest of those at or below the concept.
    """

    concept: str
    score: float
    name: str
    words: tuple[WordMatch, ...]
    unmatched: tuple[str, ...]
    cosine: float | None = None
    examples: tuple[ExampleMatch, ...] = ()

    def __str__(self) -> str:
        parts = []
        if self.words:
            parts.append(", ".join(map(str, self.words)))
        if self.unmatched:
            parts.append(f"nothing for {', '.join(self.unmatched)}")
        if self.cosine is not None:
            parts.append(f"the encoder's cosine is {self.cosine:.2f}")
        if self.examples:
            parts.append("like " + ", ".join(f"“{example.text}”" for example in self.examples))
        heading = f"“{self.name}”: " if self.name else ""
        return printable(heading + ("; ".join(parts) or "no words"))


class Explainer:
    """Explains the scores of one text."""

    def __init__(self, ranker: Ranker, text: str) -> None:
        self._matcher = matcher = ranker.matcher
        self._index = index = matcher.index
        batch = ranker.read([text])
        self._scores = ranker.scores(batch, slice(0, 1), matcher.tallies(), keeps_weak=True)[0]
        self._cosines = None
        if ranker.encoder and batch.vectors is not None:
            self._cosines = ranker.encoder.cosines(batch.vectors)[0]
        self._name_scores = matcher.name_scores(batch)
        # `words.known` lists the text's distinct words and phrases. `words.terms` has the position
        # there of the word at each place, and `words.phrases` that of its phrase. So these are the
        # text's own, and not the taxonomy's terms.
        self._words = words = batch.words
        self._links = {}
        """For each kind of link, a matrix of likenesses from `words.known` to the terms."""
        if words.known.lemmas:
            self._links = index.links.by_kind(words.known, matcher.parameters)
        # The rows of the index that the text has links to. Only those are fetched: `_in_names` has
        # them by names, and each of the three `_profiles` has them by concepts.
        self._linked = linked = np.unique(batch.links.indices)
        self._in_names = index.in_names[linked]
        self._profiles = index.profiles(linked, matcher.parameters)

    def explain(self, concept: int) -> MatchExplanation:
        """The explanation for one concept. A word that was read as a brand counts as unmatched."""
        names = places_of(self._index.concept_of_name == concept)
        fits = self._name_scores[names]
        name = int(names[fits.argmax()]) if fits.any() else -1
        sources = self._sources(name, concept)
        words = self._words
        matched = []
        unmatched = []
        for place, word in enumerate(words.terms.tolist()):
            match = None if words.roles[place] == BRAND else self._best_link(place, sources)
            if match:
                matched.append(match)
            else:
                unmatched.append(_shown(words.known.lemmas[word], words.roles[place] == NEGATED))
        return MatchExplanation(
            self._matcher.knowledge.name(concept),
            float(self._scores[concept].round(6)),
            self._index.written[name] if name >= 0 else "",
            tuple(dict.fromkeys(matched)),
            tuple(dict.fromkeys(unmatched)),
            None if self._cosines is None else float(self._cosines[concept]),
        )

    def _sources(self, name: int, concept: int) -> Array:
        """How strongly a concept has each term in each place. `name` is its best name, or -1.

        The matrix has a row for each of `_SOURCES`, and a column for each row of the index.
        """
        sources = np.zeros((len(_SOURCES), self._index.row_count))
        if name >= 0:
            # The best name counts twice: for itself, and in the profile.
            sources[0, self._linked] = 2 * self._in_names[:, [name]].toarray()[:, 0]
        for source, table in enumerate(self._profiles, 1):
            sources[source, self._linked] = table[:, [concept]].toarray()[:, 0]
        return sources

    def _best_link(self, place: int, sources: Array) -> WordMatch | None:
        """The best match of the word at a place, or of its phrase. The same word beats all."""
        words = self._words
        is_negated = bool(words.roles[place] == NEGATED)
        best = None
        best_merit = False, -1.0
        for word in int(words.terms[place]), int(words.phrases[place]):
            # The phrase is -1 for a word that is part of none.
            if word < 0:
                continue
            for match, strength in self._matches(word, is_negated, sources):
                merit = match.link == SAME, strength
                if merit > best_merit:
                    best = match
                    best_merit = merit
        return best

    def _matches(
        self, word: int, is_negated: bool, sources: Array
    ) -> Iterator[tuple[WordMatch, float]]:
        """Yield each link from a word to a term that the concept has, with its strength.

        `word` is a position in `words.known`, and `sources` is what `_sources` returns. A link's
        strength is its likeness, times how strongly the concept has the term.
        """
        terms = self._index.terms
        shown_word = _shown(self._words.known.lemmas[word], is_negated)
        for kind, links in self._links.items():
            entries = slice(links.indptr[word], links.indptr[word + 1])
            is_strong = links.data[entries] >= LEAST_LIKENESS
            linked_terms = links.indices[entries][is_strong]
            for is_term_negated in False, True:
                # A link is weaker if only one of its ends is negated.
                factor = 1 if is_term_negated == is_negated else OTHER_POLARITY
                likenesses = links.data[entries][is_strong] * factor
                strengths = sources[:, linked_terms + is_term_negated * len(terms)]
                for link in np.flatnonzero(strengths.any(axis=0)).tolist():
                    match = WordMatch(
                        word=shown_word,
                        term=_shown(terms[linked_terms[link]], is_term_negated),
                        link=kind,
                        likeness=round(float(likenesses[link]), 4),
                        source=list(_SOURCES)[strengths[:, link].argmax()],
                    )
                    yield match, likenesses[link] * strengths[:, link].max()


def _shown(lemma: str, is_negated: bool) -> str:
    return f"no {lemma}" if is_negated else lemma
