// Makes the page like a fresh copy by changing only what differs, so focus, typing and scroll stay.
// It sets attributes and never properties: a field that somebody has touched keeps its value.

const BROWSERS_OWN = ["open", "aria-busy"];
const TIMERS = "[data-ago], [data-play], [data-ends], [data-until]";

// A button that now sends something else is a new button, so a press cannot slide from one to the other.
function keyOf(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  if (node.nodeName === "OPTION") return `OPTION ${node.value}`;
  const named = ["id", "data-key", "data-do", "data-load"].map((name) => node.getAttribute(name));
  return `${node.nodeName} ${named.find(Boolean) ?? ""}`;
}

export function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
  } else if (!old.hasAttribute("data-keep")) {
    patchAttributes(old, fresh);
    if (!old.matches(TIMERS)) patchChildren(old, fresh);
  }
}

function patchAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (BROWSERS_OWN.includes(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}

function patchChildren(old, fresh) {
  const spare = new Map();
  for (const child of old.childNodes) {
    if (!spare.has(keyOf(child))) spare.set(keyOf(child), []);
    spare.get(keyOf(child)).push(child);
  }
  const wanted = [...fresh.childNodes].map((child) => {
    const match = spare.get(keyOf(child))?.shift();
    if (match) patch(match, child);
    return match ?? child;
  });
  for (const child of [...spare.values()].flat()) {
    if (!child.matches?.(".toast")) child.remove();
  }
  let next = old.firstChild;
  for (const child of wanted) {
    // To move an element is to blur it and lose its scroll, so it is the text between that gives way.
    if (child.nodeType === Node.ELEMENT_NODE && child.parentNode === old) {
      while (next.nodeType !== Node.ELEMENT_NODE) next = next.nextSibling;
    }
    if (child === next) next = next.nextSibling;
    else old.insertBefore(child, next);
  }
}
