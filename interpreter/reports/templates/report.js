// A user's text reaches the page only through textContent, or in pictures that were escaped.

const PAPER = "#ffffff";
const LEAST_SCALE = 0.85; // of a picture that is not zoomed; less, and its text could not be read

const all = (root, selector) => [...root.querySelectorAll(selector)];

function on(root, selector, event, handle) {
  for (const each of all(root, selector)) each.addEventListener(event, () => handle(each));
}

function element(name, text, fill) {
  const made = document.createElement(name);
  made.textContent = text;
  if (fill && fill !== PAPER) {
    made.style.background = fill;
    made.className = "tinted";
  }
  return made;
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
    const whole = all(root, "[data-part]").at(-1);
    root.querySelector("output").textContent = whole.querySelector(".board") ? "" : `answer: ${whole.textContent}`;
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

// Each download is named for its page, its experiment and its picture.
const fileNames = new Set();

function fileName(figure) {
  const experiment = figure.closest("section").dataset.name;
  const words = `${experiment} ${figure.dataset.title}`.match(/[\p{L}\p{N}_]+/gu) ?? ["picture"];
  const stem = words.join("-").toLowerCase().slice(-100);
  let name = stem;
  for (let number = 2; fileNames.has(name); number++) name = `${stem}-${number}`;
  fileNames.add(name);
  return `${name}.svg`;
}

// A film's frames are set in shorter rows where the page is narrow.
function setUpFilm(view) {
  const svg = view.querySelector("svg");
  const frames = all(svg, "[data-flows]");
  const [widest, gap, margin] = [svg.width.baseVal.value, 12, 8];
  let room = widest;
  function flow() {
    const wanted = Math.min(widest, view.offsetWidth - 14);
    if (!view.offsetWidth || wanted === room) return;
    room = wanted;
    let [x, y, right, bottom] = [margin, margin, 0, margin - gap];
    for (const frame of frames) {
      const [width, height, begins] = frame.dataset.flows.split(" ").map(Number);
      if (begins || x + width + margin > room) [x, y] = [margin, bottom + gap];
      svg.appendChild(frame).setAttribute("transform", `translate(${x} ${y})`);
      [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
      x += width + gap;
    }
    for (const each of [svg, svg.firstElementChild]) {
      each.setAttribute("width", right + margin);
      each.setAttribute("height", bottom + margin);
    }
    svg.setAttribute("viewBox", `0 0 ${right + margin} ${bottom + margin}`);
    svg.style = `min-width: ${(right + margin) * LEAST_SCALE}px`;
  }
  const isAllFrames = all(svg, "text, .board").every((each) => each.closest("[data-flows]"));
  if (isAllFrames) new ResizeObserver(() => requestAnimationFrame(flow)).observe(view);
}

function setUpPicture(figure) {
  const view = figure.querySelector(".view");
  const svg = view.querySelector("svg");
  const name = fileName(figure);
  svg.style.minWidth = `${svg.width.baseVal.value * LEAST_SCALE}px`;

  function resize(wanted) {
    const factor = wanted / svg.getBoundingClientRect().width;
    const [x, y] = [view.clientWidth / 2, view.clientHeight / 2];
    const [left, top] = [view.scrollLeft, view.scrollTop];
    svg.style.minWidth = svg.style.width = `${wanted}px`;
    view.scrollTo((left + x) * factor - x, (top + y) * factor - y);
  }

  on(figure, "[data-zoom]", "click", (button) =>
    resize(Math.max(120, svg.getBoundingClientRect().width * button.dataset.zoom)));
  on(figure, "[data-fit]", "click", () => {
    const { width, height } = svg.viewBox.baseVal;
    const room = parseFloat(getComputedStyle(view).maxHeight) - 16;
    resize(Math.min(width, view.clientWidth - 14, (room * width) / height));
  });
  let dragged = 0;
  view.addEventListener("mousedown", () => (dragged = 0));
  view.addEventListener("mousemove", (event) => {
    if (event.buttons !== 1) return;
    dragged += Math.hypot(event.movementX, event.movementY);
    view.scrollBy(-event.movementX, -event.movementY);
  });
  view.addEventListener("click", (event) => dragged > 5 && event.stopPropagation(), true);
  on(figure, "[data-save]", "click", () => {
    const copy = svg.cloneNode(true);
    copy.removeAttribute("style");
    const text = new XMLSerializer().serializeToString(copy);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
    link.download = name;
    link.click();
  });
}

// A frame that holds more than it shows says so.
function setUpFrame(frame) {
  const cue = element("div", "");
  cue.className = "cue aside";
  frame.after(cue);
  function measure() {
    const wide = frame.scrollWidth > frame.clientWidth + 8;
    const high = frame.scrollHeight > frame.clientHeight + 8;
    cue.textContent = wide || high ? `Scroll for more ${wide ? "↔" : ""}${high ? "↕" : ""}` : "";
    frame.classList.toggle("cut", wide || high);
  }
  const observer = new ResizeObserver(() => requestAnimationFrame(measure));
  for (const each of [frame, frame.firstElementChild]) observer.observe(each);
}

// Blank cells come last, whichever way the rest is sorted.
function setUpTable(table) {
  on(table, "th", "click", (heading) => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of all(table, "th")) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const rank = (row) => Number(row.cells[heading.cellIndex].dataset.rank ?? NaN);
    const order = (a, b) => isNaN(rank(a)) - isNaN(rank(b)) || sign * (rank(a) - rank(b)) || 0;
    table.tBodies[0].append(...all(table, "tbody tr").sort(order));
  });
}

all(document, ".picture").forEach(setUpPicture);
all(document, ".view:has([data-flows])").forEach(setUpFilm);
all(document, ".view, .rows").forEach(setUpFrame);
all(document, ".model").forEach(setUpModel);
all(document, ".concept").forEach(setUpConcept);
all(document, ".sortable").forEach(setUpTable);
