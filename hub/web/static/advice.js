// Words the hub's refusal of a form for a person: with each field's label, and never its name.

const ownText = (label) =>
  [...label.childNodes]
    .filter((node) => !node.matches?.("input, select, textarea, small, output"))
    .map((node) => node.textContent)
    .join("");

function labelOf(field) {
  const legend = field.closest("fieldset")?.querySelector("legend");
  const isOneOfMany = field.type === "radio" || field.name.endsWith("[]");
  const label = (isOneOfMany && legend) || field.labels?.[0];
  const text = field.getAttribute("aria-label") ?? (label ? ownText(label) : "");
  return text
    .replace(/\s+/g, " ")
    .replace(/[\s:…]+$/, "")
    .trim();
}

// The hub names a field of a patch without the "patch." that its control has, and an item with its number.
function fieldIn(form, path) {
  return [...(form?.elements ?? [])].find((field) => {
    const name = field.name?.replace(/\[\]$/, "").replace(/^patch\./, "");
    return path && name && `${path}.`.startsWith(`${name}.`);
  });
}

export function inPlainWords(answer, form) {
  if (answer.error !== "unreadable") return answer.message;
  const lines = answer.message.split("\n").map((line) => {
    const [, field, rest] = line.match(/^([\w.-]+): (.*)/) ?? [];
    const isField = field && (fieldIn(form, field) || /^[a-z_]+$/.test(field));
    return isField ? { field, message: rest[0].toUpperCase() + rest.slice(1) } : { message: line };
  });
  const worded = (answer.advice ?? lines).map(({ field, message }) => {
    const control = fieldIn(form, field);
    const label = control && labelOf(control);
    return label ? `${label}: ${message}` : message;
  });
  return [...new Set(worded)].join("\n");
}
