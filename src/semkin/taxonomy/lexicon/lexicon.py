"""The words of one language, and the look-up from any text to its senses.

A *sense* is one word in one concept, and a word's *key* is its normalised spelling. A text that is
no key is tried as an inflection (by WordNet's Morphy), then without accents, spaces and hyphens.
`pos` is a part of speech. Only a wordnet has these, and elsewhere the words are the concepts'
labels. The graph calls a concept's part of speech its *group*. A *word* may be a phrase, whose
*parts* stand between spaces. A look-up in `keys` gives a word's number, or -1.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import islice, product

import numpy as np

from semkin.engine.arrays import Array, adjacency
from semkin.engine.forks import cached_property
from semkin.engine.storage.array_file import Section, stored_links
from semkin.engine.storage.strings import StringIndex, Strings
from semkin.taxonomy.graph import Graph
from semkin.taxonomy.lexicon.morphy import detached, plurals
from semkin.taxonomy.lexicon.spelling import squeezed, unaccented, unmarked, word_key

_MOST_PARTS_TO_INFLECT = 5
_MOST_RESPELLINGS = 256
_ACRONYM = re.compile("[A-Z]{3,4}")

_INFLECTION_COST = 2
"""What undoing an inflection adds to the cost of a typo.

It is as much as two edits, so that `runing` is `running` before it is `run`."""


class Lexicon:
    """Words are numbered in the order of their keys, and senses word by word.

    Word `w` has the senses from `sense_starts[w]` to `sense_starts[w + 1]`, by part of speech and
    then commonest first. The `readings` of a word add the senses of its base forms.
    """

    def __init__(
        self,
        arrays: Mapping[str, Array],
        graph: Graph,
        is_english: bool,
        has_pos: bool,
        irregular_nouns: Callable[[], Mapping[str, list[str]]] = dict,
    ) -> None:
        """`has_pos` is true for a wordnet. Any other lexicon calls `irregular_nouns` when it needs
        a mapping from English singulars to their irregular plurals and back."""
        self._arrays = arrays
        self._graph = graph
        self._irregular_nouns = irregular_nouns
        self._is_english = is_english
        self._has_pos = has_pos
        self.keys = StringIndex(Section(arrays, "keys"))
        self.sense_starts = arrays["sense_starts"]
        self.concepts = arrays["concepts"]
        """The concept of each sense."""
        self.senses = lru_cache(1 << 17)(self._senses)
        """The senses of any text: none if it is not a word."""

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def spellings(self) -> Strings:
        """Each word as the taxonomy writes it."""
        return Strings(Section(self._arrays, "spellings"))

    @cached_property
    def counts(self) -> Array:
        """How often each sense was tagged in a corpus."""
        return self._arrays["counts"]

    @cached_property
    def ranks(self) -> Array:
        """Each sense's place, from 1, among those of its word in its part of speech."""
        return self._arrays["ranks"]

    def weights(self, senses: Array) -> Array:
        """How common each of these senses is: `tag count + 1 / rank`."""
        weights: Array = self.counts[senses] + 1 / self.ranks[senses]
        return weights

    @cached_property
    def readings(self) -> tuple[Array, Array]:
        """What `senses` gives for each word of the lexicon, as starts and senses."""
        return self._arrays["reading_starts"], self._arrays["readings"]

    def word_of(self, sense: int) -> int:
        """The word whose run of senses has this one."""
        return bisect_right(self.sense_starts.data, sense) - 1

    def senses_of(self, concept: int) -> list[int]:
        starts, senses = self._by_concept
        of_concept: list[int] = senses[starts[concept] : starts[concept + 1]].tolist()
        return of_concept

    @cached_property
    def _by_concept(self) -> tuple[Array, Array]:
        """A run of senses for each concept, as starts and senses."""
        return adjacency(self.concepts, np.arange(len(self.concepts)), self._graph.concept_count)

    def links(self, relation: str) -> tuple[Array, Array]:
        """The senses at the two ends of each link that joins single words, not whole concepts."""
        return stored_links(self._arrays, f"links/{relation}")

    def words_of(self, senses: Array) -> Array:
        """`word_of` for many."""
        return np.asarray(self.sense_starts.searchsorted(senses, "right") - 1)

    def _senses(self, text: str) -> tuple[int, ...]:
        """Try ever looser ways to look a text up, and take the first that finds senses."""
        key = word_key(text)
        if (word := self.keys.find(key)) >= 0:
            starts, readings = self.readings
            return tuple(readings[starts[word] : starts[word + 1]].tolist())
        senses = self.inflected_senses(key)
        if not senses and self._is_english:
            senses = self._phrase_senses(key) or self.inflected_senses(unaccented(key))
        senses = senses or self._squeezed_senses(key)
        if not senses and self._is_english and not self._has_pos:
            senses = self._senses_in_other_number(key)
        return tuple(senses or self._unmarked_senses(key))

    @cached_property
    def _unmarked_words(self) -> dict[str, list[int]]:
        """The words with accents or vowel marks, by their spelling without."""
        words: dict[str, list[int]] = {}
        if self._arrays["keys/text"].max(initial=0) >= 0x80:  # Some key is not ASCII.
            for word, key in enumerate(self.keys):
                if not key.isascii() and (bare := unmarked(key)) != key:
                    words.setdefault(bare, []).append(word)
        return words

    def _unmarked_senses(self, key: str) -> list[int]:
        """The senses of the words that differ from a key only in accents or vowel marks."""
        bare = unmarked(key)
        words = [self.keys.find(bare), *self._unmarked_words.get(bare, ())]
        return [sense for pos in self.parts_of_speech for sense in self._merged(words, pos)]

    def inflected_senses(self, key: str) -> list[int]:
        """The senses of a spelling and of its base forms."""
        word = self.keys.find(key)
        if word >= 0 and not self._has_pos:
            # A spelling that is a label means that concept, and not also those of its base forms.
            return self._own_senses(word, "n")
        return [
            sense
            for pos in self.parts_of_speech
            for sense in self._merged([word, *map(self.keys.find, self.bases(key, pos))], pos)
        ]

    @property
    def parts_of_speech(self) -> Sequence[str]:
        # The labels of an ontology inflect as nouns do.
        return self._graph.group_names if self._has_pos else "n"

    def _own_senses(self, word: int, pos: str) -> list[int]:
        """A word's senses in one part of speech, without those of its base forms."""
        senses = range(*self.sense_starts.data[word : word + 2])
        if not self._has_pos:
            return list(senses)
        group = self._graph.group_names.index(pos)
        group_of = self._graph.group.data
        concepts = self.concepts.data
        return [sense for sense in senses if group_of[concepts[sense]] == group]

    def _merged(self, words: list[int], pos: str) -> list[int]:
        """The senses of several words, one for each concept, the commonest word first.

        A word of -1, which is what a failed look-up gives, is skipped.
        """
        if max(words, default=-1) < 0:
            return []
        by_word = [
            senses for word in words if word >= 0 and (senses := self._own_senses(word, pos))
        ]
        if len(by_word) < 2:
            return by_word[0] if by_word else []
        # A word's first sense is its commonest, and its tag count stands for the word's.
        by_word.sort(key=lambda senses: -int(self.counts[senses[0]]))
        by_concept: dict[int, int] = {}
        for senses in by_word:
            for sense in senses:
                by_concept.setdefault(self.concepts[sense], sense)
        return list(by_concept.values())

    @cached_property
    def exceptions(self) -> tuple[StringIndex, Strings]:
        """Irregular forms, written as `n mice` with their part of speech, and the base form of each
        at the same position. A form with several base forms is listed several times."""
        forms = StringIndex(Section(self._arrays, "irregular"))
        bases = Strings(Section(self._arrays, "irregular_bases"))
        return forms, bases

    def bases(self, key: str, pos: str) -> list[str]:
        """Morphy: what a spelling may be a form of. Not all of these need be words."""
        forms, bases = self.exceptions
        # A form that is not listed as irregular is tried without its regular endings.
        listed = [bases[position] for position in forms.positions(f"{pos} {key}")]
        return listed or (detached(key, pos) if self._is_english else [])

    def typos(self, key: str) -> Iterator[tuple[Array, Array]]:
        """Yield arrays of the words that a key may be a typo for, each with the typos' costs.

        A higher cost is less likely. The key may also be a typo for an inflected form of the word.
        """
        yield self.keys.typos(key)
        forms, bases = self.exceptions
        if not self._is_english:
            return
        # Undo a regular ending before looking for typos, and look among the irregular forms too.
        for pos in "nv":
            candidates = list(map(self.keys.typos, detached(key, pos)))
            if len(forms):
                places, costs = forms.typos(f"{pos} {key}")
                words = self.keys.find_all(bases.take(places), 1)
                # An irregular form counts only if its base is a word, and the typo a slight one.
                is_close = (words >= 0) & (costs < _INFLECTION_COST)
                candidates.append((words[is_close], costs[is_close]))
            yield from ((words, costs + _INFLECTION_COST) for words, costs in candidates)

    def _phrase_senses(self, key: str) -> list[int]:
        """Morphy on each part of a phrase: `looked up`, `mothers in law`."""
        if " " not in key:
            return []
        return [
            sense
            for pos in self.parts_of_speech
            for sense in self._merged(self._respelt(key, partial(self.bases, pos=pos)), pos)
        ]

    def _senses_in_other_number(self, key: str) -> list[int]:
        """Labels are often plural: `sofa` finds `Sofas`, and `chef's knife` `Chef's Knives`."""
        irregular = self._irregular_nouns()

        def forms(part: str) -> list[str]:
            regular = plurals(part) if len(part) > 1 and part[-1].isalpha() else []
            return [*irregular.get(part, ()), *regular, *detached(part, "n")]

        # Leave out acronyms: `AIDS` is no plural of `aid`.
        words = [w for w in self._respelt(key, forms) if not _ACRONYM.fullmatch(self.spellings[w])]
        return self._merged(words, "n")

    def _respelt(self, key: str, forms: Callable[[str], list[str]]) -> list[int]:
        """The words that a key turns into when each of its parts may become any of
        `forms(part)`."""
        parts = key.split()
        if len(parts) > _MOST_PARTS_TO_INFLECT:
            return []
        choices = islice(product(*([part, *forms(part)] for part in parts)), _MOST_RESPELLINGS)
        return [word for word in map(self.keys.find, map(" ".join, choices)) if word >= 0]

    @cached_property
    def _squeezed(self) -> StringIndex:
        """The spellings of words with their spaces, hyphens and periods taken out.

        The array `squeezed_words` has the word that each came from.
        """
        return StringIndex(Section(self._arrays, "squeezed"))

    def are_written_apart(self, closed: list[str]) -> Array:
        """For each of many spellings, whether `written_apart` finds any word."""
        return self._squeezed.find_all(closed, 1) >= 0

    def written_apart(self, closed: str) -> list[int]:
        """The words that add only spaces, hyphens or periods to a spelling: `hot dog` for
        `hotdog`."""
        return [int(self._arrays["squeezed_words"][at]) for at in self._squeezed.positions(closed)]

    def _squeezed_senses(self, key: str) -> list[int]:
        """The senses of the words that differ from a key only in spaces, hyphens and periods."""

        def words(form: str) -> list[int]:
            return [self.keys.find(form), *self.written_apart(form)]

        key = squeezed(key)
        return [
            sense
            for pos in self.parts_of_speech
            for sense in self._merged(
                [word for form in (key, *self.bases(key, pos)) for word in words(form)], pos
            )
        ]
