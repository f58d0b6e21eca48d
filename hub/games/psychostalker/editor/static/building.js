// Drawing the building, by pointer and by keyboard. The server draws; this only says what was asked for.
import { send, toast, visit } from "/library/static/editor/changes.js";
import { distanceTo, gridOf, numbers, pushedOut, SMALLEST, UNIT } from "./geometry.js";

const DRAWS = ["hall", "room", "stairs"];
const CONNECTS = ["door", "opening"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// In units of the grid: a press that moves less is a click, and an exit may miss its wall by this much.
const CLICK = 0.8;
const NEAR = 4;
const BY_KEY = "By keyboard: Tab to a place, and press Enter";
const HELP = {
  select:
    "Click a place or a door to change it, and drag to move it. By keyboard: Tab to it; Enter opens it, the arrows move it, Shift and the arrows resize it, and Delete removes it.",
  hall: `Drag a box for the hall, or click. ${BY_KEY} to add one beside it.`,
  room: `Drag a box against a hall or another room, or click there. ${BY_KEY} to add one beside it.`,
  stairs: `Drag a box against a hall. It joins the halls that it touches, here and on the next floors. ${BY_KEY}.`,
  door: `Click the place where its lock would hang, and then the place behind it. ${BY_KEY}.`,
  opening: `Click two places that have no door between them. They can be on different floors. ${BY_KEY}.`,
  exit: `Click the wall where the way out is. ${BY_KEY}.`,
};

const byId = (id) => document.getElementById(id);
const tool = () => document.body.dataset.tool;
const floor = () => Number(byId("sheet").dataset.floor);
const boxOf = (node) => numbers(node.dataset.box);
const places = () => [...byId("places").children];

let firstEnd = null;
let drag = null;
// Until a new thing's field is there, the letters of its name must not be taken for tools.
let adding = 0;
// Where keys have moved things that the page does not show yet.
const nudged = new Map();

function showState() {
  for (const node of document.querySelectorAll("[data-place]")) {
    node.classList.toggle("is-first-end", node.dataset.place === firstEnd?.place);
  }
  const help = firstEnd ? `From ${firstEnd.name}: now choose the other side. Escape lets go.` : HELP[tool()];
  if (byId("tool-help").textContent !== help) byId("tool-help").textContent = help;
}

function takeTool(name) {
  document.querySelector(`#tools [value=${name}]`).checked = true;
  document.body.dataset.tool = name;
  firstEnd = null;
  showState();
}

function change(action, given) {
  const here = floor();
  return send(action, { floor: here, ...given }, (answer) => {
    const address = new URL(location);
    address.searchParams.set("floor", here);
    if (answer.ok) history.replaceState(null, "", address);
  });
}

// On a touch screen, that would bring up the keyboard over the drawing.
function offerName(isTouch) {
  const name = document.querySelector(".inspector input");
  if (isTouch || drag) return;
  name?.focus({ preventScroll: true });
  name?.select();
}

async function add(action, given, isTouch) {
  adding += 1;
  const answer = await change(action, given);
  adding -= 1;
  if (answer.ok) offerName(isTouch);
}

function connect(node, isTouch) {
  const from = firstEnd?.place;
  firstEnd = from ? null : { ...node.dataset };
  showState();
  if (from && from !== node.dataset.place)
    add("connect", { kind: tool(), from, to: node.dataset.place }, isTouch);
}

function pointOf(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
    byId("sheet").getScreenCTM().inverse(),
  );
  return [x / UNIT, y / UNIT];
}

function grid(without) {
  const { width, height } = byId("sheet").viewBox.baseVal;
  const others = [...byId("sheet").querySelectorAll("[data-box]")].filter((node) => node !== without);
  return gridOf(others.map(boxOf), [width / UNIT, height / UNIT]);
}

function preview(box) {
  byId("preview").setAttribute("visibility", box ? "visible" : "hidden");
  for (const [n, name] of (box ? ["x", "y", "width", "height"] : []).entries()) {
    byId("preview").setAttribute(name, box[n] * UNIT);
  }
}

// The box that a drag has come to.
function dragged({ from, node, corner, grid }, to) {
  if (DRAWS.includes(tool())) return grid.between(from, to);
  if (tool() !== "select" || !node) return null;
  if (node.dataset.door) return [Math.round(to[0]) - 1, Math.round(to[1]) - 1, 2, 2];
  const [x, y, width, height] = boxOf(node);
  if (!corner) return grid.placed([x + to[0] - from[0], y + to[1] - from[1], width, height]);
  return grid.between([corner.includes("w") ? x + width : x, corner.includes("n") ? y + height : y], to);
}

