// A player's presses. Each is written to the phone's storage before it is sent, and stays there until the
// hub answers, so it outlives a lost link, a reload or a closed tab. They go in order, each with its age.
import { inPlainWords } from "./advice.js";
import { isOutOfReach } from "./link.js";
import { newKey, pause, post } from "./request.js";
import { toast } from "./toasts.js";

const PATIENCE_MS = 4000;
const RETRY_MS = 1500;
const MOST_WAITING = 100;
const PREFIX = `pfahler-deed ${document.body.dataset.viewer} `;

/** The deeds that were done in this tab, by key. Each has `tell` for as long as its press awaits an answer. */
const own = new Map();
let isSending = false;

function kept() {
  return Object.keys(localStorage)
    .filter((name) => name.startsWith(PREFIX))
    .flatMap((name) => JSON.parse(localStorage.getItem(name)) ?? [])
    .sort((one, other) => one.turn - other.turn || one.at - other.at);
}

const waiting = () => kept().filter((deed) => !deed.refusal);

export const areDeedsWaiting = () => waiting().length > 0;

function keep(deed) {
  localStorage.setItem(PREFIX + deed.key, JSON.stringify(deed));
  show();
}

function forget(key) {
  localStorage.removeItem(PREFIX + key);
  show();
}

function element(name, text, properties = {}) {
  return Object.assign(document.createElement(name), { textContent: text, ...properties });
}

function refusalOf(deed) {
  const banner = element("div", "", { className: "banner bad refusal" });
  const typed = deed.typed ? `\nYou wrote: ${deed.typed}` : "";
  const text = `Sent late, and not accepted: “${deed.label}”. ${deed.refusal}${typed}`;
  const button = element("button", "OK", { value: deed.key, onclick: () => forget(deed.key) });
  banner.append(element("p", text, { className: "grow lines" }), button);
  return banner;
}

let shown = "";

function show() {
  // The hub dates no deed before its last word from this phone, and this asks it not to count a page's.
  // biome-ignore lint/suspicious/noDocumentCookie: plain HTTP has no Cookie Store API.
  document.cookie = `pfahler-waiting=1; path=/; SameSite=Lax; max-age=${areDeedsWaiting() ? 86400 : 0}`;
  const deeds = kept().filter((deed) => deed.isLate && deed.label);
  const list = document.getElementById("waiting");
  if (!list || shown === JSON.stringify(deeds)) return;
  shown = JSON.stringify(deeds);
  const unsent = deeds.filter((deed) => !deed.refusal);
  list.hidden = !unsent.length;
  list.querySelector("summary").textContent = `${unsent.length} not sent yet, and kept on this phone`;
  list.querySelector("ol").replaceChildren(...unsent.map((deed) => element("li", deed.label)));
  document.getElementById("refusals").replaceChildren(...deeds.filter((deed) => deed.refusal).map(refusalOf));
}

function putOff() {
  for (const deed of waiting()) if (!deed.isLate) keep({ ...deed, isLate: true });
  for (const press of own.values()) {
    press.tell?.(null);
    press.tell = null;
  }
}

function settle(deed, answer) {
  const tell = own.get(deed.key)?.tell;
  own.delete(deed.key);
  // Another tab may have had the same answer, and its player may have put it away.
  const isNews = !tell && deed.label && localStorage.getItem(PREFIX + deed.key);
  // A game's script cancels this for a refusal that is no bad news, such as one that passes a request on.
  const event = new CustomEvent("pfahler:answer", { detail: answer, cancelable: true });
  const isTold = tell || !document.dispatchEvent(event);
  if (isNews && !isTold && !answer.ok) keep({ ...deed, isLate: true, refusal: inPlainWords(answer) });
  else forget(deed.key);
  if (tell) return tell(answer);
  if (isNews && answer.ok) toast(`Sent: ${answer.message}`, true);
}

// A press that still awaits its answer asks for it, even if another tab has sent it meanwhile.
function next() {
  for (const [key, press] of own) if (!press.tell && !localStorage.getItem(PREFIX + key)) own.delete(key);
  const unanswered = [...own.values()].find((press) => press.tell)?.deed;
  const [first] = waiting();
  return first && !(unanswered?.turn < first.turn) ? first : unanswered;
}

async function sendAll() {
  if (isSending) return;
  isSending = true;
  try {
    // Were every hidden tab to try too, they would take up the connections that a call for help needs.
    for (let deed = next(); deed && (own.size || !document.hidden); deed = next()) {
      const age = Math.max(0, Date.now() - deed.at) / 1000;
      const headers = { ...deed.headers, "Pfahler-Age": age.toFixed(3) };
      const answer = await post("/api/actions", deed.body, deed.key, PATIENCE_MS, headers);
      const mustWait = deed.isLate && [401, 429].includes(answer?.status);
      if (answer && answer.status <= 500 && !mustWait) settle(deed, answer);
      else {
        putOff();
        await pause(RETRY_MS);
      }
    }
  } finally {
    isSending = false;
  }
}

/**
 * Sends an input, and resolves to the hub's answer; or, if that does not come at once, to one with `isKept`.
 * `label` is what the player pressed, and `typed` what they wrote. With no label it is never mentioned.
 */
export async function doDeed(input, headers, { label, typed } = {}) {
  const [body, earlier] = [JSON.stringify(input), waiting()];
  if (earlier.at(-1)?.isLate && earlier.at(-1).body === body) {
    return { ok: true, isKept: true, message: "That is already kept, and will be sent once." };
  }
  if (earlier.length >= MOST_WAITING) {
    return { ok: false, message: "This phone can keep no more. Go back within reach of the hub." };
  }
  const turn = (kept().at(-1)?.turn ?? 0) + 1;
  const deed = { key: newKey(), body, headers, label, typed, turn, at: Date.now() };
  keep(deed);
  const answered = new Promise((tell) => own.set(deed.key, { deed, tell }));
  if (isOutOfReach() || earlier.some((other) => other.isLate)) putOff();
  sendAll();
  const message = "Not sent yet. It is kept, and will count as done now.";
  return (await answered) ?? { ok: true, isKept: true, message };
}

if (document.getElementById("waiting")) {
  addEventListener("storage", show);
  // A deed that is not late is still being sent by its own tab, unless that was closed.
  setInterval(() => {
    const [first] = waiting();
    if (first && (first.isLate || Date.now() - first.at > PATIENCE_MS)) sendAll();
  }, RETRY_MS);
  show();
  sendAll();
}
