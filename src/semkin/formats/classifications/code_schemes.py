"""Finding each code's parent from its spelling: `A01.236` is under `A01`, `311` under `31-33`.

A code's *stem* is the code without what only pads it: `11-1` for `11-1000`. Its parent is the code
with the longest stem that its own starts with. A *scheme* says how one list's codes are cut into
stems: at separators, by characters, or by digits before padding zeros. Codes that are left with no
parent then go under a range, such as `31-33`, or under a *section*, a code of letters alone such as
`XII`. A *start* of a code is any prefix of it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import itemgetter

_SEPARATORS = "./_:-"
_SEPARATOR = re.compile(f"[{_SEPARATORS}]")
_RANGE = re.compile(r"\(?([A-Z]?\d[\dA-Z]*) ?[-–] ?([A-Z]?\d[\dA-Z]*)\)?")
_CHECK_DIGIT = re.compile(r"\d{6,}-\d")
_PLACEHOLDER = re.compile(r"(?:[.-][xX]+|[xX]{2,})+$")
_POINT_ZERO = re.compile(r"(?:\.0+)+$")
_LAST_CHARACTER = "\U0010ffff"
_LONG_CODE_DIGITS = 6
_FEWEST_SERIAL_NUMBERS = 10


@dataclass(frozen=True)
class _Scheme:
    """How the codes of one list nest."""

    rule: str
    """In words, for a note."""
    above: Callable[[str], Iterable[str]]
    """The stems that may stand above one, the nearest first."""
    stems: dict[str, str] = field(default_factory=dict)
    """The stem of each code that is not its own stem."""
    is_padded: bool = False

    def stem(self, code: str) -> str:
        return self.stems.get(code, code)


@dataclass(frozen=True)
class Nesting:
    """The tree that a list of codes makes."""

    parents: dict[str, str]
    """The parent of each code that has one among the codes."""
    strays: list[str]
    """The codes with no parent that look like codes with one."""
    _scheme: _Scheme

    @property
    def rule(self) -> str:
        return self._scheme.rule

    def implied_parents(self, codes: Collection[str]) -> dict[str, str]:
        """Parents for a list that may lack them. A start at which codes branch becomes a parent.

        For `A01.1` and `A01.2`, the parent of both is `A01`.
        """
        lineages = []  # Each code, and then its ever shorter starts
        for code in dict.fromkeys(codes):
            stems = self._scheme.above(self._scheme.stem(code))
            starts = dict.fromkeys(stem.rstrip(_SEPARATORS) for stem in stems)
            lineages.append([code, *(start for start in starts if start and start != code)])
        branches = defaultdict(set)  # For each start, the starts and codes directly below it
        for lineage in lineages:
            for lower, upper in pairwise(lineage):
                branches[upper].add(lower)
        parents: dict[str, str] = {}
        for code, *above in lineages:
            forks = [
                start
                for start in above
                if len(branches[start]) > 1 and self._may_be_a_code(start, code)
            ]
            parents.update(pairwise([code, *forks]))
        return parents

    def _may_be_a_code(self, start: str, code: str) -> bool:
        """Whether a start of `code` could be its parent's code.

        One that ends at a separator always could. A single character could not, nor could the
        `11.0` of `11.01` and `11.02`.
        """
        if code[len(start) : len(start) + 1] in _SEPARATORS:
            return True
        return len(start) > 1 and not (self._scheme.is_padded and start.endswith(".0"))

    def too_shallow(self) -> list[str]:
        """Padded codes with fewer ancestors than most codes whose stems are as long."""
        if not self._scheme.is_padded:
            return []
        depths: dict[str, int] = {}
        by_length = defaultdict(list)
        # Shorter stems come first, so that a parent has its depth before its children need it.
        for code in sorted(self.parents, key=lambda code: len(self._scheme.stem(code))):
            depths[code] = depths.get(self.parents[code], 0) + 1
            by_length[len(self._scheme.stem(code))].append(code)
        shallow = []
        for codes in by_length.values():
            ((usual, _),) = Counter(map(depths.__getitem__, codes)).most_common(1)
            shallow += [code for code in codes if depths[code] < usual]
        return shallow


def nesting(codes: Sequence[str]) -> Nesting:
    """The tree of `codes`, which are in the file's order: a section stands before its codes."""
    ranges = _ranges(codes)
    plain = [code for code in codes if code not in ranges]
    # Sections have no say in the scheme, unless there is nothing else.
    scheme = _scheme([code for code in plain if not code.isalpha()] or plain)
    code_of = {scheme.stem(code): code for code in plain}
    parents = {}
    for code in plain:
        above = (code_of[stem] for stem in scheme.above(scheme.stem(code)) if stem in code_of)
        if (parent := next(above, None)) is not None:
            parents[code] = parent
    parents |= _within_ranges([code for code in plain if code not in parents], ranges)
    parents |= _under_letters(codes, parents)
    return Nesting(parents, _strays(plain, parents, scheme), scheme)


