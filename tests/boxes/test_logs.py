"""Learning from logs, and reading them."""

import json
import random
from contextlib import suppress
from datetime import datetime, timedelta
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import worldsdsl
from tests.automata import mealy
from worldsdsl import InputError, compare, learn, learn_log
from worldsdsl.cli.main import dsl
from worldsdsl.engines.automata.merging import tuning
from worldsdsl.engines.automata.protocol import UNKNOWN
from worldsdsl.interop.dot.reading import parse_dot
from worldsdsl.interop.logs import sessions as numbering
from worldsdsl.interop.logs.fields import Columns
from worldsdsl.interop.logs.files import parse_log

from .chancy import LINK, error_on, sessions_of
from .machines import TURNSTILE, outputs

seeded = settings(derandomize=True, deadline=None, max_examples=40)
STEP = st.tuples(st.sampled_from(["a", "b c", "é,"]), st.sampled_from(["x", "0", '"y;']))
LOGS = st.lists(st.lists(STEP, min_size=1, max_size=6), min_size=1, max_size=5)


def rows_of(sessions):
    return [(n, *step) for n, session in enumerate(sessions) for step in session]


def as_table(sessions, separator=","):
    quoted = [[str(cell).replace('"', '""') for cell in row] for row in rows_of(sessions)]
    lines = [separator.join(f'"{cell}"' for cell in row) for row in quoted]
    return "\n".join([separator.join(["Session", "Input", "Output"]), *lines])


def as_records(sessions):
    return [{"session": n, "input": a, "output": o} for n, a, o in rows_of(sessions)]


def read(text, columns=""):
    steps, names, _ = parse_log(text, Columns(columns))
    spelt = [(names.actions[a], *names.outputs[o]) for a, o in steps.pairs if a not in steps.looks]
    return [[spelt[symbol] for symbol in session] for session in steps.sessions()]


@seeded
@given(LOGS)
def test_each_format_gives_the_same_sessions(sessions):
    texts = [as_table(sessions), "A title\n\n" + as_table(sessions, ";")]
    for items in sessions, as_records(sessions):
        texts += [json.dumps(items, indent=1), "\n".join(map(json.dumps, items))]
    assert [read(text) for text in texts] == [sessions] * len(texts)


@seeded
@given(LOGS, st.randoms(use_true_random=False))
def test_rows_in_any_order_are_put_in_the_order_of_their_times(sessions, rng):
    rows = [(f"2027-01-04 10:{n:02}:00", n, *row) for n, row in enumerate(rows_of(sessions))]
    rng.shuffle(rows)
    for name, place in ("time", 0), ("Step", 1):
        records = [{"reply": r[4], name: r[place], "cmd": r[3], "conn": r[2]} for r in rows]
        assert sorted(read(json.dumps(records))) == sorted(sessions)


@pytest.mark.parametrize(
    "form",
    [
        "%m/%d/%Y %H:%M",
        "%d/%m/%Y %H:%M:%S",
        "%d.%m.%y %H:%M",
        "%m/%d/%y %I:%M %p",
        "%Y/%m/%d %H:%M",
        "%d-%b-%y %H:%M",
        "%B %d, %Y %I:%M %p",
        "%d %b %Y %H:%M:%S",
    ],
)
@pytest.mark.parametrize("turn", [1, -1])
def test_times_as_a_spreadsheet_saves_them_give_the_order(form, turn):
    times = [datetime(2026, 11, 25) + timedelta(hours=7 * n) for n in range(200)]
    rows = [f'"{time:{form}}",a,{n}' for n, time in enumerate(times)]
    text = "\n".join(["timestamp,input,output", *rows[::turn]])
    assert read(text) == [[("a", str(n)) for n in range(200)]]


def test_a_data_frame_is_a_log():
    rows = [{"time": datetime(2027, 1, n), "input": "a", "output": n} for n in (3, 1, 2)]
    frame = SimpleNamespace(columns=[*rows[0]], to_dict={"records": rows}.get)
    assert outputs(learn_log(frame), "aaa") == [1, 2, 3]


