"""Damaged programs are refused with a located message, or else run; nothing else happens."""

import contextlib
import keyword
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import worldsdsl
from worldsdsl.check.builtins import BUILTINS
from worldsdsl.check.modules import STDLIB
from worldsdsl.check.primitives import PRIMITIVES
from worldsdsl.compile import scalar

from .test_expressions import CASES, SETTING

PARTS = """
type Pair = record(at: Cell, size: 0..2)
state pair: Pair = random
state trail: list[Cell, 2] = random
"""

GENERATED = "run state action choose list zip append count range"
SOURCES = [path.read_text(encoding="utf-8") for path in sorted(STDLIB.rglob("*.dsl"))]
SOURCES += [
    "world Trial:" + f"{SETTING}sensor probe = {case}".replace("\n", "\n    ") for case, _ in CASES
]
PIECES = [re.findall(r"\w+|\n *|\S| ", re.sub(r"(?m)^ *#.*\n", "", text)) for text in SOURCES]
VOCABULARY = sorted({piece for pieces in PIECES for piece in pieces} | {"[]", "-1", "\0", "()"})


def damaged(rng):
    pieces = list(rng.choice(PIECES))
    for _ in range(rng.randint(1, 2)):
        at = rng.choice([i for i, piece in enumerate(pieces) if piece != " "])
        pool = rng.choice([pieces, VOCABULARY])
        alike = [each for each in pool if each.isalnum() == pieces[at].isalnum() and each != " "]
        pieces[at : at + rng.choice([0, 1, 1, 1, 1, 2])] = rng.choices(
            alike, k=rng.choice([0, 1, 1, 1])
        )
    return "".join(pieces)


ATOMS, FORMS, USES = (
    re.split(r";\s+", listed)
    for listed in (
        """me; wrapped; hour; n; maybe; tile; score; seen; red; north; none; true; 0; 1; -1; 4; 2.5;
        "r"; "rg"; ""; []; (0, 1); Cell; Colour; Dir; int; Mask; Map; (1..3); cells(tile, red);
        [red, none]; [1, 2]; (me + east); grid(2, 3); mask(wrapped); double; Colour.red;
        [[1, 2, 3], [4, 5, 6]]; random; Pair; pair; trail; list[Pair, 2]""",
        """(_ + _); (_ - _); (_ * _); (_ / _); (_ // _); (_ % _); (_ & _); (_ | _); (_ == _);
        (_ < _); (_.._); (~_); (-_); _[_]; _[_, _]; (_, _); [_]; [_, _]; _.row; _.rows; (_)?;
        (_ in _); (_ and _); (not _); (_ if _ else _); [_ for v in _]; [v for v in _ if _];
        [v for v, w in zip(_, _)]; (let v = _ in v); max(_, default = _); double(_);
        (_ ** _); _[_:]; _[:_]; _.at; Pair(_, _); list[_, _]; (_ + _ * _); chance(_)""",
        """sensor s = _; const k = _; state z: _ = _; action a: _ = _; action a: tile[_] = _;
        action a: me += _; action a(p: _): let q: _ = _; action a: swap _, _;
        action a: choose q in _; action a: permute _ by (_, _);
        action a: rewrite _ along _: red -> blue; action a: trail += _; action a: _.at = _;
        action a: trail[_] = _; action a: choose q in _ by _; action a:\n if chance(_): pass;
        sensor s: _ = _; type R = record(x: _); action a:\n for q in _: reward _""",
    )
)
FORMS += [f"{name}({', '.join('_' * count)})" for name in BUILTINS for count in (1, 2)]


def jumbled(rng):
    """Well-formed text that pays no heed to types."""

    def fill(form, depth):
        def part(_):
            return (
                fill(rng.choice(FORMS), depth - 1)
                if rng.randrange(3) < depth
                else rng.choice(ATOMS)
            )

        return re.sub("_", part, form)

    member = fill(rng.choice(USES + USES[:1] * 8), 2)
    return "world Trial:" + f"{SETTING}{PARTS}{member}".replace("\n", "\n    ")


@pytest.fixture(autouse=True)
def no_text_in_code(monkeypatch):
    """Generated code holds no string, and no name but numbered ones and the back end's own."""
    templates = " ".join(f"{p.python} {p.python_for_float}" for p in PRIMITIVES.values())
    own = {*re.findall(r"\w+", templates), *keyword.kwlist, *GENERATED.split()}

    def checked(code, namespace):
        assert not re.search("['\"#]", code)
        assert set(re.findall(r"\b(?![vp]\d+\b)[^\W\d]\w*", code)) <= own
        exec(code, namespace)

    monkeypatch.setattr(scalar, "exec", checked, raising=False)


def exercise(text):
    """Whether the text was accepted."""
    try:
        program = worldsdsl.Program("fuzz.dsl", {"fuzz.dsl": text})
    except worldsdsl.DslError as refusal:
        assert refusal.diagnostics
        assert re.match(r".+:\d+:\d+: error: \S", str(refusal))
        return False
    for name in program.worlds:
        with contextlib.suppress(worldsdsl.RunError, worldsdsl.InputError, worldsdsl.DslError):
            box = program.world(name).start()
            for action in box.actions[:12]:
                box.act(action)
                hash(tuple(map(box.sense, box.sensors[:12])))
    return True


@pytest.mark.parametrize("spoilt", [damaged, jumbled])
def test_spoilt_programs(spoilt):
    accepted = [exercise(spoilt(random.Random(seed))) for seed in range(200)]
    assert 0 < sum(accepted) < len(accepted)


@settings(max_examples=100)
@given(st.text() | st.lists(st.sampled_from(VOCABULARY)).map(" ".join))
def test_any_text(text):
    assert exercise(text) or text.strip()
