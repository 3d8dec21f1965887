"""Parsing XML with Expat, safely: no file that it names is opened, and no entity may grow huge."""

import re
from xml.parsers import expat

from semkin.errors import FileError
from semkin.formats.files import StrPath, display_name, read_blocks

# Ontologies use entities to shorten IRIs. Nested ones can fill the memory.
MAX_ENTITY_LENGTH = 2000
_REFERENCE = re.compile(r"&([^#&;]+);")


class _RootFoundError(Exception):
    pass


def parse_xml(path: StrPath, parser: expat.XMLParserType) -> None:
    """Run a parser's handlers on a file. Faults name the line. Expat itself loads no DTD."""
    file = display_name(path)
    # How long each entity is once those inside it are expanded.
    sizes = dict.fromkeys(("amp", "lt", "gt", "quot", "apos"), 1)

    def check_entity(name: str, parameter: bool, value: str | None, *place: str | None) -> None:
        if value is None:
            problem = "stands for another file, and none is ever opened"
        else:
            inner = (sizes.get(ref, MAX_ENTITY_LENGTH) for ref in _REFERENCE.findall(value))
            if sizes.setdefault(name, len(value) + sum(inner)) <= MAX_ENTITY_LENGTH:
                return
            problem = f"may grow past the limit of {MAX_ENTITY_LENGTH:,} characters"
        raise FileError.at(file, f"the entity {name!r} {problem}", parser.CurrentLineNumber)

    parser.EntityDeclHandler = check_entity
    parser.buffer_text = True
    try:
        for block in read_blocks(path):
            parser.Parse(block, False)
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        problem = f"malformed or truncated XML: {expat.ErrorString(error.code)}"
        raise FileError.at(file, problem, error.lineno) from None
    except (LookupError, ValueError) as error:  # An encoding that Expat does not know.
        raise FileError.at(file, f"cannot be read: {error}", parser.CurrentLineNumber) from error


def root_element(path: StrPath) -> str:
    """The name of the outermost element, without its prefix."""

    def stop(name: str, attributes: dict[str, str]) -> None:
        raise _RootFoundError(name.rpartition(":")[2])

    parser = expat.ParserCreate()
    parser.StartElementHandler = stop
    try:
        parse_xml(path, parser)
    except _RootFoundError as found:
        return str(found)
    raise AssertionError("Expat refuses a document with no element")
