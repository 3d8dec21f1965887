"""Reading an ontology in the OBO flat file format, versions 1.0 to 1.4.

A file is a header and then *stanzas*, each some lines `tag: value`. A `[Term]` stanza defines a
*term*, which is OBO's word for a concept, and a `[Typedef]` a relation. A value may end in
*modifiers*, as `{source="x"}`, and in a comment after `!`. Unused tags are skipped. The reader
fills an `Ontology`, which then makes the taxonomy.
"""

import re
from collections.abc import Iterable, Iterator

from semkin.errors import FileError, quoted
from semkin.formats.files import StrPath, display_name, read_text
from semkin.formats.ontologies.ontology import (
    EXACT_SYNONYM,
    LABEL,
    OTHER_SYNONYM,
    Ontology,
    short_id,
)
from semkin.taxonomy.lexicon.language_codes import ENGLISH
from semkin.taxonomy.source import IS_A, Source

# An excerpt may name a few parents that it leaves out. A file cut in half names hundreds.
MAX_MISSING_PARENTS = 20
_RELEASE_TERMS = 1000  # A file with a version and so many terms is a whole release.

_SYNONYM_TAGS = frozenset(
    {"synonym", "exact_synonym", "narrow_synonym", "broad_synonym", "related_synonym"}
)
_LINK_TAGS = ("is_a", "relationship", "intersection_of", "equivalent_to")
_TAGS = _SYNONYM_TAGS | {
    "id", "name", "def", "namespace", "xref", *_LINK_TAGS,
    "alt_id", "is_obsolete", "replaced_by", "consider", "use_term",
    "ontology", "data-version", "default-namespace", "import",
}  # fmt: skip
_STANZA = re.compile(r"\[\s*([^\]\s]+)\s*\]\s*(?:!.*)?")
# A text in quotation marks, and the word after it: a synonym's scope, such as `EXACT`.
_QUOTED = re.compile(r'\s*"([^"\\]*+(?:\\.[^"\\]*+)*+)"\s*(\w*)')
# Up to the first `!` that no backslash escapes.
_BEFORE_COMMENT = re.compile(r"(?:[^!\\]++|\\.)*+")
# Modifiers at the very end. Braces with no `=` in them are part of the value.
_MODIFIERS = re.compile(r'(?<!\\)\{[^{}="]++=(?:[^{}"]++|"(?:[^"\\]++|\\.)*+")*+\}$')
# Up to a comment, where a `!` may stand in the quotes of trailing modifiers.
_WITH_MODIFIERS = re.compile(r'[^!{]*+\{(?:[^{}"!]++|"(?:[^"\\]++|\\.)*+")*+\}(?=\s*(?:!|$))')
# The modifiers of a link that holds only for some of the term's instances, or for none.
_NO_LINK = re.compile(
    r'[{,]\s*(?:gci_(?:filler|relation)\s*=|all_only\s*=\s*"?true'
    r'|(?:c|minC|maxC)ardinality\s*=\s*"?0\b)'
).search
# What may start a comment, modifiers or an escape.
_SPECIAL = re.compile(r"[!{\\]").search
# A misspelt `is_a:` or `relationship:`. It is refused, since to skip it would cut a branch off.
_MISTYPED_LINK = re.compile(r"is[-_ ]?a\b|relationship\s").match
_ESCAPE = re.compile(r"\\(.)")
# An escaped line end, tab or space becomes a space. Any other character stands for itself.
_ESCAPES = {"n": " ", "t": " ", "W": " "}

_Line = tuple[int, str, str]
"""Line number, tag and unparsed value."""


class _MalformedError(Exception):
    """The value of the current line is at fault."""


def read_obo(path: StrPath, relations: Iterable[str] = (IS_A,)) -> Source:
    """Read a file. The links of these `relations` make its hierarchy."""
    file = display_name(path)
    text = read_text(path)
    ontology = Ontology(file)
    header: dict[str, str] = {}
    last_term = ""  # The id of the latest stanza, if that is a term.
    skipped_stanzas = 0
    for kind, start, lines in _stanzas(file, text):
        if kind == "":
            header = {tag: _plain(value) for _, tag, value in lines}
            continue
        ids = {short_id(_plain(value)) for _, tag, value in lines if tag == "id"}
        last_term = ""
        if kind not in ("term", "typedef"):
            skipped_stanzas += 1
        elif len(ids) != 1 or "" in ids:
            raise FileError.at(file, "a stanza needs exactly one id", start)
        elif kind == "term":
            last_term = ids.pop()
            _read_term(ontology, last_term, lines)
        else:
            _read_typedef(ontology, ids.pop(), lines)
    _check_whole(ontology, text, header, last_term)
    name = header.get("ontology", "").removesuffix(".obo")
    version = header.get("data-version", "")
    ontology.title = version if version.startswith(f"{name}/") else f"{name} {version}".strip()
    ontology.default_namespace = header.get("default-namespace", "")
    if skipped_stanzas:
        ontology.notes.append(
            f"stanzas other than terms and relations, skipped ({skipped_stanzas:,})"
        )
    if "import" in header:
        ontology.notes.append("the file imports others, which were not read")
    return ontology.source(relations)


