// The story's clock: the slider, the play button, and what is told at each moment.
import { draw, fit, ripple } from "./scene.js";

// However long the night was, it passes in about this many seconds, and stops a while at each moment.
const REPLAY_S = 75;
const READING_MS = { least: 900, letter: 22, most: 4000 };

const film = JSON.parse(document.getElementById("film").textContent);
const moments = film.moments.map(([at, kind, text, place]) => ({ at, kind, text, place }));
const [story, slider, caption, playButton, pace, list] = ["story", "time", "caption", "play", "pace", "moments"].map(
  (id) => document.getElementById(id),
);
const gauges = [slider, ...story.querySelectorAll(".needle")];
const lines = list.querySelectorAll(".moment");

let time = 0;
let told = -1;
let followed = null;
let isPlaying = false;
let restUntil = 0;
let lastTick = 0;
let scene = { next: Infinity };

function clock(seconds) {
  const [h, m, s] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  return h ? `${h}:${two(m)}:${two(s)}` : `${m}:${two(s)}`;
}

// Each frame holds only what changed, so to go back is to begin again. True if anything is different.
function wind() {
  const isBack = !(film.frames[scene.next - 1]?.[0] <= time);
  if (isBack) scene = { next: 0, looks: new Map(), paths: new Map() };
  const from = scene.next;
  for (; film.frames[scene.next]?.[0] <= time; scene.next += 1) {
    for (const [name, look] of Object.entries(film.frames[scene.next][1])) {
      scene.looks.set(name, look);
      const [table, player] = name.split("/");
      if (table !== "people" || !look) continue;
      if (!scene.paths.has(player)) scene.paths.set(player, []);
      if (scene.paths.get(player).at(-1) !== look[0]) scene.paths.get(player).push(look[0]);
    }
  }
  return isBack || scene.next !== from;
}

function drawScene() {
  const deaths = moments.filter(({ kind, at }) => kind === "death" && at <= time).map(({ place }) => place);
  draw({ ...scene, deaths, followed });
}

function tell(number) {
  told = number;
  lines.forEach((line, other) => {
    line.classList.toggle("to-come", other > number);
    line.setAttribute("aria-current", other === number);
  });
  if (number < 0) return caption.replaceChildren();
  const line = lines[number];
  caption.className = `caption is-${moments[number].kind}`;
  caption.replaceChildren(...line.cloneNode(true).childNodes);
  list.scrollTo({ top: line.offsetTop - list.clientHeight / 2, behavior: isPlaying ? "smooth" : "instant" });
  ripple(moments[number].place, moments[number].kind);
}

// Several moments can share one time, so `number` says which of them is meant.
function go(to, number = moments.findLastIndex(({ at }) => at <= to)) {
  time = Math.min(Math.max(to, 0), film.seconds);
  if (wind()) drawScene();
  if (number !== told) tell(number);
  slider.value = time === film.seconds ? slider.max : time;
  slider.setAttribute("aria-valuetext", clock(time));
  document.getElementById("now").textContent = clock(time);
  for (const gauge of gauges) gauge.style.setProperty("--done", `${(100 * time) / (film.seconds || 1)}%`);
}

function goToMoment(number) {
  const within = Math.min(Math.max(number, 0), moments.length - 1);
  go(moments[within].at, within);
  const { least, letter, most } = READING_MS;
  restUntil = performance.now() + Math.min(least + letter * moments[within].text.length, most) / Math.max(pace.value, 0.7);
}

function tick(now) {
  if (!isPlaying) return;
  // A hidden tab gets no frames, and is to go on where it was.
  const passed = Math.min(Math.max(now - lastTick, 0), 200) / 1000;
  const next = time + passed * pace.value * Math.max(2, film.seconds / REPLAY_S);
  lastTick = now;
  if (told === moments.length - 1) return setPlaying(false);
  if (now >= restUntil) {
    if (moments[told + 1].at <= next) goToMoment(told + 1);
    else go(next, told);
  }
  requestAnimationFrame(tick);
}

function setPlaying(plays) {
  if (plays && !isPlaying) requestAnimationFrame(tick);
  isPlaying = plays;
  lastTick = performance.now();
  story.classList.toggle("playing", plays);
  playButton.querySelector("span").textContent = plays ? "Pause" : "Play";
}

function showMap() {
  story.querySelector(".screen").scrollIntoView({ block: "nearest", behavior: "smooth" });
}

playButton.addEventListener("click", () => {
  if (!isPlaying && told === moments.length - 1) goToMoment(0);
  setPlaying(!isPlaying);
  showMap();
});
slider.addEventListener("input", () => {
  setPlaying(false);
  go(Number(slider.value));
});
document.getElementById("back").addEventListener("click", () => goToMoment(time > moments[told]?.at ? told : told - 1));
document.getElementById("on").addEventListener("click", () => goToMoment(told + 1));
story.addEventListener("click", ({ target }) => {
  const { moment, follow } = target.closest("[data-moment], [data-follow]")?.dataset ?? {};
  if (moment) goToMoment(Number(moment));
  if (follow) {
    followed = followed === follow ? null : follow;
    for (const button of story.querySelectorAll("[data-follow]")) {
      button.setAttribute("aria-pressed", button.dataset.follow === followed);
    }
    drawScene();
  }
  if (moment || follow) showMap();
});

function layOut() {
  fit();
  drawScene();
}

fit();
// On a slow link the slider is there, and can be moved, before this script is.
if (Number(slider.value)) go(Number(slider.value));
else goToMoment(0);
restUntil = 0;
addEventListener("resize", layOut);
document.fonts.ready.then(layOut);
