"""Getting a model's files from the Hugging Face Hub, through the cache that other programs share.

A cached model may lack files: other programs keep only those that they use, and a download may be
cut short. Where the cache has the repository's list of files, the Hub's client checks against it.
Where it has none, the usual files of a model are looked for.
"""

from pathlib import Path

from semkin.errors import FileError, UnsupportedError, import_extra


class RememberedName(str):
    """A model's name that a file gave, and not the user. It is never downloaded."""


def cached(repository: str, files: list[str]) -> Path | None:
    """The cache's folder for a repository, unless it is plain that some of `files` are missing."""
    hub = import_extra("huggingface_hub", "neural")
    try:
        folder = Path(
            hub.snapshot_download(repository, allow_patterns=files, local_files_only=True)
        )
    except (OSError, ValueError):
        return None
    return folder if _is_listed(repository) or _looks_whole(folder, files) else None


def fetched(repository: str, files: list[str], name: str) -> Path:
    """The folder of a repository's `files`, downloaded if the cache may lack some.

    `name` is the model that needs them. If it is a `RememberedName`, nothing is downloaded.
    """
    folder = cached(repository, files)
    if isinstance(name, RememberedName):
        if folder is None:
            raise UnsupportedError(
                f"this index was made with the model {name}, which is not whole on this machine; "
                f"to download it, give `encoder={name}`"
            )
        return folder
    if folder and not _is_unchecked(repository, folder):
        return folder
    hub = import_extra("huggingface_hub", "neural")
    try:
        folder = Path(hub.snapshot_download(repository, allow_patterns=files))
    except Exception as error:  # The client lets the errors of its HTTP library through.
        if folder:
            return folder
        cause = " ".join(str(error.__cause__ or error).split())[:160]
        raise FileError.at(
            repository,
            f"is no folder, and cannot be downloaded from the Hugging Face Hub ({cause})",
        ) from error
    # With no network, the client hands back whatever it has.
    if _is_unchecked(repository, folder) and not _looks_whole(folder, files):
        raise FileError.at(repository, "is only partly cached, and the Hub cannot be reached")
    return folder


def _is_listed(repository: str) -> bool:
    """Whether the cache has the repository's list of files, by which the client checks it."""
    hub = import_extra("huggingface_hub", "neural")
    try:
        return bool(hub.get_cached_repo_tree(repository))
    except (hub.errors.CachedRepoTreeNotFoundError, ValueError):
        return False


def _is_unchecked(repository: str, folder: Path) -> bool:
    """Whether a cached folder has no list of files, as when it was filled one file at a time."""
    return folder.parent.name == "snapshots" and not _is_listed(repository)


def _looks_whole(folder: Path, files: list[str]) -> bool:
    """Whether a folder has the files that a model needs.

    Its *recipe* is the settings that say how to run it. A model may leave those to the source model
    that its README names. If `files` has no tokenizer, only the recipe is wanted.
    """

    def has(*patterns: str) -> bool:
        return all(any(folder.rglob(pattern)) for pattern in patterns)

    has_recipe = has("modules.json", "sentence_bert_config.json", "*Pooling/config.json")
    if "tokenizer.json" not in files:
        return has_recipe
    names_its_source = has("README.md") and not has("modules.json")
    return has("model.onnx", "tokenizer.json") and (has_recipe or names_its_source)
