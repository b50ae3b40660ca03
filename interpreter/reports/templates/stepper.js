// Stepping a model. Each kind of model says what its states are, and how they are shown.

const MOST_ROWS = 300;

// A state is the value of each class.
function updateGraph(model, root) {
  return {
    step: (state, action) => model.edges.map((row) => state[row[action]] ?? model.unknown),
    draw: (state, action) => action,
    readings: (state) => model.sensed.map((test) => state[test]),
    fill: (value) => model.fills[value],
    stands: () => [],
    stresses: (edge, state, action) => (action === null ? null : edgeHas(edge, action)),
    paint(state) {
      for (const node of all(root, "[data-test]")) {
        const value = state[node.dataset.test];
        node.querySelector(".shape").setAttribute("fill", model.fills[value]);
        for (const text of all(node, ".value")) text.textContent = `= ${clipped(model.texts[value], 28)}`;
      }
      const example = root.querySelector("[data-example]");
      for (const text of all(example, ".value")) text.textContent = model.texts[state[example.dataset.example]];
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
function mealy(model) {
  const at = (node) => [node, ...model.sensors.map(() => model.unknown)];
  return {
    at,
    step: (state, action) => model.transitions[state[0]]?.[action] ?? at(-1),
    readings: (state) => state.slice(1),
    held: () => [],
  };
}

// A state is a node, followed by what each register holds.
function withRegisters(model) {
  const read = (state, sources) =>
    sources.map((source) => (Array.isArray(source) ? source[0] : state[source + 1] ?? model.unknown));
  return {
    at: (node) => [node],
    step(state, action) {
      const [target, ...sources] = model.transitions[state[0]][action];
      return [target, ...read(state, sources)];
    },
    readings: (state) => read(state, model.shown[state[0]]),
    held: (state) => state.slice(1).map((value, register) => `r${register} = ${model.texts[value]}`),
  };
}

function stateMachine(model, root) {
  const { at, step, readings, held } = (model.shown ? withRegisters : mealy)(model);
  const name = (state) => model.names[state[0]] ?? "unknown";
  const nodes = all(root, "[data-state]");

  // The actions of a shortest way, or null if there is none.
  function way(node) {
    const actions = [];
    for (; model.ways[node]; node = model.ways[node][0]) actions.push(model.ways[node][1]);
    return node === model.state[0] ? actions.reverse() : null;
  }

  // With chance, an action is listed once for each outcome that it can have.
  const outcomes = (action) => model.actions.flatMap((each, n) => (each === model.actions[action] ? [n] : []));
  const chance = (state, action) => model.chances?.[state[0]]?.[action] ?? 0;

  function draw(state, action) {
    let left = Math.random();
    return outcomes(action).find((each) => (left -= chance(state, each)) < 0) ?? action;
  }

  function row(state, action) {
    const next = step(state, action);
    const chances = model.chances ? [chance(state, action) ? Number(chance(state, action).toPrecision(6)) : ""] : [];
    return { cells: [model.actions[action], ...chances, name(next), ...readings(next).map((value) => model.texts[value])] };
  }

  return {
    step,
    draw,
    way,
    at,
    readings,
    fill: () => null,
    stands: (state) => [[name(state), ...held(state)].join(", ")],
    stresses: (edge, state, action, pointed) =>
      pointed ? outcomes(action).some((each) => edgeHas(edge, each)) : Number(edge.dataset.from) === state[0] || null,
    paint(state) {
      const lit = nodes.find((node) => Number(node.dataset.state) === state[0]);
      for (const node of nodes) {
        node.querySelector(".shape").setAttribute("fill", model.fills[Number(node === lit)]);
        node.setAttribute("tabindex", node === (lit ?? nodes[0]) ? 0 : -1);
      }
      if (lit) reveal(lit);
      root.querySelector("select").value = state[0];
      const moves = way(state[0])?.map((action) => model.actions[action]);
      root.querySelector(".way").textContent = !moves
        ? `No known way leads to ${name(state)}.`
        : moves.length
          ? `Shortest way to ${name(state)}: ${moves.join(" ")}`
          : `${name(state)} is ${model.start ? "the start" : "where learning ended"}.`;
    },
    columns: ["action", ...(model.chances ? ["chance"] : []), "next", ...model.sensors],
    rows: (state) =>
      model.actions.flatMap((each, n) => (chance(state, n) || each !== model.actions[n - 1] ? [row(state, n)] : [])),
  };
}

function clipped(text, most) {
  return text.length <= most ? text : text.slice(0, most - 1) + "…";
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

// Brings a node into its picture's frame, without moving the page.
function reveal(node) {
  const view = node.closest(".view");
  const [inner, outer] = [node.getBoundingClientRect(), view.getBoundingClientRect()];
  const off = (low, high) =>
    inner[low] < outer[low] || inner[high] > outer[high]
      ? (inner[low] + inner[high] - outer[low] - outer[high]) / 2
      : 0;
  view.scrollBy(off("left", "right"), off("top", "bottom"));
}

// A state is chosen by a click, from the menu, or with the arrow keys and Enter.
function setUpStates(root, model, goTo) {
  const menu = root.querySelector("select");
  const nodes = all(root, "[data-state]");
  model.names.forEach((name, node) => menu.add(new Option(name, node)));
  menu.addEventListener("change", () => goTo(Number(menu.value)));
  nodes.forEach((node, place) => {
    const number = Number(node.dataset.state);
    node.setAttribute("role", "button");
    node.setAttribute("aria-label", `State ${model.names[number]}`);
    node.addEventListener("click", () => goTo(number));
    node.addEventListener("keydown", (event) => {
      const turn = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
      if (turn) nodes.at((place + turn) % nodes.length).focus();
      else if (event.key === "Enter" || event.key === " ") goTo(number);
      else return;
      event.preventDefault();
    });
  });
}

// The controls stay in sight only while they leave most of the window free.
function setUpControls(root) {
  const controls = root.querySelector(".controls");
  const measure = () => controls.classList.toggle("sticks", controls.offsetHeight < innerHeight / 3);
  new ResizeObserver(() => requestAnimationFrame(measure)).observe(controls);
  addEventListener("resize", measure);
  root.addEventListener("focusin", ({ target }) => {
    if (controls.contains(target) || !target.matches(":focus-visible")) return;
    requestAnimationFrame(() => {
      const hidden = controls.getBoundingClientRect().bottom + 8 - target.getBoundingClientRect().top;
      if (hidden > 0) scrollBy(0, -hidden);
    });
  });
}

function setUpModel(root) {
  const model = JSON.parse(root.dataset.model);
  const kind = (model.edges ? updateGraph : stateMachine)(model, root);
  const [listing, trail] = [root.querySelector(".listing"), root.querySelector(".trail")];
  // A moment knows the one before it. Undo goes back through `history`, which also has jumps.
  const first = { state: model.state, action: null, count: 0 };
  const history = [first];
  const now = () => history.at(-1);
  const then = (before, state, action, name) => ({ before, state, action, name, count: before.count + 1 });
  const after = (before, action) => then(before, kind.step(before.state, action), action, model.actions[action]);
  const go = (moment) => show(history.push(moment));

  function stress(action, pointed) {
    for (const edge of all(root, ".edge")) {
      const strong = kind.stresses(edge, now().state, action, pointed);
      edge.classList.toggle("strong", strong === true);
      edge.classList.toggle("faint", strong === false);
    }
  }

  function showTrail() {
    const rows = [];
    for (let at = now(); at.before && rows.length < MOST_ROWS; at = at.before) {
      const answers = kind.readings(at.state).map((value) => model.texts[value]);
      rows.unshift(tableRow("td", { cells: [at.count, at.name, ...answers, ...kind.stands(at.state)] }));
    }
    trail.querySelector("tbody").replaceChildren(...rows);
    trail.querySelector(".rows").hidden = !rows.length;
    trail.querySelector(".empty").hidden = rows.length > 0;
    trail.querySelector(".rows").scrollTop = trail.querySelector(".rows").scrollHeight;
  }

  function show() {
    const { state, action, name, count } = now();
    root.querySelector(".readings").replaceChildren(
      ...kind.stands(state).map((text) => element("span", text, model.fills[1])),
      ...kind.readings(state).map((value, sensor) =>
        element("span", `${model.sensors[sensor]} = ${model.texts[value]}`, kind.fill(value))),
    );
    root.querySelector(".moves").textContent =
      count ? `after move ${count}, ${name}` : "Press an action to step the model.";
    // A button that is disabled outright would drop the focus.
    for (const button of all(root, "[data-undo], [data-rewind]")) {
      button.setAttribute("aria-disabled", history.length === 1);
    }
    kind.paint(state);
    stress(action, false);
    showTrail();
    if (listing.open) list(listing, kind.rows(state));
  }

  on(root, "[data-action]", "click", (button) => go(after(now(), kind.draw(now().state, Number(button.dataset.action)))));
  on(root, "[data-action]", "mouseenter", (button) => stress(Number(button.dataset.action), true));
  on(root, "[data-action]", "mouseleave", () => stress(now().action, false));
  on(root, "[data-reset]", "click", () => go(then(now(), model.start, null, "(reset)")));
  on(root, "[data-undo]", "click", () => show(history.length > 1 && history.pop()));
  on(root, "[data-rewind]", "click", () => show(history.splice(1)));
  on(root, ".listing", "toggle", show);
  on(root, ".listing input", "input", show);
  if (kind.way) {
    const jump = (node) => then(first, kind.at(node), null, "(jump)");
    setUpStates(root, model, (node) => go(kind.way(node)?.reduce(after, first) ?? jump(node)));
  }
  listing.querySelector("thead").append(tableRow("th", { cells: kind.columns }));
  const columns = ["move", "action", ...model.sensors, ...kind.stands(model.state).map(() => "state")];
  trail.querySelector("thead").append(tableRow("th", { cells: columns }));
  setUpControls(root);
  show();
}
