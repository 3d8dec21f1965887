"""`tag` on a wordnet: gives every content word and phrase of a text its likeliest sense.

The package `senses` reads the text and gives the probabilities. This module cuts long texts into
*passages*, feeds it those in batches, picks each word's best sense, and makes the mentions and
their reasons.

A word of the text has an *option* for each way to read it, as a *lexeme*: `saw` is the noun `saw`
or the verb `see`. `PassageWords` has each option's word (`word_of`), lexeme and chance. An
`Evidence` is made for some options, the *targets*, and has a *row* for each of their senses, with
the row's word (its own `word_of`) and option.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import Any

import numpy as np

from semkin.engine.arrays import Array, distinct, places_of, split_by_cost, starts_of
from semkin.engine.collector import collector_paused
from semkin.engine.kernels.dispatch import expect
from semkin.engine.storage.strings import picked
from semkin.engine.threads import slices
from semkin.errors import InputError, quoted
from semkin.linking.tagging.mention import MOST_RIVALS, Mention, mentions_of, status_fields
from semkin.senses.clues import ClueFinder
from semkin.senses.disambiguator import Disambiguator, Evidence
from semkin.senses.passages import PASSAGE_CHARACTERS, PassageWords, best_of_runs, passage_spans
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.source import POS_NAMES
from semkin.text.assertions import assertions

_CHARACTERS_IN_A_TOKEN = 5
_PASSAGE_TOKENS = PASSAGE_CHARACTERS // _CHARACTERS_IN_A_TOKEN
_CHARACTERS_AT_ONCE = 1 << 18
"""Each batch gathers the vectors of its distinct words anew, so smaller ones are slower."""
_PASSAGE_OVERHEAD = 8
"""What an empty passage costs, in characters."""
_STEPS_FOR_A_CHARACTER = 2000
"""For `expect`, which compiles the kernels if there is enough work ahead."""
_LEAST_CHANCE = 0.02
"""A part of speech that is less likely than this is not looked at."""
_OTHER_TAGS = {
    "n": ("propn", "nn", "nns", "nnp", "nnps"),
    "v": ("vb", "vbd", "vbg", "vbn", "vbp", "vbz"),
    "a": ("jj", "jjr", "jjs"),
    "r": ("rb", "rbr", "rbs"),
}
_POS_OF_TAG = POS_NAMES | {tag: pos for pos, tags in _OTHER_TAGS.items() for tag in tags}
"""WordNet's own tags, the universal ones and the Penn Treebank's."""
_POS_WORDS = "a noun", "a verb", "an adjective", "an adverb"


class SenseTagger:
    """`within` is a mask of the concepts to report, or None for all. A word is still read in all
    its senses, and is left out if its best sense is not in the mask."""

    def __init__(self, knowledge: KnowledgeBase, within: Array | None) -> None:
        self._names = knowledge.names
        self._model = Disambiguator.of(knowledge)
        self._within = within

    def tag(self, texts: Sequence[str], explain: bool) -> list[list[Mention]]:
        """The mentions of each text, in order."""
        mentions: list[list[Mention]] = [[] for _ in texts]
        spans = [
            (number, start, end)
            for number, text in enumerate(texts)
            for start, end in passage_spans(text)
        ]
        lengths = np.array([end - start for _, start, end in spans], np.int64)
        running_cost = starts_of(lengths + _PASSAGE_OVERHEAD)
        expect(int(running_cost[-1]) * _STEPS_FOR_A_CHARACTER)
        for batch in split_by_cost(running_cost, _CHARACTERS_AT_ONCE):
            with collector_paused():
                for number, mention in self._tag_passages(texts, spans[batch], explain):
                    mentions[number].append(mention)
        return mentions

    def _tag_passages(
        self, texts: Sequence[str], spans: list[tuple[int, int, int]], explain: bool
    ) -> Iterator[tuple[int, Mention]]:
        """Take passages as (number of the text, start, end). Give mentions with those numbers."""
        passages = [texts[number][start:end] for number, start, end in spans]
        words = self._model.reader.read(passages)
        tagged, fields = self._chosen_senses(words, passages, explain)
        numbers, passage_starts, _ = np.array(spans)[words.passage_of[tagged]].T
        starts = (passage_starts + words.starts[tagged]).tolist()
        ends = (passage_starts + words.ends[tagged]).tolist()
        return zip(numbers.tolist(), mentions_of(starts, ends, *fields), strict=True)

    def tag_tokens(self, tokens: Iterable[Any], explain: bool) -> list[Mention]:
        """The mentions of (token, part of speech) pairs. Only a noun, verb, adjective or adverb
        gets one, and its span counts tokens."""
        mentions: list[Mention] = []
        for part, pairs in token_passages(tokens):
            text = " ".join(token for token, _ in pairs)
            words = self._model.reader.tagged(pairs)
            tagged, fields = self._chosen_senses(words, [text], explain)
            starts = tagged + part.start
            has_pos = [pos is not None for _, pos in picked(pairs, tagged)]
            mentions += compress(
                mentions_of(starts.tolist(), (starts + 1).tolist(), *fields), has_pos
            )
        return mentions

    def _chosen_senses(
        self, words: PassageWords, passages: list[str], explain: bool
    ) -> tuple[Array, list[list[Any]]]:
        """Pick the best sense of each content word. Return the numbers of those words, and a list
        of values for each field of `Mention` from `text` on."""
        targets = places_of(words.is_content[words.word_of] & (words.chances >= _LEAST_CHANCE))
        if not len(targets):
            return targets, []
        evidence = Evidence(self._model, words, targets)
        scores = evidence.probabilities.round(6).clip(0, 1)
        best = best_of_runs(scores, evidence.word_of)
        if self._within is not None:
            best = best[self._within[evidence.concepts[best]]]
        tagged = evidence.word_of[best]
        concepts, concept_numbers = distinct(evidence.concepts[best])
        # What the text says of some of these words, such as that it negates them.
        asserted = assertions(
            words.tokens, words.first_tokens[tagged].tolist(), words.last_tokens[tagged].tolist()
        )
        fields: list[list[Any]] = [
            words.written(passages, tagged),
            picked(self._names.take(concepts), concept_numbers),
            scores[best].tolist(),
            *status_fields(asserted, len(tagged)),
        ]
        if explain:
            finder = ClueFinder(evidence, passages)
            fields.append([self._rivals(evidence, scores, row) for row in best.tolist()])
            reasons = [_reason(evidence, row, finder) for row in best.tolist()]
            for index, assertion in asserted.items():
                reasons[index] += f" {assertion.reason(words.tokens)}."
            fields.append(reasons)
        return tagged, fields

    def _rivals(self, evidence: Evidence, scores: Array, row: int) -> tuple[tuple[str, float], ...]:
        """The next best senses of the word whose best is in this row."""
        word = evidence.word_of[row]
        first, stop = evidence.word_of.searchsorted([word, word + 1])
        ranked = first + np.argsort(-scores[first:stop], kind="stable")
        rivals = ranked[1 : MOST_RIVALS + 1]
        names = self._names.take(evidence.concepts[rivals])
        return tuple(zip(names, scores[rivals].tolist(), strict=True))


def _reason(evidence: Evidence, row: int, finder: ClueFinder) -> str:
    """A sentence on why the sense in a row was chosen, such as "Its only sense as a verb"."""
    words = evidence.words
    word = evidence.word_of[row]
    lexeme = words.lexeme_of[evidence.option_of[row]]
    first_option, stop = words.word_of.searchsorted([word, word + 1])
    role = f" as {_POS_WORDS[words.lexemes.pos[lexeme]]}" if stop - first_option > 1 else ""
    weights = words.lexemes.senses[lexeme : lexeme + 1].flat().weights
    if len(weights) == 1:
        return f"Its only sense{role}."
    is_commonest = evidence.commonness[row] == weights.max()
    reason = f"{'Its commonest' if is_commonest else 'A less common'} sense{role}"
    clues = finder.clues(row)
    return f"{reason}, which goes with {quoted(clues)}." if clues else f"{reason}."


def token_passages(tokens: Iterable[Any]) -> list[tuple[slice, list[tuple[str, str | None]]]]:
    """Check (token, tag) pairs, and cut them into passages of equal length.

    Each passage comes as its slice of the tokens, and its pairs with `n`, `v`, `a`, `r` or None for
    a tag.
    """
    pairs = []
    for pair in tokens:
        is_pair = isinstance(pair, tuple | list) and len(pair) == 2
        if not (is_pair and isinstance(pair[0], str) and isinstance(pair[1], str | None)):
            raise InputError(
                f"tag takes one text, or (token, part of speech) pairs, and {pair!r:.40} is "
                "no such pair; call it once for each text"
            )
        pairs.append((pair[0], _POS_OF_TAG.get((pair[1] or "").lower())))
    expect(len(pairs) * _CHARACTERS_IN_A_TOKEN * _STEPS_FOR_A_CHARACTER)
    passage_count = len(pairs) // _PASSAGE_TOKENS + 1
    passage_length = len(pairs) // passage_count + 1
    return [(part, pairs[part]) for part in slices(len(pairs), passage_length)]
