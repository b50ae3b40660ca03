"use strict";
// A user's text reaches the page only through textContent, or in pictures that were escaped.

const MOST_ROWS = 300;
const MOST_MOVES_SHOWN = 8;

const all = (root, selector) => [...root.querySelectorAll(selector)];

function on(root, selector, event, handle) {
  for (const each of all(root, selector)) each.addEventListener(event, () => handle(each));
}

function element(name, text, fill) {
  const made = document.createElement(name);
  made.textContent = text;
  if (fill) made.style.background = fill;
  return made;
}

function clipped(text, most) {
  return text.length <= most ? text : text.slice(0, most - 1) + "…";
}

// A state is the value of each class.
function updateGraph(model, root) {
  return {
    step: (state, action) => model.edges.map((row) => state[row[action]] ?? model.unknown),
    readings: (state) => model.sensed.map((test) => state[test]),
    fill: (value) => model.fills[value],
    stands: () => "",
    stresses: (edge, state, action) => (action === null ? null : edgeHas(edge, action)),
    paint(state) {
      for (const node of all(root, "[data-test]")) {
        const value = state[node.dataset.test];
        node.querySelector(".shape").setAttribute("fill", model.fills[value]);
        for (const text of all(node, ".value")) text.textContent = `= ${clipped(model.texts[value], 28)}`;
      }
    },
    columns: ["class", "canonical test", "value", ...model.actions.map((name) => `${name} takes`)],
    rows: (state) =>
      model.tests.map((test, number) => ({
        cells: [
          `t${number}`,
          test,
          model.texts[state[number]],
          ...model.edges[number].map((source) => (source === null ? "?" : `t${source}`)),
        ],
        fills: { 2: model.fills[state[number]] },
      })),
  };
}

// A state is a node, followed by what each sensor shows.
function stateMachine(model, root) {
  const lost = [-1, ...model.sensors.map(() => model.unknown)];
  const step = (state, action) => model.transitions[state[0]]?.[action] ?? lost;
  const name = (state) => model.names[state[0]] ?? "unknown";
  const tangled = !root.querySelector(".edge text");
  return {
    step,
    readings: (state) => state.slice(1),
    fill: () => null,
    stands: name,
    stresses(edge, state, action, pointed) {
      if (pointed) return edgeHas(edge, action);
      return tangled ? Number(edge.dataset.from) === state[0] : null;
    },
    paint(state) {
      for (const node of all(root, "[data-state]")) {
        const here = Number(node.dataset.state) === state[0];
        node.querySelector(".shape").setAttribute("fill", model.fills[Number(here)]);
      }
    },
    columns: ["action", "next state", ...model.sensors],
    rows: (state) =>
      model.actions.map((action, number) => {
        const next = step(state, number);
        return { cells: [action, name(next), ...next.slice(1).map((value) => model.texts[value])] };
      }),
  };
}

function edgeHas(edge, action) {
  return edge.dataset.actions.split(" ").includes(String(action));
}

function tableRow(kind, { cells, fills = {} }) {
  const row = document.createElement("tr");
  row.append(...cells.map((text, number) => element(kind, text, fills[number])));
  return row;
}

function list(listing, rows) {
  const wanted = listing.querySelector("input").value.toLowerCase();
  const found = rows.filter((row) => row.cells.slice(0, 3).join(" ").toLowerCase().includes(wanted));
  const shown = found.slice(0, MOST_ROWS);
  listing.querySelector("tbody").replaceChildren(...shown.map((row) => tableRow("td", row)));
  listing.querySelector(".count").textContent = `${shown.length} of ${rows.length}`;
}

