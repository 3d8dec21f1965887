"""Parsing WN-LMF 1.0 to 1.4, the Global WordNet Association's XML format, in one pass.

A file holds *lexicons*, which in this format are whole wordnets. A lexicon has *entries*, which are
words, and synsets, and each of its senses joins an entry to a synset. An *extension* is a lexicon
that adds to another, whose elements it calls *external*. `pos` is a part of speech.
`lmf_graph.py` makes a taxonomy of the result.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from xml.parsers.expat import ParserCreate

from semkin.errors import FileError
from semkin.formats.files import StrPath, display_name
from semkin.formats.xml_parser import parse_xml

_Attributes = dict[str, str]
_MAX_NUMBER = 2**31 - 1
"""A sense's summed counts stop here, so that they fit 32 bits."""


@dataclass(slots=True)
class Entry:
    lemma: str = ""
    """Empty where an extension adds to an entry of the lexicon that it extends."""
    pos: str = ""


@dataclass(slots=True)
class Sense:
    id: str
    entry: str
    synset: str
    rank: int
    """Its number among the entry's senses, from 1: as stated, or else by its place in the file."""
    file: str
    line: int
    key: str
    """Its `dc:identifier`, which may be a WordNet sense key."""
    count: int = 0
    """Its tag count: the sum of its `<Count>` elements."""


@dataclass(slots=True)
class Synset:
    ili: str
    """Its id in the interlingual index, which links wordnets' synsets, or empty if it has none."""
    pos: str
    members: str
    """The ids of its senses or entries in order, between spaces."""
    name: str
    """Its `dc:identifier`, which may be a name such as `dog.n.01`."""
    lexname: str
    """Its lexicographer file, such as `noun.animal`."""
    definition: str = ""
    examples: list[str] = field(default_factory=list)


@dataclass
class Lexicon:
    file: str
    id: str
    title: str
    language: str
    extends: str = ""
    """The id of the lexicon that this one adds to, if it is an extension."""
    requires: bool = False
    """Whether it borrows its structure from another lexicon."""
    entries: dict[str, Entry] = field(default_factory=dict)
    forms: list[tuple[str, str]] = field(default_factory=list)
    """As (entry, inflected form)."""
    senses: list[Sense] = field(default_factory=list)
    synsets: dict[str, Synset] = field(default_factory=dict)
    relations: list[tuple[str, str, str]] = field(default_factory=list)
    """As (synset or sense, type, synset or sense)."""


def read_lmf(path: StrPath) -> list[Lexicon]:
    reader = _Reader(display_name(path))
    parse_xml(path, reader.parser)
    if not reader.lexicons:
        raise FileError.at(reader.file, "holds no Lexicon")
    return reader.lexicons


