"""Files of examples, as people really save them."""

import json

import numpy as np
import pytest

from worldsdsl import InputError, load, load_examples, load_unlabelled
from worldsdsl.core.columns import to_values

GRIDS = [["xo", "bx"], ["oo", "xb"], ["bb", "bx"]]
LABELS = [1, 0, 1]
RECORDS = [{"grid": grid, "reward": label} for grid, label in zip(GRIDS, LABELS, strict=True)]
LINES = "".join(f"{json.dumps(record)}\n" for record in RECORDS)
TABLE = "x,o,b,x,positive\no,o,x,b,negative\nb,b,b,x,positive\n"
HEADED = f"a,b,c,d,class\n{TABLE}"


@pytest.fixture
def read(tmp_path):
    def write_and_read(name, content, **options):
        path = tmp_path / name
        if isinstance(content, dict):
            np.savez(path, **content)
        else:
            path.write_bytes(content.encode())
        return load_examples(path, **options)

    return write_and_read


def contents(examples):
    grids = [list(map("".join, grid)) for grid in to_values(examples.inputs["P"])]
    return grids, examples.labels.tolist()


CELLS = np.array([[list(row) for row in grid] for grid in GRIDS])
SAME = {
    "clean.jsonl": LINES,
    "windows.JSONL": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "spelt.jsonl": LINES.replace('"reward": 1', '"Label": "true"').replace(": 0", ": false"),
    "extra.jsonl": LINES.replace("{", '{"note": 7, '),
    "cells.jsonl": LINES.replace('["xo", "bx"]', '[["x", "o"], ["b", "x"]]'),
    "strings.jsonl": LINES.replace('["xo", "bx"]', '"xo\\nbx"').replace('["oo", "xb"]', '"ooxb"'),
    "clean.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"examples": RECORDS}),
    "uci.data": TABLE,
    "headed.csv": HEADED,
    "windows.csv": "\ufeff" + HEADED.replace("\n", "\r\n"),
    "semicolons.csv": HEADED.replace(",", ";"),
    "tabs.tsv": HEADED.replace(",", "\t"),
    "spaces.csv": HEADED.replace(",", ", "),
    "gaps.csv": "\n" + HEADED.replace("\n", "\n,,,,\n\n"),
    "trailing.csv": HEADED.replace("\n", ",\n"),
    "title.csv": f"End positions, 1991\n\n{HEADED}",
    "padded_title.csv": f"End positions,,,,\n{TABLE}",
    "joined.csv": HEADED.replace("negative\n", "negative\na,b,c,d,class\n"),
    "padded.csv": "reward, board\n1, xobx\n0, ooxb\n1, bb/bx\n",
    "numbers.csv": HEADED.replace("positive", "1.0").replace("negative", "-1"),
    "savetxt.csv": TABLE.replace("positive", "1.000e+00").replace("negative", "0.000e+00"),
    "booleans.csv": TABLE.replace("positive", "TRUE").replace("negative", "FALSE"),
    "pandas.csv": ",0,1,2,3,4\n0,x,o,b,x,1\n1,o,o,x,b,0\n2,b,b,b,x,1\n",
    "label_first.csv": "Label,a,b,c,d\n1,x,o,b,x\n0,o,o,x,b\n1,b,b,b,x\n",
    "one_column.csv": "board,reward\nxo/bx,yes\nooxb,no\nbb/bx,yes\n",
    "cells.npz": {"grids": CELLS, "rewards": np.array(LABELS)},
    "rows.npz": {"X": np.array(GRIDS), "y": np.array(LABELS, bool)},
    "flat.npz": {"y": np.array([LABELS], float).T, "X": CELLS.reshape(3, 4).astype("S")},
}


@pytest.mark.parametrize("name", SAME)
def test_every_spelling_gives_the_same_examples(read, name):
    assert contents(read(name, SAME[name])) == (GRIDS, [True, False, True])


def test_bytes_in_an_array_are_utf8(read):
    examples = read("a.npz", {"X": [["éo".encode(), b"ox"]], "y": [1]})
    assert contents(examples) == ([["éo", "ox"]], [True])


