import random
import re
from contextlib import suppress
from xml.etree import ElementTree

import pygraphviz
import pytest
from aalpy.utils import generate_random_deterministic_automata, load_automaton_from_file
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.automata.worlds import Cells, RubiksCube
from tests.boxes.machines import TURNSTILE, graph_of, model_of, outputs
from worldsdsl.core.errors import InputError
from worldsdsl.engines.automata.compare import Difference, compare
from worldsdsl.engines.automata.machine import Arrival, StateMachine
from worldsdsl.interop.dot import syntax as dot_syntax
from worldsdsl.interop.dot.export import save_dot, to_dot
from worldsdsl.interop.dot.reading import load_dot, parse_dot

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
    assert sorted(edge[:3] for edge in dot_syntax.graph_of(text).edges) == sorted(theirs)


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
    monkeypatch.setattr("worldsdsl.engines.automata.protocol.MOST_STATES", 500)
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


def digraph(*edges, nodes=""):
    """Each edge is its source, its target and its label, with spaces between."""
    lines = ['s{} -> s{} [label="{}"]'.format(*edge.split(" ", 2)) for edge in edges]
    return f"digraph {{ {nodes}; {'; '.join(lines)}; __start0 -> s0 }}".replace("{ ;", "{")


@pytest.mark.parametrize(
    ("edges", "replies"),
    [
        (["0 0 SYN/ACK / RST", "0 0 FIN / FIN/ACK"], {"FIN": "FIN/ACK", "SYN/ACK": "RST"}),
        (["0 0 SYN/ACK / RST", "0 0 FIN/RST"], {"FIN": "RST", "SYN/ACK": "RST"}),
        (["0 0 SYN/ACK/RST", "0 0 SYN/ACK"], {"SYN": "ACK", "SYN/ACK": "RST"}),
        (["0 0 GET /a/200", "0 0 PUT /a/b/404"], {"GET /a": "200", "PUT /a/b": "404"}),
        (["0 1 hello/Cert / Done", "1 1 hello/Alert"], {"hello": "Cert / Done"}),
        (["0 0 get/text/html"], {"get": "text/html"}),
        ([r"0 1 a/x\nb/y", r"1 0 a/y\lb/y\l"], {"a": "x", "b": "y"}),
        (["0 0 a / x\n  b / y"], {"a": "x", "b": "y"}),
        ([r"0 0 a\n/x", r"0 0 b/\ny"], {"a": "x", "b": "y"}),
        ([r"0 0 a/c:\\new"], {"a": r"c:\new"}),
        (["0 1 a/x, b/y", "1 1 a/x"], {"a": "x, b/y"}),
        (["0 0 SYN(V,0)/ACK(1,2)"], {"SYN(V,0)": "ACK(1,2)"}),
    ],
)
def test_slashes_and_lines_in_mealy_labels(edges, replies):
    machine = parse_dot(digraph(*edges))
    assert {name: outputs(machine.start(), [name])[0] for name in machine.actions} == replies


@pytest.mark.parametrize(
    ("edges", "nodes", "cause"),
    [
        (["0 1 a/x, b/y", "1 0 a/y, b/y"], "", "'a/x, b/y', which is ambiguous"),
        (["0 1 a / x; b / y", "1 0 a / y", "1 1 b / y"], "", "ambiguous"),
        (["0 1 a,b/x", "1 0 a/y", "1 1 b/y"], "", "'a,b' is ambiguous"),
        ([r"0 0 a\nb/x"], "", "ambiguous"),
        (["0 1 0, 1", "1 0 0", "1 1 1"], "s1 [shape=doublecircle]", "'0, 1' is ambiguous"),
        (["0 1 GET /a", "1 0 GET /a"], 's0 [label="s0|1"]', "'s1' has none"),
        (["0 1 GET /a", "1 0 GET /a"], "s0 [label=401]; s1 [label=200]", "may have no output"),
        (["0 0 a / x | b / y"], "", "ambiguous"),
        (["0 1 a", "1 0 "], "s1 [shape=doublecircle]", "has no label"),
    ],
)
def test_unclear_labels_are_refused(edges, nodes, cause):
    with pytest.raises(InputError, match=cause):
        parse_dot(digraph(*edges, nodes=nodes), missing_output="nothing")


