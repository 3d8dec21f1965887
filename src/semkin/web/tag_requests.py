"""The request and the answer of POST /api/tag, which calls `Taxonomy.tag` on one text."""

from typing import Annotated

from pydantic import Field, StrictBool

from semkin.api.cards import Labelled, labelled
from semkin.linking.tagging.mention import Mention
from semkin.web.resources import Resources
from semkin.web.schemas import Answer, ApiRequest, Name, Text


class Mentions(Answer):
    mentions: list[Mention]
    """In the order of the text. Offsets count Unicode code points."""
    concepts: list[Labelled]
    """Each concept that a mention or a rival names."""


class Tag(ApiRequest):
    """The concepts that a text speaks of, and where"""

    response_model = Mentions

    text: Text
    within: Name | Annotated[tuple[Name, ...], Field(max_length=100)] | None = None
    """Keep only the concepts at or below this one, or any of a list."""
    explain: StrictBool = False
    """Give each mention its rivals and its reason."""
    nested: StrictBool = False
    """Give the ancestors that a phrase names too."""

    def answer(self, resources: Resources) -> object:
        taxonomy = resources.taxonomy
        mentions = taxonomy.tag(self.text, self.within, explain=self.explain, nested=self.nested)
        names = [mention.concept for mention in mentions]
        names += [name for mention in mentions for name, _ in mention.rivals]
        concepts = labelled(taxonomy.concepts, list(dict.fromkeys(names)))
        return {"mentions": mentions, "concepts": concepts}
