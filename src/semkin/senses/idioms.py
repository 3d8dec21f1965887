"""Finds common adverbs of several words in a text, such as `of course` and `at least`.

These *idioms* are not among the phrases found when a text is read, because they have stop words.
Taken apart, they would get senses that nobody means: a course of study.
"""

import numpy as np

from semkin.engine.arrays import Array, places_of
from semkin.taxonomy.lexicon.lexicon import Lexicon
from semkin.text.phrases import PhraseSpans
from semkin.text.tokens import Tokens
from semkin.text.vocabulary import Vocabulary

_FEWEST_TAGS = 3
"""An adverb is common if its tag count is at least this."""


class Idioms:
    """The common adverbs of several words in a lexicon. `is_adverb` has a value for each sense."""

    def __init__(self, lexicon: Lexicon, is_adverb: Array) -> None:
        common_adverbs = places_of(is_adverb & (lexicon.counts >= _FEWEST_TAGS))
        words = np.unique(lexicon.words_of(common_adverbs))
        self._by_opening: dict[tuple[str, ...], list[tuple[list[str], int]]] = {}
        """From the first two tokens to each idiom's tokens and its number in the lexicon."""
        for word, key in zip(words.tolist(), lexicon.keys.take(words), strict=True):
            parts = key.split()
            if len(parts) > 1:
                self._by_opening.setdefault(tuple(parts[:2]), []).append((parts, word))
        self._opening_words = {word for opening in self._by_opening for word in opening}

    def added_to(self, phrases: PhraseSpans, tokens: Tokens, is_noun: Array) -> PhraseSpans:
        """The phrases, and then the idioms that overlap none of them.

        `is_noun` has a value for each token.
        """
        idioms = self._find(tokens, is_noun)
        # For each idiom, count the phrases that begin by its end, and those that end before it
        # begins. Any that is only in the first count overlaps it.
        begun_by_its_end = phrases.firsts.searchsorted(idioms.lasts, "right")
        ended_before_it = phrases.lasts.searchsorted(idioms.firsts)
        is_clear = begun_by_its_end == ended_before_it
        columns = zip(phrases, idioms, strict=True)
        return PhraseSpans(*(np.append(old, new[is_clear]) for old, new in columns))

    def _find(self, tokens: Tokens, is_noun: Array) -> PhraseSpans:
        may_open = tokens.vocabulary.column(self._are_opening_words).take(tokens.types)
        places = places_of(may_open[:-1] & may_open[1:])
        openings = zip(tokens.norms(places), tokens.norms(places + 1), strict=True)
        spans = []
        first_free = 0
        for first, opening in zip(places.tolist(), openings, strict=True):
            for parts, word in self._by_opening.get(opening, ()):
                stop = first + len(parts)
                is_there = first >= first_free and tokens.norms(slice(first, stop)) == parts
                # Before a noun it is no adverb: `a little dog`, `at all times`.
                if is_there and not is_noun[stop]:
                    spans.append((first, stop - 1, word))
                    first_free = stop
        firsts, lasts, words = np.array(spans, np.int64).reshape(-1, 3).T
        return PhraseSpans(firsts, lasts, words)

    def _are_opening_words(self, vocabulary: Vocabulary, rows: slice) -> Array:
        return np.fromiter(map(self._opening_words.__contains__, vocabulary.norms[rows]), bool)
