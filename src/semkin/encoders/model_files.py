"""Finding a neural model's files, and reading how its makers meant it to be run.

A model has a *graph*, its network in ONNX form; a tokenizer; and a *recipe*, the JSON files of
sentence-transformers. The recipe gives the prompts, the most tokens, and the *pooling*: how the
tokens' vectors become one for the text.
"""

import json
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from semkin.encoders.hub_cache import RememberedName, cached, fetched
from semkin.errors import FileError, InputError, SemkinWarning, UnsupportedError, import_extra
from semkin.formats.files import check_input

_GRAPHS = ("onnx/model.onnx", "model.onnx")
_RECIPE_FILES = [
    "config.json",
    "config_sentence_transformers.json",
    "modules.json",
    "sentence_bert_config.json",
    "tokenizer_config.json",
    "*Pooling/config.json",
]
# A large graph keeps its weights in a second file, whose name starts the same.
_MODEL_FILES = [*_RECIPE_FILES, "README.md", "tokenizer.json", *(f"{g}*" for g in _GRAPHS)]
_POOLING_FLAGS = {
    "cls_token": "cls",
    "max_tokens": "max",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "weightedmean_tokens": "weightedmean",
    "lasttoken": "lasttoken",
}
_USUAL_LENGTH = 512
_PROMPT_NAMES = {"query": ("query",), "document": ("document", "passage", "corpus")}
"""As `encode_query` and `encode_document` of sentence-transformers look for them."""


def full_name(model: str | os.PathLike[str]) -> str:
    """A folder's absolute path, or else a name on the Hugging Face Hub."""
    # A name that a saved index recorded is a full one already.
    if isinstance(model, RememberedName):
        return model
    name = os.fspath(model)
    path = Path(model).expanduser()
    if name and path.is_dir():
        return str(path.absolute())
    if name.count("/") != 1 or name[0] in "./~" or not isinstance(model, str) or path.exists():
        raise InputError(
            f"the encoder {name!r:.200} is neither a model's folder nor a name on the Hugging Face "
            "Hub, such as Xenova/all-MiniLM-L6-v2"
        )
    return name


@dataclass(frozen=True)
class ModelFiles:
    graph: Path
    tokenizer: Path
    pooling: list[str]
    most_tokens: int
    default_prompt: str
    prompts: dict[str, str]
    """For a query and for a document."""
    lowers_case: bool
    dimensions: int | None
    """How many of a vector's numbers to keep, if not all."""


def model_files(name: str) -> ModelFiles:
    """Find and read the model with this `full_name`, downloading it if need be."""
    folder = _local_folder(name) if Path(name).is_absolute() else fetched(name, _MODEL_FILES, name)
    graph = next((folder / path for path in _GRAPHS if (folder / path).is_file()), None)
    if graph is None or not (folder / "tokenizer.json").is_file():
        raise UnsupportedError(
            f"the model {name} lacks {'tokenizer.json' if graph else ' or '.join(_GRAPHS)}; "
            "give one in ONNX form, such as Xenova/all-MiniLM-L6-v2"
        )
    check_input(graph)
    check_input(folder / "tokenizer.json")
    recipe = _recipe_folder(name, folder)
    transformer_settings = _settings(recipe / "sentence_bert_config.json")
    model_settings = _settings(recipe / "config_sentence_transformers.json")
    limits = [
        _count(recipe / "tokenizer_config.json", "model_max_length"),
        _count(recipe / "config.json", "max_position_embeddings"),
    ]
    limit = min(filter(None, limits), default=_USUAL_LENGTH)
    with _reading(recipe / "config_sentence_transformers.json"):
        listed = model_settings.get("prompts") or {}
        # `"" + text` raises a `TypeError` for a prompt that is not a string.
        saved = {key: "" + text for key, text in listed.items() if text}
        default_prompt = saved.get(model_settings.get("default_prompt_name"), "")
    prompts = {
        role: next((saved[key] for key in keys if key in saved), default_prompt)
        for role, keys in _PROMPT_NAMES.items()
    }
    with _reading(recipe / "modules.json"):
        pooling = _pooling(name, recipe)
    return ModelFiles(
        graph,
        folder / "tokenizer.json",
        pooling,
        most_tokens=_count(recipe / "sentence_bert_config.json", "max_seq_length") or limit,
        default_prompt=default_prompt,
        prompts=prompts,
        lowers_case=bool(transformer_settings.get("do_lower_case")),
        dimensions=_count(recipe / "config_sentence_transformers.json", "truncate_dim"),
    )


