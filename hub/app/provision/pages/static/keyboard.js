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
  // The badge is always there: a warning that came and went would move the button that is being pressed.
  const warn = () => {
    const badge = document.getElementById("listening");
    const isHeard = document.hasFocus() && document.activeElement === typed;
    badge.className = `badge ${isHeard ? "good" : "bad"}`;
    badge.textContent = isHeard ? "Listening" : "Not listening: click in the field";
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
  warn();
}

// After a reload, taps must not count at another node or in another format.
function remember(select) {
  const key = `keyboard-${select.name}`;
  const kept = localStorage.getItem(key);
  if ([...select.options].some((option) => option.value === kept)) select.value = kept;
  select.addEventListener("change", () => localStorage.setItem(key, select.value));
}

if (form) {
  for (const select of form.querySelectorAll("select")) remember(select);
  listen(form.elements.typed);
}
