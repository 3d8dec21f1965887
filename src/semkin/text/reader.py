"""The reader, through which every feature sees a text.

Case, spelling, compounds, numbers, names and negation are decided here, once, as facts about
tokens. A feature only picks among them. The steps, in order:

1. `cutting.py` cuts texts into tokens, and `vocabulary.py` analyses each distinct one.
2. Wrapped lines are joined, initials are closed (`initials.py`), and contractions are opened.
3. `capitals.py` tells `US` from `us`.
4. `numbers.py` makes one token of `twenty five`.
5. `compounds.py` gives each compound one spelling.

Each thread remembers the pieces of text that it has cut, and the vocabulary that they made, so a
word is analysed only the first time that it comes.
"""

import threading
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from semkin.engine.arrays import split_by_cost, starts_of
from semkin.engine.forks import cached_property
from semkin.engine.kernels.splitting import number_pieces
from semkin.engine.threads import in_order, thread_count
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.text import flags
from semkin.text.capitals import choose_readings
from semkin.text.compounds import close_affixes, close_compounds, open_words
from semkin.text.cutting import NumberedPieces, numbered_pieces, pieces_of
from semkin.text.dictionary import Dictionary, dictionary_of, language_source
from semkin.text.initials import close_initials
from semkin.text.numbers import join_numerals
from semkin.text.phrases import Phrases, phrases_of
from semkin.text.pieces import Pieces
from semkin.text.tokens import Tokens
from semkin.text.vocabulary import Vocabulary

_MOST_REMEMBERED_PIECES = 1 << 18
_MOST_CHARACTERS_REMEMBERED = 1 << 20
"""A larger batch gets a vocabulary of its own."""
_FEWEST_CHARACTERS_FOR_KERNEL = 20_000
_CHARACTERS_IN_A_BATCH = 1 << 24
_FEWEST_CHARACTERS_FOR_A_THREAD = 1 << 19
_NO_MARKS = np.zeros(0, np.uint8)


