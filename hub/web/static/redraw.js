// Makes part of the page like a fresh copy, with idiomorph, so that focus, typing and scroll stay.
import { Idiomorph } from "./vendor/idiomorph.js";

const BROWSERS_OWN = ["open", "aria-busy"];
// idiomorph would set these as properties too, over what somebody has typed or ticked.
const DEFAULTS = ["value", "checked", "selected"];
const TIMERS = "[data-ago], [data-play], [data-ends], [data-until]";
const KEYED = ":is([data-key], [data-do], [data-load]):not([id])";
const BLOCKS = "li, tr, div, p, form, section, details, header, footer, main, aside, dialog";

// idiomorph knows an element only by its id. Without one, focus could slide to another row's button.
function prepare(root) {
  const counts = new Map();
  for (const element of root.querySelectorAll(KEYED)) {
    const { key, load, do: input } = element.dataset;
    const name = `${element.parentElement.closest("[id]")?.id}/${key ?? load ?? input}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    element.id = `${name}/${counts.get(name)}`.replace(/\s/g, "_");
  }
  // To match up the blanks between rows it would take the rows out and put them back, which loses a press.
  for (const { nextSibling: next } of root.querySelectorAll(`:is(${BLOCKS})[id]`)) {
    if (next?.nodeType === Node.TEXT_NODE && !next.data.trim()) next.remove();
  }
}

const chosenIn = (select) => [...select.selectedOptions].map((option) => option.value);
const choices = new WeakMap();

function before(old, fresh) {
  if (old.isEqualNode(fresh) || old.hasAttribute?.("data-keep")) return false;
  if (old.matches?.(TIMERS) && fresh.matches(TIMERS)) fresh.textContent = old.textContent;
  if (old.localName === "select") {
    const isAsDrawn = [...old.options].every((option) => option.selected === option.defaultSelected);
    if (!isAsDrawn) choices.set(old, chosenIn(old));
  }
}

function after(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) return;
  for (const name of DEFAULTS) {
    const value = fresh.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
  if (old.localName === "select") {
    const kept = (choices.get(old) ?? []).filter((value) => [...old.options].some((o) => o.value === value));
    const wanted = kept.length ? kept : chosenIn(fresh);
    for (const option of old.options) option.selected = wanted.includes(option.value);
    choices.delete(old);
  }
}

export function redraw(old, fresh) {
  prepare(old);
  prepare(fresh);
  Idiomorph.morph(old, fresh, {
    callbacks: {
      beforeNodeMorphed: before,
      afterNodeMorphed: after,
      beforeNodeRemoved: (node) => node.id !== "toast",
      beforeAttributeUpdated: (name) => !BROWSERS_OWN.includes(name) && !DEFAULTS.includes(name),
    },
  });
}
