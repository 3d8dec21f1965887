"""The HTTP requests for the six verbs and `cluster`: their fields, their costs and their calls.

Each verb has one generic class. `request_model` makes a subclass of it for each kind of item, with
that kind's item type and options. A request's *cost* is about how many pairs it scores, and decides
which process answers it. An *instant* request is so quick that it is not even given a thread. That
needs *warm* verbs, which have built their tables in scoring an earlier pair.

*Verbs* also means the library's object that has them, such as `taxonomy.words`. An item's *members*
are the words or concepts that it is scored by: one for a word or a concept, and more for a set.
"""

import io
from abc import abstractmethod
from functools import cache
from typing import Annotated, Any, ClassVar, Generic, Literal

import numpy as np
from pydantic import Field, StrictBool, StrictFloat, StrictInt, create_model

from semkin.api import Taxonomy
from semkin.api.unknown_items import UnknownItems
from semkin.engine.arrays import Array
from semkin.engine.forks import cached_property
from semkin.errors import UnsupportedError
from semkin.explanation import NARROWEST, WIDEST
from semkin.formats.tables.results import plain_cells
from semkin.formats.tables.writers import write_labelled_matrix
from semkin.measures import Measure, WeightedEdge
from semkin.web import schemas
from semkin.web.limits import LIMITS, MEDIUM_COST, check_limit, context_cost
from semkin.web.options import KINDS, chosen_measure, library_keywords
from semkin.web.resources import Resources
from semkin.web.schemas import ApiRequest, Count, Item, Many, Name, Text

_CHARACTERS_IN_A_MEMBER = 30
_SLOW_MEASURE_FACTOR = 10
_MOST_INSTANT_SENSE_PAIRS = 400


