"""The request and the answer of POST /api/match, which calls `Taxonomy.match` on short texts."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field, StrictBool

from semkin.api import Taxonomy
from semkin.api.cards import labelled
from semkin.api.matches import Match as FoundMatch
from semkin.linking.matching.reasons import ExampleMatch
from semkin.web.limits import LARGE_COST, MEDIUM_COST, check_limit
from semkin.web.resources import Resources
from semkin.web.schemas import Answer, ApiRequest, Count, Many, Name, Text

# A request's *cost* decides which process runs it. One with more texts than this counts as large.
_QUICK_TEXTS = 100
# Towards the limit on the scores in one answer, an explained match counts as this many.
_SCORES_FOR_A_REASON = 100


class Matched(Answer):
    concept: str
    id: str
    """The concept's id in the source."""
    label: str
    score: float
    """A probability, if the taxonomy has examples."""
    reason: str | None
    """With `explain`, which words were matched with which."""
    examples: list[ExampleMatch]
    """With `explain`, the nearest of the examples at or below the concept."""


class Matches(Answer):
    matches: list[list[Matched]]
    """For each text, best first. A text that matches nothing has none."""


class Match(ApiRequest):
    """The best concepts for each short text, such as a job title or the name of a product"""

    response_model = Matches

    texts: Many[Text]
    k: Count = 5
    within: Name | Annotated[tuple[Name, ...], Field(max_length=100)] | None = None
    """Keep only the concepts at or below this one, or any of a list."""
    leaves: StrictBool = False
    """Keep only the concepts with none below them."""
    confidence: Annotated[float, Field(gt=0, le=1, strict=True)] | None = None
    """If the taxonomy has examples, give only the deepest concept that is this likely."""
    explain: StrictBool = False
    """Give each match its reason."""

    def cost(self, taxonomy: Taxonomy) -> int:
        each = _SCORES_FOR_A_REASON if self.explain else 1
        check_limit("scores", len(self.texts) * self.k * each, f"scores, at {each} for a match")
        return LARGE_COST if len(self.texts) > _QUICK_TEXTS else MEDIUM_COST

    def answer(self, resources: Resources) -> object:
        taxonomy = resources.taxonomy
        # Examples bring the encoder that they were learned with.
        encoder = {} if taxonomy.has_examples else resources.encoder_options
        found = taxonomy.match(
            self.texts,
            self.k,
            self.within,
            leaves=self.leaves,
            confidence=self.confidence,
            **encoder,
        )
        names = list({name for matches in found for name, _ in matches})
        label_of = {entry.name: entry.label for entry in labelled(taxonomy.concepts, names)}

        def row_of(match: FoundMatch) -> dict[str, Any]:
            name, score = match
            described = {"concept": name, "id": match.id, "label": label_of[name]}
            return {**described, "score": score, "reason": None, "examples": []}

        rows = [list(map(row_of, matches)) for matches in found]
        if self.explain:
            for text, row in zip(self.texts, rows, strict=True):
                for matched in row:
                    reason = taxonomy.explain_match(text, matched["concept"], **encoder)
                    matched["reason"] = str(replace(reason, examples=()))
                    matched["examples"] = reason.examples
        return {"matches": rows}
