// Drawing arrows in the editor's graph, and taking them away. "Opens after" does the same by keyboard.
import { send } from "/library/static/editor/changes.js";

const SVG = "http://www.w3.org/2000/svg";

let pull = null;

const boxAt = ({ clientX, clientY }) => document.elementFromPoint(clientX, clientY)?.closest("#graph a.box");

function letGo() {
  pull?.line.remove();
  pull?.aim?.classList.remove("aimed-at");
  pull = null;
  document.body.removeAttribute("data-dragging");
}

document.addEventListener("pointerdown", (event) => {
  const handle = event.target.closest("#graph .handle");
  if (!handle || event.button !== 0) return;
  event.preventDefault();
  const line = document.createElementNS(SVG, "path");
  line.classList.add("pulled");
  handle.ownerSVGElement.append(line);
  pull = { handle, line, aim: null };
  document.body.setAttribute("data-dragging", "");
});

document.addEventListener("pointermove", (event) => {
  if (!pull) return;
  const { cx, cy, ownerSVGElement: picture } = pull.handle;
  const to = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
  pull.line.setAttribute("d", `M${cx.baseVal.value} ${cy.baseVal.value} L${to.x} ${to.y}`);
  pull.aim?.classList.remove("aimed-at");
  pull.aim = boxAt(event);
  pull.aim?.classList.add("aimed-at");
});

document.addEventListener("pointerup", (event) => {
  if (!pull) return;
  const [first, then] = [pull.handle.dataset.first, boxAt(event)?.dataset.key];
  letGo();
  if (then && then !== first) send("link", { first, then });
});

document.addEventListener("pointercancel", letGo);
document.addEventListener("keydown", ({ key }) => key === "Escape" && letGo());

document.addEventListener("click", ({ target, detail }) => {
  const arrow = target.closest("#graph .cutter");
  // The graph is laid out afresh, so the second click of a double one could hit another arrow.
  if (arrow && detail < 2) send("unlink", { ...arrow.dataset });
});

// The next part of a solution is typed from the form's first field again.
document.addEventListener("submit", ({ target }) => {
  if (target.closest("#solved-by")) target.elements[0].focus();
});