def _scheme(codes: list[str]) -> _Scheme:
    """The scheme that fits the look of these codes."""
    # A check digit, such as the `-7` of `03100000-7`, is no part of a stem.
    if codes and all(map(_CHECK_DIGIT.fullmatch, codes)):
        bare = _scheme([code[:-2] for code in codes])
        stems = {code: bare.stem(code[:-2]) for code in codes}
        return _Scheme(bare.rule, bare.above, stems, bare.is_padded)
    stems = heading_stems(codes)
    is_one_length = len(set(map(len, codes))) == 1
    if is_one_length and not stems and _may_be_padded(codes):
        return _padded(codes)
    if not is_one_length and _counts_between_separators(codes):
        return _Scheme("at their separators", by_separators, stems)
    return _Scheme("by their first characters", _by_characters, stems)


def heading_stems(codes: Collection[str]) -> dict[str, str]:
    """The stem of each code that heads a group: `10A` for `10Axx`, and `1` for `1.0`.

    A `.0` counts only if nine in ten of the numbers before the point have such a code. A code is
    left out if its stem is in the list too.
    """
    stems = {code: _PLACEHOLDER.sub("", code) for code in codes if _PLACEHOLDER.search(code)}
    zero_stems = {
        code: _POINT_ZERO.sub("", code)
        for code in codes
        if code.endswith("0") and _POINT_ZERO.search(code)
    }
    if zero_stems:
        numbers = {code.partition(".")[0] for code in codes}
        headed = numbers.intersection(zero_stems.values())
        if all(map(str.isdecimal, numbers)) and 10 * len(headed) >= 9 * len(numbers):
            stems |= zero_stems
    known = set(codes)
    return {code: stem for code, stem in stems.items() if stem and stem not in known}


def _may_be_padded(codes: list[str]) -> bool:
    """Whether closing zeros may be padding. In ICD's `K21.0` and `K101`, a zero is a digit."""
    if not all(code[0].isalpha() for code in codes):
        return True
    return not any("." in code or "0" in code.rstrip("0") for code in codes)


def _padded(codes: list[str]) -> _Scheme:
    """The scheme of codes that are filled up to one length with zeros: 1100, 1110, 1111."""
    width = len(codes[0])
    is_long = width >= _LONG_CODE_DIGITS and all(map(str.isdecimal, codes))
    # A zero before another digit is no padding. If over a tenth of the codes have one, each level
    # has two digits: 10 10 15 01.
    with_inner_zero = sum("0" in code[2:].rstrip("0") for code in codes) if is_long else 0
    is_in_pairs = 10 * with_inner_zero > len(codes) and width % 2 == 0
    level_digits = 2 if is_in_pairs else 1
    shortest_stem = 2 if is_long else 1

    def stem(code: str) -> str:
        length = max(len(code.rstrip("0")), shortest_stem)
        return code[: length + length % level_digits]  # In pairs, 1010 keeps its last zero.

    def above(stem: str) -> Iterator[str]:
        return (stem[:length] for length in range(len(stem) - level_digits, 0, -level_digits))

    digits = "pairs of digits" if is_in_pairs else "digits"
    rule = f"by their first {digits}, before the zeros that pad them"
    return _Scheme(rule, above, {code: stem(code) for code in codes}, is_padded=True)


