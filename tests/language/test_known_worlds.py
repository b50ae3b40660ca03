"""Well-known games from the library, against plain Python and published facts."""

import collections
import itertools
import random

import pytest

from tests.language.test_library_worlds import library_world

STEPS = {"north": (-1, 0), "east": (0, 1), "south": (1, 0), "west": (0, -1)}


def moved(cell, step, times=1):
    return cell[0] + step[0] * times, cell[1] + step[1] * times


def step_of(action):
    return STEPS[action.partition("(")[2].rstrip(")")]


def grid_of(rows):
    return {(r, c): entry for r, row in enumerate(rows) for c, entry in enumerate(row)}


def marked(rows, symbol="#"):
    return {cell for cell, entry in grid_of(rows).items() if entry == symbol}


def block(cell):
    return {moved(cell, step) for step in itertools.product((-1, 0, 1), repeat=2)}


def episodes(world, count, length):
    """Random play: a box for each episode, with the actions to try in it."""
    for seed in range(count):
        box, rng = world.start(seed), random.Random(seed)
        actions = rng.choices(world.actions, k=length)
        yield box, itertools.takewhile(lambda _, box=box: not box.stopped, actions)


def test_snake_in_every_state():
    def reference(body, food, step):
        head, cells = moved(body[0], step), set(itertools.product(range(3), repeat=2))
        if head not in cells or head in body[:-1]:
            return {(body, food, 0, True)}
        if head != food:
            return {((head, *body[:-1]), food, 0, False)}
        free = cells - {head, *body}
        return {((head, *body), each, 1, not free) for each in free or [None]}

    world = library_world("snake", n=3)
    waiting = list(world.starts())
    seen = set(waiting)
    for state in (each for each in waiting if not world.stopped(each)):
        for action in world.actions:
            outcomes = world.outcomes(state, action)
            assert {
                (world.read(s, "snake"), world.read(s, "apple"), reward, world.stopped(s))
                for _, s, reward in outcomes
            } == reference(world.read(state, "snake"), world.read(state, "apple"), step_of(action))
            waiting += {each.state for each in outcomes} - seen
            seen.update(each.state for each in outcomes)
    assert any(map(world.goal, seen))


def slid(board, step):
    """2048 as its original plays it: tile by tile, from the far side."""
    board, merged, score = dict(board), set(), 0
    for cell in sorted(board, key=lambda c: -(c[0] * step[0] + c[1] * step[1])):
        if tile := board[cell]:
            board[cell] = 0
            while board.get(moved(cell, step)) == 0:
                cell = moved(cell, step)
            if board.get(ahead := moved(cell, step)) == tile and ahead not in merged:
                cell, tile, score = ahead, tile + 1, score + 2 ** (tile + 1)
                merged.add(cell)
            board[cell] = tile
    return board, score


@pytest.mark.parametrize("n", [2, 4])
def test_2048(n):
    world = library_world("game2048", n=n)
    for box, actions in episodes(world, 2, 60):
        for action in actions:
            before = grid_of(box.sense("view"))
            board, score = slid(before, step_of(action))
            free = [cell for cell in board if not board[cell]]
            spawns = [
                (board | {c: p}, w / len(free)) for c in free for p, w in ((1, 0.9), (2, 0.1))
            ]
            expected = spawns if board != before else [(board, 1)]
            outcomes = world.outcomes(box.state, action)
            assert [(grid_of(world.read(s, "view")), p, r) for p, s, r in outcomes] == [
                (each, pytest.approx(p), score) for each, p in expected
            ]
            box.act(action)
            now = grid_of(box.sense("view"))
            assert box.stopped == all(slid(now, step)[0] == now for step in STEPS.values())


def test_wumpus_on_the_book_s_walk():
    """Percepts and scores from Artificial Intelligence: A Modern Approach, section 7.2."""
    left, right = "turn(true)", "turn(false)"
    nothing = (False, False, False, None)
    walk = [
        ([], nothing, 0),
        (["forward"], (False, True, False, None), -1),
        ([left, left, "forward", "forward"], (False, False, False, "bump"), -4),
        ([right, "forward"], (True, False, False, None), -2),
        (["shoot"], (True, False, False, "scream"), -11),
        (["shoot", right, "forward"], nothing, -3),
        ([left, "forward"], (True, True, True, None), -2),
        (["grab"], (True, True, False, None), -1),
        ([left, "forward", left, "forward", "forward", "climb"], nothing, 994),
    ]
    world = library_world("wumpus")
    box = world.start()
    for actions, percept, score in walk:
        assert sum(box.act(action) or box.reward for action in actions) == score
        assert box.sense("sense") == percept
    assert box.stopped and world.goal(box.state)
    for fatal in (["forward", "forward"], [left, "forward", "forward"]):
        box.reset()
        assert [box.act(action) or box.reward for action in fatal][-1] == -1001
        assert box.stopped


