"""Tables as people save them."""

import csv
import io
import math
import random
import re
from collections import Counter
from itertools import chain

import openpyxl
import pytest

import semkin
from semkin.cli import main
from semkin.errors import FileError, SemkinError
from semkin.formats.tables import delimited
from semkin.formats.tables.table import PLAIN_LIST, read_table

WORDS = {"car", "bus", "ice cream", "null", "nan", "NA", "true", "cue", "target", "word", "lab"}
NAMES = ["word", "word1", "word2", "cue", "target"]
CLEAN = "word1,word2,score\ncar,bus,3.5\nice cream,null,-1\nNA,true,2\n"
COLUMNS = [["car", "ice cream", "NA"], ["bus", "null", "true"], ["3.5", "-1", "2"]]


@pytest.fixture
def read(tmp_path):
    def read(text, name="table.csv", **options):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        options = {"names": NAMES, "is_data": WORDS.__contains__, **options}
        return read_table(tmp_path / name, **options)

    return read


def columns(table):
    return [table.column(index) for index in range(table.width)]


@pytest.mark.parametrize("min_columns", [1, 2])
@pytest.mark.parametrize("name", ["table.csv", "table.txt"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ", " ; ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", ",\n", "\n\n", "\n , ,\n", "\n \n")),
        "sep=:\n" + CLEAN.replace(",", ":"),
        "Ratings, by lab\n\n" + CLEAN,
        "Ratings,,\n,,\n" + CLEAN,
        "# made by; a tool\nSource,lab\nDate,2020-01-01\n" + CLEAN,
        ",Words,\n" + CLEAN,
        "\ufeff" + CLEAN.replace("word1,word2", "Word 1 ,WORD_2"),
        "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
        CLEAN.replace("ice cream,", '"ice cream" ,'),
    ],
)
def test_every_way_of_saving_gives_the_same_table(read, text, name, min_columns):
    table = read(text, name, min_columns=min_columns)
    assert columns(table) == COLUMNS
    assert (table.find("word1"), table.index("SCORE"), table.index("2")) == (0, 2, 1)
    assert "as the header" in table.notes[0]


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("car,bus\nbus,car\n", None),
        ("cue,target\nbus,car\n", ["cue", "target"]),
        ("car,bus\ncue,target\n", None),
        ("cue,target,3\nbus,car,2\n", None),
        ("target,car\nbus,car\n", None),
        ("lab,word\nP1,car\nP2,bus\n", ["lab", "word"]),
        ("carr,bus\nbus,car\n", None),
        ("car,\nbus,car\nbus,car\n", None),
        ("one,two\nbus,car\n", ["one", "two"]),
        ("car,bus,rt\nbus,car,200\n", ["car", "bus", "rt"]),
        ("car,bus,NA\nbus,car,200\n", None),
        ("A title\none,two\nbus,car\n", ["one", "two"]),
        ('"word1" "word2"\n"1" "car"  "bus"\n', ["", "word1", "word2"]),
    ],
)
def test_header_detection(read, text, header):
    assert read(text, min_columns=2).header == header


def test_the_user_has_the_last_word_on_the_header(read):
    assert read("cue,target\nbus,car\n", header=False).column(0) == ["cue", "bus"]
    assert read("car,bus\nbus,car\n", header=True).column(0) == ["bus"]
    assert "`header=True`" in read("target,car\nbus,car\n", min_columns=2).notes[0]


@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
def test_a_list_keeps_commas_and_spaces(read, name):
    items = ["car", "word", "Paris, France", "ice cream", '5" disk', "nan"]
    table = read("\n".join(items), name)
    assert (columns(table), table.notes) == ([items], [])
    assert read("My list\n\nWord\ncar\n", name).column(0) == ["car"]
    assert read("a, b\nc, d\n", name, separator=PLAIN_LIST).column(0) == ["a, b", "c, d"]


