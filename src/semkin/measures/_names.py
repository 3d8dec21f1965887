"""The names of the measures, and `get`, which makes a measure from its name and parameters."""

import dataclasses
from typing import Any, Literal, get_args

from semkin import measures
from semkin.errors import InputError, check_choice
from semkin.measures.measure import Measure

MeasureName = Literal[
    "weighted-edge-plus",
    "weighted-edge", "li", "path", "wup", "lch", "subsumer-height", "wup-nltk",
    "resnik", "lin", "jiang-conrath", "faith", "relevance", "pirro-seco", "wpath", "zhou",
    "resnik-scaled", "phenodigm", "likelihood-ratio",
    "ancestor-jaccard", "graph-ic", "sanchez-batet", "wang", "simui", "simgic",
    "lesk", "blend", "relatedness",
]  # fmt: skip
"""Each is its class's name in lower case with hyphens, unless `_ABBREVIATED` gives the class."""

NAMES: tuple[MeasureName, ...] = get_args(MeasureName)
DEFAULT: MeasureName = "weighted-edge-plus"
_ABBREVIATED = {"wup": "WuPalmer", "wup-nltk": "WuPalmerNLTK", "lch": "LeacockChodorow"}
_CLASSES = {name.lower(): name for name in dir(measures)}


def get(measure: str | Measure | type[Measure], /, **parameters: Any) -> Measure:
    """The measure of this name, with `parameters` in place of its defaults.

    Args:
        measure: One of `NAMES`, a measure or its class.
        **parameters: New values for any of its parameters.

    Returns:
        A measure to give to any verb.

    Raises:
        InputError: The name or a parameter is unknown, or a value is out of range.

    Example:
        >>> semkin.measures.get("li", beta=0.5)
        Li(alpha=0.08, beta=0.5)
    """
    if isinstance(measure, type) and issubclass(measure, Measure):
        chosen: Any = measure()
    elif isinstance(measure, Measure):
        chosen = measure
    elif callable(measure):
        raise InputError("your own measure is a subclass of Measure with a formula method")
    else:
        check_choice("measure", measure, NAMES)
        class_name = _ABBREVIATED.get(measure) or _CLASSES[measure.replace("-", "")]
        chosen = getattr(measures, class_name)()
    for name in parameters:
        if name not in chosen.parameters:
            known = ", ".join(chosen.parameters) or "none"
            raise InputError(f"unknown parameter {name!r} for {chosen.name}, which takes {known}")
    result: Measure = dataclasses.replace(chosen, **parameters) if parameters else chosen
    return result
