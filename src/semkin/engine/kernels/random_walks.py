"""Short random walks on a graph, each summed up as a sparse vector of the nodes that it visits.

Nothing is drawn at random. Some *mass* starts on a few seed nodes, and at each step a node passes
what it has just received along its links, each of which takes a fixed share. Mass comes in whole
units, so that no sum depends on its order.
"""

from math import sqrt
from typing import NamedTuple

from semkin.engine.arrays import Array, Csr
from semkin.engine.kernels.dispatch import In, Kernel, Out, Written, unsigned

VECTOR_LENGTH = 1 << 14
"""Each vector is scaled to this Euclidean length, and its values are rounded to whole numbers."""


class Workspace(NamedTuple):
    masses: Array
    """Two cells for each node: the mass that has just arrived, and all that has arrived so far.
    They are zeros before and after a walk."""
    front: Array
    """The nodes that have enough mass to pass on in this step."""
    front_masses: Array
    reached: Array
    """The nodes at which mass has just arrived."""
    strengths: Array
    """The values of one vector, before it is scaled."""


@Kernel
def walk(
    links: Csr,
    rarity: In,
    step_count: int,
    least_mass: int,
    origins: Csr,
    workspace: Written[Workspace],
    vectors: Written[Csr],
    squares: Out,
) -> int:
    """Write a row of `vectors` for each row of `origins` while there is room, and return how many.

    A row of `origins` has the seeds of one walk and their masses. A row of `links` has a node's
    targets in falling order of share. A link that would carry less than `least_mass` carries
    nothing.

    A node's value in the vector grows with the mass that reached it times its `rarity`, a weight
    that is low for nodes that many walks visit. Nodes past the end of `rarity` are left out.
    `squares` gets the sum of each vector's squared values.
    """
    link_indptr, targets, shares = links
    seed_indptr, seeds, seed_masses = origins
    masses, front, front_masses, reached, strengths = workspace
    indptr, features, values = vectors
    end = 0
    for origin in range(len(seed_indptr) - 1):
        if end + len(front) > len(features):
            return origin
        reached_count = 0
        visited_count = 0
        for seed in range(seed_indptr[origin], seed_indptr[origin + 1]):
            reached[reached_count] = seeds[seed]
            masses[2 * seeds[seed]] = seed_masses[seed]
            reached_count += 1
        for step in range(step_count + 1):
            # Add up what has arrived.
            front_size = 0
            for place in range(reached_count):
                node = reached[place]
                mass = masses[unsigned(2 * node)]
                before = masses[unsigned(2 * node + 1)]
                masses[unsigned(2 * node)] = 0
                masses[unsigned(2 * node + 1)] = before + mass
                # Writing always and counting sometimes spares a branch that is hard to predict.
                features[unsigned(end + visited_count)] = node
                visited_count += before == 0
                front[unsigned(front_size)] = node
                front_masses[unsigned(front_size)] = mass
                front_size += mass >= least_mass
            # Pass it on along the links.
            reached_count = 0
            for place in range(front_size if step < step_count else 0):
                node = front[place]
                mass = front_masses[place]
                for link in range(link_indptr[node], link_indptr[node + 1]):
                    moved = int(mass * shares[unsigned(link)])
                    if moved < least_mass:
                        break
                    target = targets[unsigned(link)]
                    reached[unsigned(reached_count)] = target
                    reached_count += masses[unsigned(2 * target)] == 0
                    masses[unsigned(2 * target)] += moved

        # Turn the visited nodes into a vector, and clear their masses.
        kept_count = 0
        total = 0.0
        for place in range(visited_count):
            node = features[unsigned(end + place)]
            if node < len(rarity):
                # Square roots give the power 3/8 with the same bits on every machine.
                root = sqrt(sqrt(masses[unsigned(2 * node + 1)] * rarity[node]))
                strength = root * sqrt(root)
                features[unsigned(end + kept_count)] = node
                strengths[unsigned(kept_count)] = strength
                total += strength * strength
                kept_count += 1
            masses[unsigned(2 * node + 1)] = 0
        scale = VECTOR_LENGTH / sqrt(total) if kept_count else 0.0
        square = 0
        for place in range(kept_count):
            value = int(strengths[place] * scale + 0.5)
            values[unsigned(end + place)] = value
            square += value * value
        end += kept_count
        indptr[origin + 1] = end
        squares[origin] = square
    return len(seed_indptr) - 1
