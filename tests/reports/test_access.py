"""Pages on a phone, in the dark and by keyboard, in Chromium; and machines that can be read."""

import pytest

import worldsdsl
from tests.cli.conftest import dsl
from tests.reports.conftest import MAIL, press, random_machine

PROTOCOLS = {
    "mqtt": "data/automata/MQTT/mosquitto__two_client_will_retain.dot",
    "tcp": "data/automata/TCP/tcp_server_ubuntu_trans.dot",
}
PHONE = {"width": 390, "height": 800}

# Each gives what is wrong with the page.
CUT_OFF = """() => [...document.querySelectorAll(".readings *, .actions *, .tools *, nav a")]
  .filter((each) => each.checkVisibility())
  .filter((each) => {
    const [box, around] = [each, each.parentElement].map((one) => one.getBoundingClientRect());
    return box.left < 0 || box.right > innerWidth || box.bottom > around.bottom + 1
      || each.scrollWidth > each.clientWidth + 1 && each.tagName !== "SELECT" && each.clientWidth;
  }).map((each) => each.textContent)"""
TOO_SMALL = """() => [...document.querySelectorAll(".view text:not(.board *)")]
  .filter((text) => text.checkVisibility())
  .filter((text) => {
    const { a, b } = text.getScreenCTM();
    return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b) < 9;
  }).map((text) => text.textContent)"""
NO_CUE = """() => [...document.querySelectorAll("body *:not(svg *)")]
  .filter((each) => each.checkVisibility() && getComputedStyle(each).overflowX === "auto")
  .filter((each) => each.scrollWidth > each.clientWidth + 8)
  .filter((each) => !each.nextElementSibling?.textContent.includes("Scroll"))
  .map((each) => each.className)"""
FAINT = """() => {
  const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
    .map((c) => (c / 255 <= 0.04045 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, n) => sum + c * [0.2126, 0.7152, 0.0722][n], 0);
  const contrast = (...pair) => {
    const [low, high] = pair.map(luminance).sort((a, b) => a - b);
    return (high + 0.05) / (low + 0.05);
  };
  function behind(each) {
    const { left, right, top, bottom } = each.getBoundingClientRect();
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    for (let at = each; ; at = at.parentElement) {
      for (let shape = at; (shape = shape.previousElementSibling); ) {
        const [box, fill] = [shape.getBoundingClientRect(), getComputedStyle(shape).fill];
        const covers = box.left < x && x < box.right && box.top < y && y < box.bottom;
        if (shape.matches("rect, circle") && covers && fill !== "none") return fill;
      }
      const colour = getComputedStyle(at).backgroundColor;
      if (!colour.startsWith("rgba")) return colour;
    }
  }
  return [...document.querySelectorAll("main *, nav *, header *")]
    .filter((each) => each.checkVisibility() && each.firstChild?.nodeValue?.trim())
    .filter((each) => {
      const style = getComputedStyle(each);
      return contrast(each.matches("text") ? style.fill : style.color, behind(each)) < 4.5;
    }).map((each) => each.textContent);
}"""
FOCUS = """async () => {
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const focused = document.activeElement;
  const box = focused.getBoundingClientRect();
  const controls = focused.closest(".model")?.querySelector(".controls");
  const under = controls && !controls.contains(focused)
    && box.top < controls.getBoundingClientRect().bottom - 1;
  const marked = getComputedStyle(focused).outlineStyle !== "none";
  return under || !marked || box.bottom < 0 || box.top > innerHeight
    ? focused.outerHTML.slice(0, 80) : null;
}"""
OVERLAPS = """() => {
  const texts = [...document.querySelectorAll(".view text")];
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const boxes = texts.map((text) => text.getBoundingClientRect());
  const shapes = [...document.querySelectorAll(".view .rim, .view .edge rect")]
    .map((shape) => [shape.closest("[data-state], .edge"), shape.getBoundingClientRect()]);
  return texts.filter((text, n) => !boxes[n].width
    || boxes.some((box, other) => other !== n && meet(box, boxes[n]))
    || shapes.some(([owner, box]) => !owner.contains(text) && meet(box, boxes[n]))
  ).map((text) => text.textContent);
}"""


def page_of(file):
    dsl("export", str(file), "m.html")
    return "m.html"


def settled(page):
    page.evaluate("new Promise((r) => requestAnimationFrame(() => requestAnimationFrame(r)))")
    return page


def check_on_a_phone(page):
    page.set_viewport_size(PHONE)
    for model in page.locator(".model").all():
        model.locator("[data-action]").first.click()
    settled(settled(page))
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert [page.evaluate(faults) for faults in (CUT_OFF, TOO_SMALL, NO_CUE)] == [[], [], []]


