"""Reading the Gene Ontology's annotation files: GAF 2, GPAD 1 and GPAD 2.

Each has a line of tab-separated cells for each annotation of a gene, and comments after `!`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from semkin.errors import FileError, InputError
from semkin.formats.annotations.rows import Row
from semkin.formats.files import StrPath, display_name, plain_suffix, read_text

# The fewest cells in a row. Each format has two more, which are optional: editors strip their tabs.
_GAF_COLUMNS = 15
_GPAD_COLUMNS = 10
_GAF_ITEMS = {"id": 1, "2": 1, "symbol": 2, "3": 2}
"""The position of the items' column, by the name or number that the user may give."""
_DATABASE_AND_ID = re.compile(r"\n([^!\t\n]*)\t([^\t\n]+)")
_VERSION = re.compile(r'^"?!\s*(gaf|gpad?)-version:', re.M)
_STATED_EVIDENCE = re.compile(r"go_evidence=(\w+)")


def gene_rows(path: StrPath, columns: Sequence[str]) -> Iterator[Row]:
    """The file's rows. `columns` may say that a GAF's items are its `symbol`, and not its `id`."""
    text = read_text(path)
    version = _VERSION.search(text)
    is_gaf = version[1] == "gaf" if version else plain_suffix(path) not in (".gpad", ".gpa")
    item = _GAF_ITEMS.get(columns[0].lower() if columns else "id")
    if item is None or not (is_gaf or item == _GAF_ITEMS["id"]):
        choice = "a GAF file's items are its id or its symbol" if is_gaf else "GPAD has only ids"
        raise InputError(f"{choice}, not {columns[0]!r}")
    # An id is unique only within its database.
    database_counts = Counter(name for _, name in set(_DATABASE_AND_ID.findall("\n" + text)))
    kind = "GAF" if is_gaf else "GPAD"
    least = _GAF_COLUMNS if is_gaf else _GPAD_COLUMNS
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(("!", '"!')) or not line.strip():
            continue
        cells = line.split("\t", least - 1)
        if len(cells) < least:
            problem = (
                f"a {kind} row has {least} to {least + 2} tab-separated cells, not {len(cells)}"
            )
            raise FileError.at(display_name(path), problem, number)
        database = cells[0]
        name = cells[item].strip()
        qualifier = cells[3 if is_gaf else 2]
        if not is_gaf and ":" in database:  # GPAD 2 has the whole id, and then any NOT.
            name = database.strip()
            database = database.partition(":")[0]
            qualifier = cells[1].strip()
        elif item == _GAF_ITEMS["id"] and database_counts[name] > 1:
            name = f"{database}:{name}"
        # A `Row` is: line, item, concept, item's name, database, qualifier, frequency, aspect and
        # evidence. What a format lacks is empty.
        if is_gaf:
            symbol = cells[2]
            term = cells[4].strip()
            evidence = cells[6]
            aspect = cells[8]
            yield number, name, term, symbol, database, qualifier, "", aspect, evidence
        else:
            term = cells[3].strip()
            # An id in the Evidence Ontology. A later cell may add the short code, such as IEA.
            evidence = cells[5]
            if stated := _STATED_EVIDENCE.search(cells[-1]):
                evidence += f"|{stated[1]}"
            yield number, name, term, "", database, qualifier, "", "", evidence
