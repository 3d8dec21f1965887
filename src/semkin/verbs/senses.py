"""Looks words up for the verbs, and keeps those of their senses that the options allow.

The result is a `SenseGroups`: for each word a *run* of senses in flat arrays, each with a *weight*
for how common or likely it is, and a *discount* for its rarity (see `likely_senses.py`). Letter
case matters only for people's names: for `crane` in lower case, Stephen Crane is the last sense.

A word's *readings* are its own senses and those of its base forms. In the taxonomy's graph, a
concept's *group* is its part of speech or namespace.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from semkin.engine.arrays import Array, distinct, owners, run_heads, run_positions, starts_of
from semkin.engine.forks import cached_property
from semkin.engine.scorers.discounted import DiscountedGroups
from semkin.engine.storage.strings import picked
from semkin.errors import UnknownItemError, UnsupportedError, check_choice
from semkin.senses.personal_names import NAME_WEIGHT, PersonalNames, is_capitalised
from semkin.taxonomy.concept_names import distinct_texts, item_text, unknown_item
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.spelling import ASCII_FOLDING, word_key
from semkin.taxonomy.source import POS_NAMES
from semkin.verbs.comparison import as_list
from semkin.verbs.likely_senses import sense_discounts, shares_of_likeliest
from semkin.verbs.within import top_concepts

if TYPE_CHECKING:
    from semkin.senses.context import Context
    from semkin.taxonomy.thesaurus import Synset, Thesaurus


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SenseGroups(DiscountedGroups):
    """Words as groups of senses, weighted by how common or how probable each one is."""

    senses: Array
    """Each member's number in the lexicon."""
    inflected: Array
    """For each member, whether the word has it only through a base form."""