def _stanzas(file: str, text: str) -> Iterator[tuple[str, int, list[_Line]]]:
    """Each stanza's kind, first line number and useful lines. The header's kind is empty."""
    kind = ""
    start = 1
    lines: list[_Line] = []
    for number, line in enumerate(_joined(text), 1):
        tag, colon, value = line.partition(":")
        if tag in _TAGS and colon:  # The usual line. An untidy tag is tried again below.
            lines.append((number, tag, value))
        elif not (line := line.strip()) or line[0] == "!":
            continue
        elif line[0] == "[" and (stanza := _STANZA.fullmatch(line)):
            yield kind, start, lines
            kind = stanza[1].lower()
            start = number
            lines = []
        elif not colon or line[0] == "[":
            raise FileError.at(file, f"expected 'tag: value', not {quoted([line])}", number)
        elif (tag := tag.strip().lower()) in _TAGS:
            lines.append((number, tag, value))
        elif kind == "term" and _MISTYPED_LINK(tag):
            raise FileError.at(
                file, f"expected 'is_a: id' or the like, not {quoted([line])}", number
            )
    yield kind, start, lines


def _joined(text: str) -> list[str]:
    """The lines, with each that ends in a backslash joined to the next.

    An empty line is left in the place of that next one, so that line numbers stay true.
    """
    lines = text.split("\n")
    if "\\\n" not in text:
        return lines
    start = 0
    for number, line in enumerate(lines):
        backslash_count = len(line) - len(line.rstrip("\\"))
        # Two backslashes are one escaped backslash, and a comment line never goes on.
        is_continued = backslash_count % 2 == 1 and line.lstrip()[0] != "!"
        if not is_continued:
            if start < number:
                whole = "".join(part[:-1] for part in lines[start:number]) + line
                lines[start : number + 1] = [whole] + [""] * (number - start)
            start = number + 1
    return lines


def _read_term(ontology: Ontology, term: str, lines: list[_Line]) -> None:
    """Add one term's words, links and other facts to the ontology."""
    ontology.terms.add(term)
    words = ontology.words[ENGLISH]
    for number, tag, value in lines:
        try:
            if tag == "id":
                continue
            if "{" in value and tag in _LINK_TAGS and _NO_LINK(value):
                ontology.conditional.add(term)  # The link is dropped, and a note tells the user.
            elif tag == "is_a":
                ontology.edges.append((term, IS_A, _ids(value, 1)[0]))
            elif tag in _SYNONYM_TAGS:
                word, scope = _quoted(value)
                exact = scope == "EXACT" or tag == "exact_synonym"
                words.append((term, word, EXACT_SYNONYM if exact else OTHER_SYNONYM))
            elif tag == "name":
                words.append((term, _plain(value), LABEL))
            elif tag == "def":
                ontology.definitions.append((term, _quoted(value)[0]))
            elif tag == "alt_id":
                ontology.alternatives.append((term, _ids(value, 1)[0]))
            elif tag == "xref":
                # A description in quotes may follow the id.
                ontology.cross_references.append((term, _plain(value).partition(" ")[0]))
            elif tag == "namespace":
                ontology.namespaces.append((term, _plain(value)))
            elif tag == "relationship":
                relation, parent = _ids(value, 2)
                ontology.edges.append((term, relation, parent))
            elif tag == "intersection_of":
                # An id alone is the *genus*, an is-a parent. Otherwise a relation comes first.
                is_genus = len(_bare(value).partition(" {")[0].split()) < 2
                relation, parent = (IS_A, *_ids(value, 1)) if is_genus else _ids(value, 2)
                ontology.intersections.append((term, relation, parent))
            elif tag == "equivalent_to":
                ontology.equivalents.append((term, _ids(value, 1)[0]))
            elif tag == "replaced_by":
                ontology.replacements[term].add(_ids(value, 1)[0])
            elif tag in ("consider", "use_term"):
                ontology.suggestions[term].add(_plain(value))
            elif tag == "is_obsolete":
                if (flag := _plain(value).lower()) not in ("true", "false"):
                    raise _MalformedError("must be true or false")
                if flag == "true":
                    ontology.obsolete.add(term)
        except _MalformedError as error:
            raise FileError.at(ontology.file, f"{tag} {error}", number) from None


