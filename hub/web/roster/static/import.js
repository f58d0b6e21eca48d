// The import form. Each change to it asks for a new preview, and Import agrees to the one that is shown.
import { newKey, post } from "../request.js";

const PATIENCE_MS = 30_000;
const TYPING_MS = 400;
const MOST_PROBLEMS = 8;
const TONES = { added: "good", changed: "warn", removed: "bad" };
const NO_ANSWER =
  "Pfahler does not answer, or the file has been saved again since you chose it. Choose it again.";
// The same words as on the command line, less the flags.
const forPage = (text) => text.replace(/ \(--[^)]*\)/g, "");

const states = new WeakMap();
const fresh = () => ({ columns: new Map(), skip: new Set(), turn: 0, seen: null, timer: 0 });
const stateOf = (form) => states.get(form) ?? states.set(form, fresh()).get(form);
const part = (form, name) => form.querySelector(`[data-part="${name}"]`);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const options = (pairs, chosen) =>
  pairs.map(([value, label]) => new Option(label, value, false, value === chosen));
const banner = (tone, text) => make("p", { className: `banner ${tone}` }, make("span", {}, forPage(text)));

function body(form) {
  const [state, data] = [stateOf(form), new FormData(form)];
  for (const [number, use] of state.columns) data.set(`column.#${number}`, use);
  data.set("skip", [...state.skip].join(" "));
  if (form.elements.headless.checked) data.set("header", "0");
  else if (state.headerLine) data.set("header", state.headerLine);
  // Until she chooses, the likeliest is worked out afresh for each file.
  for (const name of ["section", "sheet"]) if (!state[name]) data.delete(name);
  return data;
}

function columnRow({ heading, use, examples }, index, uses) {
  const title = heading || `Column ${index + 1}`;
  const select = make("select", { ariaLabel: `Use of ${title}` }, ...options(uses, use));
  select.dataset.column = index + 1;
  const head = make("th", { scope: "row" }, title, make("small", {}, examples.join(" · ") || "Empty"));
  return make("tr", { className: use === "none" ? "unused" : "" }, head, make("td", {}, select));
}

function rowTick([line, words], skip) {
  const box = make("input", { type: "checkbox", checked: !skip.has(line) });
  box.dataset.line = line;
  return make("label", { className: "tick" }, box, make("small", {}, `${line}`), words);
}

function changeRow({ verb, name, details }) {
  const badge = make("span", { className: `badge ${TONES[verb]}` }, verb);
  return make("li", {}, badge, make("p", {}, name, make("small", {}, details.join(" · "))));
}

function showProblems(form, problems, warning) {
  const more = problems.length - MOST_PROBLEMS;
  const shown = [...problems.slice(0, MOST_PROBLEMS), ...(more > 0 ? [`And ${more} more.`] : [])];
  const banners = [
    ...shown.map((text) => banner("bad", text)),
    ...(warning ? [banner("warn", warning)] : []),
  ];
  part(form, "problems").replaceChildren(...banners);
}

function show(form, preview) {
  const state = stateOf(form);
  const { column, line } = document.activeElement.dataset;
  const { columns = [], rows = [], changes = [], notes = [], problems = [preview.message] } = preview;
  for (const name of ["section", "sheet"]) {
    const names = preview[`${name}s`] ?? [];
    form.elements[name].replaceChildren(
      ...options(
        names.map((it) => [it, it]),
        preview[name],
      ),
    );
    part(form, name).hidden = names.length < 2;
  }
  part(form, "encoding").hidden = !form.elements.roster.value || Boolean(preview.sheet);
  part(form, "uid_format").hidden = !columns.some(({ use }) => use === "tags");
  part(form, "table").hidden = part(form, "more").hidden = !columns.length;
  const columnRows = columns.map((it, index) =>
    it.heading || it.examples.length ? columnRow(it, index, preview.uses) : "",
  );
  part(form, "columns").replaceChildren(...columnRows);
  form.elements.headless.checked = preview.header_line === 0 && columns.length > 0;
  part(form, "rows").replaceChildren(...rows.map((row) => rowTick(row, state.skip)));
  part(form, "notes").replaceChildren(...notes.map((note) => make("li", {}, forPage(note))));
  part(form, "summary").textContent = problems.length ? "" : preview.summary;
  part(form, "changes").replaceChildren(...changes.map(changeRow));
  const replaced = changes.filter((change) => change.overwrites).length;
  const warning = `This replaces what the game now has for ${replaced} of them. To keep that, tick “Only add” under Rows and options.`;
  showProblems(form, problems, replaced && warning);
  if (problems.some((text) => text.includes("row out"))) part(form, "more").open = true;
  state.seen = !problems.length && changes.length ? preview.seen : null;
  part(form, "apply").disabled = !state.seen;
  part(form, "intro").hidden = true;
  part(form, "preview").hidden = false;
  form.querySelector(`[data-column="${column}"], [data-line="${line}"]`)?.focus();
}

