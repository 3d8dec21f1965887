"""The keywords that each kind of item takes, and how they get into its verbs' `help()`.

The kinds are words, concepts, sets and texts. A new keyword needs a field here, a row in
`options.py`, and an argument of the kind's `Comparison`.
"""

from collections.abc import Iterable
from inspect import Parameter, cleandoc, signature
from typing import Any, Literal, NamedTuple, TypedDict, TypeVar

import numpy as np

from semkin.measures import DEFAULT, Measure, MeasureName
from semkin.taxonomy.concept import Concept
from semkin.verbs import options
from semkin.verbs.options import CombineRule, OnUnknown, Option, SenseRule

ConceptLike = str | int | Concept
_Kind = TypeVar("_Kind", bound=type)


class RunOptions(TypedDict, total=False):
    workers: Any
    dtype: Literal["float32", "float64"] | type | np.dtype | None
    progress: bool


class TextOptions(RunOptions, total=False):
    measure: MeasureName | Measure | None
    on_unknown: OnUnknown | None


class Options(RunOptions, total=False):
    measure: MeasureName | Measure
    on_unknown: OnUnknown


class WordOptions(Options, total=False):
    pos: Literal["n", "v", "a", "r"] | Iterable[str] | None
    senses: SenseRule | None
    within: ConceptLike | Iterable[ConceptLike] | None
    lang: str | tuple[str, str] | None
    context: str | tuple[str, str] | None


class SetOptions(Options, total=False):
    combine: CombineRule


class WordSetOptions(WordOptions, SetOptions, total=False):
    pass


# In the order of `help()`.
_DESCRIBED = {
    "measure": Option("NAME", "a measure's name, or an instance with its own parameters", DEFAULT),
    **options.WORD_OPTIONS,
    **options.SET_OPTIONS,
    "on_unknown": options.ON_UNKNOWN,
    "workers": Option("N", "a number of threads (default: one for each core), or a Dask client"),
    "dtype": Option("TYPE", "`float32` or `float64`, where the result is an array"),
    "progress": Option("", "show a bar on standard error, where the result is an array", False),
}


class Keyword(NamedTuple):
    option: Option
    annotation: Any


def keywords_of(typed: type, **overrides: Option) -> dict[str, Keyword]:
    """The option and the type of each field of one of the classes above.

    `overrides` describes the keywords that have another meaning for this kind of item.
    """
    types = typed.__annotations__
    described = _DESCRIBED | overrides
    return {name: Keyword(described[name], types[name]) for name in described if name in types}


def with_full_help(kind: _Kind) -> _Kind:
    """Spell out `**options` in the `help()` of each method of a class. No code is changed.

    A method's own docstring has a summary and an example. It gains the `Args` and `Returns` of
    the method that it overrides, and an entry for each of the class's `_keywords`.
    """
    keywords: dict[str, Keyword] = vars(kind)["_keywords"]
    parameters = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=option.default, annotation=annotation)
        for name, (option, annotation) in keywords.items()
    ]
    entries = "".join(_entry(name, keyword.option) for name, keyword in keywords.items())
    for name, method in vars(kind).items():
        if not name.startswith("_"):
            shown = signature(method)
            *arguments, _options = shown.parameters.values()
            method.__signature__ = shown.replace(parameters=arguments + parameters)
            overridden = getattr(kind.__base__, name)
            method.__doc__ = _docstring(method.__doc__ or "", overridden.__doc__ or "", entries)
    return kind


def _entry(name: str, option: Option) -> str:
    """One keyword's lines under `Args`."""
    choices = ""
    if option.choices:
        choices = ", ".join(f"`{choice}`" for choice in option.choices) + ":\n        "
    several = ""
    if option.repeats:
        several = "; or a list"
    elif option.per_side:
        several = "; or one a side"
    return f"\n    {name}: {choices}{option.help}{several}."


def _docstring(declared: str, shared: str, keywords: str) -> str:
    """Put the body of the `shared` docstring and the keywords between the summary and the example
    of the `declared` one."""
    summary, heading, example = cleandoc(declared).partition("\n\nExample:")
    _, _, after_summary = cleandoc(shared).partition("\n\n")
    arguments, returns, result = after_summary.partition("\n\nReturns:")
    return f"{summary}\n\n{arguments}{keywords}{returns}{result}{heading}{example}"
