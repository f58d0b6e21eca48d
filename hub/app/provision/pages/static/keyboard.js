// Takes each line that a keyboard-style reader types, and sends the lines in order, however fast they come.
import { send } from "/static/send.js";

const MOST_SHOWN = 8;

const form = document.getElementById("keyboard");
let sending = Promise.resolve();

function show(answer) {
  const [row, badge, words] = ["li", "span", "p"].map((name) => document.createElement(name));
  badge.className = `badge ${answer.ok ? "good" : "bad"}`;
  badge.textContent = answer.ok ? "Counted" : "Refused";
  words.textContent = answer.uid ? `${answer.message} (${answer.uid})` : answer.message;
  row.append(badge, words);
  const list = document.getElementById("answers");
  list.prepend(row);
  list.children[MOST_SHOWN]?.remove();
}

function take() {
  const input = Object.fromEntries(new FormData(form));
  form.elements.typed.value = "";
  if (input.typed.trim()) sending = sending.then(async () => show(await send(input, "/nodes/keyboard")));
}

function listen(typed) {
  const warn = () => {
    document.getElementById("not-listening").hidden = document.hasFocus() && document.activeElement === typed;
  };
  typed.addEventListener("keydown", (event) => {
    // A reader presses the keys of a US keyboard. On a French one, those of the digits type other signs.
    const digit = /^Digit(\d)$/.exec(event.code);
    if (digit && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      typed.setRangeText(digit[1], typed.selectionStart, typed.selectionEnd, "end");
    }
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    take();
  });
  form.addEventListener("change", () => typed.focus());
  document.addEventListener("pfahler:answer", () => typed.focus());
  for (const name of ["focus", "blur"]) typed.addEventListener(name, warn);
}

if (form) listen(form.elements.typed);
