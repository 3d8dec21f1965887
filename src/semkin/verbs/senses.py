"""Looks words up for the verbs, and keeps those of their senses that the options allow.

The result is a `SenseGroups`: for each word a *group*, which is a run of senses in flat arrays.
Each sense has a *weight* for how common or likely it is, and a *discount* for its rarity (see
`likely_senses.py`). `graph.group` is another thing: each concept's part of speech or namespace.

Letter case matters only for a word that is both a person's name and a common word, which
`depends_on_case` marks. For `crane` in lower case, *names go last*: the sense Stephen Crane keeps
its position, but gets a very low weight.

A word's *readings* are its own senses and those of its base forms. A word is *listed* if the
lexicon has it. An unlisted one, such as `geese`, may still have senses through a base form.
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
        self._allowed_pos = None if pos is None else _allowed_pos(knowledge, pos)
        self._keeps_all = pos is None and within is None and not first_only
        self._tops = None if within is None else top_concepts(knowledge, within)

    @cached_property
    def thesaurus(self) -> "Thesaurus":
        from semkin.taxonomy.thesaurus import thesaurus_of

        return thesaurus_of(self.knowledge, self._language)

    @cached_property
    def synsets(self) -> Callable[[str], list["Synset"]]:
        """A cached function from a word to its chosen senses, each with all its concept's words.

        `Thesaurus.synonyms` and `Thesaurus.related` take such a list.
        """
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

        The words come in a fixed order: capitalised names, the other listed words, and then the
        unlisted ones. One more group follows, with no senses. An unknown item has the place -1,
        which as an index finds that last group.
        """
        words, unlisted = self._look_up(items, workers)

        # `Crane` and `crane` have one number in the lexicon, but need a group each. So the
        # capitalised names are numbered apart, and hidden from the next step as -1.
        capitalised = self._capitalised_names(items, words)
        names, name_places = distinct(words[capitalised])
        words[capitalised] = -1

        others, places = distinct(words)  # Sorted, so any -1 is first.
        if len(others) and others[0] < 0:  # -1 is no word: drop it, and give it the place -1.
            others = others[1:]
            places = places - 1
        if len(names):  # The names take the first places, and the other words move up.
            places = np.where(places < 0, -1, places + len(names))
            places[capitalised] = name_places

        # The unlisted words have the highest numbers, so they end `others`, in their own order.
        listed = others[: len(others) - len(unlisted)]
        # Names never go last for `names`. They do for any of `listed` that depends on case, since
        # that was not typed as a capitalised name.
        names_go_last = np.append(np.zeros(len(names), bool), self._names.depends_on_case[listed])
        unlisted_senses = list(map(self.lexicon.senses, unlisted))
        unlisted_senses.append(())  # The last group, for unknown items.
        return places, self._of_words(np.append(names, listed), names_go_last, unlisted_senses)

    def _look_up(self, items: list[Any], workers: int | None) -> tuple[Array, list[str]]:
        """Return each item's number in the lexicon or -1, and the unlisted words that have senses.

        Those words get numbers too, in the order of their list, after the lexicon's last word.
        """
        lexicon = self.lexicon
        # A quick look-up finds most items. The rest are looked up by their normalised spellings.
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
        # `depends_on_case` has an entry for each listed word, and a last, false one for -1.
        listed_words = np.where(words < len(self.lexicon), words, -1)
        (doubtful,) = self._names.depends_on_case[listed_words].nonzero()
        typed = map(item_text, picked(items, doubtful))
        return np.asarray(doubtful[np.fromiter(map(is_capitalised, typed), bool, len(doubtful))])

    def all_words(self) -> SenseGroups:
        """Every word of the lexicon, as it is spelt there."""
        # Names go last where a word depends on case and the lexicon does not capitalise it. The
        # table's last entry is for -1, and is cut off.
        names_go_last = self._names.depends_on_case[:-1].copy()
        (doubtful,) = names_go_last.nonzero()
        names_go_last[doubtful] = [
            not is_capitalised(spelling) for spelling in self.lexicon.spellings.take(doubtful)
        ]
        return self._of_words(np.arange(len(self.lexicon)), names_go_last, [])

    def _of_words(
        self, words: Array, names_go_last: Array, unlisted: list[tuple[int, ...]]
    ) -> SenseGroups:
        """A group for each of some listed `words`, and then one for each unlisted word.

        `unlisted` has the senses of each such word. `names_go_last` has a value for each listed
        one. For an unlisted word, names always go last.
        """
        starts, readings = self.lexicon.readings
        entries, sizes = run_positions(starts, words)
        senses = np.concatenate([readings[entries], np.fromiter(chain(*unlisted), np.int32)])
        sizes = np.concatenate([sizes, np.fromiter(map(len, unlisted), np.int64)])
        words = np.concatenate([words, np.full(len(unlisted), -1)])
        names_go_last = np.concatenate([names_go_last, np.ones(len(unlisted), bool)])
        return self._grouped(senses, sizes, words, names_go_last)

    def of_word(self, word: str) -> SenseGroups:
        """The group of one word, as `number` would make it, but quicker."""
        senses = np.array(self.lexicon.senses(word), np.int32)
        listed = self.lexicon.keys.find(word_key(word))
        sizes = np.array([len(senses)])
        return self._grouped(senses, sizes, np.array([listed]), self._names_go_last(word, senses))

    def _names_go_last(self, word: str, senses: Array) -> Array:
        """Whether names go last among one word's senses, as an array of one value.

        They do for a common word that is not capitalised, and for any unlisted word.
        """
        if not self._names.are_among(senses):
            return np.array([False])
        listed = self.lexicon.keys.find(word_key(word))
        is_common = self._names.depends_on_case[listed] and not is_capitalised(word)
        return np.array([listed < 0 or is_common])

    def probabilities(self, word: str) -> Array:
        """How likely each chosen sense of a word is, under the context or else by commonness."""
        senses = np.array(self.senses(word), np.int32)
        weights = self._weights(senses, np.array([len(senses)]), self._names_go_last(word, senses))
        return np.asarray(weights / weights.sum())

    def _weights(self, senses: Array, sizes: Array, names_go_last: Array) -> Array:
        """Each sense's probability under the context, or else how common it is."""
        if names_go_last.any():
            weights, is_name = self._names.put_last(senses, sizes, names_go_last)
        else:
            weights = self.lexicon.weights(senses)
            is_name = np.zeros(len(senses), bool)
        if self.context is None:
            return weights
        return self.context.probabilities(senses, sizes, np.where(is_name, NAME_WEIGHT, 1))

    def _likeliest(self, senses: Array, sizes: Array, probabilities: Array) -> Array:
        """The positions of the senses to keep under a context.

        With `first_only`, that is each word's likeliest sense. Otherwise it is the likeliest in
        each part of speech, so that the word can still be compared with any other.
        """
        # The senses that compete share a number: that of their word, or of word and part of speech.
        contests = owners(sizes)
        if not self._likeliest_only:
            graph = self.knowledge.graph
            parts_of_speech = graph.group[self.lexicon.concepts[senses]]
            contests = contests * len(graph.group_names) + parts_of_speech
        order = np.lexsort((-probabilities, contests))  # By contest, with the likeliest first.
        return np.sort(order[run_heads(contests[order])])

    def _grouped(
        self, senses: Array, sizes: Array, words: Array, names_go_last: Array
    ) -> SenseGroups:
        """Filter and weigh the senses of some words.

        Word `i` has the next `sizes[i]` senses, and `words[i]` is its number in the lexicon or -1.
        """
        senses, sizes = self.choose(senses, sizes)
        weights = self._weights(senses, sizes, names_go_last)
        if self.context is not None:
            kept = self._likeliest(senses, sizes, weights)
            senses = senses[kept]
            weights = weights[kept]
            sizes = np.bincount(owners(sizes)[kept], minlength=len(sizes))
        word = words.repeat(sizes)
        sense_starts = self.lexicon.sense_starts
        # A word's own senses are numbered from `sense_starts[word]` up to the next word's start.
        # Any other is a base form's. For word -1 that range is empty, so all its senses are.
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

        If not, no sense is discounted. The order of senses is no evidence of rarity: it may be that
        of the ids, or put a label before a synonym.
        """
        return self.context is not None or bool(self.lexicon.counts.any())

    def choose(self, senses: Array, sizes: Array) -> tuple[Array, Array]:
        """Keep the senses that the options allow. Return them, and how many each word has left."""
        if self._keeps_all:
            return senses, sizes
        concepts = self.lexicon.concepts[senses]
        parts_of_speech = self.knowledge.graph.group[concepts]
        words = owners(sizes)
        kept = np.arange(len(senses))
        if self._allowed_pos is not None:
            kept = kept[self._allowed_pos[parts_of_speech]]
        if self._tops is not None:
            ancestry = self.knowledge.ancestry
            entries, counts = run_positions(ancestry.starts, concepts[kept])
            # Count the tops among each sense's ancestors, which include its own concept. That is
            # how much a running count of tops grows over the sense's run of ancestors.
            running_hits = starts_of(np.isin(ancestry.ancestors[entries], self._tops))
            tops_above = np.diff(running_hits[starts_of(counts)])
            kept = kept[tops_above > 0]
        if self._first_only:
            # The lexicon sorts a word's senses by part of speech (or namespace), commonest first.
            # So a first sense is one at which the word or the part of speech changes.
            kept = kept[run_heads(words[kept]) | run_heads(parts_of_speech[kept])]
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
        parts_of_speech = self.knowledge.graph.group[self.lexicon.concepts]
        return np.take(cast(Array, self._allowed_pos), parts_of_speech).data


def read_context(
    knowledge: KnowledgeBase, language: str | None, text: str | None
) -> "Context | None":
    """Read the keyword `context`. A text with no word that could speak for a sense gives None."""
    if text is None:
        return None
    from semkin.senses.context import Context

    context = Context(knowledge, language, text)
    return context if context.is_telling else None


def _allowed_pos(knowledge: KnowledgeBase, pos: str | Iterable[str]) -> Array:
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
    """Whether an unknown word is rather a text, since it has more than three words.

    That is never said in an ontology, whose labels may be of any length.
    """
    return knowledge.is_wordnet and len(unknown.split(maxsplit=3)) > 3
