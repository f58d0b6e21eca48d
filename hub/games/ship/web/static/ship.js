// The ship's clock and Central's hours move with no input, so a page is fetched again each minute.
// The request form shows its price in the money of 1886, and news and a round's result are brought into sight.
import { now } from "/static/clock.js";
import { refresh } from "/static/live.js";
import { toast } from "/static/send.js";

// Sixty phones should not all ask in the same instant.
const DELAY_S = 2 * Math.random();

let refreshedFor;

function keepTime() {
  const staleAt = document.querySelector("[data-stale-at]")?.dataset.staleAt;
  if (staleAt === refreshedFor || !(now() > Number(staleAt) + DELAY_S)) return;
  refreshedFor = staleAt;
  refresh();
}

function convert({ target }) {
  if (!target.matches("[data-per-1886]")) return;
  const then = target.valueAsNumber / Number(target.getAttribute("data-per-1886"));
  const money = { style: "currency", currency: "USD" };
  target.form.querySelector("output").value = then >= 0 ? then.toLocaleString("en", money) : "–";
}

// To the rules a request is a refusal, but to the passenger the form has done its job.
function noteRequest(event) {
  const { target, detail } = event;
  if (detail.code !== "ask_gm") return;
  event.preventDefault();
  target.reset?.();
  toast(detail.message, true);
}

const keysOf = (selector) => [...document.querySelectorAll(selector)].map((element) => element.dataset.key);
let [lastRound] = keysOf("#result");
let knownNews = keysOf("#tidings li");

// The move is declared at the foot of the page, and the result is drawn at its head.
function showResult() {
  const [round] = keysOf("#result");
  if (round && round !== lastRound) document.getElementById("result").scrollIntoView({ block: "start" });
  lastRound = round;
}

function showNews() {
  const fresh = [...document.querySelectorAll("#tidings li")].filter((li) => !knownNews.includes(li.dataset.key));
  knownNews = keysOf("#tidings li");
  const unseen = fresh.filter((li) => li.getBoundingClientRect().top < 0);
  if (unseen.length) toast(unseen.map((li) => li.textContent).join(" "), true);
}

document.addEventListener("pfahler:drawn", showResult);
document.addEventListener("pfahler:drawn", showNews);
setInterval(keepTime, 500);
document.addEventListener("input", convert);
document.addEventListener("pfahler:answer", noteRequest);