class SenseChooser:
    """The senses of words in one language, under the verbs' options.

    `pos` keeps some parts of speech, and `within` the senses at or below some concepts, the *tops*.
    `context` weighs the senses by a text. `first_only` keeps a word's first sense in each part of
    speech or, with a context, only its likeliest sense.
    """

    def __init__(
        self,
        knowledge: KnowledgeBase,
        language: str | None,
        pos: str | Iterable[str] | None,
        within: Any,
        first_only: bool,
        context: "Context | None" = None,
    ) -> None:
        self.knowledge = knowledge
        self.lexicon = knowledge.lexicon(language)
        self.context = context
        self._language = language
        self._likeliest_only = first_only and self.context is not None
        self._first_only = first_only and self.context is None
        self._allowed_groups = None if pos is None else _allowed_groups(knowledge, pos)
        self._keeps_all = pos is None and within is None and not first_only
        self._tops = None if within is None else top_concepts(knowledge, within)

    @cached_property
    def thesaurus(self) -> "Thesaurus":
        from semkin.taxonomy.thesaurus import thesaurus_of

        return thesaurus_of(self.knowledge, self._language)

    @cached_property
    def synsets(self) -> Callable[[str], list["Synset"]]:
        """From a word to its chosen senses, as the thesaurus takes them."""
        return lru_cache(1 << 16)(lambda word: self.thesaurus.synsets(self.senses(word)))

    @cached_property
    def _names(self) -> PersonalNames:
        return PersonalNames.of(self.knowledge, self.lexicon)

    def unknown(self, word: Any) -> UnknownItemError:
        return unknown_item("word", word, self.knowledge.title, self.suggestions(word, 5))

    def suggestions(self, word: Any, k: int) -> list[str]:
        """The likeliest spellings of a word, among those that have a sense left."""
        close = self.thesaurus.suggestions(item_text(word))
        allowed = close if self._keeps_all else filter(self.senses, close)
        return list(islice(allowed, min(k, len(self.lexicon))))

    def number(self, items: list[Any], workers: int | None = 1) -> tuple[Array, SenseGroups]:
        """Return each item's place among the distinct words or -1, and those words' senses.

        The words come in a fixed order: capitalised names, the lexicon's other words, and then the
        inflections that it does not list. An empty group ends them, so place -1 finds no senses.
        """
        words, inflected = self._look_up(items, workers)

        # A name that is typed with a capital is another word than the one in lower case.
        capitalised = self._capitalised_names(items, words)
        names, name_places = distinct(words[capitalised])
        words[capitalised] = -1

        others, places = distinct(words)
        if len(others) and others[0] < 0:  # -1 is no word: drop it, and give it the place -1.
            others = others[1:]
            places = places - 1
        if len(names):
            places = np.where(places < 0, -1, places + len(names))
            places[capitalised] = name_places

        # The unlisted inflections have the highest numbers, and so end `others`.
        listed = others[: len(others) - len(inflected)]
        in_lower_case = np.append(np.zeros(len(names), bool), self._names.depends_on_case[listed])
        unlisted_senses = [*map(self.lexicon.senses, inflected), ()]
        return places, self._of_words(np.append(names, listed), in_lower_case, unlisted_senses)

    def _look_up(self, items: list[Any], workers: int | None) -> tuple[Array, list[str]]:
        """Return each item's number in the lexicon or -1, and the unlisted forms that have senses.

        Those forms, such as `geese`, are numbered on from the lexicon's last word.
        """
        lexicon = self.lexicon
        words = lexicon.keys.find_all(items, workers, ASCII_FOLDING)
        missed = np.flatnonzero(words < 0)
        if not len(missed):
            return words, []
        texts, text_places = distinct_texts(items, missed)
        keys = list(map(word_key, texts))
        numbers = lexicon.keys.find_all(keys, workers)
        unlisted = np.flatnonzero(numbers < 0).tolist()
        inflected = sorted(filter(lexicon.senses, {keys[place] for place in unlisted}))
        number_of = {key: number for number, key in enumerate(inflected, len(lexicon))}
        numbers[unlisted] = [number_of.get(keys[place], -1) for place in unlisted]
        words[missed] = numbers[text_places]
        return words, inflected

    def _capitalised_names(self, items: list[Any], words: Array) -> Array:
        """The positions of the items such as `Crane`, whose capital makes them a person's name."""
        listed_words = np.where(words < len(self.lexicon), words, -1)
        (doubtful,) = self._names.depends_on_case[listed_words].nonzero()
        typed = map(item_text, picked(items, doubtful))
        return np.asarray(doubtful[np.fromiter(map(is_capitalised, typed), bool, len(doubtful))])

    def all_words(self) -> SenseGroups:
        """Every word of the lexicon, as it is spelt there."""
        # The words that are both a name and a common word. The table's last entry is for -1.
        in_lower_case = self._names.depends_on_case[:-1].copy()
        (doubtful,) = in_lower_case.nonzero()
        in_lower_case[doubtful] = [
            not is_capitalised(spelling) for spelling in self.lexicon.spellings.take(doubtful)
        ]
        return self._of_words(np.arange(len(self.lexicon)), in_lower_case, [])

    def _of_words(
        self, words: Array, in_lower_case: Array, more: list[tuple[int, ...]]
    ) -> SenseGroups:
        """The chosen senses of words of the lexicon, and then of `more` lists of senses."""
        starts, readings = self.lexicon.readings
        entries, sizes = run_positions(starts, words)
        senses = np.concatenate([readings[entries], np.fromiter(chain(*more), np.int32)])
        sizes = np.concatenate([sizes, np.fromiter(map(len, more), np.int64)])
        words = np.concatenate([words, np.full(len(more), -1)])
        in_lower_case = np.concatenate([in_lower_case, np.ones(len(more), bool)])
        return self._grouped(senses, sizes, words, in_lower_case)

    def of_word(self, word: str) -> SenseGroups:
        """As `number` for one word, but quicker."""
        senses = np.array(self.lexicon.senses(word), np.int32)
        listed = self.lexicon.keys.find(word_key(word))
        sizes = np.array([len(senses)])
        return self._grouped(senses, sizes, np.array([listed]), self._in_lower_case(word, senses))

    def _in_lower_case(self, word: str, senses: Array) -> Array:
        """Whether one word's senses that name people go last, as an array of one value.

        They do for a common word typed in lower case, and for any form that the lexicon does not
        list.
        """
        if not self._names.are_among(senses):
            return np.array([False])
        listed = self.lexicon.keys.find(word_key(word))
        is_common = self._names.depends_on_case[listed] and not is_capitalised(word)
        return np.array([listed < 0 or is_common])

    def probabilities(self, word: str) -> Array:
        """How likely each chosen sense of a word is, under the context or else by commonness."""
        senses = np.array(self.senses(word), np.int32)
        weights = self._weights(senses, np.array([len(senses)]), self._in_lower_case(word, senses))
        return np.asarray(weights / weights.sum())

    def _weights(self, senses: Array, sizes: Array, in_lower_case: Array) -> Array:
        """Each sense's probability under the context, or else how common it is."""
        if in_lower_case.any():
            weights, is_name = self._names.put_last(senses, sizes, in_lower_case)
        else:
            weights = self.lexicon.weights(senses)
            is_name = np.zeros(len(senses), bool)
        if self.context is None:
            return weights
        return self.context.probabilities(senses, sizes, np.where(is_name, NAME_WEIGHT, 1))

    def _likeliest(self, senses: Array, sizes: Array, probabilities: Array) -> Array:
        """The positions of each word's likeliest sense or, by default, of one for each part of
        speech, so that the word can still be compared with any other."""
        rivals = owners(sizes)  # Of the senses with one number here, only the likeliest is kept.
        if not self._likeliest_only:
            graph = self.knowledge.graph
            rivals = rivals * len(graph.group_names) + graph.group[self.lexicon.concepts[senses]]
        order = np.lexsort((-probabilities, rivals))
        return np.sort(order[run_heads(rivals[order])])

    def _grouped(
        self, senses: Array, sizes: Array, words: Array, in_lower_case: Array
    ) -> SenseGroups:
        """Filter and weigh the senses of some words.

        Word `i` has the next `sizes[i]` senses, and `words[i]` is its number in the lexicon or -1.
        """
        senses, sizes = self.choose(senses, sizes)
        weights = self._weights(senses, sizes, in_lower_case)
        if self.context is not None:
            kept = self._likeliest(senses, sizes, weights)
            senses = senses[kept]
            weights = weights[kept]
            sizes = np.bincount(owners(sizes)[kept], minlength=len(sizes))
        word = words.repeat(sizes)
        sense_starts = self.lexicon.sense_starts
        # A sense outside the word's own run is a base form's. The run of word -1 is empty.
        inflected = (senses < sense_starts[word]) | (senses >= sense_starts[word + 1])
        if not self.has_counts or sizes.max(initial=0) < 2:
            discounts = np.ones(len(senses))
        elif self.context is None:
            discounts = sense_discounts(weights, sizes, inflected)
        else:
            discounts = shares_of_likeliest(weights, sizes)
        return SenseGroups(
            starts_of(sizes)[:-1],
            sizes,
            self.lexicon.concepts[senses],
            weights,
            discounts=discounts,
            senses=senses,
            inflected=inflected,
        )

    @cached_property
    def has_counts(self) -> bool:
        """Whether any sense can be known to be rare, by tag counts or by a context.

        The order of senses cannot tell: it may be that of the ids, or put a label before a synonym.
        """
        return self.context is not None or bool(self.lexicon.counts.any())

    def choose(self, senses: Array, sizes: Array) -> tuple[Array, Array]:
        """Keep the senses that the options allow. Return them, and how many each word has left."""
        if self._keeps_all:
            return senses, sizes
        concepts = self.lexicon.concepts[senses]
        groups = self.knowledge.graph.group[concepts]
        words = owners(sizes)
        kept = np.arange(len(senses))
        if self._allowed_groups is not None:
            kept = kept[self._allowed_groups[groups]]
        if self._tops is not None:
            ancestry = self.knowledge.ancestry
            entries, counts = run_positions(ancestry.starts, concepts[kept])
            # Count the tops among each sense's ancestors, which include its own concept.
            running_hits = starts_of(np.isin(ancestry.ancestors[entries], self._tops))
            tops_above = np.diff(running_hits[starts_of(counts)])
            kept = kept[tops_above > 0]
        if self._first_only:
            kept = kept[run_heads(words[kept]) | run_heads(groups[kept])]
        return senses[kept], np.bincount(words[kept], minlength=len(sizes))

    def senses(self, word: Any) -> list[int]:
        """The chosen senses of one word."""
        senses = self.lexicon.senses(item_text(word))
        if self._keeps_all:
            return list(senses)
        if self._tops is None and not self._first_only:  # Arrays would cost ten times as much.
            return list(filter(self._is_allowed.__getitem__, senses))
        sizes = np.array([len(senses)])
        chosen: list[int] = self.choose(np.array(senses, np.int32), sizes)[0].tolist()
        return chosen

    @cached_property
    def _is_allowed(self) -> memoryview:
        """For each sense, whether `pos` allows it."""
        groups = self.knowledge.graph.group[self.lexicon.concepts]
        return np.take(cast(Array, self._allowed_groups), groups).data


