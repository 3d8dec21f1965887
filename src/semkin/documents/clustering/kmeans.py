"""Parts unit vectors into clusters by spherical k-means, with a genetic search over the centres.

A point belongs to the centre with which its cosine is highest. K-means alone stops at the first
local optimum. So a population of solutions is bred: each child takes centres from two parents and
a few steps of k-means, and the fittest survive. Where no k is given, the silhouette (Rousseeuw
1987) chooses it.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from semkin.documents.methods.method import lengths, unit
from semkin.engine.arrays import Array
from semkin.engine.threads import slices

POPULATION = 12
GENERATIONS = 15
STEPS_FOR_A_CHILD = 3
MOST_CHOSEN_CLUSTERS = 30
COST_OF_A_CLUSTER = 0.0075
"""On texts the silhouette creeps up with k for ever, so each cluster has to earn this much."""
_POINTS_SEARCHED = 2000
_POINTS_SEARCHED_FOR_A_CLUSTER = 20
_FINAL_STEPS = 30
_LEAST_GAIN = 1e-5
_CELLS_AT_ONCE = 1 << 22


class Solution(NamedTuple):
    fit: float
    """The sum of each point's cosine with its centre."""
    centres: Array
    labels: Array
    """The number of each point's cluster."""


def sums_by_label(points: Array, labels: Array, k: int) -> Array:
    """The sum of each cluster's points, as a product with a 0/1 matrix of clusters by points."""
    count = len(labels)
    parts = np.ones(count, points.dtype), labels, np.arange(count + 1)
    return np.asarray(csc_array(parts, (k, count)) @ points)


def _nearest(points: Array, centres: Array) -> Array:
    """The number of the centre with which each point has the highest cosine."""
    parts = slices(len(points), _CELLS_AT_ONCE // len(centres) + 1)
    return np.concatenate([(points[part] @ centres.T).argmax(axis=1) for part in parts])


def refined(points: Array, centres: Array, steps: int) -> Solution:
    """Lloyd's algorithm. An empty cluster's centre moves to the worst fitted point."""
    fit = -np.inf
    for _ in range(steps):
        labels = _nearest(points, centres)
        sums = sums_by_label(points, labels, len(centres))
        cluster_fits = lengths(sums)  # A sum's length is the total of its points' cosines with it.
        centres = unit(sums)
        before = fit
        fit = float(cluster_fits.sum(dtype=np.float64))
        idle = np.flatnonzero(cluster_fits == 0)
        if len(idle):
            closeness = np.einsum("ij,ij->i", points, centres[labels])
            # A point of zeros would make no centre, so it counts as a perfect fit and comes last.
            closeness += ~points.any(axis=1)
            centres[idle] = points[np.argsort(closeness, kind="stable")[: len(idle)]]
        elif fit - before <= _LEAST_GAIN * fit:
            break
    return Solution(fit, centres, labels)


def _far_point(points: Array, closeness: Array, random: np.random.Generator) -> Array:
    """A random point, the likelier the further it is from every centre, as in k-means++.

    `closeness` is each point's cosine with its nearest centre.
    """
    running = np.cumsum(np.maximum(1 - closeness, 0), dtype=np.float64)
    return np.asarray(points[running.searchsorted(random.random() * running[-1])])


def seeded(points: Array, k: int, random: np.random.Generator) -> Array:
    """`k` first centres, each drawn far from those before it."""
    centres = np.empty((k, points.shape[1]), points.dtype)
    closeness = np.full(len(points), -1.0)  # With no centre yet, all points are equally far.
    for centre in centres:
        centre[:] = _far_point(points, closeness, random)
        np.maximum(closeness, points @ centre, out=closeness)
    return centres


def _child(points: Array, mother: Array, father: Array, random: np.random.Generator) -> Array:
    """A child's centres. Each is one of the mother's or, as often, the father's nearest to that.

    One of them is then replaced by a far point, as a mutation.
    """
    matched = father[(mother @ father.T).argmax(axis=1)]
    centres = np.where(random.random((len(mother), 1)) < 0.5, mother, matched)
    closeness = (centres @ points.T).max(axis=0)
    centres[random.integers(len(centres))] = _far_point(points, closeness, random)
    return centres


def evolved(
    points: Array, k: int, random: np.random.Generator, generations: int = GENERATIONS
) -> Solution:
    """The fittest solution after so many generations."""
    population = [
        refined(points, seeded(points, k, random), STEPS_FOR_A_CHILD) for _ in range(POPULATION)
    ]
    for _ in range(generations):
        for _ in range(POPULATION):
            mother, father = (population[i] for i in random.choice(POPULATION, 2, replace=False))
            centres = _child(points, mother.centres, father.centres, random)
            population.append(refined(points, centres, STEPS_FOR_A_CHILD))
        population = sorted(population, key=lambda solution: -solution.fit)[:POPULATION]
    return max(population, key=lambda solution: solution.fit)


def silhouette(points: Array, labels: Array, k: int) -> float:
    """The mean silhouette under cosine distance, which needs only each cluster's sum."""
    sizes = np.bincount(labels, minlength=k)
    rows = np.arange(len(points))
    closeness = points @ sums_by_label(points, labels, k).T
    # A point's mean distance to the rest of its cluster, and then to the nearest other cluster.
    # The first leaves out the point's cosine of 1 with itself. No distance is over 2.
    inside = 1 - (closeness[rows, labels] - 1) / np.maximum(sizes[labels] - 1, 1)
    distances = np.where(sizes > 0, 1 - closeness / np.maximum(sizes, 1), np.inf)
    distances[rows, labels] = np.inf
    outside = np.minimum(distances.min(axis=1), 2)
    widths = (outside - inside) / np.maximum(np.maximum(outside, inside), 1e-6)
    return float(np.where(sizes[labels] > 1, widths, 0).mean())


def _chosen_k(points: Array, random: np.random.Generator) -> int:
    """The number of clusters with the best silhouette, less the cost of each cluster.

    Among few points a cluster costs more: one over their number.
    """
    most = min(MOST_CHOSEN_CLUSTERS, round(len(points) ** 0.5) + 1, len(points) - 1)
    widths = {}
    for k in range(2, most + 1):
        centres = evolved(points, k, random, generations=1).centres
        widths[k] = silhouette(points, refined(points, centres, _FINAL_STEPS).labels, k)
        widths[k] -= k * max(COST_OF_A_CLUSTER, 1 / len(points))
    return max(widths, key=widths.__getitem__, default=1)


def partition(points: Array, k: int | None, seed: int) -> Solution:
    """Search on a sample, and then refine on all the points."""
    random = np.random.default_rng(seed)
    size = max(_POINTS_SEARCHED, _POINTS_SEARCHED_FOR_A_CLUSTER * (k or 0))
    sample = points if len(points) <= size else points[random.choice(len(points), size, False)]
    # A longer search would only fit the accidents of the sample.
    generations = GENERATIONS if sample is points else GENERATIONS // 3
    best = evolved(sample, k or _chosen_k(sample, random), random, generations)
    return refined(points, best.centres, _FINAL_STEPS)
