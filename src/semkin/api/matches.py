"""One result of `Taxonomy.match`: a (name, score) pair that also carries the concept's id."""

from semkin.api.concepts import Concepts
from semkin.engine.collector import collector_paused


class Match(tuple[str, float]):
    """A concept's name and its score, as a pair. `id` is the concept's id in the source."""

    id: str


def with_ids(concepts: Concepts, found: list[list[tuple[str, float]]]) -> list[list[Match]]:
    """Turn the (name, score) pairs of each text into `Match` objects."""
    names = list({name for matches in found for name, _ in matches})
    id_of = dict(zip(names, concepts.ids(names), strict=True))

    def match(pair: tuple[str, float]) -> Match:
        result = Match(pair)
        result.id = id_of[pair[0]]
        return result

    with collector_paused():
        return [list(map(match, matches)) for matches in found]
