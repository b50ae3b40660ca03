"""The scalar back end reuses values and tests, but never past a change of what they read."""

import pytest

from tests.backends.programs import load_text
from worldsdsl import InputError

HEAD = """\
world Strip:
    type Cell = grid(1, 3)
    state me: Cell = (0, 0)
    state n: 0..9 = 0
    state marks: (0..9)[0..1] = 0
    action act:
"""


@pytest.mark.parametrize(
    ("body", "me", "n"),
    [
        (["if me + east in Cell: me += east"] * 3, 2, 0),
        (["me += east", "for _ in 1..3:", "    if me + east in Cell: me += east"], 2, 0),
        (["if n == 0:", "    for _ in 1..3:", "        if n == 0: n += 1"], 0, 1),
        (["if n == 0:", "    if me.col == 0: n = 5", "    if n == 0: n = 7"], 0, 5),
        (["if n == 0:", "    choose k in [3]", "    n = k", "    n += 1 if n == 0 else 2"], 0, 5),
        (["if n == 1 or me.col == 0: n = 4 if n == 1 else 6"], 0, 6),
        (["if n == 0 and me.col == 1: n = 1", "elif n == 0: n = 2"], 0, 2),
        (
            [
                "if marks[0] == 0:",
                "    marks[0] = 1",
                "    marks[1] = 1",
                "    n = int(marks[0] == 0)",
            ],
            0,
            0,
        ),
    ],
)
def test_what_has_changed_is_computed_again(body, me, n):
    box = load_text(HEAD + "".join(f"        {line}\n" for line in body)).world("Strip").start()
    box.act("act")
    assert box.state[:2] == (me, n)


@pytest.mark.parametrize("count", [2, 20])
def test_actions_are_found_by_name_whether_few_or_many(count):
    text = f"world W:\n    state n: 0..20 = 0\n    action set(k: 1..{count}): n = k\n"
    world = load_text(text).world("W")
    assert [world.step((0,), name) for name in world.actions] == [(k + 1,) for k in range(count)]
    with pytest.raises(InputError, match="there is no action `sit"):
        world.step((0,), "sit(1)")
