"""The first step of sense disambiguation: finds the words and phrases of some passages, the senses
that each may have, and its chance of each part of speech.

A *word type* is what is looked up once for all its uses: a spelling in one letter case, or a
phrase. A *lexeme* is a word type in one part of speech, and an *option* is a lexeme that one word
of the text may be. In English, a hidden Markov model gives the options their chances (see
`word_classes.py`).

`Candidates` is a table with a row for each sense of each word type. In this file, `types` are word
types, while `tokens.types` are rows of the vocabulary. The table is sorted by word type.

`Entries` looks words up and returns `Candidates`, whereas `phrases.entries` are the phrases'
numbers in the lexicon. `pos_shares` has a row for each token, with its chance of each part of
speech.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import (
    Array,
    distinct,
    owners,
    places_of,
    ranges,
    run_heads,
    run_positions,
    starts_of,
)
from semkin.engine.numbering import numbered
from semkin.engine.storage.strings import picked
from semkin.senses.entries import EnglishEntries, Entries
from semkin.senses.lexemes import Candidates, Lexemes, flattened
from semkin.senses.passages import PassageWords
from semkin.senses.senseless import are_senseless, without_addresses
from semkin.senses.word_classes import (
    ADJECTIVE,
    ADVERB,
    CAPITAL_FACTORS,
    NOUN,
    PARTS_OF_SPEECH,
    VERB,
    pos_chances,
)
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.language_codes import is_english
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.text import flags
from semkin.text.phrases import PhraseSpans
from semkin.text.reader import Reader
from semkin.text.tokens import Tokens

_LEAST_CHANCE = 1e-3
"""No part of speech that a word can have is ruled out altogether."""
_LEAST_CHANCE_IN_PHRASE = 0.1
"""A phrase can be a noun or a verb only if a token of it is this likely to be one."""
_NO_PHRASES = PhraseSpans(*np.zeros((3, 0), np.int64))
_UNTAGGED = -1
_END_OF_TEXT = 0
"""The vocabulary's row for the token that ends each text. Word types are numbered in the order of
their rows, so this is also that token's word type. It has no senses."""


class _TaggedWord(NamedTuple):
    """A word type of `PassageReader.tagged`."""

    spelling: str
    pos: int
    """A position in `PARTS_OF_SPEECH`, or `_UNTAGGED`."""
    row: int
    """Its row of the vocabulary, or `_END_OF_TEXT` if the reader did not cut it as one token."""
    capital: int
    """As in `Tokens.capitals`: 1 for a capital, -1 for lower case, and 0 for no sign."""


