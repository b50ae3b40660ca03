"""A machine's picture and its table, read back and held to the machine itself."""

import json
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import worldsdsl
from tests.cli.conftest import dsl, saved
from tests.reports.conftest import MAIL, SVG, random_machine, texts_of
from worldsdsl.engines.automata.machine import Arrival, StateMachine
from worldsdsl.reports.machines import state_machine


def replies(edge):
    """The inputs and the output of each reply, from lines that may be broken before the slash."""
    lines = [text.text for text in edge.iter(f"{SVG}text")]
    lines = lines[1:] if lines[0][0] in "↺→" else lines
    whole = "\n".join(lines).replace(",\n", ", ").replace("\n\xa0/\xa0", " / ")
    return [line.split(" / ") for line in whole.split("\n")]


def read_back(machine):
    """The output that the picture gives for each state and input; also that its marks agree."""
    root = ElementTree.fromstring(state_machine(machine, ()).svg)
    said = {}
    for edge in root.iterfind(".//*[@data-from]"):
        node = int(edge.get("data-from"))
        row = machine.transitions[node]
        [target] = {row[int(action)].node for action in edge.get("data-actions").split()}
        sign = next(edge.iter(f"{SVG}text")).text
        assert (sign == "↺") == (target == node)
        assert sign[0] != "→" or sign == f"→ s{target}"
        for inputs, output in replies(edge):
            for name in inputs.split(", "):
                assert said.setdefault((node, name), (target, output)) == (target, output)
    return {
        (node, name): said.get((node, name), said.get((node, "else")))
        for node in range(machine.states)
        for name in machine.actions
    }


def transitions(machine):
    return {
        (node, name): arrival and (arrival.node, arrival.output[0])
        for node, row in enumerate(machine.transitions)
        for name, arrival in zip(machine.actions, row, strict=True)
    }


@st.composite
def machines(draw):
    states, inputs = draw(st.integers(1, 9)), draw(st.integers(1, 6))
    outputs = st.tuples(st.sampled_from(["ok", "error", "a_reply_that_is_long_enough_to_wrap"]))
    arrivals = st.builds(Arrival, st.integers(0, states - 1), outputs)
    row = st.lists(arrivals | arrivals | arrivals | st.none(), min_size=inputs, max_size=inputs)
    rows = draw(st.lists(row, min_size=states, max_size=states))
    actions = [f"input{number}" for number in range(inputs)]
    return StateMachine(actions, ["output"], rows, draw(arrivals), draw(st.none() | arrivals))


@settings(max_examples=40)
@given(machines())
def test_the_picture_gives_every_transition_and_no_other(machine):
    assert read_back(machine) == transitions(machine)


def test_so_does_that_of_a_machine_with_too_many_for_arrows():
    machine = worldsdsl.load_dot(random_machine(60, inputs=5)).machine
    assert read_back(machine) == transitions(machine)


def test_so_does_that_of_each_protocol(shared):
    for file in sorted((shared / "data/automata").glob("[MT][QC]*/*.dot")):
        machine = worldsdsl.load_dot(file).machine
        assert read_back(machine) == transitions(machine), file.name


def test_the_mail_servers_errors_and_ways_are_shown():
    texts = texts_of(worldsdsl.load_dot(MAIL)._repr_svg_())
    assert {"else / 530", "AUTH_bad / 535", "start", "after EHLO AUTH MAIL RCPT"} <= set(texts)


def test_the_table_lists_every_transition_from_the_start():
    lines = dsl("predict", str(MAIL), "--table").stdout.splitlines()
    assert len(lines) == 1 + 10 * 10 and lines[1].split() == ["s4", "AUTH", "503", "s4", "start"]
    states = json.loads(dsl("predict", str(MAIL), "--table", "--json").stdout)["states"]
    assert [len(state["access"]) for state in states] == [0, 1, 1, 1, 2, 3, 3, 4, 4, 5]
    for state in states:
        for move in state["moves"]:
            box = worldsdsl.load_dot(MAIL).start()
            for action in *state["access"], move["action"]:
                box.act(action)
            assert move["sensors"] == {"output": box.sense("output")}
    assert "--table" in dsl("predict", str(MAIL), "EHLO", "--table", status=2).stderr


@pytest.mark.parametrize("world", ["little_prince:LittlePrince", "car_radio:CarRadio"])
def test_the_table_of_an_update_graph_steps_as_the_model_does(world):
    module, name = world.split(":")
    box = worldsdsl.load(f"std.worlds.{module}").world(name).start()
    model = worldsdsl.learn(box, method="diversity", check=0)
    model.save("m.json")
    classes = json.loads(dsl("predict", "m.json", "--table", "--json").stdout)["classes"]
    values = {each["name"]: each["value"] for each in classes}
    for action in [*model.actions] * 3:
        values = {each["name"]: values[each["takes"][action]] for each in classes}
        box.act(action)
        assert values["t0"] == box.sense(classes[0]["test"])


def coin(heads):
    edges = [
        f'{a} -> {b} [label="{text}"]'
        for a, b, text in [
            ("a", "a", f"toss/tails:{1 - heads}"),
            ("a", "b", f"toss/heads:{heads}"),
            ("b", "a", "toss/edge:1"),
        ]
    ]
    return saved("coin.dot", "digraph {\n__start0 -> a\n" + "\n".join(edges) + "\n}")


def test_a_machine_with_chance_shows_and_lists_each_outcome():
    file = coin(0.75)
    texts = texts_of(worldsdsl.load_dot(file)._repr_svg_())
    assert {"toss / tails: 0.25", "toss / heads: 0.75", "toss / edge"} <= set(texts)
    table = dsl("predict", file, "--table").stdout
    assert [line.split()[:5] for line in table.splitlines()[1:]] == [
        ["a", "toss", "0.75", "heads", "b"],
        ["a", "toss", "0.25", "tails", "a"],
        ["b", "toss", "1", "edge", "a"],
    ]
    assert "toss / heads: 0.999" in texts_of(worldsdsl.load_dot(coin(0.999))._repr_svg_())


def test_a_button_draws_an_outcome_by_its_chance(visit):
    dsl("export", coin(0.75), "coin.html")
    page = visit("coin.html")
    assert page.locator("[data-action]").all_text_contents() == ["toss"]
    for luck, answer in (0.76, "tails"), (0.74, "heads"), (0.99, "edge"):
        assert page.locator(".listing tbody tr").count() == (1 if answer == "edge" else 2)
        page.evaluate(f"() => {{ Math.random = () => {luck} }}")
        page.locator("[data-action]").click()
        assert page.locator(".readings span").last.text_content() == f"output = {answer}"


def test_a_policy_draws_arrows_only_for_directions():
    text = """\
world Hall:
    state me: grid(1, 3) = (0, 0)
    action walk_east when me.col == 0: me += east
    action feast when me.col == 1: me += east
    goal me.col == 2
"""
    printed = dsl("solve", saved("hall.dsl", text)).stdout
    assert "→ f" in printed and "f feast" in printed
