import unicodedata
from pathlib import Path
from urllib.request import url2pathname

import pytest
from hypothesis import given
from hypothesis import strategies as st

import worldsdsl

pytest.importorskip("pygls")
from tests.editor.client import CURSOR, Editor, covered, position

TOUR = Path(__file__).parents[2] / "worlds.dsl"
YARD = """\
from std.operators import Induce2010
from std.worlds.boxes import Boxes

type Light = red | green

# Twice as many, ```as``` it says.
def double(n: int) = 2 * n

world Yard(size = 3):
    type Cell = grid(size, size)
    state me: Cell = (0, 0)
    state light: Light = red
    action go(d: Dir) when me + d in Cell:
        let there = me + d
        if light == green: me = there
    sensor row = double(me.row)
    sensor lost = not TValExists(mask(me))
    goal row == 2

experiment trial(seed in 0..1):
    let model = learn(Yard(size = 2), max_moves = 100)
    expect model.diversity > 0
"""


@pytest.fixture(scope="module")
def editor():
    started = Editor()
    yield started
    started.quit()


@pytest.fixture(scope="module")
def yard(editor, tmp_path_factory):
    """Types the yard with one part changed; without `old`, that is the new one less its cursor."""
    path = tmp_path_factory.mktemp("a folder") / "yärd.dsl"

    def typed(new, old=None):
        old = old or new.replace(CURSOR, "")
        assert old in YARD
        return editor.type(path, YARD.replace(old, new, 1))

    return typed


def line_at(location, editor):
    path = Path(url2pathname(location.uri.removeprefix("file://")))
    text = editor.text if location.uri == editor.uri else path.read_text(encoding="utf-8")
    return text.split("\n")[location.range.start.line].strip()


def test_mistakes_come_and_go_as_one_types(yard):
    editor = yard("me = thre", "me = there")
    [mistake] = editor.mistakes()
    assert covered(editor.text, mistake.range) == "thre"
    assert mistake.message == "`thre` is not declared\nhint: did you mean `there`?"
    assert yard("goal").mistakes() == []


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("light == gr¦en", "light == green"),
        ("light ¦= green", "light == green"),
        ("¦actoin go", "action go"),
        ("in Cell¦\n", "in Cell:\n"),
        ("= ¦!TVal", "= not TVal"),
        ("import Box¦s", "import Boxes"),
    ],
)
def test_a_hint_is_a_quick_fix(yard, wrong, right):
    editor = yard(wrong, right)
    assert [editor.after(edit) for edit in editor.fixes()] == [YARD]


@pytest.mark.parametrize("wrong", ["state n: 0..¦3[Cell] = 0", '"""A ¦note."""', "state ¦n = 0"])
def test_a_hints_mere_example_is_no_fix(yard, wrong):
    editor = yard(f"{wrong}\n    goal", "goal")
    assert "hint" in editor.mistakes()[0].message and editor.fixes() == []


@pytest.mark.parametrize(
    ("place", "shown", "defined"),
    [
        ("me = th¦ere", "there: Cell?", "let there = me + d"),
        ("me + ¦d in", "d: Dir", "action go(d: Dir) when me + d in Cell:"),
        ("green: me¦ =", "me: Cell", "state me: Cell = (0, 0)"),
        ("== gr¦een", "green: Light", "type Light = red | green"),
        ("light: L¦ight", "type Light = red | green", "type Light = red | green"),
        ("grid(si¦ze", "size: int = 3", "world Yard(size = 3):"),
        ("goal r¦ow", "row: int", "sensor row = double(me.row)"),
        (
            "= do¦uble",
            "````worldsdsl\ndouble(n: int) -> int\n\n# Twice",
            "def double(n: int) = 2 * n",
        ),
        ("Yard(s¦ize = 2", "size = 3", "world Yard(size = 3):"),
        ("not TVal¦Exists", "(m: Mask) -> bool", "op TValExists(m: Mask) -> bool = any(m)"),
        ("import Induce¦2010", "operators Induce2010", "operators Induce2010:"),
        ("model.div¦ersity", "diversity: int", None),
        ("me.r¦ow", "row: int", None),
        ("max_¦moves", "max_moves: int", None),
        ("le¦arn(", "-> Model", None),
    ],
)
@pytest.mark.parametrize("broken", ["", "    action half(d: Dir) when me +\n        oops)\n"])
def test_hover_and_definition(yard, editor, place, shown, defined, broken):
    text = YARD.replace(place.replace(CURSOR, ""), place, 1)
    yard(text.replace("    sensor ", f"{broken}    sensor ", 1), YARD)
    assert shown in editor.hover()
    assert [line_at(each, editor) for each in editor.definitions()] == [defined] * bool(defined)


def test_an_operator_shows_its_comment_and_each_overload(yard):
    assert "# From a percept to the cells" in yard('Chan¦ge{"A"}', "TValExists").hover()
    assert len(yard("Comp¦are", "TValExists").definitions()) == 2


def test_records_and_inherited_parameters(editor, tmp_path):
    def at(line):
        return editor.type(tmp_path / "a.dsl", text + line)

    (tmp_path / "yard.dsl").write_text(YARD + "type Lamp = record(lit: bool, light: Light)\n")
    text = 'from "yard.dsl" import Yard, Lamp\nworld Big extends Yard:\n    action wait: pass\n'
    assert list(at("def f(lamp: Lamp) = lamp.¦").completions()) == ["lit", "light"]
    assert "light: Light" in at("def f(lamp: Lamp) = lamp.li¦ght").hover()
    assert line_at(at("const a = Lamp(l¦it = true").definitions()[0], editor).startswith(
        "type Lamp"
    )
    assert "size = " in at("experiment e: learn(Big(¦").completions()
    assert "me: Cell" in at("    sensor place = m¦e").hover()


