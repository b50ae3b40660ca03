"""Each reader of outside bytes, with samples, driven as far as a user would take its result."""

import contextlib
import json
import random

from tests.boxes.machines import TURNSTILE
from worldsdsl.core.errors import InputError
from worldsdsl.engines.automata.compare import compare
from worldsdsl.engines.automata.saved import parse_model
from worldsdsl.interop.dot.export import to_dot
from worldsdsl.interop.dot.reading import parse_dot
from worldsdsl.interop.programs import protocol
from worldsdsl.interop.traces.files import parse_trace

VALUES = [1.5, [None, "é"], {"set": [1]}, {"fraction": "1/3"}, {"decimal": "1.1"}, {"int": "0x1"}]
NAMES = {"version": 1, "actions": ["a", "b"], "sensors": ["s"]}
MODEL = NAMES | {"format": "worldsdsl model", "stop": "budget", "method": "auto", "note": ""}
MODEL |= {"moves": 1, "senses": 1, "experiments": 0}
GRAPH = {"edges": [[1, 0], [None, 1]], "sensor_classes": [0], "state": [VALUES, {"unknown": True}]}
MACHINE = {"transitions": [[[0, [VALUES]], None]], "state": [0, [1]], "start": None}


def exercise(box):
    for action in random.Random(0).choices(box.actions, k=5 * bool(box.actions)):
        box.act(action)
        hash(tuple(box.sense(sensor) for sensor in box.sensors))


def read_model(data):
    with contextlib.suppress(InputError):
        model = parse_model(data.decode(errors="replace"))
        exercise(model)
        assert compare(model, model) is None
        to_dot(model)
        to_dot(model, mealy=True)


def read_trace(data):
    with contextlib.suppress(InputError):
        assert parse_trace(data).length <= len(data)


def read_dot(data):
    try:
        machine = parse_dot(data.decode(errors="replace"))
    except InputError:
        return
    exercise(machine.start())
    assert compare(parse_dot(to_dot(machine)), machine) is None


def read_protocol(data):
    with contextlib.suppress(protocol.ProtocolError):
        protocol.request(1, "act", protocol.read_greeting(data).actions[0])
    with contextlib.suppress(protocol.ProtocolError):
        hash(protocol.read_value(protocol.read_reply(data, 1)))


def lines(*documents):
    return "".join(json.dumps(document) + "\n" for document in documents).encode()


SAMPLES = {
    read_model: [
        lines(MODEL | {"machine": {"kind": "update graph"} | GRAPH}),
        lines(MODEL | {"machine": {"kind": "state machine"} | MACHINE}),
    ],
    read_trace: [
        lines(
            NAMES | {"format": "worldsdsl trace"},
            *({"act": "a"}, {"sense": "s", "value": VALUES}, {"reset": True}),
        )
    ],
    read_dot: [
        TURNSTILE.encode(),
        b'digraph { charset="utf8"; i -> {a}; a -> a [label=<x | &#65;&lt;<br/>y>] }',
        b'digraph { i -> a; a [label="{a|1}"]; a -> a [label="GET /a\\nb"] }',
        b'digraph { i -> a; a -> a [label="a/b / x\\nc / y, z"]; a [shape=doublecircle] }',
    ],
    read_protocol: [lines(NAMES | {"protocol": 1}), lines({"id": 1, "value": VALUES})],
}
