"""Reading a table whose hierarchy is held in a column of codes, such as `A01.236` or `1111`.

`code_schemes.py` finds each code's parent. Mostly a code is its concept's id. A *tree number*, as
in MeSH, only names a place in the tree, and one concept may have several.

A *stray* is a code with no parent among the codes, though it looks like those that have one. An
*implied* parent has no row, and is a start that several codes share: `A01` for `A01.1` and `A01.2`.
A *stem* here is a code without what only pads it: `1` for `1.0`.
"""

import re
from collections.abc import Iterator

from semkin.errors import FileError, LimitError, quoted
from semkin.formats.classifications import code_schemes, headings
from semkin.formats.classifications.classification import ASIDES, Classification, two_labels
from semkin.formats.notes import tally, warned
from semkin.formats.tables.header import mostly, name_key
from semkin.formats.tables.table import Table
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.taxonomy.source import Source

MAX_CODE_CHARACTERS = 1000
TREE_NUMBER_NAMES = ("tree_number", "tree_numbers", "tree_number_list", "tree_code", "mn")
_TREE_NUMBER = re.compile(r"[A-Z]\d\d(?:\.\d{3})*")
_CODE_IN_A_LIST = re.compile(r"[^\s|;,'\"\[\]]+")
# In a tree, at least one code in so many has its parent among the codes.
_CODES_FOR_A_NESTED_ONE = 3


def evident_column(table: Table) -> int | None:
    """The column that surely holds the hierarchy, or None.

    It is named as one of tree numbers, or its codes extend one another at a separator, as `1.2`
    does `1`. That seldom happens by chance.
    """
    if (named := headings.named_column(table, TREE_NUMBER_NAMES, ())) is not None:
        return named
    for column in _code_columns(table):
        # Take off a closing point, and the marks of a cell such as `="01"`.
        cells = {code.strip('=".') for code in table.column(column)}
        # A code that heads a group counts as its stem, as `1` for `1.0`. A column of prices has its
        # 1.0 and 1.5 too, so the column must be named as ids, unless there is no header.
        may_have_stems = table.header is None or headings.is_id_heading(table.names[column])
        stems = code_schemes.heading_stems(cells) if may_have_stems else {}
        codes = {stems.get(code, code) for code in cells}
        # Count the codes of which a start, up to a separator, is a code too.
        nested = sum(not codes.isdisjoint(code_schemes.by_separators(code)) for code in codes)
        is_tree = _CODES_FOR_A_NESTED_ONE * nested >= len(codes)
        if is_tree and headings.label_column(table, [column]) is not None:
            return column
    return None


def possible_column(table: Table) -> int | None:
    """A column that would make a sound tree if it were read as codes, to suggest to the user.

    Serial numbers are passed over, though 1, 11 and 12 seem to nest.
    """
    for column in _code_columns(table):
        codes = list(dict.fromkeys(filter(None, table.column(column))))
        is_called_code = "code" in name_key(table.names[column])
        # `[7, 12]` for `t7` and `t12`. It is empty unless all are one prefix and a plain number.
        numbers = code_schemes.serial_numbers(codes)
        # Codes list each branch in turn, as in 1, 11, 2. Ids count up, or have no order.
        are_ids = numbers and not is_called_code and (codes != sorted(codes) or _rises(numbers))
        if are_ids or code_schemes.are_serial(codes):
            continue
        nesting = code_schemes.nesting(codes)
        is_tree = _CODES_FOR_A_NESTED_ONE * len(nesting.parents) >= len(codes)
        if is_tree and len(nesting.strays) <= len(codes) / 10:
            return column
        # A list of leaves alone has no parents' rows, but its codes imply them.
        if is_called_code and not numbers and 2 * len(nesting.implied_parents(codes)) > len(codes):
            return column
    return None


def _rises(numbers: list[int]) -> bool:
    return numbers == sorted(numbers)


def _code_columns(table: Table) -> Iterator[int]:
    """The columns whose cells look like codes, and are mostly distinct."""
    for column in table.holding(headings.is_code):
        cells = table.column(column)
        if max(map(len, cells)) <= MAX_CODE_CHARACTERS and 2 * len(set(cells)) > len(cells):
            yield column


