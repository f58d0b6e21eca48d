// Makes the buttons, forms and fields that have data-act send their action.
import { rest } from "/static/settling.js";
import { isBusy, page, refresh, send, settled, toast, unsaved, visit } from "./changes.js";

const WATCH_MS = 1000;

const givenBy = (node) => JSON.parse(node.dataset.given);
const isTyped = (node) => node.matches("input:not([type=checkbox], [type=radio], [type=file]), textarea");

function confirmed(node) {
  if (!node.dataset.confirm) return true;
  const dialog = document.getElementById("asking");
  document.getElementById("question").textContent = node.dataset.confirm;
  dialog.returnValue = "no";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

async function press(node, given, answered, button = node) {
  if (node.hasAttribute("aria-busy") || !(await confirmed(node))) return;
  node.setAttribute("aria-busy", "true");
  const answer = await send(node.dataset.act, { ...givenBy(node), ...given }, answered);
  rest(button);
  // It takes no second press while the next page is on its way.
  node.toggleAttribute("aria-busy", Boolean(answer.go));
}

// The field is emptied at once, so that the next name can be typed while this one is being saved.
function addNamed(form) {
  const field = form.elements.name;
  const name = field.value;
  form.reset();
  send("add", { ...givenBy(form), name }, (answer) => {
    if (!answer.ok && !field.value) field.value = name;
    if (field.matches("select")) unsaved.delete(field);
  });
}

function heldBy(field) {
  if (field.matches("fieldset")) return [...field.querySelectorAll(":checked")].map((box) => box.value);
  if (field.type === "file") return field.files[0];
  return field.type === "checkbox" ? field.checked : field.value;
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button[data-act]");
  const link = event.target.closest("a[href]:not([download], [href^='#'])");
  if (event.target.closest("#retry")) {
    for (const field of document.querySelectorAll("[data-refused]")) save(field);
  } else if (button) {
    if (["undo", "redo"].includes(button.dataset.act)) send(button.dataset.act);
    else press(button);
  } else if (link && !event.ctrlKey && !event.metaKey && (link.hasAttribute("data-stay") || isBusy())) {
    event.preventDefault();
    await settled();
    await visit(link.getAttribute("href"));
    if (link.matches(".things a")) document.querySelector(".inspector")?.scrollIntoView({ block: "nearest" });
  }
});

document.addEventListener("input", ({ target }) => {
  if (target.closest("[data-act]") && target.type !== "file") unsaved.add(target);
  target.removeAttribute("data-refused");
});

function save(target) {
  const field = target.closest("[data-act]:not(form)");
  if (!field) return;
  const value = heldBy(field);
  if (value === undefined) return;
  if (target.type === "checkbox") rest(target);
  send(field.dataset.act, { ...givenBy(field), value }, (answer) => {
    // What was refused stays in its field to be mended. So does what was typed after it was sent.
    if (!isTyped(target) || (answer.ok && target.value === value)) unsaved.delete(target);
    target.toggleAttribute("data-refused", isTyped(target) && !answer.ok);
    if (target.type === "file") target.value = "";
  });
}

document.addEventListener("change", ({ target }) => save(target));

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.act) return;
  event.preventDefault();
  if (form.dataset.act === "add") return addNamed(form);
  const answered = (answer) => {
    for (const field of answer.ok ? form.elements : []) unsaved.delete(field);
  };
  press(form, Object.fromEntries(new FormData(form, event.submitter)), answered, event.submitter ?? form);
});

document.addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (key === "escape" && unsaved.delete(event.target)) {
    event.target.value = event.target.defaultValue;
    event.target.removeAttribute("data-refused");
    refresh();
  }
  // The browser reports no change for a value that it has reported already.
  if (key === "enter" && event.target.matches("input[data-refused]")) save(event.target);
  // A field with typing in it has an undo of its own.
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || unsaved.has(event.target)) return;
  if (!document.getElementById("undo") || event.target.closest("[data-keep]")) return;
  event.preventDefault();
  send(key === "y" || event.shiftKey ? "redo" : "undo");
});

document.addEventListener("pfahler:answer", ({ detail }) => {
  toast(detail.message, detail.ok ? "good" : "bad");
  refresh();
});
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
window.addEventListener("beforeunload", (event) => {
  if ([...unsaved].some((field) => field.matches(".source"))) event.preventDefault();
});

// Follows changes made elsewhere, but not under somebody's typing: saving that then names the clash.
async function watch() {
  const { watch: address, version } = page().dataset;
  const isIdle = () => !isBusy() && !document.hidden && !document.body.hasAttribute("data-dragging");
  if (isIdle() && document.querySelector("[data-live]")) {
    await refresh();
  } else if (isIdle() && address && ![...unsaved].some((field) => field.matches("[data-act], .source"))) {
    const now = await fetch(address)
      .then((response) => response.json())
      .catch(() => ({}));
    if (now.version && now.version !== version && isIdle()) await refresh();
  }
  setTimeout(watch, WATCH_MS);
}

setTimeout(watch, WATCH_MS);
document.querySelector(".path [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
