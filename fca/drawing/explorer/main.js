// Connects the controls and the keys to the view.

const byId = (id) => document.getElementById(id);
const lattice = await Lattice.unpack(JSON.parse(byId("data").textContent));
const View = byId("canvas").querySelector("svg") ? WholeView : WalkView;
const canvas = new Canvas(byId("canvas")), view = new View(lattice, canvas);
const levels = [...new Set(lattice.supports)].sort((a, b) => a - b), slider = byId("support");
let current = view.start;
let choices = []; // what the left and right keys go through

function select(node, among = null) {
  current = node ?? view.start;
  const parent = current === null ? undefined : lattice.covers(current, "upper")[0];
  choices = among ?? (parent === undefined ? roots() : view.inOrder(lattice.covers(parent, "lower")));
  view.show(current);
  byId("concept").replaceChildren(...(current === null ? [] : describe(lattice, current, go)));
  byId("spoken").textContent = current === null ? "" : [
    counted(lattice.supports[current], "object"),
    ...lattice.intent(current).slice(0, 10).map((each) => lattice.attributes[each]),
  ].join(", ");
}

function roots() {
  const nodes = [...lattice.supports.keys()];
  return view.inOrder(nodes.filter((node) => !lattice.upper.of(node).length && lattice.shows(node)));
}

function go(node) {
  if (!lattice.shows(node)) {
    slider.value = levels.indexOf(lattice.supports[node]);
    applySlider();
  }
  select(node);
  view.reveal(node, 0.85);
  canvas.frame.focus();
}

function applySlider() {
  lattice.least = levels[slider.value] ?? 0;
  const shown = lattice.supports.reduce((count, support) => count + (support >= lattice.least), 0);
  const part = shown < lattice.size ? `${shown.toLocaleString("en")} of ` : "";
  byId("count").value = slider.ariaValueText =
    `≥ ${lattice.least.toLocaleString("en")} · ${part}${counted(lattice.size, "concept")}`;
}

function walk(dx, dy) {
  if (!lattice.size) return;
  if (current === null) select(roots()[0]);
  else if (dx) select(choices.at((choices.indexOf(current) + dx) % choices.length), choices);
  else {
    const covers = view.inOrder(lattice.covers(current, dy < 0 ? "upper" : "lower"));
    if (covers.length) select(view.firstChoice(covers, current), covers);
  }
  view.reveal(current);
}

function save(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

canvas.onClick = (node, target) => {
  if (target.dataset.side) view.turn(target.dataset.side);
  else if (node !== null || view.start === null) select(node);
};
slider.max = Math.max(levels.length - 1, 0);
slider.oninput = () => {
  applySlider();
  while (current !== null && !lattice.shows(current)) current = lattice.upper.of(current)[0] ?? null;
  select(current ?? (view.start === null ? null : roots()[0]));
};
byId("fit").onclick = () => canvas.fit();
byId("save-svg").onclick = () => save("lattice.svg", "image/svg+xml", canvas.markup());
byId("save-layout").onclick = () => save("layout.json", "application/json", view.layout());
byId("save-layout").hidden = !lattice.movable;
byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
};
connectSearch(lattice, byId("search"), byId("matches"), go);

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS = {
  "+": () => canvas.zoom(1.25),
  "=": () => canvas.zoom(1.25),
  "-": () => canvas.zoom(0.8),
  0: () => canvas.fit(),
  "/": () => byId("search").select(),
  Escape: () => select(null),
};
addEventListener("keydown", (event) => {
  if (event.target.matches("input")) return event.key === "Escape" && canvas.frame.focus();
  if (event.altKey || event.metaKey) return;
  const [dx, dy] = ARROWS[event.key] ?? [];
  if (dx === undefined) {
    if (event.ctrlKey || !(event.key in KEYS)) return;
    KEYS[event.key]();
  } else if (event.ctrlKey) canvas.pan(60 * dx, 60 * dy);
  else if (!event.shiftKey) walk(dx, dy);
  else if (current !== null) canvas.onDrag?.(current, 8 * dx, 8 * dy);
  event.preventDefault();
});

applySlider();
select(current);
canvas.frame.focus();
document.body.classList.toggle("movable", lattice.movable);
document.body.classList.add("ready");