class PassageReader:
    """Makes `PassageWords` of running text, or of words that come with their parts of speech.

    `has_usage` is true of an English wordnet alone, where neighbours and capitals are evidence.
    Elsewhere a word's lexemes are as likely as they are common.
    """

    def __init__(self, knowledge: KnowledgeBase, language: str | None) -> None:
        self._is_first_language = knowledge.lexicon(language) is knowledge.lexicon()
        # The reader knows the first language only. Of any other, it just cuts the tokens.
        self._reader = Reader(knowledge, is_literal=not self._is_first_language)
        is_english_wordnet = knowledge.is_wordnet and is_english(knowledge.languages[0])
        self.has_usage = is_english_wordnet and self._is_first_language
        self._english = EnglishEntries(knowledge) if self.has_usage else None
        self._entries = self._english or Entries(knowledge, language)

    def read(self, texts: Sequence[str]) -> PassageWords:
        """The words of one or more passages of running text."""
        tokens = self._reader.read(list(map(without_addresses, texts)))
        starts, ends = self._spans(tokens)
        types, token_candidates, pos_shares = self._token_types(tokens, starts, ends)
        phrases, phrase_candidates = self._phrases(tokens, pos_shares)

        # Each phrase is one more word type, numbered after those of the tokens.
        first_phrase_type = int(types.max()) + 1
        phrase_types = first_phrase_type + phrase_candidates.types
        candidates = Candidates.joined(
            [token_candidates, phrase_candidates._replace(types=phrase_types)]
        )
        type_count = first_phrase_type + len(phrases.firsts)
        lexemes = Lexemes.of(candidates, type_count, self._entries.lexicon)

        # A phrase that has senses takes the place of its first token, and its other tokens go.
        # `kept` has the number of each such phrase once.
        kept = phrase_candidates.types[run_heads(phrase_candidates.types)]
        types[phrases.firsts[kept]] = first_phrase_type + kept
        firsts, lasts = _word_spans(len(tokens), phrases.firsts[kept], phrases.lasts[kept])
        types = types[firsts]  # From here on, one for each word and not for each token.

        word_of, lexeme_of, chances = _options(lexemes, types)
        if self.has_usage:
            # A token's chances come from the Markov model. A phrase keeps those by commonness.
            by_neighbours = pos_shares[firsts[word_of], lexemes.pos[lexeme_of]].clip(_LEAST_CHANCE)
            is_phrase = types[word_of] >= first_phrase_type
            chances = np.where(is_phrase, chances, by_neighbours)
        return PassageWords(
            tokens, lexemes, firsts, lasts, starts[firsts], ends[lasts], word_of, lexeme_of, chances
        )

    def _spans(self, tokens: Tokens) -> tuple[Array, Array]:
        """The offsets at which each token's own characters start and end, without any `'s`."""
        starts, ends = (column.copy() for column in tokens.offsets)
        # The reader gives both parts of `smartwatch` the whole span, which is divided here.
        later_parts = tokens.having(flags.SAME_WORD)
        lengths = np.array(list(map(len, tokens.spellings(later_parts))), np.int32)
        seams = np.maximum(ends[later_parts] - lengths, starts[later_parts])
        starts[later_parts] = seams
        ends[later_parts - 1] = seams
        if self._english:
            ends[self._english.are_possessive(tokens.vocabulary)[tokens.types]] -= len("'s")
        return starts, ends

    def _token_types(
        self, tokens: Tokens, starts: Array, ends: Array
    ) -> tuple[Array, Candidates, Array]:
        """Look the tokens up. Return each token's word type, the senses of the word types, and a
        row for each token with its chance of each part of speech."""
        vocabulary = tokens.vocabulary
        english = self._english
        if english is None:
            rows, types = distinct(tokens.types)
            pos_shares = np.ones((len(tokens), len(PARTS_OF_SPEECH)))
            return types, self._entries.of_rows(vocabulary, rows), pos_shares

        # `capitals` is -1, 0 or 1, so each row of the vocabulary has three keys.
        keys, types = distinct(3 * tokens.types + tokens.capitals + 1)
        rows = keys // 3
        capitals = keys % 3 - 1
        # A common word in lower case loses the senses that name people: `crane` is no writer.
        candidates = english.as_lower_case(english.of_rows(vocabulary, rows), capitals < 0)
        # The Markov model's emissions: how likely each word type is in each of its states, such as
        # article or plural noun. A capital changes those chances.
        emissions = english.emissions(vocabulary, rows, candidates)
        emissions[capitals > 0] *= CAPITAL_FACTORS
        pos_shares = pos_chances(emissions, types)

        # A capitalised word loses the noun senses that never have a capital: `Apple` is no fruit. A
        # word that is all in capitals keeps them.
        is_all_capitals = vocabulary.flags[rows] & flags.ALL_CAPITALS > 0
        candidates = english.as_capitalised(candidates, (capitals > 0) & ~is_all_capitals)
        # A token that cannot have a sense takes the word type with none. Unused types then go.
        types[are_senseless(tokens, starts, ends)] = _END_OF_TEXT
        has_tokens = np.bincount(types, minlength=len(rows)) > 0
        return types, candidates.where(has_tokens[candidates.types]), pos_shares

    def _phrases(self, tokens: Tokens, pos_shares: Array) -> tuple[PhraseSpans, Candidates]:
        """Find the phrases and their senses. Word type `i` is the phrase `i`.

        A phrase gets no senses where its tokens have other roles, as `water down` does in `pour the
        water down the drain`.
        """
        phrases = tokens.phrases if self._is_first_language else _NO_PHRASES
        if self._english is None:
            return phrases, self._entries.of_words(phrases.entries)
        # Add the idioms that overlap no phrase. Their search needs to know which tokens are nouns.
        phrases = self._english.idioms.added_to(phrases, tokens, pos_shares[:, NOUN] >= 0.5)
        candidates = self._entries.of_words(phrases.entries)

        # Everyday words in lower case are no obscure name: a `little dog` is no constellation.
        is_plain = (tokens.flags & flags.EVERYDAY > 0) & (tokens.capitals < 0)
        is_plain_phrase = is_plain[phrases.firsts] & is_plain[phrases.lasts]
        is_name = self._english.are_obscure_names(candidates.senses)
        candidates = candidates.where(~(is_name & is_plain_phrase[candidates.types]))

        may_be = self._possible_pos(tokens, phrases, pos_shares)
        return phrases, candidates.where(may_be[candidates.types, candidates.pos])

    def _possible_pos(self, tokens: Tokens, phrases: PhraseSpans, pos_shares: Array) -> Array:
        """A mask of phrases by parts of speech: what each phrase may be where it stands."""
        firsts, lasts, words = phrases
        may_be = np.empty((len(words), len(PARTS_OF_SPEECH)), bool)
        as_noun = np.maximum(pos_shares[firsts, NOUN], pos_shares[lasts, NOUN])
        may_be[:, NOUN] = as_noun >= _LEAST_CHANCE_IN_PHRASE
        may_be[:, VERB] = pos_shares[firsts, VERB] >= _LEAST_CHANCE_IN_PHRASE

        # Adjectives and adverbs are not inflected: `three pieces` is no `three-piece`. So the
        # phrase must start and end as the lexicon spells it, but may start with any number token.
        listed = self._entries.lexicon.keys.take(words)
        starts_as_listed = np.fromiter(map(str.startswith, listed, tokens.norms(firsts)), bool)
        starts_as_listed |= tokens.flags[firsts] & flags.NUMBER > 0
        ends_as_listed = np.fromiter(map(str.endswith, listed, tokens.norms(lasts)), bool)
        may_be[:, ADJECTIVE] = may_be[:, ADVERB] = starts_as_listed & ends_as_listed
        return may_be

    def tagged(self, pairs: Sequence[tuple[str, str | None]]) -> PassageWords:
        """The words of one passage that is given as words, each with its part of speech or None.

        Offsets count in the words joined by spaces.
        """
        given = [word for word, _ in pairs]
        tokens = self._reader.read([" ".join(given)])
        lengths = np.array(list(map(len, given)), np.int64)
        starts = starts_of(lengths + 1)[:-1]
        ends = starts + lengths

        # The first and the last token that the reader cut from each given word.
        token_starts, token_ends = tokens.offsets
        firsts = token_ends.searchsorted(starts, "right").clip(max=len(tokens) - 1)
        lasts = np.maximum(token_starts.searchsorted(ends) - 1, firsts)

        # Where the reader cut the same word, its spelling and its case can be used.
        is_token = (
            (firsts == lasts) & (token_starts[firsts] == starts) & (token_ends[lasts] == ends)
        )
        rows = np.where(is_token, tokens.types[firsts], _END_OF_TEXT)
        tags = [_UNTAGGED if pos is None else PARTS_OF_SPEECH.index(pos) for _, pos in pairs]
        uses = zip(given, tags, rows.tolist(), tokens.capitals[firsts].tolist(), strict=True)
        # Uses that agree in all four facts are one word type.
        types, _, distinct_uses = numbered([list(uses)])
        candidates = self._tagged_candidates(tokens, list(map(_TaggedWord._make, distinct_uses)))
        lexemes = Lexemes.of(candidates, len(distinct_uses), self._entries.lexicon)
        return PassageWords(tokens, lexemes, firsts, lasts, starts, ends, *_options(lexemes, types))

    def _tagged_candidates(self, tokens: Tokens, words: list[_TaggedWord]) -> Candidates:
        """Look up each word in its own part of speech. Word type `i` is `words[i]`."""
        entries = self._entries
        tags = np.array([word.pos for word in words], np.int64)
        rows = np.array([word.row for word in words], np.int64)

        def with_their_tags(candidates: Candidates) -> Candidates:
            wanted = tags[candidates.types]
            return candidates.where((wanted == candidates.pos) | (wanted == _UNTAGGED))

        as_read = with_their_tags(entries.of_rows(tokens.vocabulary, rows))

        # A word that is still without senses is looked up by its given spelling, if it has a tag
        # to overrule the reader, or if the reader cut it differently.
        is_missing = np.bincount(as_read.types, minlength=len(words)) == 0
        missing = places_of(is_missing & ((tags != _UNTAGGED) | (rows == _END_OF_TEXT)))
        keys = [word_key(word.spelling) for word in picked(words, missing)]
        senses, sizes = flattened(list(map(entries.lexicon.senses, keys)))
        as_given = entries.of_senses(senses, sizes, entries.lexicon.keys.find_all(keys, 1))
        as_given = with_their_tags(as_given._replace(types=missing[as_given.types]))

        candidates = Candidates.joined([as_read, as_given])
        # Sort the joined table by word type again.
        candidates = candidates.where(candidates.types.argsort(kind="stable"))
        if self._english is None:
            return candidates
        # As in running text, a common word in lower case loses the senses that name people.
        in_lower_case = np.array([word.capital < 0 for word in words], bool)
        return self._english.as_lower_case(candidates, in_lower_case)


def _word_spans(token_count: int, phrase_firsts: Array, phrase_lasts: Array) -> tuple[Array, Array]:
    """The first and the last token of each word, where a word is a phrase or any other token."""
    opens_word = np.ones(token_count, bool)
    opens_word[ranges(phrase_firsts + 1, phrase_lasts - phrase_firsts)] = False
    firsts = places_of(opens_word)
    return firsts, np.append(firsts[1:], token_count) - 1


def _options(lexemes: Lexemes, types: Array) -> tuple[Array, Array, Array]:
    """Take the type of each word of a text, and list the words' options.

    Return each option's word, its lexeme, and its chance as judged by commonness alone.
    """
    lexeme_of, sizes = run_positions(lexemes.starts, types)
    word_of = owners(sizes)
    weights = lexemes.commonness[lexeme_of]
    return word_of, lexeme_of, weights / np.bincount(word_of, weights)[word_of]
