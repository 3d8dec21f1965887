"""Every spelling that a lexicon allows, with its lemma and its flags.

Each spelling, inflected or not, is a *form*, and is known by its position in one table. One look-up
then tells the reader all that it needs of a word. `dictionary_builder.py` makes the table, which
for the embedded WordNet happens at build time.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from semkin.engine.arrays import Array, places_of
from semkin.engine.forks import cached_property
from semkin.engine.storage.array_file import Section
from semkin.engine.storage.strings import StringIndex
from semkin.taxonomy.knowledge_base import KnowledgeBase, embedded
from semkin.taxonomy.lexicon.language_codes import is_english
from semkin.text.traits import IRREGULAR
from semkin.text.version import derived_by_reading


class Dictionary:
    """Each array has a value for each of `forms`, and one more at its end. So -1, the position
    that a look-up gives for an unlisted spelling, is a valid index too."""

    def __init__(self, knowledge: KnowledgeBase) -> None:
        arrays = dictionary_tables(knowledge)
        self.lexicon = knowledge.lexicon()
        self.language = knowledge.languages[0]
        self.is_english = is_english(self.language)
        self.forms = StringIndex(Section(arrays, "forms"))
        self.lemmas = arrays["lemmas"]
        """The form that is each one's commonest base form."""
        self.usual = arrays["usual"]
        """The form that is each one's usual spelling, which may have spaces."""
        self.flags = arrays["flags"]
        """See `flags.py`."""
        self.traits = arrays["traits"]
        """See `traits.py`."""
        self.seams = arrays["seams"]
        """Where people may put a space in a compound, as in `key board`. 0 for nowhere."""

    def lemma_of(self, word: str) -> str:
        """The commonest base form of a listed word. Any other word is its own."""
        form = self.forms.find(word)
        return self.forms[self.lemmas.item(form)] if form >= 0 else word

    def irregular_forms(self, lemma: str) -> list[str]:
        """The forms of a lemma that no stemmer leads back to it."""
        return self._irregular_forms.get(lemma, [])

    @cached_property
    def _irregular_forms(self) -> dict[str, list[str]]:
        forms = places_of(self.traits & IRREGULAR)
        forms_of_lemma: dict[str, list[str]] = {}
        for form, lemma in zip(
            self.forms.take(forms), self.forms.take(self.lemmas[forms]), strict=True
        ):
            forms_of_lemma.setdefault(lemma, []).append(form)
        return forms_of_lemma

    def find(self, forms: Sequence[str]) -> Array:
        """The position of each spelling among the forms, or -1."""
        return np.asarray(self.forms.find_all(forms, 1), np.int32)


def dictionary_tables(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    def compute() -> dict[str, Array]:
        # Late, since a compiled taxonomy has the table already.
        from semkin.text.dictionary_builder import dictionary_arrays

        return dictionary_arrays(knowledge)

    return derived_by_reading(knowledge, "dictionary", compute)


def dictionary_of(knowledge: KnowledgeBase) -> Dictionary:
    return knowledge.remembered(Dictionary, lambda: Dictionary(knowledge))


def language_source(knowledge: KnowledgeBase) -> KnowledgeBase:
    """The taxonomy to take the dictionary from. An English ontology borrows WordNet's."""
    borrows = is_english(knowledge.languages[0]) and not knowledge.is_wordnet
    return embedded() if borrows else knowledge
