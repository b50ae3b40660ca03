import random
from xml.etree import ElementTree

import pytest

import worldsdsl
from tests.cli.conftest import in_a_new_folder, saved  # noqa: F401

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = ["</script>", '"', "=1+1", "<b>&amp;'", "{{ 7 * 7 }}", "\\N"]


class Echo:
    """A box whose every name and value is awkward: it shows the last action that it was given."""

    actions = AWKWARD
    sensors = ('"><script>document.title = "run"</script>',)
    last = AWKWARD[0]

    def act(self, action):
        self.last = action

    def sense(self, sensor):
        return self.last


@pytest.fixture(scope="session", params=["diversity", "states"])
def awkward_model(request):
    return worldsdsl.learn(Echo(), method=request.param, max_moves=1500)


def texts_of(svg):
    """Parsing it also shows that it is well formed."""
    return [node.text for node in ElementTree.fromstring(str(svg)).iter(f"{SVG}text")]


def random_machine(states, inputs=3):
    rng = random.Random(states)
    edges = [
        (state, rng.randrange(states) if number else (state + 1) % states, number)
        for state in range(states)
        for number in range(inputs)
    ]
    lines = [f'q{a} -> q{b} [label="i{number}/o{rng.randrange(4)}"]' for a, b, number in edges]
    return saved("machine.dot", "digraph {\n__start0 -> q0\n" + "\n".join(lines) + "\n}")
