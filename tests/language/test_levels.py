import pytest

import worldsdsl

FIRST, SECOND = "#####\n#@$.#\n#####\n", " ####\n##@*#\n####\n"
ROWS = (("#####", "#@$.#", "#####"), (" ####", "##@*#", "#### "))


@pytest.fixture
def levels(program, tmp_path):
    def read(text):
        (tmp_path / "levels.txt").write_bytes(text.encode())
        return program('const all = levels("levels.txt")').scope.names["all"].value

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
    assert levels("Title: Lake\nSFF\nFHG\n\nSG") == (("SFF", "FHG"), ("SG",))
    assert levels(f"{FIRST}\n#k D#") == (ROWS[0], ("#k D#",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"# Level 1\n{FIRST}", "line 1 is no row of a level"),
        (f"{FIRST}x#@.#", "line 4 is no row of a level"),
        (f"{FIRST}\n\t####", "line 5 holds a tab"),
        ("Title: Nothing\n", "holds no level"),
        (("#" * 300 + "\n#" * 300 + "\n\n") * 120, "10,000,000 cells in all"),
    ],
    ids=range(5),
)
def test_what_is_unclear_is_refused(levels, text, cause):
    with pytest.raises(worldsdsl.DslError, match=cause):
        levels(text)
