import pytest

import worldsdsl


def after(world, *actions):
    box = world.start()
    for action in actions:
        box.act(action)
    return world.describe(box.state)


def test_parameters_make_one_action_or_sensor_for_each_value(world):
    lamps = world("""
        state on: bool[1..2] = false
        action set(i: 1..2, lit: bool): on[i] = lit
        sensor lamp(i: 1..2) = on[i]
    """)
    assert lamps.actions == ("set(1, false)", "set(1, true)", "set(2, false)", "set(2, true)")
    state = lamps.step(lamps.start().state, "set(2, true)")
    assert [lamps.read(state, sensor) for sensor in lamps.sensors] == [False, True]


def test_a_false_guard_does_nothing(world):
    counter = world("state n: 0..1 = 0\naction up when n < 1: n += 1")
    assert after(counter, "up", "up", "up") == {"n": 1}


def test_statements_run_in_order_and_a_let_keeps_its_value(world):
    pair = world("""
        state a: 0..9 = 1
        state b: 0..9 = 2
        def add_to_b(amount: int):
            a = 0
            b += amount
        action go:
            let total = 0
            for i in 1..3: total += i
            let before = a
            add_to_b(a)
            a = before + total
    """)
    assert after(pair, "go") == {"a": 7, "b": 3}


def test_rewrite_replaces_the_first_match_once(world):
    row = world('''
        type Thing = gap "." | ball "o" | wall "#"
        state board: Thing[grid(2, 4)] = """
            o#.o
            o..o
            """
        action roll(d: Dir): rewrite board along d: ball gap -> gap ball
        action hop: rewrite board along east: ball _ gap -> gap _ ball
    ''')
    assert after(row, "roll(east)")["board"] == ("o#.o", ".o.o")
    assert after(row, "roll(west)")["board"] == ("o#o.", "o..o")
    assert after(row, "roll(north)")["board"] == ("o#.o", "o..o")
    assert after(row, "hop")["board"] == (".#oo", "o..o")


def test_rewrite_on_a_mask_wraps_on_a_torus(world):
    ring = world("""
        state dots: bool[torus(1, 3)] = [false, false, true]
        action roll: rewrite dots along east: true false -> false true
    """)
    assert after(ring, "roll")["dots"] == ("#..",)


def test_permute_moves_each_entry_to_the_next_place(world):
    ring = world("""
        state t: (0..9)[0..4] = [0, 1, 2, 3, 4]
        state at: 0..3 = 3
        action fixed: permute t by (0, 1, 2), (3, 4)
        action moving: permute t by (0, 1, at), (at, 4)
        action follow: swap at, t[at - 1]
    """)
    assert after(ring, "fixed")["t"] == (2, 0, 1, 4, 3)
    assert after(ring, "moving")["t"] == (3, 0, 2, 4, 1)
    assert after(ring, "follow") == {"t": (0, 1, 3, 3, 4), "at": 2}


def test_chance_rewards_and_stop(world):
    coin = world("""
        state heads: bool = random
        action toss:
            choose face in [true, true, false]
            heads = face
            if face: stop
            reward 1.5 if face else 0
    """)
    assert coin.stochastic
    assert len(set(coin.starts())) == 2
    won, lost = coin.outcomes(next(coin.starts()), "toss")
    assert (won.probability, won.reward, coin.stopped(won.state)) == (2 / 3, 1.5, True)
    assert (lost.probability, lost.reward, coin.stopped(lost.state)) == (1 / 3, 0, False)
    assert coin.outcomes(won.state, "toss") == [(1, won.state, 0)]
    with pytest.raises(worldsdsl.InputError, match="stochastic"):
        coin.step(lost.state, "toss")


def test_the_seed_settles_the_start_and_reset_returns_to_it():
    grid = worldsdsl.load("std.worlds.grid_world").world("GridWorld")
    box, first = grid.start(seed=1), grid.start(seed=1).state
    assert not grid.stochastic
    assert box.state == first != grid.start(seed=2).state
    box.act("ahead")
    box.reset()
    assert box.state == first


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("n += 1", "3 is outside 0..2"),
        ("me += east", r"`me \+ east` is off the grid"),
        ("me = me + east", r"`me \+ east` is none"),
        ("lit[me + east] = true", "nothing can be written there"),
        ("n = 2 // (2 - n)", "division by zero"),
        ("n = [0, 1][n]", "no item 2 in a list of 2"),
        ("me = only(lit)", "exactly one cell, but `lit` has 0"),
        ("choose c in lit", "nothing to choose from"),
        ("n = 1", "the invariant `n != 1` does not hold"),
    ],
)
def test_an_error_names_the_line_the_action_and_the_moves(world, statement, cause):
    box = world(f"""
        type Cell = grid(1, 2)
        state n: 0..2 = 0
        state me: Cell = (0, 1)
        state lit: bool[Cell] = false
        action prepare: n = 2
        action slip: {statement}
        invariant n != 1
    """).start()
    box.act("prepare")
    with pytest.raises(worldsdsl.RunError, match=cause) as caught:
        box.act("slip")
    line = 9 if "invariant" in cause else 8
    assert f"program.dsl:{line}:" in str(caught.value)
    assert str(caught.value).endswith("while doing `slip`\n  moves from the start: prepare slip")


