"""Search for the parameters of `match`, on job titles and shopping queries.

FOLDER is that of `text_to_concepts.py`.
"""

from dataclasses import fields, replace

import numpy as np
from arguments import run
from text_to_concepts import SETS, Labelled, shares

from semkin.linking.matching.parameters import DEFAULT

UNBOUNDED = ("rarity", "name_rarity", "name_head", "text_head")
LEAST_GAIN = 0.005


def fitted(sets, parameters=DEFAULT):
    """Coordinate ascent on the mean reciprocal rank plus the share in the first five."""

    def merit(candidate):
        hits = [labelled.hits(candidate) for labelled in sets]
        worth_of_rank = 1 + 1 / np.arange(1, 6)
        return np.mean([(is_right_at @ worth_of_rank).mean() for is_right_at in hits])

    best = merit(parameters)
    for field in fields(parameters):
        is_unbounded = field.name in UNBOUNDED
        for step in (0.25, -0.25) if is_unbounded else (0.1, -0.1):
            while (value := round(getattr(parameters, field.name) + step, 2)) > 0:
                if value > 1 and not is_unbounded:
                    break
                candidate = replace(parameters, **{field.name: value})
                candidate_merit = merit(candidate)
                if candidate_merit < best + LEAST_GAIN:
                    break
                parameters = candidate
                best = candidate_merit
    return parameters


def main(folder):
    sets = [Labelled(folder, name) for name in SETS]
    parameters = fitted(sets)
    print(parameters, *(shares(labelled.hits(parameters)) for labelled in sets), sep="\n")


if __name__ == "__main__":
    run(__doc__, main)
