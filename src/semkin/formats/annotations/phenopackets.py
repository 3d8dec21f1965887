"""Reading patients' observed features from phenopackets, GA4GH's JSON format, versions 1 and 2.

A file holds one patient, a cohort, or a family, whose *proband* is the patient under study.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from semkin.engine.storage.home import with_home
from semkin.errors import FileError
from semkin.formats.files import StrPath, display_name, plain_suffix
from semkin.formats.json_files import read_json

_FEATURES = ("phenotypicFeatures", "phenotypic_features")
_SIGNS = (*_FEATURES, "subject", "metaData", "meta_data")
"""A JSON object with none of these keys is taken to be no phenopacket."""


def holds_phenopackets(path: StrPath) -> bool:
    return Path(path).is_dir() or plain_suffix(path) in (".json", ".jsonl", ".ndjson")


def read_phenopacket(path: StrPath) -> list[str]:
    """The features that were observed in one patient.

    Args:
        path: A phenopacket in JSON, or a family, of which the proband is read.

    Returns:
        The ids of the phenotypic features, without those that are marked as excluded.

    Raises:
        FileError: The file holds no phenopacket or several, or no observed feature.

    Example:
        >>> import json
        >>> features = [{"type": {"id": "HP:1"}}, {"type": {"id": "HP:2"}, "excluded": True}]
        >>> with open("case.json", "w") as file:
        ...     json.dump({"id": "case", "phenotypicFeatures": features}, file)
        >>> semkin.read_phenopacket("case.json")
        ['HP:1']
    """
    file = display_name(path)
    document = read_json(with_home(path))
    patients = list(_patients(file, document))
    if len(patients) > 1 and "proband" not in document:
        raise FileError.at(file, f"holds {len(patients):,} phenopackets, where one belongs")
    _, features = patients[0] if patients else ("", [])
    if not features:
        raise FileError.at(file, "has no phenotypic feature that was observed")
    return features


def read_phenopackets(path: StrPath) -> dict[str, list[str]]:
    """The features that were observed in each of many patients.

    Args:
        path: A phenopacket, a family or a cohort in JSON, or a folder of them at any depth.

    Returns:
        The ids of the features that are not excluded, by the phenopacket's id, or else its
        subject's. An id that several files use comes after its file's name.

    Raises:
        FileError: A file is no phenopacket.

    Example:
        >>> import json
        >>> member = {"id": "case", "phenotypicFeatures": [{"type": {"id": "HP:1"}}]}
        >>> with open("cohort.json", "w") as file:
        ...     json.dump({"members": [member]}, file)
        >>> semkin.read_phenopackets("cohort.json")
        {'case': ['HP:1']}
    """
    top = Path(with_home(path))
    files = sorted(top.rglob("[!.]*.json")) if top.is_dir() else [top]
    by_id: dict[str, list[tuple[str, list[str]]]] = {}
    for file in files:
        place = file.relative_to(top).as_posix() if file != top else file.name
        for name, features in _patients(str(file), read_json(file)):
            by_id.setdefault(name or file.stem, []).append((place, features))
    if not by_id:
        raise FileError.at(path, "holds no phenopackets")
    for name, namesakes in by_id.items():
        if len(dict(namesakes)) < len(namesakes):
            raise FileError.at(path, f"two phenopackets of one file have the id {name!r}")
    return {
        name if len(namesakes) == 1 else f"{place}:{name}": features
        for name, namesakes in by_id.items()
        for place, features in namesakes
    }


def _patients(file: str, document: Any) -> Iterator[tuple[str, list[str]]]:
    """The id and the observed features of each phenopacket, a proband's first."""
    try:
        if isinstance(document, list):
            packets = document
        elif "proband" in document:
            packets = [document["proband"], *document.get("relatives", ())]
        else:
            packets = document.get("members", [document])
        for packet in packets:
            if packet.keys().isdisjoint(_SIGNS):
                raise FileError.at(file, "is not a phenopacket: it has no 'phenotypicFeatures'")
            features = next(filter(None, map(packet.get, _FEATURES)), ())
            observed = (
                feature["type"]["id"].strip()
                for feature in features
                # Version 1 says negated.
                if feature.get("excluded", feature.get("negated")) not in (True, "true")
            )
            name = packet.get("id") or (packet.get("subject") or {}).get("id") or ""
            yield str(name), list(dict.fromkeys(observed))
    except (KeyError, TypeError, AttributeError):
        problem = "is not a phenopacket whose features each have a 'type' with an 'id'"
        raise FileError.at(file, problem) from None