class Reader:
    """Reads texts in a taxonomy's first language. Threads may share one.

    Args:
        knowledge: The source of phrases and, unless it borrows WordNet's, of the dictionary.
        ignored: The user's stop words, which get the flag `IGNORED`.
        is_literal: Stop after the first step, and keep each word's spelling, as published methods
            do. Line breaks, tabs and bullets are still dropped.
        keeps_parts: Leave as they are the compounds whose parts one might search for.

    Example:
        >>> from semkin.taxonomy.knowledge_base import embedded
        >>> tokens = Reader(embedded()).read(["Twenty-five T-shirts don't fit"])
        >>> tokens.norms(slice(None))
        ['25', 't', 'shirts', 'do', 'not', 'fit', '']
    """

    def __init__(
        self,
        knowledge: KnowledgeBase,
        ignored: frozenset[str] = frozenset(),
        is_literal: bool = False,
        keeps_parts: bool = False,
    ) -> None:
        self.knowledge = knowledge
        self.ignored = ignored
        self.is_literal = is_literal
        self.keeps_parts = keeps_parts
        # A lock would not survive a fork, so each thread remembers words for itself.
        self._local = threading.local()

    def __reduce__(self) -> tuple[Any, ...]:
        # What the threads remember cannot be pickled, so a copy starts afresh.
        return Reader, (self.knowledge, self.ignored, self.is_literal, self.keeps_parts)

    @cached_property
    def dictionary(self) -> Dictionary:
        knowledge = self.knowledge
        return dictionary_of(knowledge if self.is_literal else language_source(knowledge))

    @cached_property
    def phrases(self) -> Phrases:
        return phrases_of(self.knowledge, self.is_literal)

    def read(self, texts: Sequence[str]) -> Tokens:
        """The tokens of some texts. No text affects how another is read."""
        size = sum(map(len, texts))
        known = self._known_pieces(size)
        if self._cuts_in_kernel(size):
            return self._tokens(known, texts, numbered_pieces(texts))
        pieces = []
        for text in texts:
            pieces += pieces_of(text)
        return self._tokens(known, texts, pieces)

    def batches(self, texts: Sequence[str], workers: int | None = 1) -> Iterator[Tokens]:
        """The tokens of any number of texts, a part at a time. All parts share a vocabulary."""
        text_starts = starts_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
        size = int(text_starts[-1])
        if not self._cuts_in_kernel(size):
            yield self.read(texts)
            return
        threads = thread_count(workers)
        # One text's worth more than an even share leaves no small part over.
        share = size // threads + size // len(texts)
        characters_for_a_thread = max(share, _FEWEST_CHARACTERS_FOR_A_THREAD)
        parts = split_by_cost(text_starts, min(characters_for_a_thread, _CHARACTERS_IN_A_BATCH))
        known = self._known_pieces(size)

        def cut(part: slice) -> tuple[Sequence[str], NumberedPieces]:
            batch = texts[part]
            return batch, numbered_pieces(batch)

        for batch, pieces in in_order(cut, parts, threads):
            yield self._tokens(known, batch, pieces)

    @staticmethod
    def _cuts_in_kernel(size: int) -> bool:
        """Whether texts of `size` characters in all are cut by the compiled kernel.

        Asking also counts their steps towards those after which the kernel is compiled.
        """
        return size >= _FEWEST_CHARACTERS_FOR_KERNEL and number_pieces.compiles(size // 4)

    def _known_pieces(self, size: int) -> Pieces:
        """This thread's memory of pieces, or a new one if it is full or `size` is large."""
        known: Pieces | None = getattr(self._local, "pieces", None)
        is_large = size > _MOST_CHARACTERS_REMEMBERED
        if known is None or is_large or len(known) > _MOST_REMEMBERED_PIECES:
            known = Pieces(Vocabulary(self.dictionary, self.ignored, self.is_literal))
            if not is_large:
                self._local.pieces = known
        return known

    def _tokens(
        self, known: Pieces, texts: Sequence[str], pieces: list[str] | NumberedPieces
    ) -> Tokens:
        """Turn the pieces of some texts into their finished tokens.

        The pieces are a plain list or, from the kernel, the distinct ones and each use's number.
        """
        try:
            if isinstance(pieces, list):
                columns = known.tokens(known.numbers(pieces), _NO_MARKS)
            else:
                columns = known.tokens(
                    known.numbers(pieces.distinct).take(pieces.numbers), pieces.marks
                )
            tokens = Tokens(self, known.vocabulary, texts, *columns)
            self._finish(tokens)
        except BaseException:
            # Ctrl-C may have left a word only half added, so forget all that was remembered.
            self._local.pieces = None
            raise
        return tokens

    def _finish(self, tokens: Tokens) -> None:
        """Run the steps after the first. One is skipped if no token has a flag that it needs."""
        present = _flags_present(tokens)
        if present & flags.BREAK:
            _drop_breaks(tokens, drops_all=self.is_literal)
        if self.is_literal:
            return
        if close_initials(tokens):
            present = _flags_present(tokens)
        # Opening a token such as `don't` makes new ones, whose flags `present` lacks. So the next
        # two steps run after it too.
        if present & flags.SEVERAL_WORDS:
            open_words(tokens)
        if present & (flags.AMBIGUOUS | flags.SEVERAL_WORDS):
            choose_readings(tokens)
        if present & (flags.NUMBER_WORD | flags.SEVERAL_WORDS):
            join_numerals(tokens)
        if not self.keeps_parts:
            close_compounds(tokens)
        elif present & flags.AFTER_HYPHEN:
            close_affixes(tokens)


def _flags_present(tokens: Tokens) -> int:
    return int(np.bitwise_or.reduce(tokens.flags))


def _drop_breaks(tokens: Tokens, drops_all: bool) -> None:
    """Drop the line breaks that only wrap a sentence or, with `drops_all`, every break.

    A *break* is a line break, a tab, a bullet or a dash between spaces. A sentence goes on if its
    line ends in a stop word with no capital, or if the next line starts with no capital. A line
    break after another break, or before punctuation, always stays.
    """
    places = tokens.having(flags.BREAK)
    if not drops_all:
        places = places[tokens.types[places] == tokens.vocabulary.rows(["\n"])[0]]
        before = tokens.flags[places - 1]
        after = tokens.flags[places + 1]
        is_unfinished = before & (flags.STOP_WORD | flags.CAPITALISED) == flags.STOP_WORD
        goes_on = is_unfinished | (after & flags.CAPITALISED == 0)
        # `2. Seizures` opens an item of a list, so the break stays unless the line is unfinished.
        is_numbered = after & flags.NUMBER > 0
        is_numbered &= tokens.flags.take(places + 2, mode="clip") & flags.PUNCTUATION > 0
        goes_on &= is_unfinished | ~is_numbered
        places = places[goes_on & (before & flags.BREAK == 0) & (after & flags.PUNCTUATION == 0)]
        tokens.mark(places + 1, flags.STARTS_LINE)
    tokens.drop(places)
