"""Taking a hit's score apart, word by word.

Each term that the query looks for adds its weight times the text's impact. The text is read again
to see where it has those terms, and what is left of the score is the reranker's bonus.

A word of the query looks for its own term, and for others such as its synonyms. Each is an `Entry`,
with a weight. A *run* here is several terms in a row, such as a phrase. It is sought as one more
term, whose number comes after those of the index, from `runs.first_term` on.
"""

import numpy as np

from semkin.documents.corpus import Corpus
from semkin.documents.search.entry_lists import LINKS, Entry
from semkin.documents.search.hits import Hit, Span
from semkin.documents.search.passages import Use, best_passage
from semkin.documents.search.ranker import Ranker
from semkin.engine.arrays import places_of
from semkin.engine.storage.strings import picked
from semkin.explanation import Match
from semkin.text import flags

_ROUNDING = 1e-5
"""The share of a score that adding in single precision may leave over."""


class Reasons:
    """Explains the hits of one query."""

    def __init__(self, ranker: Ranker, query: str) -> None:
        self._ranker = ranker
        self._reader = ranker.index.new_reader()
        expanded = ranker.read([query])
        self._runs = expanded.expansions.runs
        starts, ends = expanded.tokens.offsets
        sought: list[tuple[str, Entry]] = []
        # A token has a few slots, such as one for its word and one for a phrase that it starts.
        # Each holds the number of a list of entries, where 0 is the empty list.
        for first, slot in np.argwhere(expanded.slots).tolist():
            last = expanded.last_tokens.get((first, slot), first)
            word = query[starts[first] : ends[last]]
            entries = expanded.expansions.lists[expanded.slots[first, slot]]
            sought += [(word, entry) for entry in entries]
        self._askers: dict[int, tuple[str, str]] = {}
        """For each term, the word of the query that asks for it, and the link between the two."""
        self._weights: dict[int, float] = {}
        # By role, so that a term is credited to the word that is typed before one that is related.
        for word, entry in sorted(sought, key=lambda item: item[1].role):
            self._askers.setdefault(entry.term, (word, LINKS[entry.link]))
            self._weights[entry.term] = self._weights.get(entry.term, 0) + entry.weight

    def hit(
        self, corpus: Corpus, position: int, scale: float, from_words: float, from_encoder: float
    ) -> Hit:
        """The text at `position` as a hit, whose score is `from_words + from_encoder`.

        `from_words` is the search's own score times `scale`, the factor that it got in being mixed
        with a neural encoder's. So each term's share is multiplied by `scale` too.
        """
        text = corpus.texts[position]
        shares = self._shares(position)
        uses = self._uses(text, list(shares))
        start, end = best_passage(text, uses, self._weights)
        shown = [use for use in uses if start <= use.start and use.end <= end]
        # A term's first use in the passage wins, or else its first in the text.
        spelling_of_term = {use.term: text[use.start : use.end] for use in reversed(shown + uses)}
        matches = []
        for term, share in shares.items():
            word, link = self._askers[term]
            matches.append(Match(word, spelling_of_term.get(term, word), scale * share, link))
        bonus = from_words - sum(match.score for match in matches)
        return Hit(
            id=corpus.ids[position],
            score=from_words + from_encoder,
            passage=text[start:end],
            start=start,
            is_cut_short=bool(text[end:].strip()),
            marks=_marks(shown, start),
            matches=tuple(sorted(matches, key=lambda match: -match.score)),
            bonus=bonus if bonus > _ROUNDING * from_words else 0.0,
            encoder=from_encoder,
            text=text,
            text_marks=tuple((use.start, use.end) for use in uses),
        )

    def _shares(self, position: int) -> dict[int, float]:
        """What each sought term that the text has adds to its score."""
        shares = {}
        for term, weight in self._weights.items():
            is_run = term >= self._runs.first_term
            starts, texts, impacts = self._runs.postings if is_run else self._ranker.postings
            row = term - self._runs.first_term * is_run
            first, stop = starts[row : row + 2].tolist()
            entry = first + int(texts[first:stop].searchsorted(texts.dtype.type(position)))
            if entry < stop and texts[entry] == position:
                shares[term] = weight * float(impacts[entry])
        return shares

    def _uses(self, text: str, terms: list[int]) -> list[Use]:
        """Where a text has any of these terms, in order."""
        if not terms:
            return []
        index = self._ranker.index
        tokens = self._reader.read([text])
        words = places_of(tokens.flags & flags.PUNCTUATION == 0)
        stems = picked(tokens.vocabulary.stems, tokens.types[words])
        text_terms = np.array(index.words.terms_of(stems, tokens.flags[words] & index.stopped > 0))
        starts, ends = (offsets[words].tolist() for offsets in tokens.offsets)
        uses = []
        for term in terms:
            run_number = term - self._runs.first_term
            run = self._runs.members[run_number] if run_number >= 0 else [term]
            for first in places_of(text_terms == run[0]).tolist():
                if text_terms[first : first + len(run)].tolist() == list(run):
                    uses.append(Use(starts[first], ends[first + len(run) - 1], term))
        return sorted(uses)


def _marks(uses: list[Use], origin: int) -> tuple[Span, ...]:
    """The spans of some uses, counted from `origin`. Those that overlap are merged."""
    marks: list[Span] = []
    for use in uses:
        start = use.start - origin
        end = use.end - origin
        if marks and start < marks[-1][1]:
            start, earlier_end = marks.pop()
            end = max(end, earlier_end)
        marks.append((start, end))
    return tuple(marks)