@pytest.mark.parametrize("label", ["s{}|{}", "{{ s{} | {} }}", "{} / {}", "q{}/{}"])
def test_moore_machines_differ_in_their_states_outputs(label):
    def server(reply):
        nodes = f's0 [label="{label.format(0, 401)}"]; s1 [label="{label.format(1, reply)}"]'
        edges = "0 1 GET /login", "0 0 POST /cart", "1 1 GET /login", "1 0 POST /cart"
        return parse_dot(digraph(*edges, nodes=nodes))

    assert server(200).start().sense("output") == "401"
    assert compare(server(200), server(500)) == Difference(("GET /login",), "output", "200", "500")


def test_a_dfa_may_mark_its_states_by_a_default():
    nodes = "node [shape=doublecircle]; s1; node [shape=circle]"
    box = parse_dot(digraph("0 1 a", "1 0 a", nodes=nodes)).start()
    assert [box.sense("output"), *outputs(box, "aa")] == ["False", "True", "False"]


@pytest.mark.parametrize("mark", ["shut [shape=doublecircle]", 'shut [label="shut/idle"]'])
def test_a_mealy_machine_may_decorate_its_states(mark):
    assert parse_dot(TURNSTILE.replace("}", f"{mark} }}")) == parse_dot(TURNSTILE)


@pytest.mark.parametrize("kind", ["dfa", "moore", "mealy"])
@pytest.mark.parametrize("inputs", [["a", "b"], ["GET /a", "GET /b/c"], ["SYN", "SYN/ACK"]])
def test_what_aalpy_saves_behaves_as_in_aalpy(kind, inputs, tmp_path):
    random.seed(0)
    theirs = generate_random_deterministic_automata(
        kind, 6, 2, None if kind == "dfa" else 3, custom_input_alphabet=inputs
    )
    theirs.save(tmp_path / "m")
    actions = random.choices(inputs, k=200)
    expected = list(map(str, theirs.execute_sequence(theirs.initial_state, actions)))
    assert outputs(load_dot(tmp_path / "m.dot").start(), actions) == expected


def test_aalpy_gets_slashes_back(tmp_path):
    edges = "0 1 GET /a / 200", "0 0 quit / a->b", "1 1 GET /a / text/html", "1 0 quit / 200"
    machine = parse_dot(digraph(*edges))
    save_dot(machine, tmp_path / "m.dot")
    theirs = load_automaton_from_file(tmp_path / "m.dot", "moore")
    assert theirs.get_input_alphabet() == ["GET /a", "quit"]
    assert [theirs.step(name) for name in ("GET /a", "GET /a", "quit")] == [200, "text/html", 200]
    assert compare(machine, load_dot(tmp_path / "m.dot")) is None
    assert parse_dot(to_dot(machine, mealy=True)).machine == machine.machine


@pytest.mark.parametrize("output", ["x / y", "x, b/y", "/a/b", "GET /a"])
def test_slashes_in_outputs_survive_a_round_trip(output):
    assert outputs(parse_dot(to_dot(one_state("a", output))).start(), "a") == [output]


@pytest.mark.parametrize("values", [[1, 2, 3], [True, False, None], [0.5, (1, 2), "x"]])
@pytest.mark.parametrize("sensors", [{"output": 0}, {"top": 0}, {"top": 0, "next": 1}])
def test_a_model_agrees_with_its_own_export(values, sensors):
    model = graph_of(Cells({"turn": [1, 2, 0]}, sensors, values))
    export = parse_dot(to_dot(model, mealy=True))
    assert compare(model, export) is compare(export, model, "anywhere") is None
    other = graph_of(Cells({"turn": [1, 2, 0]}, sensors, [*values[:2], 7]))
    assert "7" in compare(other, export).first


def test_outside_dot_a_number_differs_from_its_text():
    assert compare(one_state("a", 1), one_state("a", "1")) == Difference((), "output", 1, "1")


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["a", "b1", "7", "Node", "nodes", "é"]),
            st.sampled_from(["a", "7", "7a", "edge"]),
            st.sampled_from([";", ";;", " ", "\n", " [label=z]", "; node [shape=box]", ""]),
        ),
        max_size=4,
    )
)
def test_plain_edges_are_read_as_the_grammar_reads_them(statements):
    def read(equals):
        body = "".join(f'{s} -> {t} [label{equals}"{s}/x"]{end}' for s, t, end in statements)
        with suppress(InputError):
            return dot_syntax.graph_of(f"digraph {{ {body} }}")

    assert read("=") == read(" = ")
