"""Asking a model, comparing two and writing one as a world: as commands, and in experiments."""

import shutil
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest

from tests.cli.conftest import COUNTER, dsl, json_of, saved
from worldsdsl import InputError, Model, compare, learn, load, load_dot, plan, save_world
from worldsdsl.engines.automata.machine import Arrival, StateMachine

NO_LOGIN = 'output == "354+250" and not once(output == "235")'
COIN = """
world Coin:
    state rigged: bool = {rigged}
    state heads: 0..3 = 0
    action toss when heads < 3:
        choose up in [false, {fair}]
        heads = heads + 1 if up or rigged else 0
    sensor count = heads
    sensor word = "many" if heads > 1 else "few"
"""


@pytest.fixture(autouse=True)
def beside_the_mail_servers(tmp_path, monkeypatch):
    for name in ("auth", "no_auth"):
        shutil.copy(Path(__file__).with_name(f"smtp_{name}.dot"), tmp_path / f"{name}.dot")
    monkeypatch.chdir(tmp_path)


def model_of(machine, stop="converged"):
    return Model(machine, stop, "states", 0, 0)


def cycle(*outputs, sensors=("out",)):
    """One action, which shows each output in turn."""
    arrivals = [Arrival(node, output) for node, output in enumerate(outputs)]
    rows = [[arrival] for arrival in (*arrivals[1:], arrivals[0])]
    return model_of(StateMachine(("next",), sensors, rows, arrivals[0], arrivals[0]))


def test_never_tells_the_two_mail_servers_apart():
    assert json_of("plan", "auth.dot", "--never", NO_LOGIN)["safe"]
    lines = dsl("plan", "no_auth.dot", "--never", NO_LOGIN, status=1).stdout.splitlines()
    assert [line.split() for line in lines[-2:]] == [["RCPT", "250"], ["DATA", "354+250"]]
    both = ["--never", 'did("QUIT") and output == "250"  # why not', "--never", NO_LOGIN]
    assert json_of("plan", "no_auth.dot", *both, status=1)["length"] == 4
    assert dsl("plan", "auth.dot", *both)


def test_a_goal_may_look_for_a_part_of_a_reading_or_at_the_last_one():
    def last(goal):
        return json_of("plan", "auth.dot", "--goal", goal)["steps"][-1]["sensors"]["output"]

    assert last('"354" in output') == "354+250"
    assert last('"5" not in sensor("output") and did("QUIT")') == "221"
    assert last('before(output) == "235" and did("MAIL")') == "250"
    assert "nothing shows" in dsl("plan", "auth.dot", "--never", '"355" in output', status=2).stderr
    assert last("output == 235") == last("output in [235, 354]") == "235"


def test_a_model_that_answers_none_agrees_with_its_own_dot_file():
    cycle(("a",), (None,), sensors=("output",)).save("quiet.json")
    dsl("export", "quiet.json", "quiet.dot")
    assert json_of("verify", "quiet.json", "quiet.dot")["proved"]


def test_readings_of_several_kinds_are_told_apart():
    mixed = cycle((None,), (True,), ("KeyError",), (1,))
    assert [len(plan(mixed, f"out == {it}").actions) for it in ("true", "KeyError", 1)] == [1, 2, 3]
    assert len(plan(cycle((0,), (0.0,), (1.0,)), "out == 1").actions) == 2

    shown, first = {"full": True, "size": 1, "get": "x"}, Arrival(0, (None,))
    row = [Arrival(0, (each,)) for each in shown.values()]
    queue = model_of(StateMachine(tuple(shown), ("out",), [row], first, first))
    assert [plan(queue, f"out == {it}").actions for it in ("true", 1)] == [("full",), ("size",)]
    save_world(queue, "queue.dsl")
    steps = json_of("play", "queue.dsl", input="full size")["steps"]
    assert [repr(step["sensors"]["out"]) for step in steps] == ["None", "True", "1"]


