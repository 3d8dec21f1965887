"""The types of requests and answers, from which the OpenAPI description is made."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictFloat, StrictInt, with_config
from pydantic_core import to_json

from semkin import explanation
from semkin.api import Taxonomy
from semkin.api.cards import Labelled
from semkin.engine.forks import cached_property
from semkin.measures import Measure
from semkin.web.limits import LIMITS, MEDIUM_COST
from semkin.web.resources import Resources

Item = TypeVar("Item")
Name = Annotated[str, Field(max_length=LIMITS["item_characters"])]
Text = Annotated[str, Field(max_length=LIMITS["text_characters"])]
Members = Annotated[list[Name], Field(max_length=LIMITS["set_members"], fail_fast=True)]
Many = Annotated[list[Item], Field(max_length=LIMITS["list_items"], fail_fast=True)]
Count = Annotated[StrictInt, Field(ge=1, le=LIMITS["k"])]
Score = Annotated[float | None, Field(description="Null where there is no score")]
PartOfSpeech = Literal["n", "v", "a", "r"]
Parameter = StrictBool | Annotated[StrictInt, Field(ge=-(2**53), le=2**53)] | StrictFloat | Name


class ApiRequest(BaseModel):
    """The JSON body of a POST route. A subclass's docstring is the route's summary.

    To add a route, give a subclass its fields, `response_model` and `answer`, and list it in
    `app.POST_ROUTES`.
    """

    model_config = ConfigDict(
        extra="forbid", use_attribute_docstrings=True, ignored_types=(cached_property,)
    )
    response_model: ClassVar[Any]

    @abstractmethod
    def answer(self, resources: Resources) -> object:
        """Call the library. The result is sent as JSON, unless it is bytes already."""

    def cost(self, taxonomy: Taxonomy) -> int:
        """The work, in pairs to score, which decides where it runs. Past a limit, this raises."""
        return MEDIUM_COST

    def is_instant(self, resources: Resources) -> bool:
        """Whether the work is a few look-ups in ready tables, which cost less than a thread."""
        return False

    def response_body(self, resources: Resources) -> bytes:
        answer = self.answer(resources)
        return answer if isinstance(answer, bytes) else to_json(answer, inf_nan_mode="null")


class Answer(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class OneScore(Answer):
    score: Score


class _Batch(Answer):
    unknown: list[str]
    """The items and members that the taxonomy lacks."""


class PairedScores(_Batch):
    scores: list[Score]


class MatrixScores(_Batch):
    scores: list[list[Score]]
    """In the order of the request."""
    # If the request has `cluster`: the orders that put alike rows, and alike columns, together.
    row_order: list[int] | None = None
    col_order: list[int] | None = None


class TopScores(_Batch):
    indices: list[list[int]]
    """-1 where a row has fewer than `k` scores."""
    scores: list[list[Score]]


class Neighbor(Answer):
    item: str | int | list[str]
    score: Score
    about: str = ""
    """A concept's label and definition, or a document up to the limit for a text."""


class Neighbors(_Batch):
    neighbors: list[Neighbor]
    tied: int | None = None
    """If a tie runs past the last neighbor, how many candidates are in it."""


class NamedCluster(Answer):
    label: int
    size: int
    name: str
    """Its ancestor's label or else its representative; for sets, concepts that set it apart."""
    representative: str | list[str]
    typical: list[str | list[str]]
    """The representative, and up to two of the most central other items."""
    ancestor: str | None
    """A concept above all of its items, if one sets them apart."""


class Clusters(_Batch):
    labels: list[int]
    """For each item its cluster, or -1 if it has no score."""
    clusters: list[NamedCluster]
    """From largest to smallest."""


# The library's own classes, except that a score may be null: JSON has no NaN.
@dataclass(frozen=True)
class Match(explanation.Match):
    score: Score  # type: ignore[assignment]


@with_config(ConfigDict(json_schema_serialization_defaults_required=True))
@dataclass(frozen=True)
class Explanation(explanation.Explanation):
    """Why a pair got its score. `drawing` is SVG text, if the request gave a `drawing_width`."""

    score: Score  # type: ignore[assignment]
    matches: tuple[Match, ...] = ()
    subsumer: str | None = None  # Pydantic leaves out a field that has `init=False`.
    drawing: str | None = None


class WordList(Answer):
    words: list[str]


class ConceptList(Answer):
    concepts: list[Labelled]
    total: int
    """How many there are, without `offset` and `limit`."""


class MeasureInfo(Answer):
    name: str
    summary: str
    citation: str
    range: tuple[float | None, float | None]
    """Null where there is no bound."""
    is_distance: bool
    directed: bool
    parameters: dict[str, Parameter | None]

    @classmethod
    def of(cls, measure: Measure) -> "MeasureInfo":
        return cls(
            name=measure.name,
            summary=measure.summary(),
            citation=measure.citation,
            range=measure.range,
            is_distance=measure.is_distance,
            directed=measure.directed,
            parameters={
                name: value
                for name, value in measure.parameters.items()
                if isinstance(value, int | float | str | None)
            },
        )


class Info(Answer):
    title: str
    concepts: int
    annotated_items: int
    is_wordnet: bool
    has_examples: bool
    """Whether `match` has learned from examples, so that its scores are probabilities."""
    languages: list[str]
    examples: list[str]
    """A few of the taxonomy's words."""
    measures: list[MeasureInfo]
    text_methods: list[str]
    documents: int | None
    """The size of the index, if there is one."""
    limits: dict[str, int]


class Problem(Answer):
    error: str
    code: Literal["input", "unknown-item", "unsupported", "limit", "busy", "server"]
