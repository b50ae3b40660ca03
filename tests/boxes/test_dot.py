import random
import re
from xml.etree import ElementTree

import pygraphviz
import pytest
from aalpy.utils import load_automaton_from_file
from hypothesis import example, given
from hypothesis import strategies as st

from tests.automata.worlds import Cells, RubiksCube
from tests.boxes.machines import TURNSTILE, graph_of, model_of, outputs
from worldsdsl.core.errors import InputError
from worldsdsl.engines.automata.compare import compare
from worldsdsl.engines.automata.machine import Arrival, StateMachine
from worldsdsl.interop import dot_export, dot_syntax
from worldsdsl.interop.dot import load_dot, parse_dot
from worldsdsl.interop.dot_export import save_dot, to_dot

AWKWARD = ['"', "\\", "\\N", "a/b", " x ", "a|b", "<br/>", "&amp;", "</script>", "é\n€", "{x}", ""]


def aalpy_outputs(path, actions):
    machine = load_automaton_from_file(path, "mealy")
    names = {str(name).strip(): name for name in machine.get_input_alphabet()}
    return [str(machine.step(names[action])).strip() for action in actions]


def one_state(action, output):
    here = Arrival(0, (output,))
    return StateMachine((action,), ("output",), ((here,),), here)


def test_a_file_is_a_box_with_reset():
    box = parse_dot(TURNSTILE).start()
    assert (box.actions, box.sensors, box.sense("output")) == (("coin", "push"), ("output",), None)
    assert outputs(box, ["push", "coin", "coin"]) == ["alarm", "unlock", "refund"]
    box.reset()
    assert outputs(box, ["push"]) == ["alarm"]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TURNSTILE.replace("\n", "\r\n"),
        TURNSTILE.replace("/", " / ").replace("shut", '"fermé 1"'),
        TURNSTILE.replace('"coin/unlock"', "<coin<BR ALIGN='left'/>unlock>"),
        TURNSTILE.replace("__start0", "init"),
        TURNSTILE.replace("digraph", "strict DiGraph").replace("}", 'charset="latin1" }'),
        TURNSTILE.replace("}", 'shut -> open [label="coin/unlock"]; legend }'),
    ],
)
def test_other_spellings_give_the_same_machine(text, tmp_path):
    (tmp_path / "m.dot").write_bytes(text.encode())
    assert load_dot(tmp_path / "m.dot").machine == parse_dot(TURNSTILE).machine


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('open -> shut [label="push/lock"];', "", "partial: state 'open' .* input 'push'"),
        ("push/lock", "coin/lock", "nondeterministic: in state 'open', input 'coin'"),
        ("push/lock", "push", "'open' -> 'shut' has the label 'push'"),
        ("__start0 -> shut;", "", "no state is marked as the start"),
        ("}", "__start0 -> open }", "both 'shut' and 'open'"),
        ("open -> open", "open -> ->", "in line 5, expected a name"),
        ("open -> open", "open -> 1x", "but found '1x"),
        ("open -> open", "} open -> open", "expected the end of the file"),
        ("}", "} digraph {}", "expected the end of the file"),
        ("}", '"oops }', "never closed"),
        ("}", "{" * 5000, "nested at most 50"),
        ("}", "{%s} -> {%s} }" % ((" ".join(map(str, range(1001))),) * 2), "1,000,000 edges"),
        ('"push/lock"', "<<b>push</b>/lock>", "has the label '<b>push"),
        (TURNSTILE, "graph { a -- b }", "undirected"),
        (TURNSTILE, "", "expected `digraph`, but found the end"),
        (TURNSTILE, "digraph { __start0 -> a }", "no transitions"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_is_refused_with_its_cause(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_dot(TURNSTILE.replace(old, new))


STATEMENTS = [
    *("@ -> @ %", "@ -> @ -> @ %", "@, @ -> @ % %", "@ -> { @ @ } %", "{ $ $ } -> @ %", "@ %"),
    *("edge %", "NODE %", "graph %", "label = @", "@:p:n -> @:s %", "subgraph { $; $ }", "{}"),
]
FILLINGS = {
    "@": ["a", "b", '"a"', "é_1", "-1.5", '"x y"', '"a" + "b"', '"node"', "<h>"],
    "%": [
        *("[]", "[label=x]", '[color=red; label="i/\\"o\\""]', '[label="a\\\\", label="\\n//"]'),
        *("[label=<a<br/>b>]", '[label="long\\\nline" xlabel=y]', '[label=""]', '["label"="#"]'),
    ],
    " ": [" ", "\n", "\t", " /* -> } */ ", " // ]\n", "\n# 7\n"],
}


@given(st.randoms(use_true_random=True))
def test_edges_are_read_as_graphviz_reads_them(rng):
    def fill(template):
        return re.sub("[@% ]", lambda hole: rng.choice(FILLINGS[hole[0]]), template)

    body = " ".join(rng.choices(STATEMENTS, k=6))
    while "$" in body:
        body = body.replace("$", rng.choice(STATEMENTS), 1)
    text = fill(f"digraph {{ {body} }}")
    graph = pygraphviz.AGraph(string=text)  # its edges are valid only while it lives
    theirs = [(*edge, edge.attr["label"] or "") for edge in graph.edges()]
    assert sorted(edge[:3] for edge in dot_syntax.edges_of(text)) == sorted(theirs)


def test_a_huge_file_is_refused(monkeypatch):
    monkeypatch.setattr(dot_syntax, "MAX_CHARACTERS", 100)
    with pytest.raises(InputError, match="at most 100 characters"):
        parse_dot(TURNSTILE)


def test_a_partial_machine_can_be_completed():
    text = TURNSTILE.replace('open -> shut [label="push/lock"];', "")
    box = parse_dot(text, missing_output="nothing").start()
    assert outputs(box, ["coin", "push", "coin"]) == ["unlock", "nothing", "refund"]


@given(st.text() | st.sampled_from(AWKWARD), st.text() | st.sampled_from(AWKWARD))
@example("<br", "/>")
@example("a", "charset=")
@example("x" * 20_000, 'charset="x"')
def test_any_names_survive_a_round_trip(action, output):
    box = parse_dot(to_dot(one_state(action, output))).start()
    assert box.actions == (action,)
    assert outputs(box, [action]) == [output]


@pytest.mark.parametrize(
    "name", [name for name in AWKWARD if name.isprintable() and " " not in name]
)
def test_graphviz_draws_names_as_text(name):
    world = Cells({f"<{name}>": [0]}, {"s": 0}, [name])
    svg = pygraphviz.AGraph(string=to_dot(graph_of(world))).draw(format="svg", prog="dot")
    texts = [node.text for node in ElementTree.fromstring(svg).findall(".//{*}text")]
    if name != "&amp;":  # Graphviz's SVG writer itself leaves entities unescaped
        assert f"<{name}>" in texts
    assert len(texts) == 3


def test_update_graph_edges_point_the_way_that_values_move():
    graph = graph_of(Cells({"turn": [1, 2, 0]}, {"top": 0}, "xyz"))
    drawn = pygraphviz.AGraph(string=to_dot(graph))
    assert sorted(drawn.edges()) == [("t0", "t2"), ("t1", "t0"), ("t2", "t1")]
    assert drawn.get_node("t1").attr["label"] == "turn top\\n= y"


def test_aalpy_loads_an_unfolded_update_graph(tmp_path):
    world = Cells({"turn": [1, 2, 3, 0], "swap": [1, 0, 2, 3]}, {"top": 0}, "wxyz")
    save_dot(model_of(graph_of(world)), tmp_path / "m.dot", mealy=True)
    actions = random.Random(0).choices(world.actions, k=200)
    assert aalpy_outputs(tmp_path / "m.dot", actions) == outputs(world, actions)


def test_the_cube_is_not_unfolded(monkeypatch):
    monkeypatch.setattr(dot_export, "MAX_MEALY_STATES", 500)
    with pytest.raises(InputError, match="over 500 states"):
        to_dot(graph_of(RubiksCube()), mealy=True)


def test_published_machines_load_as_in_aalpy_and_survive_a_round_trip(shared, tmp_path):
    paths = sorted((shared / "data" / "automata").glob("*/*.dot"))
    assert len(paths) == 23
    for path in paths:
        machine = load_dot(path)
        save_dot(machine, tmp_path / "m.dot")
        assert load_dot(tmp_path / "m.dot").machine == machine.machine
        actions = random.Random(0).choices(machine.actions, k=300)
        expected = outputs(machine.start(), actions)
        assert aalpy_outputs(tmp_path / "m.dot", actions) == expected
        if "JSSE" not in path.name:  # AALpy cannot read its HTML labels
            save_dot(aalpy_machine(path), tmp_path / "theirs.dot")
            assert compare(machine, load_dot(tmp_path / "theirs.dot")) is None


def aalpy_machine(path):
    theirs = load_automaton_from_file(path, "mealy")
    inputs, number = theirs.get_input_alphabet(), theirs.states.index
    rows = [
        [Arrival(number(state.transitions[i]), (state.output_fun[i].strip(),)) for i in inputs]
        for state in theirs.states
    ]
    start = Arrival(number(theirs.initial_state), (None,))
    return StateMachine([i.strip() for i in inputs], ("output",), rows, start)


def test_html_labels_hold_several_inputs_and_slashes(shared):
    machine = load_dot(shared / "data" / "automata" / "TLS" / "JSSE_1.8.0_25_server_regular.dot")
    assert (machine.states, len(machine.actions)) == (9, 8)
    assert outputs(machine.start(), ["ClientHelloRSA", "ApplicationData"]) == [
        "ServerHello / Certificate / ServerHelloDone",
        "Alert Fatal (Unexpected message) / ConnectionClosed",
    ]


def test_four_dialects_are_one_machine(shared):
    machines = [load_dot(path) for path in (shared / "data" / "dot_dialects").glob("*.dot")]
    assert len(machines) == 4
    for machine in machines:
        assert machine.machine == machines[0].machine == parse_dot(to_dot(machine)).machine
        said = outputs(machine.start(), ["kick", "coin", "coin", "push"])
        assert said == ["alarm", "unlock", "refund", "lock"]