def test_a_goal_shows_each_move_with_its_reading():
    steps = json_of("plan", "auth.dot", "--goal", 'output == "235"')["steps"]
    shown = [(step["action"], step["sensors"]["output"]) for step in steps]
    assert shown == [(None, None), ("EHLO", "250"), ("AUTH", "235")]
    assert "no plan exists" in dsl("plan", "auth.dot", "--goal", NO_LOGIN, status=1).stdout
    assert json_of("plan", saved("counter.dsl", COUNTER))["actions"] == ["up"] * 3


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ('output == "354+25"', "did you mean `354+250`"),
        ('before(output in ["CLOSD", "235"]) and output == "CLOSED"', "did you mean `CLOSED`"),
        ('let it = output in it == "999"', "nothing shows `999`"),
        ('output == ""', "nothing shows ``"),
        ("output == 236", "nothing shows `236`"),
        ('outptu == "235"', "did you mean `output`"),
        ('did("auth")', "did you mean `AUTH`"),
        ("output ==", "<goal>:1:"),
        ("", "<goal>:1:"),
    ],
)
def test_a_slip_is_no_all_clear(event, message):
    assert message in dsl("plan", "auth.dot", "--never", event, status=2).stderr


def test_a_reading_can_be_declared_absent():
    assert dsl("plan", "auth.dot", "--never", 'output == "421"', "--absent", "421")
    cycle((200, "a"), (404, "b"), sensors=("code", "text")).save("codes.json")
    for event in ("code == 440", 'text == "200"', "code in [1, 2]"):
        assert "nothing shows" in dsl("plan", "codes.json", "--never", event, status=2).stderr
    assert dsl("plan", "codes.json", "--never", "code >= 500 or (code == 404 and text == a)")


def test_an_unfinished_search_or_model_is_no_all_clear():
    assert (
        "not settled"
        in dsl("plan", "auth.dot", "--never", NO_LOGIN, "--max-states", "5", status=1).stdout
    )
    machine = load_dot("auth.dot").machine
    gap = replace(machine, transitions=[*machine.transitions[:-1], [None] * 10])
    doubtful = [model_of(machine, "budget"), model_of(machine, "refuted"), model_of(gap)]
    doubtful.append(replace(model_of(machine), method="log"))
    for model in [*doubtful, model_of(replace(machine, start=None))]:
        model.save("model.json")
        assert not json_of("plan", "model.json", "--never", NO_LOGIN, status=1)["safe"]
    assert dsl("plan", "model.json", "--never", NO_LOGIN, "--here")


def test_never_begins_at_the_start_wherever_the_model_was_saved():
    model = model_of(load_dot("no_auth.dot").machine)
    model.act("QUIT")
    model.save("closed.json")
    assert json_of("plan", "closed.json", "--never", NO_LOGIN, status=1)["stop"] == "found"
    stop = json_of("plan", "closed.json", "--never", NO_LOGIN, "--here", status=1)["stop"]
    assert stop == "needs_reset"


@pytest.mark.parametrize(
    ("rigged", "fair", "status"),
    [("false", "false", 0), ("random", "false", 1), ("false", "true", 1)],
)
def test_never_covers_every_start_and_every_outcome(rigged, fair, status):
    saved("coin.dsl", COIN.format(rigged=rigged, fair=fair))
    for seed in "012":
        event = "count == 3 and before(count == 2)"
        found = json_of("plan", "coin.dsl", "--never", event, "--seed", seed, status=status)
        assert [step["sensors"]["count"] for step in found["steps"]] == [0, 1, 2, 3] * status
    assert "`many`" in dsl("plan", "coin.dsl", "--never", 'word == "mny"', status=2).stderr
    if status:
        assert json_of("plan", "coin.dsl", "--never", event, "--max-states", "2", status=1)["limit"]