def test_options_settle_what_a_file_cannot_tell(read):
    table = "won,a,b,c\nwin,x,o,b\ndraw,o,o,x\nloss,b,b,x\n"
    examples = read("a.csv", table, label="won", positive="win", shape=(1, 3))
    assert contents(examples) == ([["xob"], ["oox"], ["bbx"]], [True, False, False])


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.csv", "n,lit,reward\n-3,true,1\n40,FALSE,0\n", {"sensors": True}),
        (
            "a.jsonl",
            '{"n": -3, "lit": true, "reward": 1}\n{"n": 40.0, "lit": false, "reward": 0}',
            {},
        ),
        ("a.npz", {"n": [-3, 40], "lit": [True, False], "reward": [1, 0]}, {}),
    ],
)
def test_sensors(read, name, content, options):
    inputs = read(name, content, **options).inputs
    assert {n: c.tolist() for n, c in inputs.items()} == {"n": [-3, 40], "lit": [True, False]}


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.xlsx", "", {}, "ends in .jsonl"),
        ("a.jsonl", "\n", {}, "no examples"),
        ("a.jsonl", LINES + '{"grid": [', {}, "line 4, column 11 is not JSON"),
        ("a.jsonl", "[" * 100_000, {}, "nested too deeply"),
        ("a.jsonl", LINES + "[1]", {}, "line 4 is not an object"),
        ("a.jsonl", '{"grid": ["x"]}', {}, 'line 1 has no "reward"'),
        ("a.jsonl", '{"grid": ["x"], "reward": 1, "label": 0}', {}, "both 'reward' and 'label'"),
        ("a.jsonl", '{"grid": ["x"], "reward": 0.5}', {}, "line 1 has the label 0.5"),
        ("a.jsonl", '{"grid": ["x", "xo"], "reward": 1}', {}, "row 2 has 2 cells"),
        ("a.jsonl", json.dumps({"grid": ["x" * 200] * 200, "reward": 1}), {}, "limit"),
        ("a.json", LINES, {}, "a .jsonl file one example on each line"),
        ("a.csv", TABLE + "x,o,1\n", {}, "line 4 has 3 fields, but most lines have 5"),
        ("a.csv", TABLE + "x,o,b,b,\n", {}, "line 4 has no label"),
        ("a.csv", TABLE.replace("positive", "postive", 1), {}, "line 1 has the label 'postive'"),
        ("a.csv", "x,1\no,0\nb,-\n", {}, "line 3 has the label '-', while others have '0'"),
        ("a.csv", "x,o,1\no,o,0\n", {}, "2 cells, which is not square"),
        ("a.csv", TABLE, {"shape": (2, 3)}, "not 2 x 3"),
        ("a.csv", HEADED, {"label": "won"}, "has no 'won'; it has a, b"),
        ("a.csv", "x o b x 1\n", {}, "only one column"),
        ("a.csv", "n;reward\n1,234;1\n", {"sensors": True}, "n on line 2 is '1,234'"),
        ("a.csv", "n,reward\ninf,1\n", {"sensors": True}, "n on line 2 is 'inf'"),
        ("a.npz", "text", {}, "not an .npz file"),
        ("a.npz", {"X": np.array([{}]), "y": [1]}, {}, "not an .npz file of numbers or strings"),
        ("a.npz", {"X": CELLS, "y": [1, 0]}, {}, "but there are 2 labels"),
        ("a.npz", {"X": [[b"\xe9"]], "y": [1]}, {}, "X holds bytes that are not UTF-8"),
        ("a.npz", {"a": [1], "b": [0]}, {}, "holds the labels"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(read, name, content, options, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(name, content, **options)


def test_tic_tac_toe_is_won_by_a_line(shared):
    examples = load_examples(shared / "data/boards/tictactoe.jsonl")
    named = {op.name: op for op in load("std.spatial").operators("Spatial").operators}
    won = named["InLine"].kernel(3, named["Change"].kernel("x", examples.inputs["P"]))
    assert (len(examples), won.tolist()) == (958, examples.labels.tolist())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("symbols", ["é·", "€£", "Ã.", "°§"])
def test_excels_encodings_give_the_same_boards(tmp_path, encoding, symbols):
    a, b = symbols
    path = tmp_path / "a.txt"
    path.write_bytes(f"{a}\t{b}\t{b}\t{a}\t1\r\n{b}\t{b}\t{a}\t{a}\t0\r\n".encode(encoding))
    assert contents(load_examples(path))[0] == [[a + b, b + a], [b + b, a + a]]


def test_an_accent_is_one_cell_however_it_is_stored(read):
    assert read("a.csv", "e\u0301xxo,1\n").percepts == [["éx", "xo"]]
    record = json.dumps({"town": "Ko\u0308ln", "reward": 1})
    assert read("a.jsonl", record).percepts == [{"town": "Köln"}]


def test_a_workbook_is_not_taken_for_text(read):
    with pytest.raises(InputError, match="is not text"):
        read("a.csv", "PK\3\4\0\0")


BITS = "1,1,0,0,1\n0,0,1,1,0\n1,1,1,0,0\n"
GAMES = "A,.,T,.,win\nA,.,.,T,loss\n.,A,T,.,loss\nT,A,.,.,win\n"
WIN = {"positive": "win"}


@pytest.mark.parametrize(
    "header",
    ["# label,a,b,c,d", "#class,a,b,c,d", "target,a,b,c,d", "# Made today\n# target,1,2,3,4"],
)
def test_a_label_may_come_first(read, header):
    grids = [["10", "01"], ["01", "10"], ["11", "00"]]
    assert contents(read("a.csv", f"{header}\n{BITS}")) == (grids, [True, False, True])


@pytest.mark.parametrize(
    ("first", "count"),
    [
        *(("A,T,B,.,draw", 5), ("A,T,.,.,draw", 5), ("c1,c2,c3,c4,win", 4)),
        *(("nw,ne,sw,se,end", 4), ("A,B,C,D,E", 4), ("cell,cell,cell,cell,label", 4)),
    ],
)
def test_a_first_row_is_known_by_its_cells(read, first, count):
    assert len(read("a.csv", f"{first}\n{GAMES}", **WIN)) == count


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (",A,,,draw\n" + GAMES.replace(".", ""), {}),
        ("ATB.,draw\n" + GAMES.replace(",", "").replace("w", ",w").replace("l", ",l"), {}),
        ("9,8,draw\n1,2,win\n3,4,loss\n5,6,win\n7,0,loss\n", {"sensors": True}),
        (f"{GAMES}A,T,B,.,draw\n", {}),
    ],
)
def test_a_rare_label_is_still_an_example(read, table, options):
    assert len(read("a.csv", table, **WIN, **options)) == 5


