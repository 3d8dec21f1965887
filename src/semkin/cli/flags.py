"""Making command-line flags of the library's options, and values of the texts typed for them."""

import argparse
import math
from collections.abc import Iterable, Mapping
from typing import Any

from semkin.errors import InputError
from semkin.verbs.options import Option


def add_flags(group: argparse._ActionsContainer, options: Mapping[str, Option]) -> None:
    """Add a flag for each option. One that is not given is None, so the library's default holds.

    An option that is `per_side` may have a value for each of the two items that are compared.
    """
    for name, option in options.items():
        text = option.help
        if option.choices:
            text += f": {', '.join(option.choices)}"
        if option.default is not None:
            text += f" (default: {option.default})"
        if option.per_side:
            text += "; or one for each side, "
            text += "by giving it twice" if option.is_text else "with a comma between"
        is_split = option.per_side and not option.is_text
        is_given_twice = option.per_side and option.is_text  # A text may hold a comma.
        group.add_argument(
            flag_of(name),
            metavar=option.metavar,
            type=_one_or_each if is_split else option.value_type,
            choices=option.choices or None,
            action="append" if option.repeats or is_given_twice else "store",
            help=f"{text}; may be repeated" if option.repeats else text,
        )


def add_encoder_flag(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--encoder",
        metavar="MODEL",
        help="for texts: add a neural model, by its folder or its name on the Hugging Face Hub, "
        "such as Xenova/all-MiniLM-L6-v2",
    )
    group.add_argument(
        "--encoder-weight",
        metavar="W",
        type=float,
        help="its part of each score, where 1 is the model alone (default: 0.5, and 0.6 in search)",
    )


def encoder_options(args: argparse.Namespace) -> dict[str, Any]:
    return {"encoder": args.encoder, "encoder_weight": args.encoder_weight}


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def given(args: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    """The values of the named options, as far as the user set them."""
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def comma_list(text: str) -> list[str]:
    return [part for part in map(str.strip, text.split(",")) if part]


def split_setting(setting: str, usage: str) -> tuple[str, str]:
    """Split `[MEASURE.]NAME=TEXT` into the key, as the library spells it, and the text.

    `Weighted_Edge.alpha=0.8` gives `weighted-edge.alpha` and `0.8`. `usage` opens the error.
    """
    key, equals, text = map(str.strip, setting.partition("="))
    if not (key and equals):
        raise InputError(f"{usage}, not {setting!r}")
    owner, dot, name = key.rpartition(".")
    return owner.lower().replace("_", "-") + dot + name.replace("-", "_"), text


def parsed_value(value: str) -> object:
    """A typed value as a number or a truth value if it is one, or else as it is."""
    for kind in (int, float):
        try:
            if math.isfinite(number := kind(value)):
                return number
        except (ValueError, OverflowError):
            continue
    return {"true": True, "false": False}.get(value.lower(), value)


def _one_or_each(text: str) -> str | tuple[str, ...]:
    """One value for both sides, or a tuple with one for each: `spa`, or `eng,spa`."""
    values = comma_list(text) or [text]
    return values[0] if len(values) == 1 else tuple(values)
