// Two timers that the frame's clock lacks. An element with data-overtime shows the play since that many
// seconds, and one with data-before is hidden from that `t` on.
import { now } from "/static/clock.js";

function digits(seconds) {
  const text = new Date(Math.max(0, seconds) * 1000).toISOString().slice(11, 19);
  return text.replace(/^00:0?|^0/, "");
}

function tick() {
  const page = document.body.dataset;
  const played = Number(page.played) + (page.phase === "running" ? now() - Number(page.since) : 0);
  for (const element of document.querySelectorAll("[data-overtime]")) {
    const sign = "plain" in element.dataset ? "" : "+";
    element.textContent = sign + digits(played - Number(element.dataset.overtime));
  }
  for (const element of document.querySelectorAll("[data-before]")) {
    element.hidden = now() >= Number(element.dataset.before);
  }
}

document.addEventListener("pfahler:drawn", tick);
setInterval(tick, 250);
