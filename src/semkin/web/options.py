"""The options that each kind of item takes in a request, made from the library's definitions."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from semkin import measures
from semkin.errors import InputError, check_choice
from semkin.measures.content import IC_NAMES
from semkin.measures.weighted_edge import TRANSFERS
from semkin.verbs.options import ON_UNKNOWN, SET_OPTIONS, TEXT_OPTIONS, WORD_OPTIONS, Option
from semkin.web.schemas import Members, Name, Parameter, Text

TEXT_METHODS = ("gloss", "best-match", "onto", "tfidf")
"""The document methods that need no corpus."""

# Any other parameter has to be a number, so that no request can name a file.
_NAMED_VALUES = {"transfer": tuple(TRANSFERS), "ic": IC_NAMES}


class Kind(NamedTuple):
    item: Any
    """The type of one item."""
    fields: dict[str, Any]
    """The options, as pydantic's `create_model` takes them."""


def _fields(options: dict[str, Option]) -> dict[str, Any]:
    """Turn the library's options into pydantic fields, each a type and a `Field`."""
    fields = {}
    for name, option in options.items():
        single: Any = Text if option.is_text else Name
        value: Any = Literal[option.choices] if option.choices else single
        if option.repeats:  # It also takes a list of values.
            value |= Annotated[tuple[Name, ...], Field(max_length=100)]
        if option.per_side:  # It also takes a value for each of the two items.
            value |= tuple[single, single]
        if option.default is None:
            value |= None
        fields[name] = value, Field(option.default, description=option.help)
    return fields


_MEASURE = Option("NAME", "/api/info describes each", measures.DEFAULT, measures.NAMES)
_CONCEPT_FIELDS = _fields({"measure": _MEASURE, "on_unknown": ON_UNKNOWN})
_CONCEPT_FIELDS["parameters"] = dict[Name, Parameter], Field({}, description="the measure's own")
_WORD_FIELDS = _CONCEPT_FIELDS | _fields(WORD_OPTIONS)
_METHOD_HELP = f"{TEXT_OPTIONS['method'].help}, with no corpus (default: the index, or else gloss)"

KINDS = {
    "words": Kind(Name, _WORD_FIELDS),
    "concepts": Kind(Name, _CONCEPT_FIELDS),
    "word-sets": Kind(Members, _WORD_FIELDS | _fields(SET_OPTIONS)),
    "concept-sets": Kind(Members | Name, _CONCEPT_FIELDS | _fields(SET_OPTIONS)),
    "texts": Kind(Text, _fields({"method": Option("NAME", _METHOD_HELP, None, TEXT_METHODS)})),
}


def library_keywords(options: dict[str, Any]) -> dict[str, Any]:
    """Options without their nulls, and with `parameters` set on the measure."""
    keywords = {name: value for name, value in options.items() if value is not None}
    if parameters := keywords.pop("parameters", None):
        for name, value in parameters.items():
            if name in _NAMED_VALUES:
                check_choice(name, value, _NAMED_VALUES[name])
            elif isinstance(value, str):
                raise InputError(f"parameter {name!r} cannot be a text")
        keywords["measure"] = chosen_measure(keywords, **parameters)
    return keywords


def chosen_measure(keywords: dict[str, Any], /, **parameters: Any) -> measures.Measure:
    return measures.get(keywords.get("measure", measures.DEFAULT), **parameters)
