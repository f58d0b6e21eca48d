// Keeps a server-rendered page current: when the viewer's state changes, it is fetched again and patched.
// The body's data-link says how to hear of a change: by "stream" or by "poll". With "alarm" the page stands
// still, and only borrows the home page's notices, so that it shows a call for help.
import { setClock } from "./clock.js";
import { endDelivery, hearCalls, isCalling } from "./help.js";
import { showLink } from "./link.js";
import { redraw } from "./redraw.js";
import { pause, request } from "./request.js";
import "./send.js";
import { SharedStream } from "./stream.js";

const LEAST_GAP_MS = 250;
const POLL_MS = 2500;

const page = document.body.dataset;
const stream = new SharedStream(page.viewer, {
  mayHold: () => page.link === "stream" && !document.hidden,
  onState: (state) => mustListen() && hear(state),
  onLost: () => showLink(false),
});
let lastState;
let isStale = false;
let isFetching = false;

// A hidden page must still sound for help, but one of a phone's tabs is enough for that.
// Any tab that does sound must hear the all-clear.
const mustListen = () => !document.hidden || page.link === "stream" || isCalling();

export async function refresh() {
  isStale = true;
  if (isFetching) return;
  isFetching = true;
  while (isStale && !document.hidden) {
    isStale = false;
    const began = performance.now();
    try {
      await fetchAndPatch();
    } catch {
      showLink(false);
      isStale = true;
      await pause(POLL_MS);
    }
    // A slow hub or browser gets as long a rest as it worked.
    await pause(Math.max(LEAST_GAP_MS, performance.now() - began));
  }
  isFetching = false;
}

async function fetchAndPatch() {
  const headers = { Accept: "text/html", "Pfahler-Refetch": "1" };
  const isStill = page.link === "alarm";
  const askedAt = performance.now();
  const { status, text } = await request(isStill ? "/" : location.href, { headers });
  if (status >= 500) throw new Error(`The hub answered ${status}.`);
  showLink(true);
  // The page is no longer theirs to see, as when a host starts the game from the journal.
  if (status === 403) return location.assign("/");
  if (status >= 400) return location.reload();
  const fresh = new DOMParser().parseFromString(text, "text/html");
  // Another link has been opened in this browser.
  if (fresh.body.dataset.viewer !== page.viewer) return location.reload();
  if (fresh.body.dataset.calls === "") endDelivery(askedAt);
  if (isStill) return redraw(document.getElementById("banners"), fresh.getElementById("banners"));
  try {
    redraw(document.body, fresh.body);
  } catch (error) {
    // The page then says that it is out of date. That must not pass for a lost link alone.
    reportError(error);
    throw error;
  }
  document.title = fresh.title;
  drawn(askedAt);
}

function drawn(askedAt = 0) {
  setClock(Number(page.now));
  document.dispatchEvent(new CustomEvent("pfahler:drawn", { detail: { askedAt } }));
}

const timeless = (state) => JSON.stringify({ ...state, t: null });

// The siren goes by states alone. They come in order, while a page can be overtaken by a newer state.
function hear(state) {
  lastState = timeless(state);
  showLink(true);
  // A call that the disk refused is only an alert of the hub's.
  const unstored = state.alerts.map((alert) => alert.id).filter((id) => id.startsWith("hub:help:"));
  hearCalls([...state.help.map((call) => call.player), ...unstored]);
  document.dispatchEvent(new CustomEvent("pfahler:state", { detail: state }));
  refresh();
}

async function poll() {
  try {
    const { status, text } = await request("/api/state");
    showLink(status < 500);
    if (status === 401) return location.reload();
    // A stream that has opened meanwhile has newer news.
    if (status !== 200 || stream.isOpen) return;
    const state = JSON.parse(text);
    if (timeless(state) !== lastState) hear(state);
    if (page.link === "stream" && !document.hidden) stream.join();
  } catch {
    showLink(false);
  }
}

async function pollWhileNoStream() {
  for (;;) {
    await pause(POLL_MS);
    if (!stream.isOpen && mustListen()) await poll();
  }
}

async function refreshOnTimer() {
  for (;;) {
    await pause(1000 * (Number(page.poll) || 1));
    if (page.poll) refresh();
  }
}

function followVisibility() {
  if (document.hidden) stream.leave();
  else stream.join();
}

// On a phone the row of tabs is wider than the screen.
function showOwnTab() {
  const tab = document.querySelector(".tabs [aria-current]");
  if (!tab) return;
  const { left, right } = tab.getBoundingClientRect();
  tab.parentElement.scrollLeft += (left + right - innerWidth) / 2;
}

document.addEventListener("visibilitychange", () => {
  followVisibility();
  refresh();
});
addEventListener("pagehide", () => stream.leave());
addEventListener("offline", () => {
  stream.leave("lost");
  showLink(false);
});
addEventListener("online", poll);
document.addEventListener("pfahler:answer", refresh);
hearCalls(page.calls.split(" ").filter(Boolean));
drawn();
showOwnTab();
followVisibility();
pollWhileNoStream();
refreshOnTimer();
document.documentElement.dataset.ready = "";
