"""Parsing RDF with rdflib, without its store and without opening anything that a file names."""

import logging
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from semkin.errors import FileError, SemkinError, quoted
from semkin.formats.files import StrPath, display_name, read_bytes, read_text
from semkin.formats.json_files import read_json
from semkin.formats.xml_parser import root_element

# Relative IRIs would otherwise take in the file's path, and ids would change when it moves.
BASE = "file:///semkin-base/"

Triples = defaultdict[str, list[tuple[Any, Any]]]
"""Subjects and objects, by predicate."""


def parse_rdf(rdflib: Any, path: StrPath, syntax: str) -> tuple[Triples, dict[str, str]]:
    """The file's statements, and the prefix that it gives to each namespace."""
    statements: Triples = defaultdict(list)
    prefixes: dict[str, str] = {}

    class Collector(rdflib.store.Store):  # type: ignore[misc]
        """Takes the place of rdflib's store, whose three indexes would go unused."""

        context_aware = graph_aware = True

        def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
            subject, predicate, value = triple
            statements[str(predicate)].append((subject, value))

        def bind(self, prefix: str, namespace: Any, override: bool = True) -> None:
            prefixes.setdefault(str(namespace), prefix or "")

        def add_graph(self, graph: Any) -> None:
            pass

        def remove_graph(self, graph: Any) -> None:
            pass

    file = display_name(path)
    content: dict[str, Any]
    if syntax == "json-ld":
        document = read_json(path)
        _refuse_remote_contexts(file, document)
        content = {"source": rdflib.parser.PythonInputSource(document)}
    elif syntax == "xml":
        root_element(path)  # Refuses external entities, which rdflib would skip in silence.
        content = {"data": read_bytes(path)}
    else:
        content = {"data": read_text(path)}
    try:
        with _quiet_rdflib():
            graph = rdflib.Graph(Collector(), bind_namespaces="none")
            graph.parse(format=syntax, publicID=BASE, **content)
    except (SemkinError, MemoryError):
        raise
    except Exception as error:  # On bad input rdflib raises anything from IndexError up.
        problem, line = _fault(error, content.get("data"))
        raise FileError.at(file, f"malformed or truncated RDF: {problem}", line) from error
    return statements, prefixes


def _fault(error: Exception, data: object) -> tuple[str, int | None]:
    """What went wrong and in which line, which each of rdflib's parsers tells in its own way."""
    if isinstance(error, RecursionError):
        return "it is nested too deeply", None
    if hasattr(error, "getLineNumber"):
        return str(error).rpartition(": ")[2], error.getLineNumber()
    message = " ".join(str(error).split())
    if match := re.match(r"at line (\d+) of <.*?>: Bad syntax \((.*?)\) at \^", message):
        return match[2][:200], int(match[1])
    if match := re.match(r"\S*:(\d+):\d+: (.*)", message):
        return match[2][:200], int(match[1])
    if isinstance(error, IndexError | AssertionError) and isinstance(data, str):
        return "a statement never ends", data.rstrip().count("\n") + 1
    return message[:200], None


@contextmanager
def _quiet_rdflib() -> Iterator[None]:
    """Keep rdflib from logging a traceback for each ill-typed literal, such as an unused date."""
    logger = logging.getLogger("rdflib.term")

    def silence(record: logging.LogRecord) -> bool:
        return False

    logger.addFilter(silence)
    try:
        # Its parser of N-Quads calls what it has itself deprecated.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            yield
    finally:
        logger.removeFilter(silence)


def _refuse_remote_contexts(file: str, document: Any) -> None:
    """Refuse JSON-LD whose context is an address, which rdflib would fetch."""
    pending = [(document, False)]
    while pending:
        value, is_context = pending.pop()
        if isinstance(value, dict):
            pending += [(inner, key in ("@context", "@import")) for key, inner in value.items()]
        elif isinstance(value, list):
            pending += [(inner, is_context) for inner in value]
        elif is_context and isinstance(value, str):
            problem = f"its context is in {quoted([value])}, which is never opened; paste it in"
            raise FileError.at(file, problem)