@pytest.mark.parametrize(
    "table",
    [
        'board,label\n"    xoxo ",1\n"xoxo     ",0\n',
        "board,label\n\xa0\xa0\xa0\xa0xoxo\xa0,1\nxoxo     ,0\n",
        "board,label\n    xoxo ,1\nxoxo     ,0\n",
        'label, board\n1, "    xoxo "\n0, "xoxo     "\n',
        "id,a,board,b,c,label\n1,x,   / xo/xo ,x,x,1\n2,x,xox/o  /   ,x,x,0\n",
    ],
)
def test_spaces_in_a_board_are_cells(read, table):
    grids = [["   ", " xo", "xo "], ["xox", "o  ", "   "]]
    assert contents(read("a.csv", table)) == (grids, [True, False])


def test_without_labels_no_row_is_lost(tmp_path):
    (tmp_path / "a.csv").write_text('"x  o"\n"    "\n" xo "\n')
    assert load_unlabelled(tmp_path / "a.csv") == [["x ", " o"], ["  ", "  "], [" x", "o "]]
    (tmp_path / "a.csv").write_text("3,4\n5,6\n")
    assert len(load_unlabelled(tmp_path / "a.csv", sensors=True)) == 2


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (f"{GAMES}Total,,,,4\n", WIN, r"line 5 \(Total, 4\) looks like a total"),
        (f"{GAMES}Summe,,,,4\n{GAMES}", WIN, "line 5 .* looks like a total"),
        (f"{GAMES.replace('.', '')},,,,4\n", WIN, "line 5 .* looks like a total"),
        (f"{TABLE}Total,,,,1\n", {}, "line 4 .* looks like a total"),
        (f"{BITS}1,1,1,1,1\n3,3,3,2,2\n", {"positive": "1"}, "line 5 .* looks like a total"),
        (f"alive,a,b,c,d\n{BITS}", {}, "may be 'alive' or 'd'; name its column with --label"),
        (f"y,a,b,c,d\n{BITS}", {}, "may be 'y' or 'd'.*--label"),
        (f"ok,x1,x2,x3,x4\n{BITS}", {"sensors": True}, "may be 'ok' or 'x4'.*--label"),
        (f"A,q,z,k,draw\n{GAMES}", WIN, "line 1 may be a header or a board.*--label"),
        (f"{GAMES}A,.,.,T,NA\n", WIN, "line 5 has no label"),
        ("x,yes\no,no\nb,Y\n", {"positive": "yes"}, "line 3 has the label 'Y', which may mean"),
        ("n,n,label\n1,2,1\n", {"sensors": True}, "two columns named 'n'"),
        ("board,label\n100010001,1\n1000,0\n", {}, "line 3 .* lost spaces or zeros"),
        ("label,board\n1,x x x x x\n0,xoxo\n", {}, "line 3 .* lost spaces or zeros"),
        (GAMES.replace("win", "win.", 1), WIN, "line 1 has the label 'win.', which may mean"),
        (f"d,c,b,a,label\n{BITS}", {}, "has d before c"),
        ("", {}, "no examples"),
        (f"y,0,1,2,3\n{BITS}", {"positive": "1"}, "may be 'y' or '3'"),
        ("0,1,2,3,done\n3,1,2,0,win\n1,0,2,3,loss\n", WIN, "may be a header or a board"),
        (f"{BITS},,,Gesamt,1\n", {}, "line 4 .* looks like a total"),
    ],
    ids=range(20),
)
def test_an_ambiguous_table_is_refused_with_its_cause(read, table, options, cause):
    with pytest.raises(InputError, match=cause):
        read("a.csv", table, **options)
