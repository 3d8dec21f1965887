"""The tokens of a batch of texts, as arrays with a value for each token.

A token's *type* is its row in the vocabulary, and its *place* is its position in the batch. The
reader's steps edit the tokens, as when `twenty five` becomes `25`. The edits are kept, so that each
token can be traced back to its characters. A *run* here is some tokens in a row.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from semkin.engine.arrays import Array, owners, places_of
from semkin.engine.forks import cached_property
from semkin.engine.kernels.splitting import splice
from semkin.text.capitals import personal_names, telling_capitals
from semkin.text.flags import SAME_WORD
from semkin.text.offsets import offsets_of
from semkin.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from semkin.text.bags import Bag
    from semkin.text.headings import Heading
    from semkin.text.negation import Negations
    from semkin.text.phrases import PhraseSpans
    from semkin.text.reader import Reader


Respelling = tuple[int, int, list[str]]
"""An edit within a run: the first and last token to replace, counted from the run's start, and the
words to put in."""
Rule = Callable[[Vocabulary, list[int], list[int]], list[Respelling]]
"""Gives the respellings within a run of tokens, from their types and their marks."""


class _Edit(NamedTuple):
    """Replacements: the tokens from `firsts[i]` to `lasts[i]` gave way to `counts[i]` others.

    They are in order and do not overlap, and their places are those from before the edit.
    """

    firsts: Array
    lasts: Array
    counts: Array
    size: int
    """How many tokens there are afterwards."""

    def applied(self, old: Array, new: Array) -> Array:
        """Edit `old`, which has a value for each token. `new` has those of the tokens put in."""
        firsts, lasts, counts, size = self
        out = np.empty(size, old.dtype)
        splice(old, firsts, lasts, counts, new, out, steps=5 * len(firsts) + size // 50)
        return out


class Tokens:
    """The words, signs and punctuation of some texts, in order.

    An empty token of type 0, which counts as punctuation, follows each text. So every word has a
    neighbour on both sides, and no rule sees into another text. For the very first word, place -1
    wraps round to the last empty token.

    Each property is worked out when it is first asked for.
    """

    def __init__(
        self,
        reader: "Reader",
        vocabulary: Vocabulary,
        sources: Sequence[str],
        types: Array,
        marks: Array,
    ) -> None:
        self.reader = reader
        self.vocabulary = vocabulary
        self.sources = sources
        """The texts."""
        self.types = types
        """Each token's row in the vocabulary."""
        self.marks = marks
        """The flags that say how each token stands to the one before."""
        self.flags: Array = vocabulary.flags.take(types) | marks
        """All of each token's flags."""
        self._written = types
        """The types before any edit."""
        self._edits: list[_Edit] = []

    def __len__(self) -> int:
        return len(self.types)

    def having(self, wanted: int) -> Array:
        """The places of the tokens with any of these flags."""
        return places_of(self.flags & wanted)

    def norms(self, places: Array | slice) -> list[str]:
        return list(map(self.vocabulary.norms.__getitem__, self.types[places].tolist()))

    def spellings(self, places: Array | slice) -> list[str]:
        return list(map(self.vocabulary.spellings.__getitem__, self.types[places].tolist()))

    @cached_property
    def starts(self) -> Array:
        """Where each text's tokens start, and where the last one's stop."""
        return np.concatenate([[0], places_of(self.types == 0) + 1])

    @cached_property
    def texts(self) -> Array:
        """The number of each token's text."""
        return owners(np.diff(self.starts))

    @cached_property
    def offsets(self) -> tuple[Array, Array]:
        """Where each token starts and ends in its text. The parts of one word share its span."""
        starts, ends = offsets_of(self.sources, self._written, self.vocabulary)
        # Replay the edits. Each token that was put in spans all those that it replaced.
        for edit in self._edits:
            starts = edit.applied(starts, starts[edit.firsts].repeat(edit.counts))
            ends = edit.applied(ends, ends[edit.lasts].repeat(edit.counts))
        return starts, ends

    @cached_property
    def phrases(self) -> "PhraseSpans":
        """The taxonomy's terms of several tokens: leftmost, then longest."""
        return self.reader.phrases.find(self)

    @cached_property
    def negations(self) -> "Negations":
        """Which tokens are negated, and by which cue, such as `no`."""
        from semkin.text.negation import negations_in

        return negations_in(self)

    @cached_property
    def headings(self) -> list["Heading"]:
        """The headings, such as `EYES:`, each with its section."""
        from semkin.text.headings import headings_in

        return headings_in(self)

    @cached_property
    def capitals(self) -> Array:
        """For each token: 1 for a capital that means something, -1 for lower case, and else 0.

        Capitals mean nothing at the start of a sentence, in a title, and in a shouted line.
        """
        return telling_capitals(self)

    @cached_property
    def names(self) -> Array:
        """Whether each token is part of a person's name."""
        return personal_names(self)

    def bag(self, inflected: bool = False) -> "Bag":
        """Each text's counts of its terms. A phrase counts beside its words.

        With `inflected`, words keep their endings, and phrases replace their words.
        """
        from semkin.text.bags import counted

        return counted(self, inflected)

    # The reader's steps call the rest, before anyone else sees the tokens.

    def retype(self, places: Array, types: Array) -> None:
        """Give some tokens other rows."""
        if self.types is self._written:  # `offsets` needs those unchanged.
            self.types = self.types.copy()
        self.types[places] = types
        self.flags[places] = self.vocabulary.flags[types] | self.marks[places]

    def mark(self, places: Array, marks: int) -> None:
        """Add these marks to some tokens."""
        self.marks[places] |= marks
        self.flags[places] |= marks

    def drop(self, places: Array) -> None:
        """Remove the tokens at these places, which must be in order."""
        if len(places):
            edit = _Edit(places, places, np.zeros_like(places), len(self) - len(places))
            self._apply(edit, self.types[:0], self.marks[:0])

    def respell(self, runs: Iterable[tuple[int, int]], rule: Rule) -> None:
        """Apply a rule to some runs of tokens. Each is given by its first and last place, in order.

        The rule is called once for runs that have the same tokens.
        """
        types = self.types.data
        marks = self.marks.data
        known: dict[bytes, list[Respelling]] = {}
        changes: list[int] = []  # Three numbers for each: its first, its last and its count
        new_words: list[str] = []
        new_marks: list[int] = []
        size = len(self)
        for start, end in runs:
            run = slice(start, end + 1)
            key = types[run].tobytes() + marks[run].tobytes()
            if key not in known:
                known[key] = rule(self.vocabulary, types[run].tolist(), marks[run].tolist())
            for first, last, words in known[key]:
                changes += start + first, start + last, len(words)
                new_words += words
                # The first new word takes the old token's marks, and the rest are tied to it.
                new_marks.append(marks[start + first])
                new_marks += [SAME_WORD] * (len(words) - 1)
                size += len(words) - (last - first + 1)
        if changes:
            firsts, lasts, counts = np.array(changes).reshape(-1, 3).T.copy()
            edit = _Edit(firsts, lasts, counts, size)
            self._apply(edit, self.vocabulary.rows(new_words), np.array(new_marks, np.uint8))

    def _apply(self, edit: _Edit, new_types: Array, new_marks: Array) -> None:
        self.types = edit.applied(self.types, new_types)
        self.marks = edit.applied(self.marks, new_marks)
        self.flags = edit.applied(self.flags, self.vocabulary.flags.take(new_types) | new_marks)
        self._edits.append(edit)