def read_context(
    knowledge: KnowledgeBase, language: str | None, text: str | None
) -> "Context | None":
    """Read the keyword `context`. A text with no word that could speak for a sense gives None."""
    if text is None:
        return None
    from semkin.senses.context import Context

    context = Context(knowledge, language, text)
    return context if context.is_telling else None


def _allowed_groups(knowledge: KnowledgeBase, pos: str | Iterable[str]) -> Array:
    """A mask of the taxonomy's parts of speech, from a `pos` such as `"nv"`, `"n,v"` or a list."""
    if not knowledge.is_wordnet:
        raise UnsupportedError(f"{knowledge.title} has no parts of speech, so pos cannot be used")
    names = pos.replace(",", " ").split() if isinstance(pos, str) else as_list(pos, "pos")
    names = [str(name).lower() for name in names]
    if len(names) == 1 and set(names[0]) <= set("nvars"):
        names = list(names[0])
    for name in names or [pos]:
        check_choice("part of speech", name, POS_NAMES)
    return np.isin(knowledge.graph.group_names, [POS_NAMES[name] for name in names])


def is_sentence(knowledge: KnowledgeBase, unknown: str) -> bool:
    """Whether an unknown word is rather a text. An ontology's labels may be of any length."""
    return knowledge.is_wordnet and len(unknown.split(maxsplit=3)) > 3