def test_quotes_in_a_list(read):
    assert read('car\n"a, b"\n').column(0) == ["car", "a, b"]
    assert read('"Go," he said\n"Open\ncar\n', "a.txt").column(0)[:2] == ['"Go," he said', '"Open']


def test_line_numbers_count_breaks_within_cells(read):
    long = "x" * 300_000
    table = read(f'Title\n\ncue,target\n"a\n\nb",{long}\n\ncar\n')
    assert columns(table) == [["a\n\nb", "car"], [long, ""]]
    assert table.lines == [4, 8]


def test_stray_quotes_in_tsv_are_text(read):
    rows = [['"Go" he said', "a"], ['"open', "b"], ['closed"', "c"], ['"last', "d"]]
    table = read("".join("\t".join(row) + "\n" for row in rows), min_columns=2)
    assert table.column(0) == [row[0] for row in rows]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("car\nice cream\nbus\n", "needs 2 columns"),
        ("cue,target\ncar,bus\ncar,bus,3\n", "line 3: 3 cells where the table has 2"),
        ('cue,target\n"car,bus\ncar,bus\n', "line 2: a quote opens"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(FileError, match=message):
        columns(read(text, min_columns=2))


def test_unknown_and_repeated_columns(read):
    with pytest.raises(FileError, match="no column 'rt'; its columns are 'word1'"):
        read(CLEAN).index("rt")
    with pytest.raises(FileError, match="columns 1 and 3"):
        read("cue,target,cue\ncar,bus,car\n").index("cue")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.5", "−2", "1e3", "NA", ""], [1.5, -2, 1000, math.nan, math.nan]),
        (["1,5", "1.234,5", "1\u00a0234", "2,125"], [1.5, 1234.5, 1234, 2.125]),
        (["1,234.5", "1,234"], [1234.5, 1234]),
        (["1,234", "2"], "line 2: '1,234' may have"),
        (["1.5", "1,5"], "line 3: '1,5' has a decimal comma"),
        (["1", "inf"], "line 3: 'inf' is not a number"),
    ],
)
def test_numbers(read, cells, expected):
    table = read("word;rating\n" + "".join(f"car;{cell}\n" for cell in cells))
    if isinstance(expected, str):
        with pytest.raises(FileError, match=expected):
            table.numbers(1)
    else:
        assert list(table.numbers(1)) == pytest.approx(expected, nan_ok=True)


def test_workbooks(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    book.active.append(["About", "this file"])
    sheet = book.create_sheet("Pairs")
    rows = [["Title"], ["word1", "word2", "score"], ["car", "bus", 3.5], ["ice cream", "null", -1]]
    for row in [[], *rows, [], ["NA", True, 2.0]]:
        sheet.append([None, *row])
    book.save(path)
    for wanted in (None, "pairs", 2):
        table = read_table(path, names=NAMES, sheet=wanted)
        assert (columns(table), table.lines) == ([[""] * 3, *COLUMNS], [4, 5, 7])
        assert "sheet 'Pairs'" in table.notes[0]
    with pytest.raises(FileError, match="its sheets are 'Sheet', 'Pairs'"):
        read_table(path, sheet="absent")
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(FileError, match="workbook"):
        read_table(path)


@pytest.mark.parametrize("separator", ",;\t")
def test_what_csv_writes_comes_back_across_blocks(read, separator, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 20)
    chance = random.Random(0)
    pieces = ["a", "b", "é", "c d"] * 8 + [",", ";", '"', "x\ny"]
    rows = [["".join(chance.choices(pieces, k=2)) for _ in range(3)] for _ in range(500)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["cue", "target", "note"], *rows])
    assert [list(row) for row in zip(*columns(read(text.getvalue())), strict=True)] == rows


def words_in(text):
    return re.findall("car|cue|target", text)


