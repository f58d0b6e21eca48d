// A short message about a press. It stands where it hides no control, and a tap puts it away.

const NOT_TO_HIDE =
  "button, a[href]:not(.wordmark, .skip), input, select, textarea, summary, label.button, .alarm, #dock";
const MARGIN_PX = 8;
const STEP_PX = 4;

// Of the heights at which the toast hides least, it takes the one it has, or else the nearest to its edge.
function place({ isNew } = {}) {
  const shelf = document.getElementById("toasts");
  const own = shelf?.firstElementChild?.getBoundingClientRect();
  if (!own) return;
  const boxes = [...document.querySelectorAll(NOT_TO_HIDE)]
    .filter((control) => control.checkVisibility?.() !== false)
    .map((control) => ({ box: control.getBoundingClientRect(), weight: control.id === "dock" ? 1000 : 1 }))
    .filter(({ box }) => box.right > own.left && box.left < own.right && box.bottom > 0);
  const overlap = (top, box) => Math.max(0, Math.min(top + own.height, box.bottom) - Math.max(top, box.top));
  const hidden = (top) => boxes.reduce((sum, { box, weight }) => sum + weight * overlap(top, box), 0);
  const tops = [];
  for (let top = MARGIN_PX; top + own.height <= innerHeight - MARGIN_PX; top += STEP_PX) tops.push(top);
  // A thumb covers the foot of a phone.
  if (!document.getElementById("dock")) tops.reverse();
  if (!isNew) tops.unshift(own.top);
  const costs = tops.map(hidden);
  const [least, dock] = [Math.min(...costs), document.getElementById("docked-toast")];
  // On a screen full of controls it takes a row of its own above Help, and the page scrolls clear of that.
  if (least > 0 && dock) dock.append(shelf.firstElementChild);
  else shelf.style.inset = `${tops[costs.indexOf(least)] ?? MARGIN_PX}px 1rem auto`;
}

export function toast(message, isOk) {
  const note = document.createElement("p");
  note.id = "toast";
  note.className = `toast ${isOk ? "good" : "bad"}`;
  note.textContent = message;
  note.addEventListener("click", () => note.remove());
  const dialog = document.querySelector("dialog[open]");
  if (dialog) note.setAttribute("role", "alert");
  for (const old of document.querySelectorAll(".toast")) old.remove();
  (dialog ?? document.getElementById("toasts")).append(note);
  place({ isNew: true });
  setTimeout(() => note.remove(), isOk ? Math.max(4000, 65 * message.length) : 8000 + 50 * message.length);
}

let scrolling;
addEventListener("scroll", () => {
  clearTimeout(scrolling);
  scrolling = setTimeout(place, 100);
});
document.addEventListener("pfahler:drawn", () => place());
