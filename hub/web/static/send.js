// Buttons and forms with data-do send JSON to the hub, and those with data-load show a dialog.
import { inPlainWords } from "./advice.js";
import { tick } from "./clock.js";
import { doDeed } from "./deeds.js";
import { newKey, pause, post, request } from "./request.js";
import { withScans } from "./scanning.js";
import { rest } from "./settling.js";
import { toast } from "./toasts.js";

const WAITS_MS = [500, 1000, 2000, 0];
const PATIENCE_MS = 5000;
// Pressed again this soon after it got no answer, a button means the same deed and not a second one.
const SAME_DEED_MS = 120_000;
const NOTHING_NEW = "Your earlier press had reached the hub, so this one did nothing.";

export { toast };

export function ask(question) {
  const dialog = document.getElementById("asking");
  document.getElementById("question").textContent = question;
  dialog.returnValue = "no";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

export function announce(answer, source = document) {
  source.dispatchEvent(new CustomEvent("pfahler:answer", { detail: answer, bubbles: true }));
}

// The last deed keeps its key until it is answered, also over a reload, which is what people try first.
function keyFor(deed) {
  const kept = JSON.parse(sessionStorage.getItem("unanswered"));
  const key = kept?.deed === deed && Date.now() - kept.at < SAME_DEED_MS ? kept.key : newKey();
  sessionStorage.setItem("unanswered", JSON.stringify({ deed, key, at: Date.now() }));
  return key;
}

// A dialog stays open while the page behind it goes on to the next round, so it keeps a round of its own.
const roundOf = (element) => element.closest("[data-round]")?.dataset.round;

// The headers that name what a control was drawn for, so that the hub can refuse a stale press.
function drawnFor(source, button, input) {
  const [round, rows] = [roundOf(source), [source, button].map((e) => e?.dataset.for).filter(Boolean)];
  return {
    // An input that names the round itself gets its route's own answer to a stale one.
    ...(round && input.round !== round && { "Pfahler-Round": round }),
    ...(rows.length && { "Pfahler-Drawn-For": rows.join(" ") }),
  };
}

export async function send(input, url = "/api/actions", headers = {}) {
  const isUpload = input instanceof FormData;
  const body = isUpload ? input : JSON.stringify(input);
  const key = isUpload ? newKey() : keyFor(`${url} ${body} ${JSON.stringify(headers)}`);
  let answer;
  for (const [attempt, wait] of WAITS_MS.entries()) {
    answer = await post(url, body, key, PATIENCE_MS, headers);
    if (answer && !answer.retry) {
      if (sessionStorage.getItem("unanswered")?.includes(key)) sessionStorage.removeItem("unanswered");
      // Somebody who left the page before the answer came may have meant a second deed, and must know.
      if (!answer.repeat || attempt > 0) return answer;
      return { ...answer, message: `${NOTHING_NEW} ${answer.message}`, mustTell: true };
    }
    toast("No answer yet. Trying again…", false);
    await pause(wait);
  }
  const cause = answer?.message ?? "The hub does not answer.";
  return { ok: false, message: `NOT confirmed. ${cause} Press it again: it cannot count twice.` };
}

function valueOf(field) {
  if (field.type === "checkbox" && !field.hasAttribute("value")) return field.checked;
  if ((["checkbox", "radio"].includes(field.type) && !field.checked) || field.value === "") return undefined;
  if ("json" in field.dataset) return JSON.parse(field.value);
  return ["number", "range"].includes(field.type) ? Number(field.value) : field.value;
}

// A name such as "patch.players.ana.hp" nests, and one that ends in [] gathers a list.
function fill(input, form) {
  for (const field of form.querySelectorAll(":is(input, select, textarea)[name]:enabled")) {
    const value = valueOf(field);
    const isList = field.name.endsWith("[]");
    if (value === undefined && !isList) continue;
    if ("merge" in field.dataset) {
      Object.assign(input, JSON.parse(value));
      continue;
    }
    const path = (field.dataset.field ?? field.name).replace(/\[\]$/, "").split(".");
    const last = path.pop();
    const table = path.reduce((outer, name) => (outer[name] ??= {}), input);
    table[last] = isList ? [...(table[last] ?? []), ...(value === undefined ? [] : [value])] : value;
  }
  return input;
}

// What the player pressed and wrote, in their page's own words, for when the answer comes much later.
function describe(source, button) {
  const pressed = button ?? source;
  const legend = pressed.closest("fieldset")?.querySelector("legend")?.textContent;
  const chosen = [...source.querySelectorAll("select")].map((select) => select.selectedOptions[0]?.text);
  const words = [legend, pressed.getAttribute("aria-label") ?? pressed.textContent, ...chosen];
  const typed = [...source.querySelectorAll("textarea")].map((field) => field.value).join("\n");
  return { label: words.filter(Boolean).join(" ").replace(/\s+/g, " ").trim(), typed };
}

async function act(source, button) {
  if (source.hasAttribute("aria-busy")) return;
  const form = source instanceof HTMLFormElement ? source : null;
  const options = { ...source.dataset, ...button?.dataset };
  let input = withScans({ ...JSON.parse(source.dataset.do), ...JSON.parse(options.do) });
  if (form) input = form.querySelector("[type=file]") ? new FormData(form) : fill(input, form);
  const headers = drawnFor(source, button, input);
  if (options.confirm && !(await ask(options.confirm))) return;
  if (options.stamp) input[options.stamp] = Date.now();
  const dialog = source.closest("dialog");
  source.setAttribute("aria-busy", "true");
  const isDeed = !options.to && !(input instanceof FormData) && source.closest("[data-deeds]");
  const answer = await (isDeed ? doDeed(input, headers, describe(source, button)) : send(input, options.to, headers));
  rest(button ?? source);
  source.removeAttribute("aria-busy");
  if (answer.ok) {
    if (!("stay" in options)) {
      dialog?.close();
      form?.reset();
    }
    if (!answer.isKept && (answer.go ?? options.then)) {
      sessionStorage.setItem("said", answer.message ?? "");
      // Until the next page has come, this one could be pressed again.
      source.setAttribute("aria-busy", "true");
      return location.assign(answer.go ?? options.then);
    }
  }
  const isQuiet = answer.ok && "quiet" in options && !answer.mustTell && !answer.isKept;
  if (answer.message && !isQuiet) toast(inPlainWords(answer, form), answer.ok);
  else document.querySelector(".toast")?.remove();
  if (!answer.isKept) announce(answer, source.isConnected ? source : document);
}

async function load(url, round) {
  const sheet = document.getElementById("sheet");
  try {
    const { status, text } = await request(url, { headers: { Accept: "application/json" } });
    if (status >= 400) return toast(JSON.parse(text).message, false);
    const fresh = new DOMParser().parseFromString(text, "text/html");
    document.getElementById("sheet-body").replaceChildren(...fresh.body.childNodes);
    if (round) sheet.dataset.round = round;
  } catch {
    return toast("The hub does not answer. Try again.", false);
  }
  sheet.setAttribute("aria-label", sheet.querySelector("h2")?.textContent ?? "Details");
  tick();
  if (!sheet.open) sheet.showModal();
  else sheet.querySelector("button").focus();
}

document.addEventListener("submit", (event) => {
  if (!event.target.hasAttribute("data-do")) return;
  event.preventDefault();
  act(event.target, event.submitter);
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  if (button.dataset.load) load(button.dataset.load, roundOf(button));
  else if ("close" in button.dataset) button.closest("dialog").close();
  else if ("do" in button.dataset && !(button.form && button.type === "submit")) act(button);
});

for (const element of document.querySelectorAll("[data-at-once]")) {
  doDeed(JSON.parse(element.dataset.do), drawnFor(element, null, {})).then((answer) => {
    if (!answer.isKept) announce(answer);
  });
}
// The Back button can bring a page back just as it was left.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) for (const busy of document.querySelectorAll("[aria-busy]")) busy.removeAttribute("aria-busy");
});
if (sessionStorage.getItem("said")) toast(sessionStorage.getItem("said"), true);
sessionStorage.removeItem("said");