def _counts_between_separators(codes: list[str]) -> bool:
    """Whether only separators part the levels, so that `1.11` is a sibling of `1.1`.

    Otherwise each character is a level, and `A01.11` is a child of `A01.1`.
    """
    parts = [_SEPARATOR.split(code) for code in codes]
    most_parts = max(map(len, parts), default=0)
    if most_parts != 2:
        return most_parts > 2
    # No code has more than two parts. Characters can be levels only where, as in `A01.11`, there
    # are points, and all first parts have the same width, of two or more.
    head_widths = {len(head) for head, *_ in parts}
    if len(head_widths) > 1 or head_widths == {1} or not any("." in code for code in codes):
        return True
    numbers_after = defaultdict(set)
    for head, *tail in parts:
        if tail and tail[0].isdecimal() and len(tail[0]) < 10:
            numbers_after[head].add(int(tail[0]))
    # So is `.11` the eleventh child, or the first child of `.1`? Numbers that count on past 9 leave
    # few gaps, so it is the eleventh if four in five of those up to the highest are used.
    past_nine = [numbers for numbers in numbers_after.values() if max(numbers) >= 10]
    return bool(past_nine) and 5 * sum(map(len, past_nine)) >= 4 * sum(map(max, past_nine))


def by_separators(code: str) -> list[str]:
    """The starts of a code, the longest first: `A01.2`, `A01` and `A` for `A01.2.3`."""
    starts = [code[: separator.start()] for separator in _SEPARATOR.finditer(code)]
    letter = re.findall(r"^[A-Z](?=\d)", code)
    return [*reversed(starts), *letter]


def _by_characters(code: str) -> Iterator[str]:
    return (code[:length] for length in range(len(code) - 1, 0, -1))


