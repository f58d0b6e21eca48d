// Timers go by the hub's `t`, and never by this device's calendar clock.

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];

let shift = 0;

export const now = () => performance.now() / 1000 + shift;

export function setClock(t) {
  const heard = t - performance.now() / 1000;
  // Each page takes its own time to arrive. Following that would make the seconds stutter.
  if (heard > shift || shift - heard > 2) shift = heard;
  tick();
}

function played() {
  const page = document.body.dataset;
  return Number(page.played) + (page.phase === "running" ? now() - Number(page.since) : 0);
}

function digits(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

function ago(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? [];
  if (!unit) return seconds < 10 ? "just now" : `${Math.floor(seconds / 10) * 10} seconds ago`;
  const count = Math.floor(seconds / size);
  return `${count} ${unit}${count === 1 ? "" : "s"} ago`;
}

const FACES = {
  play: () => digits(played()),
  ago: (t) => ago(now() - t),
  ends: (playedThen) => digits(Math.ceil(playedThen - played())),
  until: (t) => digits(Math.ceil(t - now())),
};

export function tick() {
  for (const [name, face] of Object.entries(FACES)) {
    for (const element of document.querySelectorAll(`[data-${name}]`)) {
      const text = face(Number(element.dataset[name]));
      if (element.textContent !== text) element.textContent = text;
    }
  }
  for (const element of document.querySelectorAll("[data-after]")) {
    element.hidden = now() < Number(element.dataset.after);
  }
}

setInterval(tick, 250);
