"""`taxonomy.words`: the verbs, and looking up senses, synonyms and spellings."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from semkin.api._items import _Items, _Sets
from semkin.engine.arrays import Array
from semkin.engine.forks import cached_property
from semkin.errors import InputError, check_count
from semkin.taxonomy.concept import Sense
from semkin.taxonomy.concept_names import item_text
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.verbs.comparison import as_list
from semkin.verbs.senses import SenseChooser, read_context
from semkin.verbs.signatures.words import WordSetVerbs, WordVerbs
from semkin.verbs.words import WordComparison

_Names = str | Iterable[str] | None


def _one_word(word: object) -> str:
    """A word as a string. A list is an error, since it would pass for an unknown word."""
    if isinstance(word, str):
        return word
    if isinstance(word, Collection) and not isinstance(word, bytes):
        raise InputError(f"give one word at a time, not a {type(word).__name__}")
    return item_text(word)


# `WordSetVerbs` and `WordVerbs` give the verbs their typed signatures, and `_Sets` and `_Items` run
# them. The typed class is the first base, since some editors look a method up depth first.
class WordSets(WordSetVerbs, _Sets):
    """The six verbs on sets of words: `taxonomy.words.sets`.

    A set is any collection of words. Repeats collapse.

    Example:
        >>> semkin.wordnet().words.sets.similarity(["car", "cars"], {"automobile"}, measure="path")
        1.0
    """


class Words(WordVerbs, _Items):
    """The six verbs on words, and the default language's words: `taxonomy.words`.

    A word has the senses of its own spelling and of its base forms. Letter case, and space, hyphen
    or underscore, make no difference, except for people's names: for `crane` in lower case, Stephen
    Crane ranks below the bird and the machine.

    Example:
        >>> words = semkin.wordnet().words
        >>> "Ice-Cream" in words, "geese" in words, "dgo" in words
        (True, True, False)
    """

    # What `_Items` makes to number and score these items.
    _kind = WordComparison

    @cached_property
    def sets(self) -> WordSets:
        """The six verbs on sets of words."""
        return WordSets(self)

    def __len__(self) -> int:
        return len(self._knowledge.lexicon())

    def __iter__(self) -> Iterator[str]:
        return iter(self._knowledge.lexicon().spellings)

    def __contains__(self, word: object) -> bool:
        return bool(self._knowledge.lexicon().senses(item_text(word)))

    def known(self, words: Iterable[Any], *, lang: str | None = None) -> Array:
        """Whether each of many is a word.

        Args:
            words: Any spellings.
            lang: Their language's code; by default, the taxonomy's first language.

        Returns:
            An array of booleans.

        Example:
            >>> semkin.wordnet().words.known(["geese", "dgo"]).tolist()
            [True, False]
        """
        places, _ = self._chooser(lang, None, None).number(as_list(words, "words"), None)
        return places >= 0  # An unknown word has the place -1.

    def senses(
        self,
        word: str,
        *,
        pos: _Names = None,
        within: _Names = None,
        lang: str | None = None,
        context: str | None = None,
    ) -> list[Sense]:
        """The senses of a word and of its base forms.

        Args:
            word: Any spelling.
            pos: Keep only `"n"`, `"v"`, `"a"`, `"r"`, or several such as `"nv"`.
            within: Keep only the senses at or below this concept, or any of a list.
            lang: The language's code; by default, the taxonomy's first language.
            context: A text in which the word occurs, or one that gives its topic.

        Returns:
            The senses by part of speech, commonest first. With a context the likeliest is first,
            and each has its `probability` and `clues`. Each is a concept too. An unknown word has
            none.

        Example:
            >>> words = semkin.wordnet().words
            >>> [sense.name for sense in words.senses("cranes", within="animal.n.01")]
            ['crane.n.05']
            >>> best = words.senses("crane", context="The crane lifted the steel beam")[0]
            >>> best.name, best.clues[0]
            ('crane.n.04', 'lifted')
        """
        chooser = self._chooser(lang, pos, within, context)
        # The senses' numbers in the lexicon. `chances` and `clues` below are in the same order.
        numbers = chooser.senses(_one_word(word))
        senses = [Sense._in(self._knowledge, chooser.lexicon, number) for number in numbers]
        if context is None:
            return senses
        chances = chooser.probabilities(_one_word(word))
        if chooser.context is None:  # No word of the context speaks for a sense.
            shares = zip(senses, chances.tolist(), strict=True)
            return [replace(sense, probability=share) for sense, share in shares]
        clues = chooser.context.clues(np.array(numbers, np.int32))
        return [
            replace(senses[place], probability=float(chances[place]), clues=clues[place])
            for place in np.argsort(-chances, kind="stable").tolist()
        ]

    def synonyms(
        self, word: str, pos: _Names = None, *, within: _Names = None, lang: str | None = None
    ) -> list[str]:
        """The other words that share a sense with one. Offensive senses are left out.

        Args:
            word: Any spelling.
            pos: As in `senses`.
            within: As in `senses`.
            lang: As in `senses`.

        Returns:
            The words of its commonest sense first, and within a sense the commonest word. An
            unknown word has none.

        Example:
            >>> semkin.wordnet().words.synonyms("couch", pos="n")
            ['sofa', 'lounge']
        """
        chooser = self._chooser(lang, pos, within)
        # `synsets` gives each chosen sense with the words of its concept, commonest sense first.
        return chooser.thesaurus.synonyms(chooser.synsets(_one_word(word)))

    def antonyms(
        self, word: str, pos: _Names = None, *, within: _Names = None, lang: str | None = None
    ) -> list[str]:
        """The opposites of a word, where the taxonomy gives any. Offensive senses are left out.

        Args:
            word: Any spelling.
            pos: As in `senses`.
            within: As in `senses`.
            lang: As in `senses`.

        Returns:
            Those of its commonest sense first.

        Example:
            >>> semkin.wordnet().words.antonyms("deep")
            ['shallow']
        """
        if "antonym" not in self._knowledge.description["relations"]:
            return []
        return self.related(word, "antonym", pos, within=within, lang=lang)

    def related(
        self,
        word: str,
        relation: str,
        pos: _Names = None,
        *,
        within: _Names = None,
        lang: str | None = None,
    ) -> list[str]:
        """The words that a relation leads to from a word. Offensive senses are left out.

        Args:
            word: Any spelling.
            relation: As in `Concepts.related`. WordNet's `"antonym"`, `"derivation"` and
                `"pertainym"` join single words; most others lead to all of a concept's words.
            pos: As in `senses`.
            within: As in `senses`.
            lang: As in `senses`.

        Returns:
            Those of its commonest sense first.

        Example:
            >>> semkin.wordnet().words.related("dental", "pertainym")
            ['tooth', 'dentistry']
        """
        chooser = self._chooser(lang, pos, within)
        return chooser.thesaurus.related(chooser.synsets(_one_word(word)), relation)

    def suggest(
        self,
        word: str,
        k: int = 3,
        *,
        pos: _Names = None,
        within: _Names = None,
        lang: str | None = None,
    ) -> list[str]:
        """The words that a misspelling may stand for. Offensive ones are left out.

        Args:
            word: Any text.
            k: The most to give.
            pos: Keep only the words that have a sense in this part of speech.
            within: Keep only the words that have a sense at or below this concept.
            lang: As in `senses`.

        Returns:
            The likeliest first, by edit distance and commonness. There may be none.

        Example:
            >>> semkin.wordnet().words.suggest("elephnat", k=1)
            ['elephant']
        """
        return self._chooser(lang, pos, within).suggestions(_one_word(word), check_count("k", k))

    def _chooser(
        self, lang: str | None, pos: _Names, within: _Names, context: str | None = None
    ) -> SenseChooser:
        """What picks the senses of a word under these options. The latest few are kept."""
        try:
            return self._kept_chooser(lang, pos, within, context)
        except TypeError:  # A list cannot be a key of the cache, so this chooser is not kept.
            return _new_chooser(self._knowledge, lang, pos, within, context)

    @cached_property
    def _kept_chooser(self) -> Callable[..., SenseChooser]:
        """`_new_chooser` for this taxonomy, with a cache of its latest results."""
        return lru_cache(32)(partial(_new_chooser, self._knowledge))


def _new_chooser(
    knowledge: KnowledgeBase, lang: str | None, pos: _Names, within: _Names, context: str | None
) -> SenseChooser:
    evidence = read_context(knowledge, lang, context)
    return SenseChooser(knowledge, lang, pos, within, first_only=False, context=evidence)
