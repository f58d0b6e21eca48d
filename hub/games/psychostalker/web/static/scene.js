// The map at one moment. People glide over a plan that never moves, and leave a track.

const SVG = "http://www.w3.org/2000/svg";
const PITCH = { least: 36, letter: 6.5, most: 74 };
const TRACK_STEPS = 6;
const SCALES = [1.6, 1.4, 1.25, 1.1, 1, 0.92, 0.85, 0.78, 0.72, 0.66, 0.6];
const SMALLEST_FOR_HEIGHT = 0.72;

const frame = document.getElementById("window");
const map = document.getElementById("replay");
const tracks = map.querySelector(".tracks");
const box = document.getElementById("box");
const byId = (key) => new Map([...map.querySelectorAll(`[data-${key}]`)].map((node) => [node.dataset[key], node]));
const [places, doors, actors, things] = ["place", "door", "player", "prop"].map(byId);

// Where on the plan people stand in each place, before it is scaled.
let grounds = new Map();

function boxOf(node) {
  const found = { x: 0, y: 0, width: node.offsetWidth, height: node.offsetHeight };
  for (let at = node; at !== map; at = at.offsetParent) {
    found.x += at.offsetLeft + at.clientLeft;
    found.y += at.offsetTop + at.clientTop;
  }
  return found;
}

// The whole building is to be seen at once, as long as its names can still be read.
export function fit() {
  const [room, headroom] = [frame.clientWidth, parseFloat(getComputedStyle(frame).maxHeight)];
  let scale;
  for (scale of SCALES) {
    map.style.width = `${room / scale}px`;
    const isNarrowEnough = map.querySelector(".plan").offsetWidth <= map.offsetWidth;
    if (isNarrowEnough && (map.offsetHeight * scale <= headroom || scale <= SMALLEST_FOR_HEIGHT)) break;
  }
  const width = Math.max(map.offsetWidth, map.querySelector(".plan").offsetWidth);
  Object.assign(map.style, { width: `${width}px`, scale });
  // A transform leaves the space that it takes up as it was.
  Object.assign(map.parentNode.style, { width: `${Math.floor(width * scale)}px`, height: `${map.offsetHeight * scale}px` });
  grounds = new Map([...places].map(([place, space]) => [place, boxOf(space.querySelector(".contents"))]));
}

// A building that is still too large is followed from place to place. The page itself stays put.
function lookAt(space) {
  const [target, view] = [space.getBoundingClientRect(), frame.getBoundingClientRect()];
  const offset = (low, high) => {
    const isInView = target[low] >= view[low] && target[high] <= view[high];
    return isInView ? 0 : (target[low] + target[high] - view[low] - view[high]) / 2;
  };
  frame.scrollBy({ left: offset("left", "right"), top: offset("top", "bottom") });
}

// People stand side by side, as far apart as their names need and the place allows.
function standing(place, number = 0, crowd = []) {
  const { x, y, width, height } = grounds.get(place);
  const names = crowd.map((actor) => PITCH.letter * actor.querySelector("b").textContent.length);
  const pitch = Math.min(Math.max(PITCH.least, ...names), PITCH.most, Math.max(width - 12, 48) / crowd.length);
  const aside = crowd.length ? (number - (crowd.length - 1) / 2) * pitch : 0;
  return [x + width * (width > 200 ? 0.5 : 0.42) + aside, y + height / 2];
}

function drawPeople(looks, followed) {
  const crowds = new Map();
  for (const [player, actor] of actors) {
    const [place, role, mood] = looks.get(`people/${player}`) ?? [];
    actor.hidden = !grounds.has(place);
    actor.className = `actor role-${role} ${mood ?? ""} ${followed && followed !== player ? "aside" : ""}`;
    if (!actor.hidden) crowds.set(place, [...(crowds.get(place) ?? []), actor]);
  }
  for (const [place, space] of places) {
    const crowd = crowds.get(place) ?? [];
    for (const role of ["victim", "stalker"]) {
      space.classList.toggle(`has-${role}`, crowd.some((actor) => actor.classList.contains(`role-${role}`)));
    }
    crowd.forEach((actor, number) => {
      const [x, y] = standing(place, number, crowd);
      actor.style.translate = `${x}px ${y}px`;
      actor.dataset.at = place;
      const isPacked = crowd.length > 4 && grounds.get(place).width / crowd.length < PITCH.least;
      actor.classList.toggle("packed", isPacked && actor.dataset.player !== followed);
    });
  }
}

function drawDoors(looks) {
  for (const [id, door] of doors) {
    const [state, make] = looks.get(`doorways/${id}`) ?? ["unlocked"];
    door.className = `door light-${state} ${make ? "" : "plain"}`;
    door.querySelector(".plate span").textContent = make ?? "";
    door.setAttribute("aria-label", `${door.dataset.name}: ${make ? `${state}, ${make} lock` : "no lock"}`);
  }
}

function drawThings(looks) {
  for (const [id, thing] of things) {
    const [place, holder] = looks.get(`spots/${id}`) ?? [];
    const home = actors.get(holder)?.querySelector(".hands") ?? places.get(place)?.querySelector(".lying") ?? box;
    if (thing.parentNode !== home) home.append(thing);
  }
}

function shape(name, attributes) {
  const node = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return node;
}

function track(visited, role) {
  const points = visited.filter((place) => grounds.has(place)).slice(-TRACK_STEPS).map((place) => standing(place));
  return points.slice(1).map(([x, y], step) => {
    const [fromX, fromY] = points[step];
    const bend = `${(fromX + x) / 2 + (y - fromY) / 5} ${(fromY + y) / 2 - (x - fromX) / 12}`;
    const opacity = (TRACK_STEPS - points.length + step + 1) / TRACK_STEPS;
    return shape("path", { class: `track role-${role}`, d: `M${fromX} ${fromY} Q${bend} ${x} ${y}`, opacity });
  });
}

// The same splash each time that this death is drawn.
function stain(place, number) {
  const [x, y] = standing(place);
  const [left, top] = [x + ((number % 3) - 1) * 17, y + 3];
  return Array.from({ length: 11 }, (_, drop) => {
    const [turn, reach] = [drop * 2.4 + number, drop * (1.7 + Math.sin(drop * 7 + number) / 2)];
    const [cx, cy] = [left + 1.3 * reach * Math.cos(turn), top + 0.8 * reach * Math.sin(turn)];
    return shape("circle", { class: "stain", cx, cy, r: 1 + 9 * 0.74 ** drop });
  });
}

// `paths` has the places that each player has been to, and `deaths` the place of each so far.
export function draw({ looks, paths, deaths, followed }) {
  if (places.has(paths.get(followed)?.at(-1))) lookAt(places.get(paths.get(followed).at(-1)));
  drawPeople(looks, followed);
  drawDoors(looks);
  drawThings(looks);
  const roleOf = (player) => looks.get(`people/${player}`)?.[1];
  const tracked = [...paths].filter(([player]) => player === followed || roleOf(player) === "stalker");
  tracks.replaceChildren(
    ...deaths.filter((place) => grounds.has(place)).flatMap(stain),
    ...tracked.flatMap(([player, visited]) => track(visited, roleOf(player))),
  );
}

export function ripple(place, kind) {
  if (!grounds.has(place)) return;
  const ring = document.createElement("span");
  const [x, y] = standing(place);
  ring.className = `ripple is-${kind}`;
  ring.style.translate = `${x}px ${y}px`;
  map.querySelector(".ripple")?.remove();
  map.append(ring);
  lookAt(places.get(place));
}