def _local_folder(name: str) -> Path:
    # On Windows, even to look at a path that starts with `//` is to call another machine.
    is_network_path = isinstance(name, RememberedName) and name.replace("\\", "/").startswith("//")
    if is_network_path or not Path(name).is_dir():
        raise FileError.at(name, "the model's folder is not here; give its place in `encoder=`")
    return Path(name)


def _recipe_folder(name: str, folder: Path) -> Path:
    """The folder with the model's recipe.

    A conversion to ONNX often has none. Its README then names the `base_model` that it was made
    from, whose recipe is used.
    """
    card = folder / "README.md"
    if (folder / "modules.json").exists() or not card.exists():
        return folder
    hub = import_extra("huggingface_hub", "neural")
    try:
        sources = (hub.metadata_load(card) or {}).get("base_model")
        if not sources:
            return folder
        source = sources if isinstance(sources, str) else "" + sources[0]
    except Exception as error:  # The client lets the errors of its YAML library through.
        raise _malformed(card, error) from error
    if not Path(name).is_absolute():
        return fetched(source, _RECIPE_FILES, name)
    if source_folder := cached(source, _RECIPE_FILES):
        return source_folder
    warnings.warn(
        f"{name} does not say how its tokens are pooled, so their mean is taken; to be sure, copy "
        f"modules.json, sentence_bert_config.json and 1_Pooling into it from {source}",
        SemkinWarning,
        stacklevel=2,
    )
    return folder


def _malformed(path: Path, error: Exception) -> FileError:
    cause = " ".join(str(error).split())[:160]
    return FileError.at(path, f"is malformed ({type(error).__name__}: {cause})")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Turn the errors that come of a wrong type in a JSON file into one that names the file."""
    try:
        yield
    except (AttributeError, LookupError, TypeError) as error:
        raise _malformed(path, error) from error


def _json(path: Path) -> Any:
    check_input(path)
    try:
        return json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError as error:
        raise FileError.at(path, f"is not JSON: {error}") from error


def _settings(path: Path) -> dict[str, Any]:
    if not isinstance(settings := _json(path), dict):
        raise FileError.at(path, "must hold a JSON object")
    return settings


def _count(path: Path, key: str) -> int | None:
    """A limit from a JSON file, or None for no limit, which files also write as -1 or 1e30."""
    value = _settings(path).get(key)
    if not isinstance(value, int | float | None):
        raise FileError.at(path, f"{key} must be a number, not {value!r:.60}")
    return int(value) if value and 1 <= value < 1e9 else None


def _pooling(name: str, recipe: Path) -> list[str]:
    """The recipe's modes of pooling. A recipe with a step that semkin cannot run is refused."""
    modes = ["mean"]
    for module in _json(recipe / "modules.json"):
        kind = module["type"].rpartition(".")[2]
        if kind == "Pooling":
            config = _settings(recipe / module["path"] / "config.json")
            flagged = [
                mode for flag, mode in _POOLING_FLAGS.items() if config.get(f"pooling_mode_{flag}")
            ]
            given = config.get("pooling_mode") or flagged
            modes = [given] if isinstance(given, str) else list(map(str, given))
            if not modes or not config.get("include_prompt", True):
                kind = "special pooling"
        if kind not in ("Transformer", "Pooling", "Normalize"):
            raise UnsupportedError(
                f"the model {name} has a {kind} step, which semkin cannot run; "
                "load it with sentence-transformers, and give that as the encoder"
            )
    return modes