def read_codes(table: Table, column: int) -> Source:
    """The taxonomy of a table that has a row for each code in `column`."""
    classification = Classification(table.source, table.notes)
    label = headings.label_column(table, [column])
    cells = _bare_codes(table.column(column))
    labels = headings.cells_of(table, label)
    definitions = headings.definitions(table, [label])
    is_named_so = name_key(table.names[column]) in map(name_key, TREE_NUMBER_NAMES)
    dotted = (cell for cell in cells if "." in cell)
    are_tree_numbers = is_named_so or (label is not None and mostly(_is_tree_number, dotted))
    # The id of each row's concept.
    if are_tree_numbers:
        ids = _ids_beside_tree_numbers(table, column, labels)
    else:
        ids = [cell.rstrip(".") for cell in cells]
    concept_of_code: dict[str, str] = {}
    skipped = []
    previous = ""
    for line, cell, concept, text, definition in zip(
        table.lines, cells, ids, labels, definitions, strict=True
    ):
        if len(cell) > MAX_CODE_CHARACTERS:
            problem = f"a code has more than {MAX_CODE_CHARACTERS:,} characters, the limit"
            raise LimitError(f"{table.source}, line {line}: {problem}")
        # Skip the notes and repeated headers that stand among the rows. A note starts as a comment
        # does, or has a space where its code should be, and no label.
        is_note = cell.startswith(ASIDES) or (" " in cell and not text and label is not None)
        if not cell.strip(".") or is_note or cell == table.names[column]:
            skipped.append(cell or text)
            continue
        concept = concept or cell  # A tree number with no id or label beside it is its own id.
        if concept != previous:  # A code on consecutive rows is not taken for two merged ones.
            _refuse_merged_numbers(classification, concept, text, line)
        previous = concept
        classification.add(concept, text, line)
        classification.definitions[concept] = classification.definitions.get(concept) or definition
        if are_tree_numbers:
            # A cell may list several. Each also serves as another id of the concept.
            for code in _CODE_IN_A_LIST.findall(cell):
                concept_of_code[code] = concept
                classification.alias(code, concept, line)
        else:
            concept_of_code[concept] = concept
    if not concept_of_code:
        raise FileError.at(table.source, "holds no concepts")

    _link_codes(classification, concept_of_code, table.names[column])
    what = f"{table.source}: rows with no code, skipped"
    classification.notes += map(warned, tally(what, list(filter(None, skipped))))
    source = classification.source()
    if are_tree_numbers:
        # One concept may stand above another in one place, and below it in a second. So a cycle is
        # no error, and is to be broken.
        source.cycles = "break"
    return source


def _bare_codes(cells: list[str]) -> list[str]:
    """The codes without what an export has put around them."""
    if all(cell.endswith(".0") for cell in cells if cell):  # As pandas writes whole numbers.
        cells = [cell.removesuffix(".0") for cell in cells]
    # Some publishers write `="01"`, so that a spreadsheet keeps the zeros.
    return [cell[2:-1] if cell.startswith('="') else cell for cell in cells]


def _refuse_merged_numbers(
    classification: Classification, code: str, label: str, line: int
) -> None:
    """Refuse a number that has two labels: a spreadsheet makes one number of 1.1 and 1.10."""
    known = classification.label(code)
    if known and label and code.replace(".", "").isdecimal() and word_key(known) != word_key(label):
        problem = f"{two_labels(code, known, label)}; has a spreadsheet dropped its zeros?"
        raise FileError.at(classification.file, problem, line)


def _link_codes(
    classification: Classification, concept_of_code: dict[str, str], heading: str
) -> None:
    """Link each code's concept to its parent's, and add the parents that have no row.

    `concept_of_code` has the concept of each code, and `heading` is the name of their column.
    """
    file = classification.file
    codes = list(concept_of_code)
    if (damaged := code_schemes.with_lost_zero(codes)) is not None:
        problem = (
            f"leading zeros were lost in {quoted([heading])}, as in a spreadsheet that reads the "
            f"column as numbers: {damaged!r} seems to be '0{damaged}'; export the codes as text"
        )
        raise FileError.at(file, problem)
    nesting = code_schemes.nesting(codes)
    # A list of leaves has few parents' rows, and a whole classification has nearly all. In the
    # first, any code with no parent may get an implied one, and in the second only a stray may.
    is_leaf_list = 4 * len(nesting.parents) < len(codes)
    roots = [code for code in codes if code not in nesting.parents]
    implied = nesting.implied_parents(roots if is_leaf_list else nesting.strays)
    if not (nesting.parents or implied):
        raise FileError.at(file, f"no code in {quoted([heading])} starts as another does")
    rowless = set(implied.values()) - concept_of_code.keys()
    for code in sorted(rowless):
        classification.add(code, "")
    # A parent with no row is not in `concept_of_code`, and its code is its id.
    for code, parent in (implied | nesting.parents).items():
        classification.link(concept_of_code.get(code, code), concept_of_code.get(parent, parent))

    classification.notes.append(f"{file}: the codes in {heading!r} nest {nesting.rule}")
    classification.notes += tally("parents with no row, implied by the codes", rowless)
    if code_schemes.are_serial(codes) and "code" not in name_key(heading):
        classification.notes.append(
            warned(f"{file}: {heading!r} looks like serial numbers, not codes")
        )
    if not is_leaf_list:
        what = f"{file}: codes that fit nowhere, kept as roots or under implied parents"
        classification.notes += map(warned, tally(what, nesting.strays))
        what = f"{file}: the levels disagree; codes that stand higher than others of their form"
        classification.notes += map(warned, tally(what, nesting.too_shallow()))


def _is_tree_number(cell: str) -> bool:
    return bool(_TREE_NUMBER.fullmatch(cell))


def _ids_beside_tree_numbers(table: Table, column: int, labels: list[str]) -> list[str]:
    """The cells of the first other column that is named as ids, or else the labels."""
    for other, name in enumerate(table.names):
        if other != column and headings.is_id_heading(name):
            return table.column(other)
    return labels