def test_sampling_rules_out_no_rare_outcome():
    saved(
        "coin.dot",
        """digraph { __start0 -> a
        a -> a [label="toss/heads:0.5"]; a -> a [label="toss/tails:0.5"]
        a -> a [label="wait/none:1"] }""",
    )
    event = 'did("wait") and output == "heads"'
    assert dsl("plan", "coin.dot", "--never", event)
    assert json_of("plan", "coin.dot", "--never", 'output == "tails"', status=1)["length"] == 1
    model_of(load_dot("coin.dot").machine).save("coin.json")
    assert "rare outcome" in dsl("plan", "coin.json", "--never", event, status=1).stdout


def test_never_is_proved_on_a_world_too_large_to_search():
    saved(
        "big.dsl",
        """
world Big:
    state n: mod 1000000000 = 0
    state m: mod 1000000000 = 0
    action up:
        n += 1
        m += 1
    sensor same = n == m
""",
    )
    with mock.patch("worldsdsl.api.safety._FEW_STATES", 100):
        assert "induction" in dsl("plan", "big.dsl", "--never", "not same and once(same)").stdout
        found = json_of("plan", "big.dsl", "--never", "n == 300", "--timeout", "9999", status=1)
        assert found["length"] == 300


def test_expressions_read_any_kind_of_sensor():
    sensors = ("lit(0, 1)", "rx bytes", "at", "mixed", "none")
    first, last = (False, None, (0, 0), 200, 0.5), (True, 7, (1, 2), "CLOSED", 2)
    model = cycle(first, last, sensors=sensors)
    goals = ["lit(0,1)", 'sensor("rx bytes") == 7', "at == (1, 2)", "at[1] > 1", "mixed == CLOSED"]
    for goal in [*goals, 'before(mixed == "200")', 'sensor("none") > 1.5']:
        found = plan(model, goal)
        assert (found.actions, found.note) == (("next",), "")


def test_a_plan_is_judged_along_its_run_in_a_black_box():
    model = model_of(load_dot("no_auth.dot").machine)
    assert not plan(model, NO_LOGIN, box=load_dot("auth.dot").start()).reaches_goal
    model.reset()
    assert plan(model, NO_LOGIN, box=load_dot("no_auth.dot").start()).reaches_goal


def test_a_saved_update_graph_needs_no_world():
    world = load("std.worlds.register").world("Register", bits=3)
    box = world.start()
    model = learn(box, method="diversity", check=100)
    goal = f"{world.sensors[0]} != before({world.sensors[0]}) and before(did('flip'))"
    assert len(plan(model, goal).actions) == len(plan(world, goal, box=box).actions)


def test_every_difference_shows_that_mail_is_taken_with_no_login():
    found = json_of("compare", "auth.dot", "no_auth.dot", "--all", "-o", "diff.html", status=1)
    wanted = {"sensor": "output", "first": "530", "second": "354+250"}
    assert wanted | {"actions": ["EHLO", "MAIL", "RCPT", "DATA"]} in found["differences"]
    assert "354+250" in Path("diff.html").read_text(encoding="utf-8")
    assert "agree" in dsl("compare", "auth.dot", "auth.dot", "--all", "-o", "same.svg").stdout
    assert len(compare(load_dot("auth.dot"), load_dot("no_auth.dot"), all=True)) == 12


def test_a_new_action_is_a_difference_and_hides_no_other():
    for name in ("auth", "no_auth"):
        lines = Path(f"{name}.dot").read_text(encoding="utf-8").splitlines()
        saved(f"old_{name}.dot", "\n".join(line for line in lines if "NOOP" not in line))
    found = json_of("compare", "old_auth.dot", "no_auth.dot", "--all", status=1)
    assert (found["unshared"], len(found["differences"])) == ([[], ["NOOP"]], 12)
    text = dsl("compare", "auth.dot", "old_auth.dot", "--all", "-o", "d.html", status=1).stdout
    assert "only the first has NOOP" in text