def test_noise_is_read_or_refused(read):
    chance = random.Random(1)
    pieces = ["car", "cue", "target", "1", ",", ";", "\t", '"', "\n", "\n", " ", "# ", "sep=", "é"]
    refused = 0
    for _ in range(1500):
        text = "".join(chance.choices(pieces, k=chance.randrange(25)))
        try:
            table = read(text, chance.choice(["a.csv", "a.txt"]), min_columns=chance.choice([1, 2]))
            cells = columns(table)
        except SemkinError as error:
            assert "\n" not in str(error)
            refused += 1
            continue
        assert {len(column) for column in cells} == {len(table)}
        assert len(table.names) == table.width
        # No word is lost from the first row down, and only a title or a header stands above it.
        lines = text.split("\n")
        first = table.lines[0] - 1 if len(table) else len(lines)
        kept = Counter(words_in(" ".join(chain.from_iterable(cells))))
        assert kept == Counter(words_in(" ".join(lines[first:]))), text
        assert table.notes or not words_in(" ".join(lines[:first])), text
    assert 300 < refused < 900


def test_a_list_may_have_a_second_column_of_items(read):
    assert read("word,lab\ncar,bus\nbus,car\n").header == ["word", "lab"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", "\n```csv\nword1,word2\ncar,bus\n```\n\n"),
        ("t.md", "| word1 | word2 |\n|:--- | ---:|\n| car | bus |\n"),
        ("t.txt", "```\nword1 | word2\n---|---\ncar | bus\n```"),
        ("t.json", '[{"word1": "car", "word2": "bus"}]'),
        ("t.json", '```json\n[["word1", "word2"], ["car", "bus"]]\n```'),
        ("piped", '{"word1": "car", "word2": "bus"}\n'),
        ("t.md", "| word1 | word2 |\n|:-:|-|\n| car | bus |\n"),
        ("t.jsonl", '["word1", "word2"]\n["car", "bus"]\n'),
    ],
)
def test_markdown_and_json(read, name, text):
    table = read(text, name, min_columns=2)
    assert (table.header, columns(table)) == (["word1", "word2"], [["car"], ["bus"]])


def test_the_cells_of_json(read):
    table = read('[{"a": 1.50, "b": ["car", "bus"]}, {"b": null, "c": true}]', "t.json")
    assert columns(table) == [["1.50", ""], ["car; bus", ""], ["", "true"]]
    with pytest.raises(FileError, match="an object for every row"):
        read('[{"a": "car"}, "bus"]', "t.json")


def test_pairs_reads_the_json_that_it_writes(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.csv").write_text("cue,target\ncar,bus\n")
    assert not main(["pairs", "p.csv", "-m", "path", "-o", "p.json"])
    assert not main(["pairs", "p.json", "-m", "path", "--format", "csv"])
    assert capsys.readouterr().out.splitlines()[1] == "car,bus,0.5,0.5"
    (tmp_path / "p.json").write_text('[{"cue": "car", "target": "bus", "note": "\\ud83d"}]')
    assert not main(["pairs", "p.json", "-m", "path", "--format", "csv"])
    assert capsys.readouterr().out.splitlines()[1] == "car,bus,?,0.5"


@pytest.mark.parametrize("text", ["It jams; help me", "It jams, help me"])
@pytest.mark.parametrize(("top", "count"), [("body\n", 1), ("body\n", 3), ("", 1), ("", 3)])
def test_punctuation_does_not_cut_a_lone_column_of_texts(tmp_path, text, top, count):
    (tmp_path / "t.csv").write_text(top + f"{text}\n" * count)
    assert semkin.read_texts(tmp_path / "t.csv").texts == [text] * count
    if top:
        assert semkin.read_texts(tmp_path / "t.csv", columns="body").texts == [text] * count


def test_escaped_accents_are_composed_as_written_ones_are(tmp_path):
    (tmp_path / "t.jsonl").write_text('{"text": "cafe\\u0301"}\n')
    assert read_table(tmp_path / "t.jsonl").column(0) == ["caf\xe9"]
