import os
import random
import re
import signal
import subprocess
import sys

import numpy as np
import pytest

from tests.automata.worlds import Counting, LittlePrince, Register
from tests.boxes.machines import TURNSTILE, outputs
from worldsdsl import load
from worldsdsl.core.errors import InputError, RunError
from worldsdsl.interop.dot.reading import parse_dot
from worldsdsl.interop.traces.files import load_trace
from worldsdsl.interop.traces.recording import record

MOVES = random.Random(0).choices(Register.actions, k=30)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


def recorded_register(path):
    with record(Register(), path) as box:
        return outputs(box, MOVES)


def readings(trace):
    return [trace.values[value] for moment in trace.readings for value in moment.values()]


def test_replay_brings_a_fresh_box_to_where_the_trace_ends(path):
    seen = recorded_register(path)
    with record(Register(), path, "replay") as box:
        assert readings(box.history) == seen
        seen += outputs(box, MOVES)
    assert readings(load_trace(path).trace) == seen == outputs(Register(), MOVES * 2)


def test_replay_resets_a_box_whose_trace_has_resets(path):
    with record(parse_dot(TURNSTILE).start(), path) as box:
        outputs(box, ["push"] * 5)
        box.reset()
        outputs(box, ["coin"])
    fresh = Counting(inner := parse_dot(TURNSTILE).start())
    fresh.reset = inner.reset
    with record(fresh, path, "replay") as box:
        assert (fresh.moves, box.history.now) == (0, 8)
        assert outputs(box, ["coin"]) == ["unlock"]


def test_continue_makes_no_move(path):
    world = Counting(Register())
    for resume in None, "continue":
        with record(world, path, resume) as box:
            outputs(box, MOVES)
    assert world.moves == load_trace(path).trace.now == 60


def test_a_file_cut_at_any_byte_loses_no_whole_reading(path):
    world = parse_dot(TURNSTILE.replace("unlock", "déjà"))
    with record(world.start(), path) as box:
        seen = outputs(box, ["coin", "push"])
    whole = path.read_bytes()
    for length in range(whole.index(b"\n"), len(whole) + 1):
        path.write_bytes(whole[:length])
        with record(world.start(), path, "replay") as box:
            kept = len(re.findall(rb'"value":".*"}', whole[:length]))
            assert readings(box.history) == seen[:kept]
            box.act("push")
        assert load_trace(path).trace.now == box.history.now + 1


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_kill_in_the_middle_of_a_move(path):
    code = f"""
import os
from tests.automata.worlds import Register
from worldsdsl.interop.traces.recording import record
world = Register()
with record(world, {str(path)!r}) as box:
    for action in {MOVES!r}:
        box.act(action)
        box.sense("bit")
    world.act = lambda action: os.kill(os.getpid(), 9)
    box.act("flip")
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == -9
    with pytest.raises(InputError, match="middle of the move 'flip'"):
        record(Register(), path, "continue").__enter__()
    with record(Register(), path, "replay") as box:
        assert readings(box.history) == outputs(Register(), MOVES)


def test_ctrl_c_lets_the_move_finish(path):
    world = Register()
    world.act = lambda action: signal.raise_signal(signal.SIGINT)
    with record(world, path) as box:
        box.act("flip")
        with pytest.raises(KeyboardInterrupt):
            box.act("flip")
    assert (load_trace(path).trace.now, load_trace(path).doubtful) == (1, None)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_nothing_is_written_after_a_move_that_failed(path):
    world = Register()
    world.act = lambda action: 1 / 0
    with record(world, path) as box:
        with pytest.raises(ZeroDivisionError):
            box.act("flip")
        with pytest.raises(RunError, match="left unfinished"):
            box.sense("bit")
    assert load_trace(path).doubtful.act == "flip"


def test_values_have_the_type_that_the_file_gives_back(path):
    world = Register()
    world.sense = lambda sensor: np.int64(1)
    with record(world, path) as box:
        assert type(box.sense("bit")) is int


@pytest.mark.parametrize(
    ("world", "resume", "error", "message"),
    [
        (Register(), None, InputError, "exists already"),
        (Register(), "guess", InputError, "'replay' or 'continue'"),
        (LittlePrince(), "replay", InputError, "another box"),
        (Register(seed=1), "replay", RunError, r"after \d+ moves bit was ., but now it is ."),
    ],
)
def test_a_refusal_leaves_the_file_alone(world, resume, error, message, path):
    recorded_register(path)
    before = path.read_bytes()
    with pytest.raises(error, match=message), record(world, path, resume):
        pass
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":1', '"version":2', "upgrade"),
        ('{"act":"flip"}', '{"act":"fl', r"line \d+ of the trace is damaged"),
        ('{"act":"flip"}', '{"act":"flop"}', "no action 'flop'"),
        (',"value":1', "", '"sense" and "value"'),
    ],
)
def test_damage_before_the_last_line_is_refused(old, new, message, path):
    recorded_register(path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        load_trace(path)


@pytest.mark.parametrize("alias", [None, os.symlink, os.link])
@pytest.mark.parametrize("second", [None, "replay", "continue"])
@pytest.mark.parametrize("first", [None, "replay"])
def test_a_second_run_on_one_file_is_refused_and_nothing_is_lost(path, first, second, alias):
    seen = recorded_register(path) if first else []
    with record(Register(), path, first) as box:
        seen += outputs(box, MOVES)
        name, other = path.with_name("alias") if alias else path, Counting(Register())
        if alias:
            alias(path, name)
        with pytest.raises(InputError, match="another run is writing"), record(other, name, second):
            pass
        seen += outputs(box, MOVES)
    assert other.moves == 0
    assert readings(load_trace(path).trace) == seen


def test_a_run_in_another_process_holds_the_file_until_it_is_killed(path):
    script = (
        "import sys, worldsdsl\n"
        "from worldsdsl.interop.traces.recording import record\n"
        "box = worldsdsl.load('std.worlds.car_radio').world('CarRadio').start()\n"
        "with record(box, sys.argv[1]) as recorder:\n"
        "    recorder.act(box.actions[0])\n"
        "    input('ready\\n')\n"
    )
    box, pipe = load("std.worlds.car_radio").world("CarRadio").start(), subprocess.PIPE
    with subprocess.Popen([sys.executable, "-uc", script, path], stdin=pipe, stdout=pipe) as run:
        assert run.stdout.readline() == b"ready\n"
        with pytest.raises(InputError, match="another run"), record(box, path, "replay"):
            pass
        run.kill()
    with record(box, path, "replay") as recorder:
        assert recorder.history.now == 1
