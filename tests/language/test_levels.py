import pytest

import worldsdsl

FIRST, SECOND = "#####\n#@$.#\n#####\n", " ####\n##@*#\n####\n"
ROWS = (("#####", "#@$.#", "#####"), (" ####", "##@*#", "#### "))


@pytest.fixture
def levels(program, tmp_path):
    def read(text, name="levels.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return program(f'const all = levels("{name}")').scope.names["all"].value

    return read


@pytest.mark.parametrize(
    "text",
    [
        f"{FIRST}\n{SECOND}",
        f"\ufeff; 1\n{FIRST}; 2\n{SECOND}".replace("\n", " \r\n"),
        f"{FIRST}Title: One\nAuthor: Zoë #1\n\n{SECOND}Title:Two",
        f"My collection\n=====\n\nLevel #1\n{FIRST}2\n'Corner'\n{SECOND}",
        f"{FIRST}Comment:\n#### hard ####\n...\nComment-End:\n{SECOND}",
    ],
)
def test_notes_are_no_part_of_a_level(levels, text):
    assert levels(text) == ROWS


def test_other_maps_keep_every_row(levels):
    assert levels("#1234567#\n#7654321#") == (("#1234567#", "#7654321#"),)
    assert levels("Title: Lake\nSFF\nFHG\n\nSG") == (("SFF", "FHG"), ("SG",))
    assert levels(f"{FIRST}\n#k D#") == (ROWS[0], ("#k D#",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"# Level 1\n{FIRST}", "line 1 is no row of a level"),
        (f"{FIRST}x#@.#", "line 4 is no row of a level"),
        (f"{FIRST}\n\t####", "line 5 holds a tab"),
        (f"{FIRST}\n####\n\n#@$.#\n####", "map 2, which starts '####', has no pusher"),
        (f"{FIRST}\n5#|#@2($.#|5#", "line 5 is no row of a level"),
        (f"{FIRST}\n999999999999#", "line 5 is no row"),
        (f"{FIRST}\n99(99(99(99(#))))", "line 5 is no row"),
        ("Title: Nothing\n", "holds no level"),
        (("#" * 300 + "\n#" * 300 + "\n\n") * 120, "10,000,000 cells in all"),
    ],
    ids=range(9),
)
def test_what_is_unclear_is_refused(levels, text, cause):
    with pytest.raises(worldsdsl.DslError, match=cause):
        levels(text)


@pytest.mark.parametrize("name", ["levels.txt", "levels.sok"])
@pytest.mark.parametrize(
    "text",
    [
        "5#\n#@$.#\n5#\n\n-4#\n2#@*#\n4#",
        "5#|#@$.#|5#\nTitle: One\n\n_4#|2#@*#|\n4#|",
        "#####\n#pbo#\n#####\n\n-####\n##pB#\n####-",
        "2(2#)#|#pbo#|(5#)\n\nBob\n\n 2(##)\n##@*#\n####",
        f"::::::\n:: # is a wall, 3# are three ::\n{FIRST}:: ####\n{SECOND}",
        f"#####\n:: the pusher\n#@$.#\n#####\n-----\n\n* * *\n\n{SECOND}",
        f"1.\n{FIRST}\nSolution/Moves\n2(rl)R\n\n2.\n\n{SECOND}[1,2]3r*",
    ],
)
def test_the_sok_format(levels, text, name):
    assert levels(text, name) == ROWS


def test_a_run_of_floor_is_walked(levels):
    (level,) = levels("10#\n#@$5-.#\n10#\n")
    world = worldsdsl.load("std.worlds.sokoban").world("Sokoban", level=list(level))
    assert len(worldsdsl.plan(world).actions) == 6


def test_a_row_may_be_floor_alone(levels):
    assert levels("4#|#Pb#|-|4#") == levels("####\n#+$#\n----\n####")
    assert levels("4#|#Pb#|-|4#") == (("####", "#+$#", "    ", "####"),)


@pytest.mark.parametrize("row", ["#@3$.#", "#@b$.#", "#p2.o#"])
def test_other_games_keep_their_digits_and_letters(levels, row):
    assert levels(f"######\n{row}\n######") == (("######", row, "######"),)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_levels_saved_on_windows(levels, encoding):
    assert levels(f"{FIRST}Author: Zoë\n{SECOND}", encoding=encoding) == ROWS
