"""Reading a language's words from a tab file of the Open Multilingual Wordnet.

A row such as `02084071-n<TAB>spa:lemma<TAB>perro` gives a word to a synset of WordNet 3.0, which it
names by its offset and part of speech.
"""

import csv
import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePath

from semkin.errors import FileError, quoted
from semkin.formats.files import StrPath, display_name, read_text
from semkin.taxonomy.lexicon.language_codes import is_english
from semkin.taxonomy.source import Senses

# The groups are offset, part of speech, language, kind of row, more of that cell, and the rest.
_ROW = re.compile(r"\s*(\d{8})-([a-z])\s*\t\s*(?:([\w-]+):)?(\w+)([^\t]*)\t(.*)", re.I)
_SEPARATOR = re.compile(r'^[ "]*\d{8}-[a-z][ "]*([\t,;|])', re.I | re.M)
_GAPS = ("GAP!", "PSEUDOGAP!")
# Chinese and Japanese lemmas mark where an ending starts, which running text does not.
_MORPHEME_MARK = re.compile(r"(?<=[^\x00-\x7f])\+(?=[^\x00-\x7f])")


@dataclass
class ExternalLexicon:
    """Words for the concepts of another wordnet. `senses.concepts` are positions in `keys`."""

    title: str
    language: str
    keys: list[str] = field(default_factory=list)
    """Interlingual ids such as `i46360`, or WordNet 3.0 ids such as `n02084071`."""
    senses: Senses = field(default_factory=Senses)
    notes: list[str] = field(default_factory=list)


def clean_lemma(lemma: str) -> str:
    """The word as people write it, or nothing if it only marks that the language has none."""
    word = " ".join(lemma.replace("_", " ").split())
    if word in _GAPS:
        return ""
    # Some projects flag an inexact translation with a leading "!" or "!?".
    word = word.lstrip("!?") or word
    return _MORPHEME_MARK.sub("", word) if "+" in word else word


def stem_of(lemma: str) -> str:
    """The word before a marked ending, which is also used alone; or nothing."""
    stem, *endings = _MORPHEME_MARK.split(lemma)
    return clean_lemma(stem) if endings else ""


def _tabbed_lines(path: StrPath) -> list[str]:
    """The lines with tabs between bare cells, also after a spreadsheet has saved them."""
    text = read_text(path)
    if not (first_row := _SEPARATOR.search(text)):
        problem = "is neither WN-LMF nor a file of rows such as '02084071-n<TAB>lemma<TAB>perro'"
        raise FileError.at(display_name(path), problem)
    separator = first_row[1]

    def tabbed(line: str) -> str:
        if '"' in line:
            # Line by line, since the published files do not quote, and leave some quotes open.
            with suppress(csv.Error):
                return "\t".join(next(csv.reader([line], delimiter=separator, strict=True)))
        return line.replace(separator, "\t")

    return list(map(tabbed, text.split("\n")))


def read_omw(path: StrPath) -> list[ExternalLexicon]:
    """One entry for each language that the file has lemmas in."""
    file = display_name(path)
    lines = _tabbed_lines(path)
    title = PurePath(file).name
    language = ""
    # By language, each (word, synset) once and in order.
    senses_of: dict[str, dict[tuple[str, str], None]] = defaultdict(dict)
    skipped: Counter[str] = Counter()
    for number, line in enumerate(lines, 1):
        if row := _ROW.match(line):
            offset, pos, prefix, kind, detail, rest = row.groups()
            lemma = rest.partition("\t")[0]
            if not (prefix or language):
                problem = "no language is named here or in a first line '# title<TAB>code'"
                raise FileError.at(file, problem, number)
            if kind.lower() != "lemma" or detail.strip():
                skipped["rows that are not lemmas"] += 1
            elif pos.lower() not in "nvars":
                skipped["rows of synsets that WordNet lacks"] += 1
            elif number == len(lines) and not rest.strip():
                raise FileError.at(file, "the file ends in a row with no lemma", number)
            elif word := clean_lemma(lemma):
                synset = pos.lower().replace("s", "a") + offset  # A satellite is an adjective.
                for form in filter(None, (word, stem_of(lemma))):
                    senses_of[prefix or language][form, synset] = None
            else:
                skipped["rows that mark a gap"] += 1
        elif line.lstrip().startswith("#"):
            name, *cells = (cell.strip() for cell in line.lstrip("# ").split("\t"))
            if cells and cells[0] and not language:
                title = name
                language = cells[0]
        elif line.strip() and not (senses_of or line.lstrip()[0].isdecimal()):
            skipped["lines of title"] += 1
        elif line.strip():
            problem = f"expected offset-pos, type and lemma between tabs, not {quoted([line])}"
            raise FileError.at(file, problem, number)
    if not senses_of:
        raise FileError.at(file, "holds no lemmas")
    # Beside another language, English rows are only translations, and WordNet has its own words.
    if not all(map(is_english, senses_of)):
        for code in list(filter(is_english, senses_of)):
            skipped["rows in English"] += len(senses_of.pop(code))
    notes = [f"{title}: {what}, skipped ({count:,})" for what, count in sorted(skipped.items())]
    if lines[-1].strip():
        notes.append(f"{title}: line {len(lines)} has no line end, so the file may be cut short")
    lexicons = []
    for code in sorted(senses_of, key=lambda code: (code != language, code)):
        words, keys = map(list, zip(*senses_of[code], strict=True))
        senses = Senses(words, list(range(len(keys))))
        lexicons.append(ExternalLexicon(title, code, keys, senses))
    lexicons[0].notes = notes
    return lexicons
