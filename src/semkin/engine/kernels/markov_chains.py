"""The chance of each state of a hidden Markov chain at each step, by the forward-backward
algorithm (Rabiner 1989)."""

import numpy as np

from semkin.engine.arrays import Array, Csr
from semkin.engine.kernels.dispatch import In, Kernel, Out


def posteriors(transitions: Array, emissions: Csr) -> Array:
    """The chance of each entry of `emissions`.

    Args:
        transitions: A square matrix with no zeros, from the row's state to the column's.
        emissions: A row for each step, with the states that it may be in and how likely each makes
            what was seen there. No row may be empty.
    """
    backward = np.empty(len(emissions.data))
    chances = np.empty(len(emissions.data))
    state_count = len(transitions)
    steps = 12 * len(chances)
    _forward_backward(state_count, transitions.ravel(), emissions, backward, chances, steps=steps)
    return chances


@Kernel
def _forward_backward(
    state_count: int, transitions: In, emissions: Csr, backward: Out, chances: Out
) -> None:
    """The forward pass fills `chances` with the chance of each state given the steps so far. The
    backward pass multiplies in the chance of the steps still to come, which it builds up in
    `backward`."""
    starts, states, likelihoods = emissions
    step_count = len(starts) - 1
    # Each step is scaled to add up to 1, so that a long chain does not underflow.
    for step in range(step_count):
        total = 0.0
        for entry in range(starts[step], starts[step + 1]):
            arriving = 0.0 if step else 1.0
            for before in range(starts[max(step - 1, 0)], starts[step]):
                arriving += (
                    chances[before] * transitions[states[before] * state_count + states[entry]]
                )
            chances[entry] = arriving * likelihoods[entry]
            total += chances[entry]
        for entry in range(starts[step], starts[step + 1]):
            chances[entry] /= total

    for step in range(step_count - 1, -1, -1):
        total = 0.0
        for entry in range(starts[step], starts[step + 1]):
            leaving = 0.0 if step + 1 < step_count else 1.0
            for after in range(starts[step + 1], starts[min(step + 2, step_count)]):
                leaving += (
                    transitions[states[entry] * state_count + states[after]] * backward[after]
                )
            backward[entry] = leaving * likelihoods[entry]
            chances[entry] *= leaving
            total += chances[entry]
        for entry in range(starts[step], starts[step + 1]):
            chances[entry] /= total
            backward[entry] /= total
