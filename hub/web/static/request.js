// Talking to the hub. Plain HTTP on a LAN is no secure context, so there is no crypto.randomUUID.

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

// Rejects if the whole answer has not come in time. Out of range, a bare fetch can hang for minutes.
export async function request(url, options = {}, patienceMs = 8000) {
  const control = new AbortController();
  const timer = setTimeout(() => control.abort(), patienceMs);
  try {
    const response = await fetch(url, { ...options, signal: control.signal });
    return { status: response.status, headers: response.headers, text: await response.text() };
  } finally {
    clearTimeout(timer);
  }
}

// The hub's answer, or null if there is none and the same key should be tried again.
export async function post(url, body, key, patienceMs, more = {}) {
  const headers = { Accept: "application/json", "Idempotency-Key": key, ...more };
  if (typeof body === "string") headers["Content-Type"] = "application/json";
  try {
    const { status, text, headers: said } = await request(url, { method: "POST", headers, body }, patienceMs);
    // The hub names its limit. Far past that, it is the web server that answers, in plain text.
    if (status === 413 && !text.startsWith("{")) return { ok: false, status, message: "That is too large." };
    if (status === 401) return { ok: false, status, message: "You are signed out. Open your link again." };
    return { ok: status < 400, ...JSON.parse(text), status, retry: status >= 500, repeat: said.has("Idempotent-Replayed") };
  } catch {
    return null;
  }
}
