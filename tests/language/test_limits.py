import pytest

import worldsdsl

REST = "\n    action wait: pass\n"
DOUBLING = "".join(f"def f{i + 1}(x: int) = f{i}(x) + f{i}(x)\n" for i in range(40))
SQUARING = "".join(f"const c{i + 1} = c{i} * c{i}\n" for i in range(60))
JOINING = "".join(f"const c{i + 1} = c{i} + c{i}\n" for i in range(60))
CHAINED = "".join(f"def f{i + 1} = f{i}\n" for i in range(600))
NESTED_LOOPS = "".join(f"{' ' * (8 + i)}for i{i} in 0..0:\n" for i in range(30))

PAST_A_LIMIT = {
    "source size": ("#" * 1_000_001, "at most 1,000,000 characters"),
    "tokens": ("const a = [" + "1," * 50_000 + "]", "words and signs"),
    "nesting": ("const a = " + "[" * 5000 + "]" * 5000, "nested more than 150"),
    "long chain": ("const a = " + "1 + " * 5000 + "1", "nested more than 150"),
    "chained calls": ("def f0 = 1\n" + CHAINED + "const a = f600", "nested too deeply"),
    "digits": ("const a = " + "9" * 5000, "at most 18 digits"),
    "huge numbers": ("const c0 = 10\n" + SQUARING, "too large"),
    "huge lists": ("const c0 = [1]\n" + JOINING, "at most 100,000"),
    "grid": ("type Cell = grid(100000, 100000)", "the limit is 100,000"),
    "table": ("type T = bool[0..999, 0..999]", "the limit is 100,000"),
    "map": ('const m = """\n' + "." * 5000 + "\n.\n" * 5000 + '"""', "at most 100,000 cells"),
    "state": (
        "world W:\n    state a: bool[0..60000] = false\n    state b: bool[0..60000] = false" + REST,
        "state may have at most",
    ),
    "actions": ("world W:\n    action a(i: 0..999999999): pass", "at most 10,000 actions"),
    "sensors": ("world W:\n    sensor s(i: 0..999, j: 0..999) = i" + REST, "as many sensors"),
    "loop": ("const a = sum(1..999999999999)", "at most 100,000 turns"),
    "random": ("world W:\n    state n: 0..999999999999 = random" + REST, "at most 100,000"),
    "loops multiplied": (
        "world W:\n    action a:\n        for i in 1..9999:\n            for j in 1..9999: pass",
        "more than 10,000,000 operations",
    ),
    "constant evaluation": (
        "const a = sum(sum(j..j + 90000) for i in 1..9000 for j in i..i + 9000)",
        "more than 10,000,000 operations",
    ),
    "inlining": ("def f0(x: int) = x\n" + DOUBLING, "with its calls written out"),
    "sweep": ("experiment e(a in 1..1000, b in 1..1000): pass", "at most 100,000 runs"),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_is_refused(program, limit):
    text, cause = PAST_A_LIMIT[limit]
    with pytest.raises(worldsdsl.DslError, match=cause):
        program(text)


def test_imports_may_be_only_so_deep(program, tmp_path):
    for depth in range(60):
        (tmp_path / f"{depth}.dsl").write_text(f'from "{depth + 1}.dsl" import a')
    with pytest.raises(worldsdsl.DslError, match="at most 50 deep"):
        program('from "0.dsl" import a')


def test_a_number_cannot_grow_without_end_while_running(world):
    squaring = world("""
        state n: 2..3 = 2
        action square:
            let x = n
            for _ in 1..99: x = x * x
    """)
    with pytest.raises(worldsdsl.RunError, match="too large"):
        squaring.start().act("square")


def test_loops_may_be_nested_only_so_deep(program):
    deep = program(f"world W:\n    action a:\n{NESTED_LOOPS}{' ' * 40}pass").world("W")
    with pytest.raises(worldsdsl.InputError, match="nests too many loops"):
        deep.start().act("a")


def test_large_programs_within_the_limits_work(world):
    branches = "".join(f"    elif n == {i}: n = {i + 1}\n" for i in range(1, 120))
    large = world(
        "state n: 0..200 = 118\nstate lit: bool[grid(40, 40)] = random\n"
        f"action up:\n    if n == 0: n = 1\n{branches}sensor sum = {' + '.join(['n'] * 120)}"
    )
    box = large.start()
    box.act("up")
    assert box.sense("sum") == 119 * 120
