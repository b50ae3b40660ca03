import functools

import pytest

import worldsdsl

REST = "\n    action wait: pass\n"
DOUBLING = "".join(f"def f{i + 1}(x: int) = f{i}(x) + f{i}(x)\n" for i in range(40))
SQUARING = "".join(f"const c{i + 1} = c{i} * c{i}\n" for i in range(60))
JOINING = "".join(f"const c{i + 1} = c{i} + c{i}\n" for i in range(60))
CHAINED = "".join(f"def f{i + 1} = f{i}\n" for i in range(600))
LETS = "".join(f"    let x{i + 1} = x{i} + 1\n" for i in range(300))
LONG_LISTS = "".join(f"const c{i} = {i}..{i + 99_000}\n" for i in range(2000))
AXES = ", ".join(f"a{i} in 1..99999" for i in range(2000))
NESTED_LOOPS = "".join(f"{' ' * (8 + i)}for i{i} in 0..0:\n" for i in range(30))

PAST_A_LIMIT = {
    "source size": ("#" * 1_000_001, "at most 1,000,000 characters"),
    "tokens": ("const a = [" + "1," * 50_000 + "]", "words and signs"),
    "nesting": ("const a = " + "[" * 5000 + "]" * 5000, "nested more than 150"),
    "long chain": ("const a = " + "1 + " * 5000 + "1", "nested more than 150"),
    "chained calls": ("def f0 = 1\n" + CHAINED + "const a = f600", "nested too deeply"),
    "depth": (f"def f(x0: int):\n{LETS}    return x300\nconst a = f(1)", "over 200 levels deep"),
    "loops within loops": (f"world W:\n    action a:\n{NESTED_LOOPS}{' ' * 40}pass", "20 deep"),
    "digits": ("const a = " + "9" * 5000, "at most 18 digits"),
    "huge numbers": ("const c0 = 10\n" + SQUARING, "too large"),
    "huge sums": ("const a = " + " + ".join(["9" * 18] * 5), "too large"),
    "huge lists": ("const c0 = [1]\n" + JOINING, "at most 100,000"),
    "grid": ("type Cell = grid(100000, 100000)", "the limit is 100,000"),
    "table": ("type T = bool[0..999, 0..999]", "the limit is 100,000"),
    "optional tables": ("type T = (bool[0..999])?[0..999]", "the limit is 100,000"),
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
    "constant, by built-ins": (
        "const a = let xs = 1..90000 in sum(sum(xs) for x in xs)",
        "more than 10,000,000 operations",
    ),
    "constant, over masks": (
        "const m: bool[grid(300, 300)] = true\nconst a = sum(1 for a in m for b in m)",
        "more than 10,000,000 operations",
    ),
    "many constants": (LONG_LISTS, "more than 10,000,000 operations"),
    "inlining": ("def f0(x: int) = x\n" + DOUBLING, "with its calls written out"),
    "sweep": ("experiment e(a in 1..1000, b in 1..1000): pass", "at most 100,000 runs"),
    "sweep's axes": (f"experiment e({AXES}): pass", "at most 100,000 runs"),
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


def test_a_file_is_measured_before_it_is_read(program, tmp_path):
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(10_000_001)
    with pytest.raises(worldsdsl.DslError, match="at most 10,000,000 bytes"):
        program('const all = levels("huge.txt")')


def test_only_so_many_mistakes_are_reported(program):
    with pytest.raises(worldsdsl.DslError) as caught:
        program("".join(f"const c{i} = x{i}\n" for i in range(100)))
    assert len(caught.value.diagnostics) == 30


@pytest.mark.parametrize("growth", ["x = x * x", "x = x * 1000", "x += x"])
def test_a_number_cannot_grow_without_end_while_running(world, growth):
    growing = world(f"""
        state n: 2..3 = 2
        action grow:
            let x = n
            for _ in 1..9999: {growth}
    """)
    with pytest.raises(worldsdsl.RunError, match="too large"):
        growing.start().act("grow")


@pytest.mark.parametrize("form", ["[0][{}]", "len(1..{})"])
def test_nesting_does_not_double_the_work(world, form):
    nested = functools.reduce(lambda inner, _: form.format(inner), range(30), "n")
    assert (
        world(f"state n: 0..1 = 0{REST.replace('    ', '')}sensor s = {nested}").start().sense("s")
        == 0
    )


def test_large_programs_within_the_limits_work(world):
    branches = "".join(f"    elif n == {i}: n = {i + 1}\n" for i in range(1, 120))
    returns = "".join(f"    if x == {i}: return {i + 1}\n" for i in range(180))
    large = world(
        f"def after(x: int):\n{returns}    return 0\nsensor next = after(n)\n"
        "state n: 0..200 = 118\nstate lit: bool[grid(40, 40)] = random\n"
        f"action up:\n    if n == 0: n = 1\n{branches}sensor sum = {' + '.join(['n'] * 120)}"
    )
    box = large.start()
    box.act("up")
    assert box.sense("sum") == 119 * 120
    assert box.sense("next") == 120
