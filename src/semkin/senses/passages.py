"""A long text is cut into passages, and a word's sense is decided within its passage.

`passage_spans` does the cutting. `PassageWords` holds the words of some passages as arrays, with
the ways in which each word may be read.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from semkin.engine.arrays import Array, places_of, run_heads
from semkin.engine.forks import cached_property
from semkin.engine.scorers.groups import Groups
from semkin.senses.lexemes import Lexemes
from semkin.senses.word_classes import NOUN
from semkin.text import flags
from semkin.text.cutting import Span
from semkin.text.tokens import Tokens

PASSAGE_CHARACTERS = 8000
"""The most text that decides a sense. It keeps time linear and memory flat."""
_BREAKS = re.compile(r"\n\s*\n"), re.compile(r"[.!?。]\s"), re.compile(r"\s")
"""Where a passage may end, best first: with a paragraph, a sentence or a word."""


def passage_spans(text: str) -> Iterator[Span]:
    """Cut a text into passages of about equal length, and yield the start and end of each."""
    start = 0
    while len(text) - start > PASSAGE_CHARACTERS:
        remaining = len(text) - start
        even_length = remaining // ceil(remaining / PASSAGE_CHARACTERS)
        end = _best_break(text, start + even_length * 3 // 4, start + PASSAGE_CHARACTERS)
        yield start, end
        start = end
    yield start, len(text)


def _best_break(text: str, earliest: int, latest: int) -> int:
    for pattern in _BREAKS:
        if match := pattern.search(text, earliest, latest):
            return match.end()
    return latest


@dataclass(frozen=True)
class PassageWords:
    """The words of some passages, in order. A *word* here is one token or a phrase of several.

    An *option* is one way to read a word, as one lexeme (a word in one part of speech). `saw` has
    two options: the noun and the verb. Options are numbered word by word.
    """

    tokens: Tokens
    lexemes: Lexemes

    # For each word:
    first_tokens: Array
    last_tokens: Array
    starts: Array
    """The offset of its first character in its passage."""
    ends: Array

    # For each option:
    word_of: Array
    lexeme_of: Array
    """A position in `lexemes`."""
    chances: Array
    """The probability that the word is to be read in this way."""

    @cached_property
    def passage_of(self) -> Array:
        """The passage of each word."""
        return np.asarray(self.tokens.texts[self.first_tokens])

    @cached_property
    def is_content(self) -> Array:
        """Whether each word is more likely than not to have one of the lexicon's senses."""
        return np.bincount(self.word_of, self.chances, len(self.first_tokens)) >= 0.5

    @cached_property
    def informative(self) -> Array:
        """The options that say what a passage is about: the likeliest of each content word.

        Numbers are left out, and so are stop words that are not used as nouns.
        """
        options = best_of_runs(self.chances, self.word_of)
        options = options[self.is_content[self.word_of[options]]]
        words = self.word_of[options]
        token_flags = self.tokens.flags[self.first_tokens[words]]
        is_phrase = self.first_tokens[words] != self.last_tokens[words]
        is_noun = self.lexemes.pos[self.lexeme_of[options]] == NOUN
        is_stop_word = (token_flags & flags.STOP_WORD > 0) & ~is_noun
        is_number = token_flags & flags.NUMBER > 0
        return np.asarray(options[is_phrase | ~(is_stop_word | is_number)])

    def senses_of(self, options: Array) -> Groups:
        """A group for each option: its senses, weighted by how common they are."""
        return self.lexemes.senses[self.lexeme_of[options]]

    def lemmas_of(self, options: Array) -> Array:
        """The number in the lexicon of each option's base form."""
        return np.asarray(self.lexemes.lemmas[self.lexeme_of[options]])

    def written(self, passages: Sequence[str], words: Array) -> list[str]:
        """Some words as their passages write them."""
        numbers = self.passage_of[words].tolist()
        spans = zip(numbers, self.starts[words].tolist(), self.ends[words].tolist(), strict=True)
        return [passages[number][start:end] for number, start, end in spans]


def best_of_runs(scores: Array, runs: Array) -> Array:
    """The position of the first highest score in each stretch of equal values of `runs`.

    Scores `[1, 3, 2]` in runs `[0, 0, 1]` give `[1, 2]`.
    """
    if not len(scores):
        return np.zeros(0, np.int64)
    is_head = run_heads(runs)
    highest = np.maximum.reduceat(scores, places_of(is_head))
    winners = places_of(scores == highest[is_head.cumsum() - 1])
    return np.asarray(winners[run_heads(runs[winners])])