class _Reader:
    """Builds `lexicons` as `parser` meets each start tag, with a method for each element.

    End tags and text are ignored, except inside the elements whose methods call `take_text`.
    """

    def __init__(self, file: str) -> None:
        self.file = file
        self.parser = ParserCreate()
        self.lexicons: list[Lexicon] = []
        self.lexicon = Lexicon(file, "", "", "")
        self.entry = ""
        """The id of the entry that is open."""
        self.owner = ""
        """The id of the sense or synset that is open, to which a relation or a text belongs."""
        self.senses_in_entry = 0
        self.handlers: dict[str, Callable[[_Attributes], None]] = {
            "Lexicon": self.start_lexicon,
            "LexiconExtension": self.start_lexicon,
            "Requires": self.start_requires,
            "Extends": self.start_extends,
            "LexicalEntry": self.start_entry,
            "ExternalLexicalEntry": self.start_external_entry,
            "Lemma": self.start_lemma,
            "Form": self.start_form,
            "Sense": self.start_sense,
            "Count": self.start_count,
            "Synset": self.start_synset,
            "ExternalSense": self.start_external,
            "ExternalSynset": self.start_external,
            "SenseRelation": self.start_relation,
            "SynsetRelation": self.start_relation,
            "Definition": self.start_definition,
            "Example": self.start_example,
        }
        self.parser.StartElementHandler = self.start

    def fault(self, problem: str) -> FileError:
        return FileError.at(self.file, problem, self.parser.CurrentLineNumber)

    def start(self, name: str, attributes: _Attributes) -> None:
        if handler := self.handlers.get(name):
            if not self.lexicons and not name.startswith("Lexicon"):
                raise self.fault(f"<{name}> stands outside a Lexicon")
            try:
                handler(attributes)
            except KeyError as error:
                raise self.fault(f"<{name}> lacks the attribute {error}") from None

    def start_lexicon(self, attributes: _Attributes) -> None:
        name = attributes["id"]
        language = attributes["language"]
        title = f"{attributes.get('label', name)} {attributes.get('version', '')}".strip()
        self.lexicon = Lexicon(self.file, name, title, language)
        self.lexicons.append(self.lexicon)
        self.entry = self.owner = ""

    def start_requires(self, attributes: _Attributes) -> None:
        self.lexicon.requires = True

    def start_extends(self, attributes: _Attributes) -> None:
        self.lexicon.extends = attributes.get("ref") or attributes["id"]

    def start_entry(self, attributes: _Attributes) -> None:
        """Open an entry as an external one is opened, and also create it."""
        self.start_external_entry(attributes)
        if self.entry in self.lexicon.entries:
            raise self.fault(f"the entry id {self.entry!r} is used twice")
        self.lexicon.entries[self.entry] = Entry()

    def start_external_entry(self, attributes: _Attributes) -> None:
        """Open an entry without creating it, so that the forms and senses that follow go to it."""
        self.entry = attributes["id"]
        self.owner = ""
        self.senses_in_entry = 0

    def start_lemma(self, attributes: _Attributes) -> None:
        if self.entry not in self.lexicon.entries:
            raise self.fault("<Lemma> stands outside a LexicalEntry")
        entry = self.lexicon.entries[self.entry]
        entry.lemma = attributes["writtenForm"]
        entry.pos = attributes.get("partOfSpeech", "")

    def start_form(self, attributes: _Attributes) -> None:
        self.lexicon.forms.append((self.entry, attributes["writtenForm"]))

    def start_sense(self, attributes: _Attributes) -> None:
        self.owner = attributes["id"]
        self.senses_in_entry += 1
        stated = self.number(attributes["n"]) if "n" in attributes else 0
        line = self.parser.CurrentLineNumber
        key = attributes.get("dc:identifier", "")
        rank = stated or self.senses_in_entry
        sense = Sense(self.owner, self.entry, attributes["synset"], rank, self.file, line, key)
        self.lexicon.senses.append(sense)

    def start_synset(self, attributes: _Attributes) -> None:
        self.entry = ""
        self.owner = attributes["id"]
        ili = attributes.get("ili", "")
        if self.owner in self.lexicon.synsets:
            raise self.fault(f"the synset id {self.owner!r} is used twice")
        pos = attributes.get("partOfSpeech", "")
        members = attributes.get("members", "")
        name = attributes.get("dc:identifier", "")
        lexname = attributes.get("lexfile") or attributes.get("dc:subject", "")
        ili = "" if ili == "in" else ili  # `in` marks a synset that is only proposed for the index.
        self.lexicon.synsets[self.owner] = Synset(ili, pos, members, name, lexname)

    def start_external(self, attributes: _Attributes) -> None:
        """Open an external sense or synset, so that the relations that follow start from it."""
        self.owner = attributes["id"]

    def start_relation(self, attributes: _Attributes) -> None:
        if not self.owner:
            raise self.fault("a relation stands outside a Sense or a Synset")
        self.lexicon.relations.append((self.owner, attributes["relType"], attributes["target"]))

    def start_count(self, attributes: _Attributes) -> None:
        """Add to the open sense's count. That of an external sense is ignored."""
        if self.lexicon.senses and (sense := self.lexicon.senses[-1]).id == self.owner:

            def add(text: str) -> None:
                sense.count = min(sense.count + self.number(text), _MAX_NUMBER)

            self.take_text(add)

    def start_definition(self, attributes: _Attributes) -> None:
        """Keep the open synset's first definition. That of an external synset is ignored."""
        if (synset := self.lexicon.synsets.get(self.owner)) and not synset.definition:
            self.take_text(lambda text: setattr(synset, "definition", text))

    def start_example(self, attributes: _Attributes) -> None:
        if synset := self.lexicon.synsets.get(self.owner):
            self.take_text(synset.examples.append)

    def take_text(self, use: Callable[[str], None]) -> None:
        """Collect the text of the element that has just opened, and give it to `use` at its end."""
        parser = self.parser
        parts: list[str] = []

        def end(name: str) -> None:
            parser.CharacterDataHandler = None
            parser.EndElementHandler = None
            use(" ".join("".join(parts).split()))

        parser.CharacterDataHandler = parts.append
        parser.EndElementHandler = end

    def number(self, text: str) -> int:
        if not (text.isdecimal() and len(text) < 10):
            raise self.fault(f"{text[:80]!r} is not a whole number of up to 9 digits")
        return int(text)
