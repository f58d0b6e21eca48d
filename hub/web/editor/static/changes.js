// Sends changes one after another, and keeps the page like the server's copy of it.
import { Idiomorph } from "/static/vendor/idiomorph.js";

const NO_ANSWER = "Pfahler does not answer, so that was not saved. Check that its window is still open.";

export const page = () => document.getElementById("page");

// The fields that hold typing which has not been saved.
export const unsaved = new Set();

let queue = Promise.resolve();
let waiting = 0;
let latestFetch = 0;
let toastTimer;

export const isBusy = () => waiting > 0;

export function toast(message, tone) {
  const note = Object.assign(document.createElement("p"), {
    className: `toast ${tone}`,
    textContent: message,
  });
  document.getElementById("toasts").replaceChildren(note);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => note.remove(), tone === "bad" ? 12000 : 3500);
}

function keepsAttribute(name, node) {
  if (name === "open") return node.open;
  if (name === "aria-busy") return true;
  return ["value", "checked", "selected"].includes(name) && unsaved.has(node.closest("select") ?? node);
}

// Resolves to false if there was no answer. A copy that a later change has overtaken is dropped.
export async function refresh() {
  const mine = ++latestFetch;
  const text = await fetch(location.href).then(
    (response) => response.text(),
    () => null,
  );
  if (text === null || mine !== latestFetch) return text !== null;
  const copy = new DOMParser().parseFromString(text, "text/html");
  const fresh = copy.getElementById("page");
  if (!fresh || fresh.dataset.actions !== page().dataset.actions) {
    location.reload();
    return true;
  }
  Idiomorph.morph(page(), fresh, {
    callbacks: {
      beforeNodeMorphed: (node) => !node.hasAttribute?.("data-keep") && !unsaved.has(node),
      beforeAttributeUpdated: (name, node) => !keepsAttribute(name, node),
    },
  });
  for (const field of unsaved) if (!field.isConnected) unsaved.delete(field);
  document.title = copy.title;
  document.dispatchEvent(new Event("editor:drawn"));
  return true;
}

// Opens an address. Within one page, that keeps focus and scroll.
export function visit(address) {
  if (new URL(address, location).pathname !== location.pathname) return location.assign(address);
  history.replaceState(null, "", address);
  return queue.then(refresh);
}

async function post(action, given) {
  const fields = Object.entries({ ...given, version: page().dataset.version });
  const files = fields.filter(([, value]) => value instanceof File);
  let body = JSON.stringify(Object.fromEntries(fields.filter((field) => !files.includes(field))));
  if (files.length) {
    const form = new FormData();
    for (const [name, value] of [["given", body], ...files]) form.append(name, value);
    body = form;
  }
  if (files.some(([, file]) => file.size > 64e6)) return { message: "That file is over the limit of 64 MB." };
  try {
    // With keepalive, a change that is made by leaving the page still arrives. It holds 64 KiB at most.
    const keepalive = !files.length && body.length < 15000;
    const options = { method: "POST", headers: { Accept: "application/json" }, body, keepalive };
    return await (await fetch(page().dataset.actions + action, options)).json();
  } catch {
    return { message: NO_ANSWER };
  }
}

// Resolves to the answer, once the page shows it. `answered` is called before the page is drawn again.
export function send(action, given = {}, answered = () => {}) {
  waiting += 1;
  latestFetch += 1;
  document.body.classList.add("is-saving");
  queue = queue.then(async () => {
    const answer = await post(action, given);
    if (answer.ok && answer.version) page().dataset.version = answer.version;
    if (!answer.ok) toast(answer.message, "bad");
    else if (answer.message && !["set", "arrange"].includes(action)) toast(answer.message, "good");
    else document.getElementById("toasts").replaceChildren();
    const isHere = answer.show && new URL(answer.show, location).pathname === location.pathname;
    if (isHere) history.replaceState(null, "", answer.show);
    answered(answer);
    if (waiting === 1) await refresh();
    if (answer.go) location.assign(answer.go);
    if (answer.download)
      Object.assign(document.createElement("a"), { href: answer.download, download: "" }).click();
    waiting -= 1;
    document.body.classList.toggle("is-saving", waiting > 0);
    return answer;
  });
  return queue;
}

export const settled = () => queue;