def test_columns_of_any_name_can_be_chosen():
    text = "seq,User ID,endpoint,status,result\n2,u,b,y,0\n1,u,a,x,0\n3,v,a,z,0"
    parts = "input=endpoint, output=status, step=seq"
    assert read(text, f"session=user id, {parts}") == [[("a", "x"), ("b", "y")], [("a", "z")]]
    assert read(text, f"session=, {parts}") == [[("a", "x"), ("b", "y"), ("a", "z")]]
    model = learn_log([{"call": "a", "code": 7}], columns="input=call,output=code")
    assert outputs(model, "a") == [7]
    for columns, cause in [
        (parts, "'User ID' or 'result' tells the sessions apart"),
        (f"session=who, {parts}", "nothing called 'who' among 'seq', 'User ID'"),
        ("endpoint, status", "'endpoint' is none"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(text, columns)


def test_a_time_that_is_a_number_may_be_a_latency():
    assert read("input,output,time\na,x,9\nb,y,3") == [[("a", "x"), ("b", "y")]]


def test_records_and_numbers_serve_in_python():
    records = [{"input": 1, "output": 200}, {"input": 2, "output": (1, 2)}]
    for log in records, [records, [(1, 200.0)]], [np.array([[1, 200]]), records]:
        model = learn_log(log)
        assert outputs(model, "12") == [200, (1, 2)] and "contradicts" not in model.note


@settings(seeded, max_examples=200)
@given(
    st.sampled_from(["", "session,input,output\n", "1 2\n", '{"input": "a", "output": ', "[["]),
    st.text('ab,;"\n 01-[]{}:\t', max_size=20),
)
def test_damage_is_refused_or_learned(opening, rest):
    with suppress(InputError):
        assert len(parse_log(opening + rest, Columns()).steps) > 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no steps"),
        ("session,input,output\n1,a\n", "line 2: it has 2 fields"),
        ("session,input,output\n,a,x\n", "line 2: the session is empty"),
        ("user,input,output\n1,a,x\n", "'user' tells the sessions apart"),
        ("request,command,reply\na,b,x\n", "could be the input"),
        ("step,input,output\n1,a,x\n2,b,y\n1,a,x\n", "line 4 is earlier than the step before"),
        (
            '{"session": 1, "in": "a", "out": 1}\n{"session": null, "in": "a", "out": 1}',
            "some have none",
        ),
        ("n,sent,got\n1,a,x\n1,b,y\n", "looks like a header"),
        ("2 2\n1 1 0\n", "promises 2 words"),
        ("1 2\n1 3 0\n", "line 2 needs a label"),
        ('{"input": "a"}', "line 1: the step has nothing called 'output' among 'input'"),
        ("time,in,out\n3/3/27 9:00,a,x\n1/2/27 9:00,b,y\n2/1/27 9:00,a,x", "do not settle"),
    ],
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_limits(monkeypatch):
    with pytest.raises(InputError, match="distinct pairs"):
        learn_log([[("a", n) for n in range(20_000)]])
    monkeypatch.setattr(numbering, "MAX_STEPS", 5)
    with pytest.raises(InputError, match="at most 5 steps"):
        learn_log([[("a", 0)] * 6])


@seeded
@given(st.integers(1, 8), st.integers(1, 20), st.integers(0, 99))
def test_a_model_replays_a_consistent_log(states, count, seed):
    sessions = sessions_of(mealy.random_mealy(states, seed, inputs=2), count * 8, 8, seed)
    model = learn_log(sessions)
    assert (error_on(model, sessions), model.stop, model.glitches) == (0, "finished", 0)


def test_inputs_that_may_be_one_are_named():
    assert "'Get' and 'get'" in learn_log([("get", 1), ("put", 1), ("Get", 1)]).note


def test_the_model_is_silent_where_the_log_is():
    model = learn_log([[("a", 1), ("a", 2)], [("b", 3)]])
    assert outputs(model, "ab") == [1, UNKNOWN] and model.thin == 1


@pytest.mark.parametrize("length", [20, 6000])
def test_a_random_machine_is_exact(length):
    box = mealy.random_mealy(10, seed=1)
    model = learn_log(sessions_of(box, 6000, length))
    assert (model.states, model.accuracy) == (10, 1)
    assert error_on(model, sessions_of(box, 5000, seed=1)) == 0


@pytest.mark.parametrize(("first", "doubted"), [("clear", True), ("look", False)])
def test_a_start_that_the_log_does_not_show_is_called_a_guess(first, doubted):
    steps, lit = [], False
    for action in [first, *random.Random(0).choices(["clear", "flip", "look"], k=3000)]:
        lit = {"clear": False, "flip": not lit, "look": lit}[action]
        steps.append((action, lit if action == "look" else None))
    model = learn_log(steps)
    assert (model.states, "start is a guess" in model.note) == (2, doubted)


class Mailbox(mealy.Small):
    """Whether a letter is urgent is settled three steps before it can show."""

    actions = ("write", "urgent", "seal", "post", "open", "read", "wait")
    sensors = ("output",)

    def __init__(self):
        self.reset()

    def reset(self):
        self.state = 0, False, None

    def step(self, state, action):
        stage, urgent, _ = state
        if stage == 0 and action in ("write", "urgent"):
            return 1, action == "urgent", "ok"
        if stage and action == self.actions[stage + 1]:
            return (stage + 1, urgent, "ok") if stage < 4 else (0, False, f"urgent: {urgent}")
        return stage, urgent, f"not at {stage}"

    def read(self, state, sensor):
        return state[2]


@pytest.mark.parametrize("glitches", [0, 0.01])
def test_a_bit_that_shows_long_after_it_is_set_costs_no_extra_states(glitches):
    model = learn_log(sessions_of(Mailbox(), 6000, 40, glitches=glitches))
    assert model.states == 9 and model.machine.deterministic
    assert error_on(model, sessions_of(Mailbox(), 2000, 40, seed=1)) == 0


def test_a_large_log_is_replayed_though_only_a_part_is_searched(monkeypatch):
    monkeypatch.setattr(tuning, "FIRST_STEPS", 100)
    sessions = sessions_of(mealy.random_mealy(8, seed=4), 3000)
    model = learn_log(sessions)
    assert (error_on(model, sessions), model.states, model.thin) == (0, 8, 0)


def test_long_sessions_are_held_back_whole_if_there_are_several():
    assert learn_log(sessions_of(mealy.random_mealy(4, seed=1), 2400, 120)).accuracy == 1


def test_glitches_are_named_and_outvoted_and_chance_is_kept(tmp_path):
    sessions = sessions_of(parse_dot(TURNSTILE).start(), 4000, glitches=0.02)
    (tmp_path / "log.csv").write_text(as_table(sessions))
    model = learn_log(tmp_path / "log.csv")
    lines = [n for n, row in enumerate(rows_of(sessions), 2) if row[2] == "timeout"]
    assert compare(model, parse_dot(TURNSTILE)) is None and model.glitches == len(lines)
    assert "contradicts itself" in model.note and f"line {lines[0]} has 'timeout'" in model.note
    assert compare(learn_log(sessions_of(parse_dot(LINK).start(), 4000)), parse_dot(LINK)) < 0.03


@pytest.mark.filterwarnings("error")
def test_sparse_abbadingo_words_give_their_automaton(tmp_path):
    rng = random.Random(1)
    words = {"".join(rng.choices("01", k=rng.randint(5, 12))) for _ in range(400)}
    lines = [f"{int(int(word, 2) % 5 == 0)} {len(word)} {' '.join(word)}" for word in sorted(words)]
    (tmp_path / "train.txt").write_text("\n".join([f"{len(words)} 2", *lines]))
    model = learn_log(tmp_path / "train.txt")
    assert (model.states, model.accuracy) == (5, 1)


def test_abbadingo_words_give_their_automaton(tmp_path):
    words = [f"{n:b}"[1:] for n in range(1, 200)]
    lines = [f"{int(word.count('1') % 3 == 0)} {len(word)} {' '.join(word)}" for word in words]
    (tmp_path / "train.txt").write_text("\n".join([f"{len(words)} 2", *lines]))
    model = learn_log(tmp_path / "train.txt")
    assert model.states == 3 and outputs(model, "1101" * 3).count(True) == 3


@pytest.mark.parametrize("use_reset", [True, False])
def test_our_own_trace_is_a_log(tmp_path, use_reset):
    box = mealy.random_mealy(4, seed=2, inputs=2)
    learn(box, 0, "states", use_reset=use_reset, check=2000, record=tmp_path / "run.trace")
    assert error_on(learn_log(tmp_path / "run.trace"), sessions_of(box, 1000)) == 0


def test_active_learning_starts_from_a_log():
    box = mealy.random_mealy(10, seed=1)
    model = learn(box, start_from=learn_log(sessions_of(box, 200)), check=2000)
    assert model.stop == "converged" and mealy.is_exact_from_reset(model, box)


def test_the_command_and_the_call(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gate.dot").write_text(TURNSTILE)
    (tmp_path / "log.csv").write_text(as_table(sessions_of(parse_dot(TURNSTILE).start(), 400)))
    (tmp_path / "log.dsl").write_text(
        'experiment Log:\n    let model = learn_log("log.csv")\n'
        '    expect accuracy(model, load_dot("gate.dot")) == 1\n'
    )
    for words in "learn log.csv -o log.json -o log.html", "run log.dsl":
        result = CliRunner().invoke(dsl, words.split(), catch_exceptions=False)
        assert result.exit_code == 0, result.output
    assert worldsdsl.load_model("log.json").accuracy == 1
    assert "is for a box" in CliRunner().invoke(dsl, ["learn", "log.csv", "--reset"]).output


def test_a_model_from_a_log_is_asked_about_the_past_and_exported(tmp_path):
    model = learn_log(sessions_of(parse_dot(TURNSTILE).start(), 400))
    first, second = (output for _, output in sessions_of(parse_dot(TURNSTILE).start(), 2, 2)[0])
    found = worldsdsl.plan(model, f'output == "{second}" and before(output == "{first}")')
    assert len(found.actions) == 2
    worldsdsl.save_world(model, tmp_path / "gate.dsl")
    assert worldsdsl.verify(model, worldsdsl.load(tmp_path / "gate.dsl").world("Gate")).proved