def test_a_page_shows_readings_as_text():
    cycle(("ok",), ("<script>x</script>",)).save("a.json")
    cycle(("ok",), ("fine",)).save("b.json")
    dsl("compare", "a.json", "b.json", "--all", "-o", "diff.html", status=1)
    page = Path("diff.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;x" in page and "<script>x" not in page


def test_an_exported_world_is_proved_and_played():
    dsl("export", "auth.dot", "mail.dsl")
    assert json_of("verify", "auth.dot", "mail.dsl")["proved"]
    assert json_of("verify", "no_auth.dot", "mail.dsl", status=1)["refuted"]
    assert json_of("play", "mail.dsl", input="EHLO AUTH")["steps"][-1]["sensors"]["output"] == "235"
    assert dsl("plan", "mail.dsl", "--never", NO_LOGIN)


def test_a_declared_world_stands_for_a_model():
    dsl("export", "auth.dot", "spec.dsl")
    assert json_of("compare", "spec.dsl", "auth.dot")["difference"] is None
    found = [
        json_of("compare", it, "no_auth.dot", status=1) for it in ("spec.dsl:Spec", "auth.dot")
    ]
    assert found[0] == found[1]
    assert json_of("predict", "spec.dsl", "EHLO", "AUTH")["steps"][-1]["sensors"]["output"] == "235"
    assert json_of("learn", "no_auth.dot", "--from", "spec.dsl", "--check", "0")["verdict"][
        "proved"
    ]
    dsl("export", "spec.dsl", "suite.jsonl", "--check", "0")
    assert "354+250" in Path("suite.jsonl").read_text(encoding="utf-8")


def test_an_export_replaces_an_export_and_no_other_program():
    dsl("export", "auth.dot", "mail.dsl", "suite.jsonl", "--check", "0")
    dsl("export", "no_auth.dot", "mail.dsl")
    assert "354+250" in Path("suite.jsonl").read_text(encoding="utf-8")
    dsl("learn", "auth.dot", "--reset", "--check", "0", "--out", "mail.dsl")
    assert json_of("verify", "auth.dot", "mail.dsl")["proved"]
    mine = saved("mine.dsl", COUNTER)
    for command in "export auth.dot", "learn auth.dot -o", "train std.worlds.boxes -o":
        assert "not exported" in dsl(*command.split(), mine, status=2).stderr
    assert Path("mine.dsl").read_text(encoding="utf-8") == COUNTER


def test_experiments_load_ask_and_compare_models():
    model_of(load_dot("no_auth.dot").machine).save("mail.json")
    cycle((200, "a"), (404, "b"), sensors=("code", "text")).save("codes.json")
    program = f"""
experiment e(wanted in [404]):
    let mail = load_model("mail.json")
    expect mail.states == 14 and verify(mail, load_dot("no_auth.dot")).proved
    expect len(plan(mail, goal = {NO_LOGIN}).actions) == 4
    expect plan(load_dot("auth.dot"), goal = {NO_LOGIN}).stop == impossible
    expect plan(load_model("codes.json"), goal = before(code == wanted)).actions == ["next", "next"]
    let found = compare(load_dot("auth.dot"), mail, all = true)
    expect found.count == 12 and ["EHLO", "MAIL", "RCPT", "DATA"] in found.runs
    expect compare(mail, load_dot("no_auth.dot")).same and len(found.actions) == 2
"""
    dsl("run", saved("e.dsl", program), "--report", "e.html", "--csv", "e.csv")
    slip = 'experiment e:\n    plan(load_model("codes.json"), goal = cod == 1)\n'
    assert "did you mean `code`" in dsl("run", saved("slip.dsl", slip), status=2).output


def test_a_goal_is_one_expression():
    with pytest.raises(InputError, match="not one expression"):
        plan(load_dot("auth.dot"), "true\nconst b = 1")
