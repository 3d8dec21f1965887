"""Three POST routes for the explorer's page: look a word up with a context, describe many concepts,
and read a pasted list.

They are look-ups, but their input is too long for the URL of a GET request.

The explorer is the server's web page. Each `ApiRequest` is the body of one route. Its docstring is
the route's summary, and its `cost` is the work in pairs to score, which decides where it runs.

A `Lookup` says what a text names. Its `kind` is word, concept or unknown, and its `senses` are the
word's concepts, or the one concept. An *entry* is one text of a pasted list.
"""

from collections.abc import Iterator
from typing import Literal

from semkin.api import Taxonomy
from semkin.api.cards import in_language
from semkin.api.typed_names import Lookup, full_name, identify, look_up
from semkin.taxonomy.concept import Concept
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.web.limits import LIMITS, SMALL_COST, check_limit, context_cost
from semkin.web.pasted_lists import split_list
from semkin.web.resources import Resources
from semkin.web.schemas import Answer, ApiRequest, Many, Name, PartOfSpeech, Text

_MOST_RESPELT = 8
"""How many of a list's unknown entries get suggestions, which are slow to find."""


class LookUp(ApiRequest):
    """As GET, with a context that ranks a word's senses and gives each its probability"""

    response_model = Lookup

    text: Name
    pos: PartOfSpeech | None = None
    lang: Name | None = None
    context: Text | None = None

    def cost(self, taxonomy: Taxonomy) -> int:
        return 1 + context_cost(self.context)

    def answer(self, resources: Resources) -> object:
        return look_up(resources.taxonomy, self.text, self.pos, self.lang, self.context)


class Descriptions(Answer):
    concepts: list[Concept]


class Describe(ApiRequest):
    """The label, definition and words of each of some concepts"""

    response_model = Descriptions

    concepts: Many[Name]
    lang: Name | None = None
    """The language of the labels and the words."""

    def cost(self, taxonomy: Taxonomy) -> int:
        return len(self.concepts) // 10

    def answer(self, resources: Resources) -> object:
        concepts = resources.taxonomy.concepts
        return {"concepts": [in_language(concepts, concepts[c], self.lang) for c in self.concepts]}


class Listed(Answer):
    item: str
    """As the verbs of the list's kind take it."""
    label: str
    """As it was written. An id has its concept's label before it."""


class LeftOut(Answer):
    text: str
    found: Lookup
    """It is unknown, of the other kind, or without a sense under `pos`."""


class ItemList(Answer):
    kind: Literal["word", "concept"]
    """The kind that most items have."""
    items: list[Listed]
    repeats: list[str]
    """The entries that name an earlier item again."""
    left_out: list[LeftOut]


class ReadList(ApiRequest):
    """The words or concepts of a pasted list"""

    response_model = ItemList

    text: Text
    """Lines, tabs and bullets part the items. So do commas and semicolons, outside quotes and
    outside a name that has one. Where there is none of these, spaces do."""
    pos: PartOfSpeech | None = None
    lang: Name | None = None

    def cost(self, taxonomy: Taxonomy) -> int:
        return SMALL_COST  # The most that still runs in the server's own process

    def answer(self, resources: Resources) -> object:
        taxonomy = resources.taxonomy
        texts = list(self._texts(taxonomy))
        found = {text: identify(taxonomy, text, self.pos, self.lang) for text in texts}
        concepts = {text: _only_concept(taxonomy, found[text]) for text in found}
        word_count = sum(lookup.kind == "word" for lookup in found.values())
        concept_count = sum(map(bool, concepts.values()))
        # The list is of concepts if no fewer entries name one concept than are words. Outside a
        # wordnet an entry can be both.
        of_concepts = concept_count >= max(word_count, 1)

        # Each item is kept once, under its concept's name or its word's normalised spelling.
        items: dict[str, Listed] = {}
        repeats = []
        left_out = []
        for text in texts:
            concept = concepts[text]
            if of_concepts and concept:
                is_id = found[text].kind == "concept" and not taxonomy.is_wordnet
                label = full_name(taxonomy, concept.name, self.lang) if is_id else text
                key = concept.name
                listed = Listed(item=concept.name, label=label)
            elif not of_concepts and found[text].kind == "word" and found[text].senses:
                key = word_key(text)
                listed = Listed(item=text, label=text)
            else:
                left_out.append(text)
                continue
            if items.setdefault(key, listed) is not listed:
                repeats.append(text)
        left_out = list(dict.fromkeys(left_out))
        # Unlike `identify`, `look_up` also suggests spellings.
        for text in left_out[:_MOST_RESPELT]:
            found[text] = look_up(taxonomy, text, self.pos, self.lang)
        return ItemList(
            kind="concept" if of_concepts else "word",
            items=list(items.values()),
            repeats=list(dict.fromkeys(repeats)),
            left_out=[LeftOut(text=text, found=found[text]) for text in left_out],
        )

    def _texts(self, taxonomy: Taxonomy) -> Iterator[str]:
        def is_name(text: str) -> bool:
            is_short = len(text) <= LIMITS["item_characters"]
            return is_short and identify(taxonomy, text, None, self.lang).kind != "unknown"

        # Where spaces part the items, neighbours that make a name are kept together. Not so in a
        # wordnet, where almost any two words are a phrase, as `dog house` is.
        texts = split_list(self.text, is_name, joins_words=not taxonomy.is_wordnet)
        for count, text in enumerate(texts, 1):
            check_limit("clustered_items", count, "items in a list")
            yield text


def _only_concept(taxonomy: Taxonomy, found: Lookup) -> Concept | None:
    """The one concept that a text names, if any.

    In a wordnet, the text must be a concept's name or id. Elsewhere it may be a label or a synonym.
    """
    is_name = found.kind == "concept" or not taxonomy.is_wordnet
    return found.senses[0] if is_name and len(found.senses) == 1 else None
