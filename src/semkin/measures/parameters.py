"""Handing parameters, such as those of `--param`, to the measures that take them."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeVar

from semkin.errors import InputError
from semkin.measures.measure import Measure

Value = TypeVar("Value")


class Parameterized(Protocol):
    """A measure, or a method that may name one in its parameter `measure`."""

    @property
    def name(self) -> str: ...

    @property
    def parameters(self) -> dict[str, Any]: ...


def assign_parameters(
    settings: Mapping[str, Value], chosen: Sequence[Parameterized], *, tuning: bool = False
) -> list[dict[str, Value]]:
    """For each of the `chosen` measures, the `settings` that are meant for it.

    `alpha` goes to each measure that has one. `li.alpha` goes to Li alone, and overrides `alpha`
    there. A bare name is refused if the measures mean different things by it, as their differing
    values show. With `tuning` it is allowed, since each measure then picks its own value.
    """
    assigned: list[dict[str, Value]] = [{} for _ in chosen]
    # Bare names come first, so that `li.alpha` overrides `alpha`.
    for key in sorted(settings, key=lambda key: "." in key):
        owner, _, name = key.rpartition(".")
        takers = {
            position: each
            for position, each in enumerate(chosen)
            if name in each.parameters and owner in ("", each.name, _measure_name(each))
        }
        if not takers:
            known = dict.fromkeys(f"{each.name}.{p}" for each in chosen for p in each.parameters)
            advice = f"choose from {', '.join(known)}" if known else "there is none to set here"
            raise InputError(f"unknown parameter {key!r}; {advice}")
        # Weighted Edge's alpha and Li's have different defaults, while every `ic` has the same.
        defaults = {_measure_name(each): repr(each.parameters[name]) for each in takers.values()}
        defaults.pop("", None)
        if len(set(defaults.values())) > 1 and not tuning:
            owners = list(defaults)
            raise InputError(
                f"{' and '.join(owners)} each have their own {name}; "
                f"say which, as in {owners[-1]}.{name}={settings[key]}"
            )
        for position in takers:
            assigned[position][name] = settings[key]
    return assigned


def _measure_name(chosen: Parameterized) -> str:
    """A measure's name, or that of the measure that a method uses, or else an empty string."""
    return chosen.name if isinstance(chosen, Measure) else chosen.parameters.get("measure", "")
