"""Which format a taxonomy's file is in. Its first lines decide, and its suffix where they cannot.

Among the formats' names, `wndb` is WordNet's database, `lmf` a wordnet in XML (WN-LMF), `omw` a tab
file of the Open Multilingual Wordnet, and `rf2` a release of SNOMED CT.
"""

import re
from pathlib import Path

from semkin.errors import FileError
from semkin.formats.files import StrPath, is_parquet_folder, plain_suffix, read_head, reporting
from semkin.formats.xml_parser import root_element

RDF_SYNTAXES = {
    "rdf/xml": "xml",
    "turtle": "turtle",
    "json-ld": "json-ld",
    "nquads": "nquads",
    "trig": "trig",
}
"""rdflib's name for each format of RDF."""

_SUFFIXES = {
    ".obo": "obo", ".json": "json", ".jsonl": "json", ".ndjson": "json", ".jsonld": "json-ld",
    ".ttl": "turtle", ".nt": "turtle", ".n3": "turtle", ".nq": "nquads", ".trig": "trig",
    ".yaml": "yaml", ".yml": "yaml",
    ".xml": "xml", ".rdf": "xml", ".owl": "xml",
}  # fmt: skip
# What shows each format in a file's first lines. The first that is found wins.
_SIGNS = {
    "xml": r"\A\s*<(?:[?!]|[\w:.-]+(?:\s+[\w:.-]+\s*=|>\s*<))",
    "obo": r"\A\s*format-version:|^[ \t]*\[(?:Term|Typedef)\][ \t\r]*(?:!|$)",
    "obographs": r'\A\s*\{\s*"graphs"\s*:',
    "phenopacket": r'\A\s*\{.*"phenotypicFeatures"\s*:',
    "json-ld": r'\A\s*[\[{].*"@(?:context|id|graph)"\s*:',
    "json": r'\A\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:',
    "yaml": r"\A%YAML|\A(?:---\s*\n)?- \w+: [^\n]+\n  \w+:",
    "nquads": r"\A\s*<\S+> <\S+> (?:<\S+>|\"[^\n]*\"\S*) <\S+> ?\.",
    "turtle": r"^[ \t]*(?:@prefix|@base|PREFIX|BASE)\s[^\n<]*<|\A\s*<\S+>\s+<\S+>\s+[<\"_]",
    "omw": r'(?i)^[ "]*\d{8}-[a-z][ "]*[\t,;|][ "]*(?:[\w-]+:)?(?:lemma|def)[ "]*[\t,;|]',
    "wndb/part": r"\A  1 This software and database|^\d{8} \d\d [nvars] [\da-f]{2} \S+ [\da-f] ",
    "ic": r"\Awnver::",
    "annotations": r"\A!(?:gaf|gpad?)-version|^#?database_?id\tdisease_?name\t|^#DatabaseID\t",
    "owl": r"\A\s*(?:Prefix|Ontology)(?:\(|: +[\w:]* *<)",
}
_GO_SUFFIXES = (".gaf", ".gpad", ".gpa")
_XML_ROOTS = {"LexicalResource": "lmf", "RDF": "rdf/xml", "Ontology": "owl"}
# Formats that are recognised only to tell the user where they belong.
_REFUSALS = {
    "annotations": "holds annotations; give it with `annotations=`",
    "phenopacket": "holds a patient's features; give it as a set, or with `annotations=`",
    "ic": "holds information content; give it to a measure as `ic=`",
    "owl": "is OWL in a syntax other than RDF; save it as RDF/XML or Turtle",
    "wndb/part": "is one file of a WordNet database; give its folder",
}


def detect_format(path: StrPath) -> str:
    """One of wndb, rf2, lmf, omw, obo, obographs, json, yaml, table and `RDF_SYNTAXES`."""
    if kind := _kind_of_folder(Path(path)):
        return kind
    head = _head(path)
    suffix = plain_suffix(path)
    if suffix in (".tar", ".tgz"):
        raise FileError.at(path, "is a tar archive; unpack it, and give the file or folder inside")
    # A CSV file's cells may look like any format, so it is tested only for `omw`, which is a table.
    names = ["omw"] if suffix == ".csv" else _SIGNS
    signs = (name for name in names if re.search(_SIGNS[name], head, re.M | re.S))
    kind = next(signs, _SUFFIXES.get(suffix, "table"))
    if kind == "turtle" and suffix in (".nq", ".trig"):  # These start as Turtle may.
        kind = _SUFFIXES[suffix]
    if kind == "xml":
        root = root_element(path)
        if root not in _XML_ROOTS:
            raise FileError.at(path, f"is neither WN-LMF nor RDF: its root element is <{root}>")
        kind = _XML_ROOTS[root]
    if kind in _REFUSALS:
        raise FileError.at(path, _REFUSALS[kind])
    return kind


def is_gaf_or_gpad(path: StrPath) -> bool:
    return _head(path).lstrip('" \r\n').startswith("!") or plain_suffix(path) in _GO_SUFFIXES


def _kind_of_folder(path: Path) -> str:
    """wndb for WordNet's database, rf2 for SNOMED CT, table for Parquet; nothing for a file."""
    if path.suffix.lower() != ".zip" and not path.is_dir():
        return ""
    import zipfile

    from semkin.formats.classifications.snapshots import is_release_file, release_files

    if zipfile.is_zipfile(path):
        with reporting(path), zipfile.ZipFile(path) as archive:
            names = [name.rpartition("/")[2] for name in archive.namelist()]
        if "data.noun" in names:
            return "wndb"
        return "rf2" if any(map(is_release_file, names)) else ""
    if not path.is_dir():
        return ""
    if is_parquet_folder(path):
        return "table"
    with reporting(path):
        is_release = not (path / "data.noun").is_file() and any(release_files(path))
    return "rf2" if is_release else "wndb"


def _head(path: StrPath) -> str:
    if path == "-" or (Path(path).exists() and not Path(path).is_file()):
        raise FileError.at(path, "must be a regular file, since it is read more than once")
    return read_head(path)