class VerbRequest(ApiRequest):
    kind: ClassVar[str]
    """The kind of item, a key of `KINDS`: words, concepts, word-sets, concept-sets or texts."""
    verb: ClassVar[str]

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle cannot find a class that is made at run time, so a worker makes its own.
        return _blank_request, (self.kind, self.verb), self.__getstate__()

    @abstractmethod
    def sides(self) -> tuple[list[Any], list[Any] | None]:
        """The items on the left and on the right. A right of None means every candidate."""

    @cached_property
    def keywords(self) -> dict[str, Any]:
        """The options that the request set, as the library takes them."""
        names = sorted(self.model_fields_set & KINDS[self.kind].fields.keys())
        return library_keywords({name: getattr(self, name) for name in names})

    def prepared(self, resources: Resources) -> tuple[Any, dict[str, Any]]:
        """The object that has the verbs, and the keywords to call one with."""
        keywords = self.keywords
        verbs = resources.verbs(self.kind, **keywords)
        # A `DocumentSpace` has taken its options already.
        return verbs, ({} if self.kind == "texts" else keywords)

    def cost(self, taxonomy: Taxonomy) -> int:
        """About how many pairs there are to score, by which the scheduler chooses a process."""
        left, right = self.sides()
        cost = MEDIUM_COST  # For a search of every candidate, which are not counted.
        if right is not None:
            rows = self._sizes(left, taxonomy)
            cols = self._sizes(right, taxonomy)
            pairs = self._pairs(rows, cols)
            if self.kind != "texts":  # What texts cost depends on the method; time limits them.
                check_limit("comparisons", pairs, "pairs of items or members")
            cost = max(pairs, sum(rows), sum(cols))
        is_slow = cost > 1 and not _is_formula(chosen_measure(self.keywords))
        cost *= _SLOW_MEASURE_FACTOR if is_slow else 1
        return max(cost, context_cost(self.keywords.get("context")))

    def _pairs(self, rows: list[int], cols: list[int]) -> int:
        """How many pairs of members there are among items of these sizes."""
        return sum(rows) * sum(cols)

    def _sizes(self, items: list[Any], taxonomy: Taxonomy) -> list[int]:
        """How many members each item has. For a text, that is guessed from its length."""
        if self.kind == "texts":
            return [len(text) // _CHARACTERS_IN_A_MEMBER + 1 for text in items]
        if not self.kind.endswith("sets"):
            return [1] * len(items)
        named = taxonomy.annotations  # An annotated item's id stands for the set of its concepts.

        def size(item: str | list[str]) -> int:
            if isinstance(item, list):  # A member may be an annotated item too.
                return sum(map(size, item)) if named else len(item)
            found = named.find(item)
            return int(named.starts[found + 1] - named.starts[found]) if found >= 0 else 1

        return list(map(size, items))

    def unknown(self, resources: Resources) -> list[str]:
        """The request's unknown items, to list in an answer that gave them no score."""
        if self.keywords.get("on_unknown") != "nan":
            return []
        unknown = UnknownItems(
            resources.taxonomy,
            concepts=self.kind.startswith("concept"),
            sets=self.kind.endswith("sets"),
            lang=self.keywords.get("lang"),
        )
        for side, items in enumerate(self.sides()):
            unknown.add(items or [], side)
        return list(unknown.counts)


class _OnePair(VerbRequest, Generic[Item]):
    a: Item
    b: Item

    def sides(self) -> tuple[list[Any], list[Any]]:
        return [self.a], [self.b]


class Similarity(_OnePair[Item], Generic[Item]):
    """The score of one pair"""

    response_model = schemas.OneScore

    def is_instant(self, resources: Resources) -> bool:
        """It is for warm verbs, with two known concepts or two known words of few senses."""
        if self.kind not in ("words", "concepts"):
            return False
        if self.prepared(resources)[0] not in resources.warm:
            return False
        if self.kind == "concepts":
            return self.a in resources.taxonomy.concepts and self.b in resources.taxonomy.concepts
        senses = resources.taxonomy._knowledge.lexicon().senses
        return 0 < len(senses(str(self.a))) * len(senses(str(self.b))) <= _MOST_INSTANT_SENSE_PAIRS

    def answer(self, resources: Resources) -> object:
        verbs, keywords = self.prepared(resources)
        score = verbs.similarity(self.a, self.b, **keywords)
        # One real score makes the verbs warm, if their measure is quick and their language the
        # default one, which is the one whose senses `is_instant` counts.
        is_first_score = verbs not in resources.warm and not np.isnan(score)
        if is_first_score and _is_formula(chosen_measure(keywords)) and "lang" not in keywords:
            resources.warm.add(verbs)
        return {"score": score}


class Explain(_OnePair[Item], Generic[Item]):
    """The score of one pair, and why"""

    response_model = schemas.Explanation

    drawing_width: Annotated[StrictInt, Field(ge=NARROWEST, le=WIDEST)] | None = None
    """Add the drawing, this many pixels wide."""

    def answer(self, resources: Resources) -> object:
        verbs, keywords = self.prepared(resources)
        why = verbs.explain(self.a, self.b, **keywords)
        return vars(why) | {"drawing": why.svg(self.drawing_width) if self.drawing_width else None}


class Paired(VerbRequest, Generic[Item]):
    """The score of each item with the one beside it"""

    response_model = schemas.PairedScores

    left: Many[Item]
    right: Many[Item]

    def sides(self) -> tuple[list[Any], list[Any]]:
        return self.left, self.right

    def _pairs(self, rows: list[int], cols: list[int]) -> int:
        """Each item meets only the one beside it."""
        return sum(map(int.__mul__, rows, cols))

    def answer(self, resources: Resources) -> object:
        verbs, keywords = self.prepared(resources)
        scores = verbs.paired(self.left, self.right, **keywords)
        return {"scores": scores.tolist(), "unknown": self.unknown(resources)}


class _RowsAndColumns(VerbRequest, Generic[Item]):
    rows: Many[Item]
    cols: Many[Item] | None = None
    """By default, the rows."""

    def sides(self) -> tuple[list[Any], list[Any]]:
        return self.rows, self.rows if self.cols is None else self.cols


class Matrix(_RowsAndColumns[Item], Generic[Item]):
    """The score of every row with every column"""

    response_model = schemas.MatrixScores

    cluster: StrictBool = False
    """Add an order in which alike rows, and alike columns, stand together."""
    format: Literal["json", "csv"] = "json"
    """CSV has labels, and is in the clustered order if one is asked for."""
    labels: dict[Name, Text] = Field({}, max_length=LIMITS["clustered_items"])
    """What CSV calls an item, if not by itself."""

    def cost(self, taxonomy: Taxonomy) -> int:
        rows, cols = map(len, self.sides())
        check_limit("scores", rows * cols, "scores in one answer")
        if self.cluster:
            check_limit("clustered_items", max(rows, cols), "items a side to cluster")
        return super().cost(taxonomy)

    def answer(self, resources: Resources) -> object:
        verbs, keywords = self.prepared(resources)
        scores = verbs.matrix(self.rows, self.cols, dtype="float64", **keywords)
        down, across = map(np.arange, scores.shape)  # The order of the rows, and of the columns.
        if self.cluster:
            from semkin.drawing.leaf_order import cluster

            is_distance = chosen_measure(keywords).is_distance
            orders = cluster(scores, same_items=self.cols is None, is_distance=is_distance)
            down, across = (order.positions for order in orders)
        if self.format == "csv":
            rows, cols = ([self._label(item) for item in side] for side in self.sides())
            return _csv([rows[i] for i in down], [cols[i] for i in across], scores[down][:, across])
        order = {"row_order": down.tolist(), "col_order": across.tolist()} if self.cluster else {}
        return {"scores": scores.tolist(), "unknown": self.unknown(resources), **order}

    def _label(self, item: str | list[str]) -> str:
        return self.labels.get(item, item) if isinstance(item, str) else "; ".join(item)


class TopK(_RowsAndColumns[Item], Generic[Item]):
    """The best columns of each row"""

    response_model = schemas.TopScores

    k: Count = 10

    def cost(self, taxonomy: Taxonomy) -> int:
        check_limit("scores", len(self.rows) * self.k, "scores in one answer")
        return super().cost(taxonomy)

    def answer(self, resources: Resources) -> object:
        verbs, keywords = self.prepared(resources)
        indices, scores = verbs.top_k(self.rows, self.cols, self.k, dtype="float64", **keywords)
        unknown = self.unknown(resources)
        return {"indices": indices.tolist(), "scores": scores.tolist(), "unknown": unknown}


class Nearest(VerbRequest, Generic[Item]):
    """The items most like one item, best first"""

    response_model = schemas.Neighbors

    query: Item
    k: Count = 10
    among: Many[Item] | dict[Name, Item] | None = None
    """By default all words, all concepts, the annotated items or the index's documents."""
    everything: StrictBool = False
    """Without `among`, also offer offensive senses, named individuals and inflections."""

    def sides(self) -> tuple[list[Any], list[Any] | None]:
        among = self.among
        return [self.query], list(among.values()) if isinstance(among, dict) else among

    def answer(self, resources: Resources) -> object:
        verbs, keywords = self.prepared(resources)
        if self.kind == "texts" and self.among is None and verbs is not resources.index:
            raise UnsupportedError("give among, or serve an --index and leave method out")
        is_unscreened = (
            self.everything and self.among is None and self.kind in ("words", "concepts")
        )
        # As with `among=taxonomy.words`: the object that has the verbs also lists all its items.
        among = verbs if is_unscreened else self.among
        ranking = verbs.nearest(self.query, self.k, among, **keywords)
        neighbors = [
            {"item": item, "score": score, "about": self._about(item, resources)}
            for item, score in ranking
        ]
        tie = {"tied": ranking.tied} if ranking.tied else {}
        return {"neighbors": neighbors, "unknown": self.unknown(resources), **tie}

    def _about(self, item: Any, resources: Resources) -> str:
        """A text to show beside a neighbour: its definition, its label or its document's text."""
        if isinstance(self.among, dict):  # The item is the caller's own label.
            return ""
        if self.kind == "concepts":
            concept = resources.taxonomy.concepts[item]
            # A concept with a name of its own, such as `dog.n.01`, needs no label.
            label = concept.label if concept.name == concept.id else ""
            return ": ".join(filter(None, [label, concept.definition]))
        if self.kind == "concept-sets" and isinstance(item, str):
            return resources.item_labels.get(item, "")
        if self.kind == "texts" and self.among is None and (index := resources.index):
            from semkin.documents.tables import listing_by_id

            (text,) = plain_cells(listing_by_id(index, [item]).about["text"])
            return str(text[: LIMITS["text_characters"]])
        return ""


class Cluster(VerbRequest, Generic[Item]):
    """Named groups of items that are alike"""

    response_model = schemas.Clusters

    items: Many[Item] | dict[Name, Item]
    k: Count | None = None
    """The number of clusters. With neither this nor `threshold`, it is chosen."""
    threshold: StrictFloat | None = None
    """The score that every pair in a cluster must reach."""
    priority: Many[StrictFloat | None] | None = None
    """A number for each item. The highest in a cluster makes its representative."""

    def sides(self) -> tuple[list[Any], list[Any]]:
        items = list(self.items.values()) if isinstance(self.items, dict) else self.items
        return items, items

    def cost(self, taxonomy: Taxonomy) -> int:
        check_limit("clustered_items", len(self.items), "items to cluster")
        # SciPy takes long to import, which the server's own process should not wait for. So the
        # cost is always high enough to go to a worker.
        return max(super().cost(taxonomy), MEDIUM_COST)

    def answer(self, resources: Resources) -> object:
        verbs, keywords = self.prepared(resources)
        found = verbs.cluster(
            self.items, self.k, threshold=self.threshold, priority=self.priority, **keywords
        )
        clusters = [
            {
                "label": cluster.label,
                "size": cluster.size,
                "name": cluster.name,
                "representative": cluster.representative,
                "typical": cluster.typical,
                "ancestor": cluster.ancestor and cluster.ancestor.name,
            }
            for cluster in found.clusters
        ]
        unknown = self.unknown(resources)
        return {"labels": found.labels.tolist(), "clusters": clusters, "unknown": unknown}


VERBS: dict[str, Any] = {
    "similarity": Similarity,
    "paired": Paired,
    "matrix": Matrix,
    "top_k": TopK,
    "nearest": Nearest,
    "explain": Explain,
}


@cache
def request_model(kind: str, verb: str) -> type[VerbRequest]:
    """The class of one verb's requests for one kind of item, such as `WordSetsMatrixRequest`."""
    name = "".join(filter(str.isalpha, f"{kind} {verb}".title())) + "Request"
    base: Any = Cluster if verb == "cluster" else VERBS[verb]
    item, fields = KINDS[kind]
    model: type[VerbRequest] = create_model(
        name, __base__=base[item], __doc__=base.__doc__, **fields
    )
    model.kind = kind
    model.verb = verb
    return model


def _blank_request(kind: str, verb: str) -> VerbRequest:
    """A request with no fields yet, for pickle to fill."""
    return object.__new__(request_model(kind, verb))


def _is_formula(measure: Measure) -> bool:
    """Whether a measure only reads facts of a subsumer, which makes it one of the quickest."""
    # Those keep the base class's scorer. `WeightedEdgePlus` has its own, but counts as one too.
    return isinstance(measure, WeightedEdge) or type(measure)._scorer is Measure._scorer


def _csv(rows: list[str], cols: list[str], scores: Array) -> bytes:
    out = io.BytesIO()
    write_labelled_matrix(out, "csv", rows, cols, [scores])
    # Without the byte order mark, Excel misreads letters beyond ASCII.
    return "\ufeff".encode() + out.getvalue()