def test_keywords_and_built_ins_can_be_names(world):
    odd = world("""
        state stop: bool = false
        state goal: (0..3)[0..1] = 0
        state count: 0..3 = 0
        action start:
            stop = true
            goal[1] = 2
            count = count(g > 0 for g in goal)
        sensor sum = sum(goal)
        goal stop
    """)
    assert after(odd, "start") == {"stop": True, "goal": (0, 2), "count": 1}


def test_state_may_be_called_stopped(world):
    lift = world("state stopped: 0..3 = 2\naction halt: stop")
    assert after(lift, "halt") == {"stopped": 2, "episode stopped": True}


def test_only_the_variable_says_whether_adding_wraps(world):
    clock = world("""
        state hour: mod 12 = 11
        state total: 0..99 = 20
        action tick:
            total += hour
            hour += total
            hour = hour * 13 + 1
    """)
    assert after(clock, "tick") == {"hour": 7, "total": 31}


def test_a_local_may_be_drawn_and_a_board_listed_by_rows(world):
    dice = world("""
        state board: (0..9)[grid(2, 3)] = [[1, 2, 3], [4, 5, 6]]
        action roll:
            let col: 0..2 = random
            reward board[1, col]
    """)
    assert [each.reward for each in dice.outcomes(dice.start().state, "roll")] == [4, 5, 6]


def test_a_map_on_one_line_keeps_its_spaces(world):
    assert after(world('state row: Map = " a "\naction wait: pass')) == {"row": (" a ",)}


def test_a_parameter_may_take_its_type_from_another(program):
    rooms = program("""
        world Room(size = 8, home: grid(size, size) = (0, 0)):
            state me: grid(size, size) = home
            action wait: pass
    """)
    assert after(rooms.world("Room", home=(6, 7))) == {"me": (6, 7)}
    assert after(rooms.world("Room", home=(8, 8), size=9)) == {"me": (8, 8)}


def test_names_and_text_never_become_python(world):
    hostile = world("""
        state __import__: bool = true
        action exec: __import__ = not __import__
        sensor lambda_ = "'); raise SystemExit({0}) #" if __import__ else "{}"
    """)
    assert hostile.start().sense("lambda_") == "'); raise SystemExit({0}) #"


def test_a_printed_concept_can_be_pasted_as_a_goal(program):
    goals = program("""
        from std.operators import Induce2010
        world Near(level: Map):
            state board: Map = level
            action wait: pass
            sensor view = board
            goal let parts = SplitToGroups4(Change{"B"}(P)) in Conjunction(
                MinObjects{2}(CountComponents(parts)),
                TValExists(ObjConj(SelectiveDisj(MaxComponent(parts), parts),
                                   Induce2010.Put4Neighbors(Change{"T"}(P)))))
    """)
    for level, holds in [("B.BBT", True), ("TB.BB", False), ("B.B.BBT", False)]:
        near = goals.world("Near", level=[level])
        assert near.goal(near.start().state) is holds


def test_an_operator_takes_a_cell_as_its_mask(program):
    beside = program("""
        from std.operators import Induce2010
        world Beside:
            state me: grid(1, 3) = (0, 0)
            action wait: pass
            sensor near = Put4Neighbors(me) == Put4Neighbors(mask(me))
    """)
    assert beside.world("Beside").start().sense("near") is True


def test_world_arguments_from_python():
    program = worldsdsl.load("std.worlds.grid_world")
    assert program.world("GridWorld", rows=2).title == "GridWorld(rows = 2, cols = 5)"
    for arguments, cause in [({"row": 2}, "did you mean `rows`"), ({"rows": "2"}, "of type int")]:
        with pytest.raises(worldsdsl.InputError, match=cause):
            program.world("GridWorld", **arguments)
    with pytest.raises(worldsdsl.DslError, match="at least 1"):
        program.world("GridWorld", rows=0)
    with pytest.raises(worldsdsl.InputError, match="did you mean `GridWorld`"):
        program.world("Gridworld")
    with pytest.raises(worldsdsl.InputError, match="did you mean `left`"):
        program.world("GridWorld").start().act("lefft")


def test_imports_and_levels_are_relative_to_their_file(program, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "levels.txt").write_text("; one\n###\n#@#\n\n; two\n ##\n#@.#\n##\n")
    program('type Side = left | right\nconst second = levels("levels.txt")[1]', "parts/base.dsl")
    main = program("""
        from "parts/base.dsl" import Side, second
        world Shown:
            state side: Side = right
            action wait: pass
            sensor level = second
    """)
    assert main.world("Shown").start().sense("level") == (" ## ", "#@.#", "##  ")


CLEAN = """\
world Café:
    state n: 0..2 = 0
    action up when n < 2:
        n += 1
"""


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("    ", "\t"),
        CLEAN.replace("    ", "  "),
        CLEAN.rstrip(),
        CLEAN + "    ",
        CLEAN + "    # the end",
        "\n  \n  # title\n" + CLEAN.replace(":\n", ":  \n\n# note\n      \n"),
        CLEAN.replace("Café", "Cafe\u0301"),
        CLEAN.replace("n < 2", "n\u00a0< 2"),
    ],
)
def test_a_file_as_people_save_it(tmp_path, saved):
    (tmp_path / "saved.dsl").write_bytes(saved.encode())
    assert after(worldsdsl.load(tmp_path / "saved.dsl").world("Café"), "up") == {"n": 1}