def _read_typedef(ontology: Ontology, relation: str, lines: list[_Line]) -> None:
    """Note the name by which a relation goes, under its id and under each cross-reference.

    An id such as `part_of` is its own name. One such as `BFO:0000050` takes the stanza's `name`.
    """
    values = [(tag, _plain(value)) for _, tag, value in lines]
    name = dict(values).get("name", relation) if ":" in relation else relation
    ontology.relation_names[relation] = name
    for tag, value in values:
        if tag == "xref":
            ontology.relation_names.setdefault(value.partition(" ")[0], name)


def _check_whole(ontology: Ontology, text: str, header: dict[str, str], last_term: str) -> None:
    """Refuse a file that shows signs of being cut short, since the format has no end marker."""
    # A parent is missing if it has one of the file's own prefixes, such as `HP`, but no stanza.
    prefixes = {term.rpartition(":")[0] for term in ontology.terms}
    undefined = ontology.undefined_parents()
    missing = sorted(term for term in undefined if term.rpartition(":")[0] in prefixes)
    if "import" in header:  # The imported files may define them.
        missing = []
    last_line = text[text.rfind("\n") + 1 :].strip()  # Empty if the file ends in a line end.
    is_release = "data-version" in header and len(ontology.terms) >= _RELEASE_TERMS
    sign = ""
    # An excerpt may lack a few parents. A release, or a file that stops in mid-line, must not.
    if len(missing) > (0 if last_line or is_release else MAX_MISSING_PARENTS):
        sign = f"it never defines the parents {quoted(missing, 3)}"
    elif last_line.startswith("is_a:") and _plain(last_line.removeprefix("is_a:")) in undefined:
        sign = "it ends in the id of a parent that it never defines"
    elif last_line and is_release:
        sign = "its last line has no line end"
    elif last_line.startswith("id:") and last_term and ontology.words[ENGLISH]:
        sign = f"it ends right after the id of {last_term}"
    line = text.count("\n") + bool(last_line)
    if sign:
        raise FileError.at(ontology.file, f"the file seems cut short: {sign}", line)
    if last_line:
        ontology.notes.append(f"line {line} has no line end, so the file may be cut short")


def _plain(value: str) -> str:
    """An unquoted value without its comment and trailing modifiers."""
    if not _SPECIAL(value):
        return value.strip()
    return _unescaped(_bare(value))


def _bare(value: str) -> str:
    """As `_plain`, but with any escapes left in."""
    # Cut the comment off. Patterns are needed only where a `!` may be quoted or escaped.
    before_comment = _WITH_MODIFIERS.match(value) if "{" in value else None
    if not before_comment and "\\" in value:
        before_comment = _BEFORE_COMMENT.match(value)
    value = (before_comment[0] if before_comment else value.partition("!")[0]).strip()
    return _MODIFIERS.sub("", value).rstrip() if value.endswith("}") else value


def _ids(value: str, count: int) -> list[str]:
    """The first `count` ids of a value: one, or a relation and an id. An OBO URL becomes its id."""
    parts = _bare(value).partition(" {")[0].split()
    if len(parts) > count:
        # Further words are dropped, unless they look like a broken id (`HP: 1`) or a second one.
        if count == 1 and (parts[0][-1] in ":," or ":" in parts[1]):
            raise _MalformedError(f"takes one id with no spaces, not {quoted([' '.join(parts)])}")
        del parts[count:]
    if len(parts) < count:
        raise _MalformedError("needs an id" if count == 1 else "needs a relation and an id")
    if "\\" in value or "/" in value:
        return [short_id(_unescaped(part)) for part in parts]
    return parts


def _quoted(value: str) -> tuple[str, str]:
    """The text in quotation marks, and the word after it."""
    if match := _QUOTED.match(value):
        return _unescaped(match[1]).strip(), match[2]
    if value.lstrip().startswith('"'):
        raise _MalformedError("has no closing quotation mark")
    raise _MalformedError("needs a text in quotation marks")


def _unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda match: _ESCAPES.get(match[1], match[1]), text)
