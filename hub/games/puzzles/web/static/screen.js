// The room's screen: its colours, the cues, and a chime for each new hint.
import { now } from "/static/clock.js";
import { load, play } from "/static/cues/player.js";
import "/static/cues/screen.js";

// A hint that comes with a reload or a restart is old news, and makes no sound.
const FRESH_S = 10;

const room = () => document.getElementById("room").dataset;
let lastHint = Number(room().hintT);

function paint() {
  const colours = room().colours.split(" ");
  for (const [index, name] of ["background", "ink", "accent"].entries()) {
    document.documentElement.style.setProperty(`--room-${name}`, colours[index]);
  }
}

function chimeForNewHint() {
  const latest = Number(room().hintT);
  const isNew = latest > lastHint && now() - latest < FRESH_S;
  lastHint = latest;
  if (isNew) play({ sound: "chime", volume: 1 });
}

document.addEventListener("pfahler:drawn", () => {
  paint();
  chimeForNewHint();
});
document.addEventListener("dblclick", () => document.documentElement.requestFullscreen?.().catch(() => {}));
paint();
load("chime");
