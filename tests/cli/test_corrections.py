"""`--write-unknown` and `--corrections`."""

from pathlib import Path

import pytest

TYPED = "p,word\n1,dog\n1,girafe\n1,Elephnat\n2,elephnat\n2,elephnat\n2,shep\n2,=zzqq\n2,cat\n"
MEANT = "p,word\n1,dog\n1,giraffe\n1,elephant\n2,elephant\n2,elephant\n2,sheep\n2,=zzqq\n2,cat\n"
TABLE = "unknown,count,suggestion\nelephnat,3,elephant\ngirafe,1,giraffe\nshep,1,sheep\n'=zzqq,1,\n"
COMMANDS = [
    "pairs {} --consecutive --by p",
    "matrix {} --columns word",
    "nearest horse --among {} --columns word -k 1",
]


def last_cells(text):
    return [line.rpartition(",")[2] for line in text.splitlines()]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_table_is_written_and_read_back(run, command):
    command += " --within animal.n.01 --format csv"
    run(command.format("t.csv") + " --write-unknown u.csv", t_csv=TYPED)
    assert Path("u.csv").read_text() == TABLE
    mended = run(command.format("t.csv") + " --corrections u.csv")
    assert last_cells(mended.out) == last_cells(run(command.format("m.csv"), m_csv=MEANT).out)
    assert "used 3 corrections" in mended.err
    assert "1 unknown word" in mended.err


@pytest.mark.parametrize(
    "table",
    [
        "dgo,dog\n'=x,cat\n",
        "\ufeffSuggestion;Count;Unknown\r\n dog ;1;DGO\r\ncat;1;=x\r\n;1;bus\r\n",
        "typo\tmeant\ndgo\tdog\n=x\tcat\n",
    ],
)
def test_an_edited_table_mends_members_of_sets_and_keeps_the_cells(run, table):
    pairs = 'a,b\n"dgo,=x","dog,cat"\nbus,bus\n'
    out = run("pairs p.csv --sets --columns a,b --corrections c.csv", p_csv=pairs, c_csv=table).out
    assert out.splitlines()[1:] == ['"dgo,=x","dog,cat",1.0', "bus,bus,1.0"]


def test_every_unknown_word_is_listed(run):
    words = "word\ndog\n" + "".join(f"qqzz{number}\n" for number in range(50))
    assert "--write-unknown FILE lists them all" in run("matrix w.csv", w_csv=words).err
    run("matrix w.csv --write-unknown u.tsv")
    assert len(Path("u.tsv").read_text().splitlines()) == 51
    run("matrix w.csv --write-unknown u.tsv", w_csv="word\ndog\n")
    assert Path("u.tsv").read_text() == "unknown\tcount\tsuggestion\n"
    assert "used 0 corrections" in run("matrix w.csv --corrections u.tsv").err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--write-unknown t.csv", "would replace an input"),
        ("--write-unknown c.csv --corrections c.csv", "would replace an input"),
        ("--corrections c.csv -o c.csv", "would replace an input"),
        ("--write-unknown o.csv -o o.csv", "a file of its own"),
        ("--write-unknown O.csv -o o.csv", "a file of its own"),
        ("--write-unknown u.xlsx", "cannot write a .xlsx"),
        ("--corrections c.csv", "line 3: 'Shep' is corrected both to 'sheep' and to 'ship'"),
        ("--corrections absent.csv", "absent.csv"),
    ],
)
def test_refusals_lose_nothing(run, flags, message):
    table = "unknown,suggestion\nshep,sheep\nShep,ship\n"
    refused = run(f"matrix t.csv --columns word {flags}", 1, t_csv=TYPED, c_csv=table)
    assert message in refused.err
    assert (Path("t.csv").read_text(), Path("c.csv").read_text()) == (TYPED, table)


def test_counts_are_never_taken_for_words(run):
    refused = run(
        "matrix t.csv --corrections c.csv", 1, t_csv=TYPED, c_csv="count,suggestion\n1,dog\n"
    )
    assert "needs the columns 'unknown' and 'suggestion'" in refused.err


def test_everything_is_searched_on_request(run):
    assert "wetback" not in run("nearest Mexican").out
    assert "wetback" in run("nearest Mexican --everything").out


@pytest.mark.parametrize("name", ["u.tsv", "u.json", "u.parquet"])
def test_each_format_that_is_written_is_read_back(run, name):
    command = COMMANDS[0] + " --within animal.n.01 --format csv"
    run(command.format("t.csv") + f" --write-unknown {name}", t_csv=TYPED)
    mended = run(command.format("t.csv") + f" --corrections {name}")
    assert last_cells(mended.out) == last_cells(run(command.format("m.csv"), m_csv=MEANT).out)