def test_tiger_has_the_published_figures():
    world, table = library_world("tiger"), collections.Counter()
    (state,) = (each for each in world.starts() if world.describe(each)["tiger"] == "left")
    for action in world.actions:
        for chance, after, reward in world.outcomes(state, action):
            table[action, *world.describe(after).values(), reward] += chance
    assert table == pytest.approx(
        {
            ("listen", "left", "left", -1): 0.85,
            ("listen", "left", "right", -1): 0.15,
            **{("open(left)", side, None, -100): 0.5 for side in ("left", "right")},
            **{("open(right)", side, None, 10): 0.5 for side in ("left", "right")},
        }
    )


def test_minesweeper():
    world = library_world("minesweeper", rows=4, cols=6, count=3)
    cells = set(itertools.product(range(4), range(6)))
    for box, actions in episodes(world, 30, 40):
        mines, shown = marked(world.describe(box.state)["mines"]), {}
        assert len(mines) == 3
        for action in actions:
            box.act(action)
            waiting = [divmod(world.actions.index(action), 6)]
            for cell in (each for each in waiting if each not in shown):
                shown[cell] = len(block(cell) & mines - {cell})
                waiting += () if block(cell) & mines else block(cell) & cells
            assert grid_of(box.sense("view")) == dict.fromkeys(cells) | shown
            assert box.stopped == bool(mines & shown.keys() or shown.keys() == cells - mines)


def test_life_moves_a_glider_and_ends_diehard_after_130_generations():
    box = library_world("life").start()
    first = marked(box.sense("view"))
    for _ in range(4):
        box.act("wait")
    assert marked(box.sense("view")) == {moved(cell, (1, 1)) for cell in first}

    diehard = ["......#.", "##......", ".#...###"]
    world = library_world("life", pattern=[row.ljust(28, ".") for row in diehard + [""] * 25])
    box = world.start()
    while not world.goal(box.state) and len(box.moves) < 200:
        box.act("wait")
    assert len(box.moves) == 130


def dug(cave, step):
    (me,) = (cell for cell in cave if cave[cell] == "@")
    ahead, beyond = moved(me, step), moved(me, step, 2)
    if cave.get(ahead) in (".", ":", "*"):
        return cave | {me: ".", ahead: "@"}
    if step[1] and cave.get(ahead) == "o" and cave.get(beyond) == ".":
        return cave | {me: ".", ahead: "@", beyond: "o"}
    return cave


def fallen(old):
    cave = dict(old)
    for (r, c), thing in old.items():
        if thing + old.get((r + 1, c), "#") in ("v.", "v@", "o."):
            cave[r, c], cave[r + 1, c] = ".", "v"
        elif thing == "v":
            cave[r, c] = "o"
    old, busy = dict(cave), set()
    for side, (r, c) in itertools.product((-1, 1), old):
        square = [(r, c), (r + 1, c), (r, c + side), (r + 1, c + side)]
        if [old.get(cell) for cell in square] == [*"oo.."] and busy.isdisjoint(square):
            busy.update(square)
            cave[r, c], cave[r, c + side] = ".", "v"
    return cave


def test_boulder_dash():
    rng, crushed = random.Random(0), 0
    for _ in range(4):
        things = "".join(rng.sample("@" + "o" * 12 + "." * 10 + ":" * 8 + "**###", 36))
        world = library_world("boulder_dash", cave=[things[i : i + 6] for i in range(0, 36, 6)])
        for box, actions in episodes(world, 15, 30):
            cave = grid_of(box.sense("view"))
            for action in actions:
                gems = [*cave.values()].count("*")
                cave = fallen(cave if action == "wait" else dug(cave, step_of(action)))
                box.act(action)
                assert grid_of(box.sense("view")) == cave
                assert box.reward == gems - [*cave.values()].count("*")
                assert box.stopped == ("@" not in cave.values())
            crushed += box.stopped
    assert crushed


def test_first_person():
    """The reference keeps the agent still, and turns and moves the whole level round it."""
    level, escaped = ["@.#.", "..D.", "k.#E"], 0
    world = library_world("first_person", level=level)
    for box, actions in episodes(world, 6, 600):
        around = {(-c, r): thing.replace("@", ".") for (r, c), thing in grid_of(level).items()}
        has_key = False
        for action in actions:
            ahead = around.get((-1, 0))
            if action in ("left", "right"):
                sign = 1 if action == "left" else -1
                around = {(sign * c, -sign * r): thing for (r, c), thing in around.items()}
            elif action == "forward" and ahead in (".", "E"):
                around = {(r + 1, c): thing for (r, c), thing in around.items()}
            elif action == "use" and (ahead == "k" or (ahead == "D" and has_key)):
                around[-1, 0], has_key = ".", True
            box.act(action)
            view = ["".join(around.get((r, c), "#") for c in (-1, 0, 1)) for r in (-2, -1, 0)]
            assert (box.sense("view"), box.sense("carrying")) == (tuple(view), has_key)
            assert world.goal(box.state) == (around[0, 0] == "E")
            escaped += world.goal(box.state)
    assert escaped