def check_both_themes(page):
    for theme, paper in ("light", "rgb(255, 255, 255)"), ("dark", "rgb(27, 34, 42)"):
        page.emulate_media(color_scheme=theme)
        page.evaluate("document.getAnimations().forEach((each) => each.finish())")
        picture = page.locator(".view svg > rect").first
        assert picture.evaluate("(rect) => getComputedStyle(rect).fill") == paper
        assert page.evaluate(FAINT) == []


def check_by_keyboard(page):
    """Backwards is how the focus used to slip under the controls."""
    page.set_viewport_size({"width": 1100, "height": 560})
    model = page.locator(".model").first
    opening = model.locator(".readings").text_content()
    model.locator("[data-action]").first.focus()
    page.keyboard.press("Enter")
    assert model.locator(".trail tbody tr").count() == 1
    stops = 0
    while model.locator(":focus").count():
        page.keyboard.press("Tab")
        stops += 1
        if page.evaluate("document.activeElement.matches('[data-rewind]')"):
            page.keyboard.press("Space")
            assert model.locator("[data-rewind]:focus").count() == 1
            assert model.locator(".readings").text_content() == opening
    assert model.locator(".trail tbody tr").count() == 0
    for _ in range(stops):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(FOCUS) is None
    assert model.locator("[data-action='0']:focus").count() == 1


CHECKS = [check_on_a_phone, check_both_themes, check_by_keyboard]


@pytest.mark.parametrize("check", CHECKS)
def test_the_tour(visit, tour_file, check):
    check(visit(tour_file))


@pytest.mark.parametrize("name", PROTOCOLS)
def test_a_protocol(visit, shared, name):
    page = visit(page_of(shared / PROTOCOLS[name]))
    assert page.evaluate(OVERLAPS) == []
    for check in reversed(CHECKS):
        check(page)


def test_a_phone_can_find_its_way_about_the_tour(visit, tour_file):
    page = visit(tour_file)
    page.set_viewport_size(PHONE)
    film = settled(settled(page)).get_by_role("group", name="The plan")
    assert film.evaluate("(view) => view.scrollWidth <= view.clientWidth")
    page.locator("nav a").last.click()
    heading = page.locator("section h2").last
    assert 0 <= heading.bounding_box()["y"] < PHONE["height"]
    heading.get_by_role("link").click()
    assert 0 <= page.locator("nav a").first.bounding_box()["y"] < PHONE["height"]


def test_no_label_overlaps_on_the_mail_server_or_a_larger_machine(visit):
    for file in MAIL, random_machine(30, inputs=4):
        assert visit(page_of(file)).evaluate(OVERLAPS) == []


def rows(page, table):
    found = page.locator(f".{table} tbody tr").all()
    return [row.locator("td").all_text_contents() for row in found]


def test_a_click_on_a_state_shows_the_way_to_it_and_its_moves(visit):
    page = visit(page_of(MAIL))
    assert "opens at its start" in page.locator(".opening").text_content()
    page.get_by_role("button", name="State s6").click()
    assert page.locator(".way").text_content() == "Shortest way to s6: EHLO AUTH MAIL RCPT"
    assert ["DATA", "s0", "354+250"] in rows(page, "listing")
    press(page, "DATA")
    assert [row[1:3] for row in rows(page, "trail")] == [
        ["EHLO", "250"],
        ["AUTH", "235"],
        ["MAIL", "250"],
        ["RCPT", "250"],
        ["DATA", "354+250"],
    ]
    press(page, "Undo"), press(page, "Undo")
    assert page.locator(".way").text_content() == "s4 is the start."
    page.get_by_role("button", name="State s4").focus()
    page.keyboard.press("ArrowDown"), page.keyboard.press("Enter")
    assert page.locator(".way").text_content() == "Shortest way to s8: EHLO"
    page.get_by_label("Go to").select_option(label="s3")
    assert rows(page, "trail") == [["1", "QUIT", "221", "s3"]]


def test_a_model_with_no_start_says_where_it_opens_and_what_a_test_is(visit):
    world = worldsdsl.load("std.worlds.little_prince").world("LittlePrince")
    worldsdsl.learn(world.start(), method="diversity").save("m.json")
    page = visit(page_of("m.json"))
    assert "where learning ended" in page.locator(".opening").text_content()
    for _ in range(4):
        said = page.locator("[data-example] code").all_text_contents()
        press(page, said[1])
        assert f"{said[2]} = {said[3]}" in page.locator(".readings span").all_text_contents()