def _ranges(codes: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The two ends of each code such as `31-33`; or none, if the dash is only a separator."""
    if len(set(map(len, codes))) == 1:  # A range would be longer than the codes within it.
        return {}
    matches = ((code, _RANGE.fullmatch(code)) for code in codes)
    dashed = {code: (match[1], match[2]) for code, match in matches if match}
    ranges = {
        code: (low, high)
        for code, (low, high) in dashed.items()
        if len(low) == len(high) and low <= high
    }
    dashes_mostly_span = 2 * len(ranges) > len(dashed)
    dashes_are_few = len(dashed) <= len(codes) / 2
    return ranges if dashes_mostly_span and dashes_are_few else {}


def _within_ranges(roots: list[str], ranges: dict[str, tuple[str, str]]) -> dict[str, str]:
    """The narrowest range around each root and each other range, by one sweep in sorted order."""
    if not ranges:
        return {}
    # A range also takes in all that starts with its upper end, as `31-33` does `339`.
    spans = [(low, high + _LAST_CHARACTER, code) for code, (low, high) in ranges.items()]
    spans += [(code, code, code) for code in roots]
    # By the lower end, and of those that start together the widest first.
    spans.sort(key=itemgetter(1), reverse=True)
    spans.sort(key=itemgetter(0))
    parents = {}
    # The ranges around the sweep's place, the narrowest last, and their upper ends.
    open_ranges: list[str] = []
    open_ends: list[str] = []
    for _, high, code in spans:
        while open_ends and open_ends[-1] < high:
            open_ends.pop()
            open_ranges.pop()
        if open_ranges:
            parents[code] = open_ranges[-1]
        if code in ranges:
            open_ranges.append(code)
            open_ends.append(high)
    return parents


def _under_letters(codes: Sequence[str], parents: dict[str, str]) -> dict[str, str]:
    """For each code with no parent yet, the section, such as `A` or `XII`, above it in the file."""
    section_of = {}
    section = ""
    for code in codes:
        if code in parents:
            continue
        if code.isalpha():
            section = code
        elif section:
            section_of[code] = section
    # If the file was sorted, its sections stand together, and every code would go under the last.
    # So the order is trusted only if there is just one section, or if several have codes.
    is_order_trusted = sum(map(str.isalpha, codes)) == 1 or len(set(section_of.values())) > 1
    return section_of if codes[0].isalpha() and is_order_trusted else {}


def _strays(codes: list[str], parents: dict[str, str], scheme: _Scheme) -> list[str]:
    """The roots that look as if they should have a parent, and sections with nothing below.

    A code's *form* is the length of its stem and the number of its separators. A root is a stray
    if codes of its form mostly have a parent, or if other roots have fewer separators. Sections
    are strays only if none of them has a child.
    """

    def form_of(code: str) -> tuple[int, int]:
        return len(scheme.stem(code)), len(_SEPARATOR.findall(code))

    roots = [code for code in codes if code not in parents]
    child_forms = Counter(map(form_of, parents))
    root_forms = Counter(map(form_of, roots))
    fewest_separators = min((separators for _, separators in root_forms), default=0)
    stray_forms = {
        (length, separators)
        for (length, separators), root_count in root_forms.items()
        if child_forms[length, separators] >= root_count or separators > fewest_separators
    }
    strays = [code for code in roots if form_of(code) in stray_forms]
    sections = set(filter(str.isalpha, roots))
    if sections.isdisjoint(parents.values()):
        strays += sections
    return strays


def are_serial(codes: Sequence[str]) -> bool:
    """Whether these only count, as `7`, `8`, `12` or `t7`, `t8`, `t12` do, with few gaps."""
    numbers = serial_numbers(codes)
    return len(numbers) >= _FEWEST_SERIAL_NUMBERS and 2 * len(numbers) > max(numbers) - min(numbers)


def serial_numbers(codes: Sequence[str]) -> list[int]:
    """`[7, 12]` for `t7` and `t12`. Empty unless all share a prefix and none has a leading 0."""
    prefix = codes[0].rstrip("0123456789") if codes else ""
    digits = [code[len(prefix) :] if code.startswith(prefix) else "" for code in codes]
    # A longer number counts nothing, and `int` is slow on huge ones.
    if all(text.isdecimal() and len(text) < 19 and text == str(int(text)) for text in digits):
        return list(map(int, digits))
    return []


def with_lost_zero(codes: Sequence[str]) -> str | None:
    """A code from which a spreadsheet seems to have taken a leading zero, if there is one."""
    if not all(code.isdecimal() and code[0] != "0" for code in codes):
        return None
    return _breaking_pairs(codes) or _breaking_order(codes) or _short_of_padding(codes)


def _breaking_pairs(codes: Sequence[str]) -> str | None:
    """A code that lost its zero, where each level had two digits.

    1, 101, 10, 1001 was once 01, 0101, 10, 1001.
    """
    known = set(codes)
    restored = {code.zfill(len(code) + len(code) % 2) for code in codes}
    nest_in_pairs = all(len(code) == 2 or code[:-2] in restored for code in restored)
    nest_singly = all(len(code) == 1 or code[:-1] in known for code in codes)
    if nest_in_pairs and not nest_singly:
        # Find a code that would get a wrong parent. That is 101 under 10, where 101 lost the zero,
        # or 10 under 1, where 1 did.
        for code in codes:
            if len(code) % 2 and any(code[:end] in known for end in range(2, len(code), 2)):
                return code
            if len(code) == 2 and code[0] in known:
                return code[0]
    return None


def _breaking_order(codes: Sequence[str]) -> str | None:
    """The first code, if leading zeros would put the list back in order.

    1, 11, 111, 10, 101 was once 01, 011, 0111, 10, 101.
    """
    # The codes that lost a zero come first, and the order of the text drops once, where they end.
    descents = [row for row in range(1, len(codes)) if codes[row] < codes[row - 1]]
    if len(descents) == 1 and len(codes[0]) == 1 and len(codes[descents[0]]) == 2:
        first_rows = codes[: descents[0]]
        if max(map(len, first_rows)) > 1 and codes[descents[0]][0] in first_rows:
            return codes[0]
    return None


def _short_of_padding(codes: Sequence[str]) -> str | None:
    """A code that lost its zero, where all had one length: 3000000 beside 15000000."""
    padded = [code for code in codes if code.endswith("000")]
    lengths = sorted(set(map(len, codes)))
    if len(lengths) == 2 and lengths[0] + 1 == lengths[1] and {*map(len, padded)} == {*lengths}:
        return min(padded, key=len)
    return None
