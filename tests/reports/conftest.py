import random
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

import worldsdsl
from tests.cli.conftest import dsl, in_a_new_folder, saved  # noqa: F401

TOUR = Path(__file__).parents[2] / "worlds.dsl"
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
MAIL = Path(__file__).parent / "smtp_auth.dot"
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


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("needs chromium on the PATH")
    with (
        playwright.sync_playwright() as driver,
        driver.chromium.launch(executable_path=chromium, args=QUIET) as launched,
    ):
        yield launched


@pytest.fixture
def visit(browser):
    """Opens a page, which must ask for nothing else and give no error."""
    troubles = []

    def opened(path):
        address = Path(path).resolve().as_uri()
        page.on("request", lambda asked: asked.url == address or troubles.append(asked.url))
        page.goto(address)
        return page

    with browser.new_context(offline=True, viewport={"width": 1320, "height": 900}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", lambda message: troubles.append(message.text))
        yield opened
    assert troubles == []


@pytest.fixture(scope="session")
def tour_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("tour") / "tour.html"
    dsl("run", str(TOUR), "--report", str(path))
    return path


def press(root, name):
    """By XPath, since asking for a role takes long on a page with large pictures."""
    root.locator(f'xpath=.//button[. = "{name}" or @aria-label = "{name}"]').first.click()
