"""Making a vector of a word: how much a short random walk from its senses visits each concept.

The walk is worked out exactly, and nothing is drawn at random. A fixed *mass* is shared among the
word's senses, its *seeds*, and spreads along the graph's links. Each word's vector is cached.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from semkin.engine.arrays import Array, Csr, owners, starts_of
from semkin.engine.kernels.random_walks import Workspace, walk
from semkin.engine.scorers.groups import Groups
from semkin.engine.scorers.overlaps import Vectors
from semkin.measures._walks.graphs import sense_weights

MASS = 1 << 24
_REMEMBERED_ENTRIES = 1 << 23
_ENTRIES_AT_ONCE = 1 << 20
_BYTES_IN_A_SEED = 8
_ENTRIES_OF_OVERHEAD = 64
"""The memory that a remembered walk takes beside its entries."""

Walk = tuple[Array, Array, float]
"""Concepts, their whole-number values, and the sum of the values' squares."""


@dataclass(frozen=True)
class Walks:
    """Item `i` has vector `places[i]`, whose squares add up to `squares[i]`: NaN if unknown."""

    vectors: Vectors
    places: Array
    squares: Array


def sense_shares(words: Groups) -> tuple[Array, Array, Array]:
    """Where each word's senses start, each sense's concept, and its share of the word's walk."""
    runs = words.flat()
    weights = sense_weights(runs.weights)
    word = owners(runs.sizes)
    return runs.starts, runs.members, weights / np.bincount(word, weights)[word]


class Walker:
    """Takes `steps` steps, and drops any share of the walk below `floor`.

    So a walk costs at most `steps / floor` moves, however large the graph is.
    """

    def __init__(self, graph: Mapping[str, Array], steps: int, floor: float) -> None:
        self.graph = graph
        self.steps = steps
        self.floor = floor
        self._links = Csr(graph["starts"], graph["targets"], graph["shares"])
        # A weight for each concept, which is low if many walks visit it.
        self._rarity = graph["rarity"]
        self.concept_count = len(graph["rarity"])
        self._remembered: dict[bytes, Walk] = {}
        self._entry_count = 0

    def __call__(self, words: Groups) -> Walks:
        """Each word's walk. A distinct word is walked once, and remembered for later calls."""
        # Repeats of a word point at the same senses, so where those start tells words apart.
        identities = np.where(words.sizes > 0, words.firsts, -1)  # -1: it has no senses.
        _, first_uses, places = np.unique(identities, return_index=True, return_inverse=True)
        starts, concepts, shares = sense_shares(words[first_uses])
        # A word's key is its seeds as bytes: two int32 for each sense, its concept and its mass.
        seeds = np.column_stack([concepts, np.ceil(shares * MASS)]).astype(np.int32).tobytes()
        keys = [seeds[first:last] for first, last in pairwise((_BYTES_IN_A_SEED * starts).tolist())]
        if self._entry_count > _REMEMBERED_ENTRIES:
            # Not cleared, since another thread may be reading it.
            self._remembered = {}
            self._entry_count = 0
        known = self._remembered
        if new := [key for key in dict.fromkeys(keys) if key not in known]:
            known.update(zip(new, self._walk(new), strict=True))
        features, values, squares = zip(*map(known.__getitem__, keys), strict=True)
        vectors = Vectors(
            starts_of(np.fromiter(map(len, features), np.int64)),
            np.concatenate(features),
            np.concatenate(values),
            self.concept_count,
        )
        return Walks(vectors, places.astype(np.int32), np.array(squares)[places])

    def _walk(self, keys: list[bytes]) -> list[Walk]:
        """Walk from the seeds in each key. The kernel stops when its output is full.

        It is then called again for the rest. An empty walk gets NaN as its sum of squares.
        """
        interleaved = np.frombuffer(b"".join(keys), np.int32)
        seed_starts = starts_of(np.fromiter(map(len, keys), np.int64) // _BYTES_IN_A_SEED)
        seeds = interleaved[::2].copy()
        seed_masses = interleaved[1::2].copy()
        node_count = len(self._links.indptr) - 1
        least_mass = int(self.floor * MASS)
        moves = self.steps * (MASS // least_mass + 1)
        most_reached = min(node_count, moves + int(np.diff(seed_starts).max())) + 1
        workspace = Workspace(
            masses=np.zeros(2 * node_count, np.int32),
            front=np.empty(most_reached, np.uint32),
            front_masses=np.empty(most_reached),
            reached=np.empty(most_reached, np.uint32),
            strengths=np.empty(most_reached),
        )
        room = most_reached + min(most_reached * (len(keys) - 1), _ENTRIES_AT_ONCE)
        features = np.empty(room, np.uint32)
        values = np.empty(room, np.int16)
        walks: list[Walk] = []
        while remaining := len(keys) - len(walks):
            starts = np.zeros(remaining + 1, np.int64)
            squares = np.empty(remaining)
            origins = Csr(seed_starts[len(walks) :], seeds, seed_masses)
            inputs = self._links, self._rarity, self.steps, least_mass, origins
            cost = remaining * min(moves, 8 * node_count)
            done = walk(*inputs, workspace, Csr(starts, features, values), squares, steps=cost)
            kept_features = features[: starts[done]].copy()
            kept_values = values[: starts[done]].copy()
            self._entry_count += len(kept_features) + _ENTRIES_OF_OVERHEAD * done
            spans = pairwise(starts[: done + 1].tolist())
            walks += [
                (kept_features[first:last], kept_values[first:last], square or np.nan)
                for (first, last), square in zip(spans, squares[:done].tolist(), strict=True)
            ]
        return walks
