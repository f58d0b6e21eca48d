// A control takes no press for a moment after it has come under the finger, or has just sent something.
// So the second half of a double tap does nothing, whatever has taken the first one's place.
// What counts is the spot that is pressed: a control that has shifted a little, and was there before, works.

const MOMENT_MS = 500;
// A busy phone can hand a page its press some seconds after the finger came down.
const KEPT_MS = 10_000;
const SLACK_PX = 2;
const CONTROLS = "button, a[href], summary, label.tick, [type=checkbox], [type=radio]";
// Help is never held back, and the menu only leads to other pages.
const EXEMPT = "#help, #help-status a, .masthead a";
const MEANING = [
  "href",
  "name",
  "value",
  ...["do", "for", "to", "load", "act", "given"].map((d) => `data-${d}`),
];

let places = new Map();
let changes = [];

// A control is known by what it would do, since a redrawn page may reuse an element or replace it.
function meaningOf(control) {
  const own = MEANING.map((name) => control.getAttribute(name));
  const form = MEANING.map((name) => control.form?.getAttribute(name));
  return JSON.stringify([own.some(Boolean) ? own : control.textContent, form]);
}

function measure() {
  const found = new Map();
  const top = document.querySelector("#asking[open]") ?? document.querySelector("dialog[open]") ?? document;
  for (const control of top.querySelectorAll(CONTROLS)) {
    if (control.disabled || control.checkVisibility?.() === false) continue;
    const meaning = meaningOf(control);
    found.set(meaning, [...(found.get(meaning) ?? []), control.getBoundingClientRect()]);
  }
  return found;
}

function noteChanges() {
  const [before, at] = [places, performance.now()];
  places = measure();
  changes = changes.filter((change) => at - change.at < KEPT_MS);
  for (const [meaning, boxes] of places) {
    const was = before.get(meaning) ?? [];
    if (JSON.stringify(was) !== JSON.stringify(boxes)) changes.push({ meaning, was, at });
  }
}

/** Treats every control as one that has just appeared. */
export function unsettleAll() {
  places = new Map();
  noteChanges();
}

/** Makes a control that has just sent something wait, unless it is marked data-repeats. */
export function rest(control) {
  if ("repeats" in control.dataset) return;
  changes.push({ meaning: meaningOf(control), was: [], at: performance.now(), isRest: true });
}

function isEarly(control, click) {
  const meaning = meaningOf(control);
  const recent = changes.filter((c) => c.meaning === meaning && click.timeStamp - c.at < MOMENT_MS);
  // A keyboard or a screen reader aims at the control itself, wherever that is.
  if (click.detail === 0) return recent.some((change) => change.isRest);
  // A phone gives a near miss to the nearest control.
  const now = control.getBoundingClientRect();
  const x = Math.min(Math.max(click.clientX, now.left), now.right);
  const y = Math.min(Math.max(click.clientY, now.top), now.bottom);
  const isUnder = (box) => Math.max(box.left - x, x - box.right, box.top - y, y - box.bottom) <= SLACK_PX;
  return recent.some((change) => !change.was.some(isUnder));
}

function holdBack(click) {
  const control = click.target.closest?.(CONTROLS);
  if (!control || control.matches(EXEMPT) || !isEarly(control, click)) return;
  click.preventDefault();
  click.stopImmediatePropagation();
  // A toast would push out the answer to the first press, so the control itself shows that it did nothing.
  control.animate({ opacity: [0.25, 1] }, MOMENT_MS);
}

function followScroll() {
  places = measure();
}

addEventListener("click", holdBack, true);
addEventListener("scroll", followScroll, { capture: true, passive: true });
addEventListener("resize", noteChanges);
document.addEventListener("visibilitychange", unsettleAll);
document.fonts.addEventListener("loadingdone", noteChanges);
new ResizeObserver(noteChanges).observe(document.body);
new MutationObserver(noteChanges).observe(document.body, {
  subtree: true,
  childList: true,
  attributes: true,
  characterData: true,
});
noteChanges();