def test_a_name_is_the_one_in_force_at_its_place(yard):
    shadowing = "let a = ¦d\n        let d = 1\n        let there = me"
    assert "d: Dir" in yard(shadowing, "let there = me + d").hover()


@pytest.mark.parametrize(
    ("new", "old", "offered", "withheld"),
    [
        ("model.¦", "model.diversity > 0", {"diversity", "stop"}, {"model", "if"}),
        ("double(me.¦", "double(me.row)", {"row", "col"}, {"rows"}),
        ("if light == Light.¦", "if light == green: me = there", {"red", "green"}, {"north"}),
        ("Induce2010.¦", "not TValExists(mask(me))", {"Cluster"}, {"me"}),
        ("when me + ¦", "when me + d in Cell:", {"d", "north", "count"}, {"there", "learn"}),
        ("¦\n        if", "if", {"there", "me", "let", "reward"}, {"sensor", "model"}),
        ("sen¦\n    goal", "goal", {"sensor", "state"}, {"let", "me", "world"}),
        ("¦\nexperiment", "experiment", {"world", "from"}, {"sensor", "Yard"}),
        ("100, ¦", "100)", {"method = ", "seed", "Yard"}, {"max_moves = ", "me"}),
        ("Yard(¦)", "Yard(size = 2)", {"size = "}, {"me"}),
        ("light: ¦", "light: Light = red", {"Light", "Cell", "mod"}, {"d"}),
        ("2 * ¦", "2 * n", {"n"}, {"me"}),
        ("std.wo¦", "std.worlds.boxes import Boxes", {"std.worlds.taxi"}, {"Light"}),
        ("Boxes\nfrom std.operators import ¦", "Boxes", {"sizes"}, {"Boxes"}),
        ("import ¦", "import Induce2010", {"Induce2010", "sizes"}, {"Light"}),
        ("Light ¦", "Light = red | green", set(), {"Light", "world"}),
        ("# Twice ¦", "# Twice", set(), {"Light", "world"}),
    ],
)
def test_completion_in_a_line_that_is_not_finished(yard, new, old, offered, withheld):
    assert yard(new, old).completions().keys() & (offered | withheld) == offered


def test_a_completion_replaces_what_was_typed_of_it(yard):
    for typed, whole, word in [
        (".div¦", ".diversity", "diversity"),
        ("std.op¦", *["std.operators"] * 2),
    ]:
        editor = yard(typed, whole)
        assert editor.after(editor.completions()[word].text_edit) == YARD


@pytest.mark.parametrize("line", ["let there = me + d", "let there = (me +"])
def test_the_outline(yard, line):
    editor = yard(line, "let there = me + d")
    light, double, world, trial = editor.outline()
    assert [it.name for it in (light, double, world, trial)] == ["Light", "double", "Yard", "trial"]
    assert [it.name for it in world.children] == ["Cell", "me", "light", "go", "row", "lost"]
    assert covered(editor.text, double.range) == "def double(n: int) = 2 * n"


def test_an_import_is_read_from_the_editor_and_its_mistakes_are_shown(editor, tmp_path):
    main, shared = tmp_path / "main.dsl", tmp_path / "shared.dsl"
    text = '\nfrom "shared.dsl" import top\nconst twice = 2 * to¦p\n'
    assert "cannot read" in editor.type(main, text).mistakes()[0].message
    shared.write_text("const top = 3\n")
    assert "top: int = 3" in editor.hover()
    [mistake] = editor.type(shared, "const top = tru\n").mistakes(main)
    assert (mistake.range.start.line, mistake.message[:19]) == (1, "shared.dsl:1: `tru`")
    assert mistake.related_information[0].location.uri == shared.as_uri()
    editor.close(shared)
    assert editor.mistakes(main) == []
    assert (
        editor.type(main, 'from "sha¦red.dsl" import top').definitions()[0].uri == shared.as_uri()
    )


def test_places_are_right_in_a_text_as_people_save_it(editor, tmp_path):
    text = '\ufeff# \f \u2028\nconst été = "😀"\nconst b = été == "😀" and ¦fals\n'
    text = unicodedata.normalize("NFD", text).replace("\n", "\r\n")
    [mistake] = editor.type(tmp_path / "a.dsl", text).mistakes()
    assert mistake.range.start == position(text.partition(CURSOR)[0])
    assert editor.after(editor.fixes()[0]) == editor.text.replace("fals", "false")


@given(st.data())
def test_it_agrees_with_dsl_check_and_answers_whatever_is_typed(editor, tmp_path_factory, data):
    path, text = tmp_path_factory.getbasetemp() / "typed.dsl", YARD
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.sampled_from(range(len(text))))
        typed = data.draw(st.text(' \n\t:.,()[]"=x#', max_size=3))
        text = text[:at] + typed + text[at + data.draw(st.integers(0, 20)) :]
    path.write_text(text, encoding="utf-8")
    try:
        worldsdsl.load(path)
        titles = []
    except worldsdsl.DslError as failure:
        titles = [each.title for each in failure.diagnostics]
    editor.type(path, text[:at] + CURSOR + text[at:])
    assert [each.message.split("\n")[0] for each in editor.mistakes()] == titles
    editor.hover(), editor.definitions(), editor.completions(), editor.fixes()
    assert editor.outline()


def test_the_tour_has_no_mistake_and_leads_to_the_library(editor):
    text = TOUR.read_text(encoding="utf-8").replace("learn(CarRadio", "learn(Car¦Radio")
    assert editor.type(TOUR, text).mistakes() == []
    assert line_at(editor.definitions()[0], editor).startswith("world CarRadio")