function clicked({ from, node, grid }, isTouch) {
  const point = from.map(Math.round);
  const [nearest] = places().sort((a, b) => distanceTo(from, boxOf(a)) - distanceTo(from, boxOf(b)));
  if (DRAWS.includes(tool())) {
    const [width, height] = JSON.parse(byId("sheet").dataset.sizes)[tool()];
    const box = grid.placed([from[0] - width / 2, from[1] - height / 2, width, height]);
    add("draw", { kind: tool(), box: pushedOut(box, places().map(boxOf)) }, isTouch);
  } else if (tool() === "exit") {
    const place = node ?? (nearest && distanceTo(from, boxOf(nearest)) <= NEAR ? nearest : null);
    if (place) add("exit", { place: place.dataset.place, point }, isTouch);
    else toast("Point at the wall of a hall or a room.", "warn");
  } else if (CONNECTS.includes(tool())) {
    if (node) connect(node, isTouch);
  } else {
    visit(node ? node.dataset.open : `?floor=${floor()}`);
  }
}

function endDrag() {
  const ended = drag;
  drag = null;
  delete document.body.dataset.dragging;
  return ended;
}

document.addEventListener("pointerdown", (event) => {
  if (!event.target.closest("#sheet") || event.button !== 0 || !event.isPrimary) return;
  const { corner, of } = event.target.dataset;
  const node = corner ? byId(of) : event.target.closest("[data-place], [data-door]");
  drag = { from: pointOf(event), node, corner, grid: grid(tool() === "select" ? node : null), box: null };
  document.body.dataset.dragging = "";
});

document.addEventListener("pointermove", (event) => {
  if (!drag || !event.isPrimary) return;
  const to = pointOf(event);
  if (!drag.box && Math.hypot(to[0] - drag.from[0], to[1] - drag.from[1]) < CLICK) return;
  drag.box = dragged(drag, to);
  preview(drag.box);
});

document.addEventListener("pointerup", async (event) => {
  if (!drag || !event.isPrimary) return;
  const ended = endDrag();
  const { node, box } = ended;
  const isTouch = event.pointerType === "touch";
  if (!box) clicked(ended, isTouch);
  else if (DRAWS.includes(tool())) await add("draw", { kind: tool(), box }, isTouch);
  else if (node.dataset.door)
    await change("arrange", { door: node.dataset.door, point: [box[0] + 1, box[1] + 1] });
  else await change("arrange", { place: node.dataset.place, box });
  if (!drag) preview(null);
});

document.addEventListener("pointercancel", () => endDrag() && preview(null));

document.addEventListener("click", ({ target }) => {
  const chip = target.closest("button[data-place]");
  if (chip && CONNECTS.includes(tool())) connect(chip);
  else if (chip) visit(chip.dataset.open);
});

document.addEventListener("change", ({ target }) => target.name === "tool" && takeTool(target.value));

async function enter(node) {
  const place = node?.dataset.place;
  if (DRAWS.includes(tool())) return add("draw", { kind: tool(), beside: place });
  if (place && tool() === "exit") return add("exit", { place });
  if (place && CONNECTS.includes(tool())) return connect(node);
  if (!node) return;
  await visit(node.dataset.open);
  offerName();
}

async function nudge(node, [dx, dy], isResizing) {
  const { place, door, box, point } = node.dataset;
  const now = nudged.get(node.id) ?? numbers(box ?? point).map(Math.round);
  const steps = door ? [2 * dx, 2 * dy] : isResizing ? [0, 0, dx, dy] : [dx, dy, 0, 0];
  const next = now.map((value, n) => Math.max(value + steps[n], n < 2 ? 0 : SMALLEST));
  nudged.set(node.id, next);
  if (place) preview(next);
  await change("arrange", door ? { door, point: next } : { place, box: next });
  if (nudged.get(node.id) !== next) return;
  nudged.delete(node.id);
  preview(null);
}

async function remove(node) {
  const { place, door } = node.dataset;
  await change("remove", { keys: door ? ["doors", door] : ["places", place] });
  if (!node.isConnected) byId("sheet").focus({ preventScroll: true });
}

function pressedOnSheet(event) {
  const node = event.target.closest("[data-place], [data-door]");
  if (event.key === "Enter" || event.key === " ") enter(node);
  else if (node && event.key in ARROWS) nudge(node, ARROWS[event.key], event.shiftKey);
  else if (node && ["Delete", "Backspace"].includes(event.key)) remove(node);
  else return;
  event.preventDefault();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !byId("sheet")) return;
  if (event.target.matches(".inspector input:not([type])") && ["Enter", "Escape"].includes(event.key)) {
    // Back to the drawing, for the next room. Leaving the field saves it.
    (document.querySelector("#sheet [aria-pressed=true]") ?? byId("sheet")).focus({ preventScroll: true });
    event.preventDefault();
  } else if (event.target.closest("#board") && !adding) {
    const picked = document.querySelector(
      `#tools [aria-keyshortcuts="${CSS.escape(event.key.toUpperCase())}"]`,
    );
    if (event.key === "Escape" && endDrag()) preview(null);
    else if (event.key === "Escape") takeTool(firstEnd ? tool() : "select");
    else if (picked) takeTool(picked.value);
    else if (event.target.closest("#sheet")) pressedOnSheet(event);
  }
});

if (byId("sheet")) {
  document.addEventListener("editor:drawn", showState);
  takeTool("select");
}