function setUpModel(root) {
  const model = JSON.parse(root.dataset.model);
  const kind = (model.edges ? updateGraph : stateMachine)(model, root);
  const listing = root.querySelector(".listing");
  const history = [{ state: model.state, action: null }];
  const now = () => history.at(-1);

  function stress(action, pointed) {
    for (const edge of all(root, ".edge")) {
      const strong = kind.stresses(edge, now().state, action, pointed);
      edge.classList.toggle("strong", strong === true);
      edge.classList.toggle("faint", strong === false);
    }
  }

  function show() {
    const { state, action } = now();
    const readings = kind.readings(state).map((value, sensor) =>
      element("span", `${model.sensors[sensor]} = ${model.texts[value]}`, kind.fill(value)));
    if (kind.stands(state)) readings.unshift(element("span", kind.stands(state), model.fills[1]));
    root.querySelector(".readings").replaceChildren(...readings);
    const moves = history.slice(1).slice(-MOST_MOVES_SHOWN).map((moment) => moment.name);
    if (history.length > MOST_MOVES_SHOWN + 1) moves.unshift("…");
    root.querySelector(".moves").textContent =
      moves.length ? `after ${moves.join(" ")}` : "Press an action to step the model.";
    for (const button of all(root, "[data-undo], [data-rewind]")) button.disabled = !moves.length;
    kind.paint(state);
    stress(action, false);
    if (listing.open) list(listing, kind.rows(state));
  }

  on(root, "[data-action]", "click", (button) => {
    const action = Number(button.dataset.action);
    history.push({ state: kind.step(now().state, action), action, name: model.actions[action] });
    show();
  });
  on(root, "[data-action]", "mouseenter", (button) => stress(Number(button.dataset.action), true));
  on(root, "[data-action]", "mouseleave", () => stress(now().action, false));
  on(root, "[data-reset]", "click", () => {
    history.push({ state: model.start, action: null, name: "(reset)" });
    show();
  });
  on(root, "[data-undo]", "click", () => show(history.pop()));
  on(root, "[data-rewind]", "click", () => show(history.splice(1)));
  on(root, ".listing", "toggle", show);
  on(root, ".listing input", "input", show);
  listing.querySelector("thead").append(tableRow("th", { cells: kind.columns }));
  show();
}

async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (each) => each.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function setUpConcept(root) {
  const menu = root.querySelector("select");
  const values = await unpacked(root.dataset.values);
  function open(number) {
    menu.value = number;
    for (const button of all(root, "[data-choose]")) {
      button.setAttribute("aria-pressed", button.dataset.choose === menu.value);
    }
    for (const part of all(root, "[data-part]")) part.innerHTML = values[number][part.dataset.part];
  }
  on(root, "[data-choose]", "click", (button) => {
    open(button.dataset.choose);
    root.querySelector("figure").scrollIntoView({ block: "nearest" });
  });
  on(root, "[data-turn]", "click", (button) => {
    const options = [...menu.options];
    open(options.at((menu.selectedIndex + Number(button.dataset.turn)) % options.length).value);
  });
  on(root, "select", "change", () => open(menu.value));
  open(0);
}

function setUpPicture(figure) {
  const view = figure.querySelector(".view");
  const svg = view.querySelector("svg");
  on(figure, "[data-zoom]", "click", (button) => {
    const factor = Number(button.dataset.zoom);
    const [x, y] = [view.clientWidth / 2, view.clientHeight / 2];
    const [left, top] = [view.scrollLeft, view.scrollTop];
    svg.style.width = `${Math.max(120, svg.getBoundingClientRect().width * factor)}px`;
    view.classList.add("zoomed");
    view.scrollTo((left + x) * factor - x, (top + y) * factor - y);
  });
  view.addEventListener("mousemove", (event) => {
    if (event.buttons === 1 && view.classList.contains("zoomed")) {
      view.scrollBy(-event.movementX, -event.movementY);
    }
  });
  on(figure, "[data-save]", "click", () => {
    const copy = svg.cloneNode(true);
    copy.removeAttribute("style");
    const text = new XMLSerializer().serializeToString(copy);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
    link.download = "picture.svg";
    link.click();
  });
}

function setUpTable(table) {
  on(table, "th", "click", (heading) => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of all(table, "th")) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const text = (row) => row.cells[heading.cellIndex].textContent;
    const number = (row) => Number(text(row).replaceAll(",", ""));
    const order = heading.classList.contains("number")
      ? (a, b) => number(a) - number(b)
      : (a, b) => text(a).localeCompare(text(b));
    table.tBodies[0].append(...all(table, "tbody tr").sort((a, b) => sign * order(a, b)));
  });
}

all(document, ".model").forEach(setUpModel);
all(document, ".concept").forEach(setUpConcept);
all(document, ".picture").forEach(setUpPicture);
all(document, ".sortable").forEach(setUpTable);