function withdraw(form) {
  const state = stateOf(form);
  clearTimeout(state.timer);
  state.seen = null;
  part(form, "apply").disabled = true;
  state.turn += 1;
  return state.turn;
}

async function refresh(form) {
  const [state, turn] = [stateOf(form), withdraw(form)];
  const [file, rows] = [form.elements.roster.files[0], form.elements.rows.value];
  if (!file && !rows.trim()) return form.reset();
  const isLarge = (file ?? new Blob([rows])).size > Number(form.dataset.largest);
  const tooLarge = { message: "That is over the limit of 1 MB. Paste its rows, or save it as CSV." };
  const preview = isLarge ? tooLarge : await post(form.dataset.preview, body(form), newKey(), PATIENCE_MS);
  if (states.get(form) === state && state.turn === turn) show(form, preview ?? { message: NO_ANSWER });
}

function forget(form) {
  withdraw(form);
  states.delete(form);
  form.elements.headless.checked = false;
}

async function apply(form) {
  const { seen } = stateOf(form);
  if (!seen) return;
  const data = body(form);
  data.set("seen", seen);
  withdraw(form);
  const answer = (await post(form.dataset.apply, data, newKey(), PATIENCE_MS)) ?? {
    ok: false,
    message: NO_ANSWER,
  };
  if (answer.ok) {
    form.reset();
    part(form, "intro").replaceChildren(
      make("span", { className: "banner good", role: "status" }, answer.message),
    );
  } else {
    await refresh(form);
    part(form, "problems").prepend(banner("bad", `Not imported. ${answer.message}`));
  }
  form.dispatchEvent(new CustomEvent("pfahler:answer", { detail: answer, bubbles: true }));
}

function choose(form, field) {
  if (field.name === "rows") return;
  if (field.name === "roster") {
    form.elements.rows.value = "";
    form.elements.encoding.value = "";
    forget(form);
  }
  const state = stateOf(form);
  if (["section", "sheet", "headless"].includes(field.name)) {
    state[field.name] = true;
    state.columns.clear();
    state.skip.clear();
    state.headerLine = field.name === "headless" && !field.checked ? 1 : 0;
  }
  if (field.dataset.column) {
    // A column that takes a use frees it from the one that she gave it before.
    for (const [number, use] of state.columns) {
      if (use === field.value && !["none", "keep", "tags"].includes(use)) state.columns.delete(number);
    }
    state.columns.set(field.dataset.column, field.value);
  }
  if (field.dataset.line) state.skip[field.checked ? "delete" : "add"](Number(field.dataset.line));
  refresh(form);
}

function on(type, handle) {
  document.addEventListener(type, (event) => {
    const form = event.target.closest("form[data-roster]");
    if (form) handle(form, event);
  });
}

on("change", (form, { target }) => choose(form, target));
on("input", (form, { target }) => {
  if (target.name !== "rows") return;
  form.elements.roster.value = "";
  forget(form);
  stateOf(form).timer = setTimeout(() => refresh(form), TYPING_MS);
});
on("submit", (form, event) => {
  event.preventDefault();
  apply(form);
});
on("reset", (form) => {
  forget(form);
  part(form, "preview").hidden = true;
  part(form, "intro").textContent = "You see a preview first. Nothing changes until you press Import.";
  part(form, "intro").hidden = false;
});
