// Hold-for-help, and the siren that every open page sounds while somebody calls.
import { newKey, pause, post } from "./request.js";
import { announce, ask, toast } from "./send.js";
import { unsettleAll } from "./settling.js";

const HOLD_MS = 1200;
const PATIENCE_MS = 3000;
const KEPT = `pfahler-call ${document.body.dataset.viewer}`;
const STOPPED = "pfahler-call-stopped";
// A phone that is opened at the next game, a week on, must not raise the last one's alarm.
const KEPT_MS = 12 * 3600 * 1000;

let audio = null;
let isAllowed = false;
let callers = [];
let hushed = [];
let delivery = null;
let deliveredAt = 0;
let unanswered = null;

export const isCalling = () => callers.length > 0;

export function hearCalls(calling) {
  if (calling.some((player) => !callers.includes(player))) {
    for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
    scrollTo(0, 0);
    unsettleAll();
  }
  callers = calling;
  hushed = hushed.filter((player) => calling.includes(player));
}

// Only a page that was asked for after the call arrived can show that the call is over.
export function endDelivery(askedAt) {
  if (delivery === "delivered" && askedAt >= deliveredAt) showDelivery(null);
}

// A browser makes no sound until the page has been touched, so each touch gets the siren ready.
async function wakeAudio() {
  audio ??= new AudioContext();
  await audio.resume();
  document.getElementById("muted")?.setAttribute("hidden", "");
  isAllowed = true;
  // Once it has run it may run again, and until then it need not drain the battery.
  if (!callers.length) audio.suspend();
}

async function warnIfMuted() {
  if (!document.getElementById("muted")) return;
  wakeAudio();
  await pause(1000);
  document.getElementById("muted").hidden = isAllowed;
}

function wail() {
  if (callers.every((player) => hushed.includes(player))) return;
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([400, 100, 400]);
  // Without this, an iPhone's mute switch would silence an emergency.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  if (audio?.state !== "running") return wakeAudio();
  const tone = new OscillatorNode(audio, { type: "square", frequency: 988 });
  tone.frequency.setValueAtTime(740, audio.currentTime + 0.4);
  tone.connect(new GainNode(audio, { gain: 0.3 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.8);
}

function showDelivery(state) {
  delivery = state;
  for (const line of document.querySelectorAll("#help-status [data-when]")) {
    line.hidden = line.dataset.when !== state;
  }
}

// Each hold is a call of its own. Under an earlier key it could be taken for one that is already cleared.
function call(player) {
  const made = { player, key: newKey(), at: Date.now() };
  deliver(made);
  localStorage.setItem(KEPT, JSON.stringify(made));
}

async function deliver({ player, key }) {
  unanswered = key;
  if (delivery !== "failed") showDelivery("sending");
  for (;;) {
    const answer = await post("/api/actions", JSON.stringify({ do: "help", player }), key, PATIENCE_MS);
    if (answer?.ok && localStorage.getItem(KEPT)?.includes(key)) localStorage.removeItem(KEPT);
    if (unanswered !== key) return;
    if (answer?.ok) {
      unanswered = null;
      deliveredAt = performance.now();
      showDelivery("delivered");
      return announce(answer);
    }
    showDelivery("failed");
    await pause(1000);
    if (unanswered !== key) return;
  }
}

// The phone keeps a call until the hub has it, so any page that is opened or shown goes on sending it.
function takeUpCall() {
  const kept = JSON.parse(localStorage.getItem(KEPT));
  if (!kept || kept.key === unanswered || document.hidden) return;
  if (Date.now() - kept.at < KEPT_MS) deliver(kept);
  else localStorage.removeItem(KEPT);
}

function stopCalling() {
  unanswered = null;
  if (delivery !== "delivered") showDelivery(null);
}

let timer = null;

function press(button) {
  if (timer) return;
  button.classList.add("held");
  timer = setTimeout(() => {
    timer = null;
    button.classList.remove("held");
    call(button.dataset.player);
  }, HOLD_MS);
}

function letGo() {
  if (!timer) return;
  clearTimeout(timer);
  timer = null;
  document.getElementById("help").classList.remove("held");
  toast("Nothing was sent. To call for help, hold the button until it fills.", false);
}

function onButton(type, handle) {
  document.addEventListener(type, (event) => {
    const button = event.target.closest?.("#help");
    if (button) handle(button, event);
  });
}

onButton("pointerdown", (button, event) => {
  button.setPointerCapture(event.pointerId);
  press(button);
});
onButton("keydown", (button, event) => {
  if (event.key !== " " && event.key !== "Enter") return;
  event.preventDefault();
  if (!event.repeat) press(button);
});
onButton("keyup", (_, event) => event.preventDefault());
onButton("contextmenu", (_, event) => event.preventDefault());
// A screen reader or a switch clicks, and cannot hold.
onButton("click", async (button, event) => {
  if (event.detail === 0 && (await ask("Call for help? This is for a real emergency."))) {
    call(button.dataset.player);
  }
});
for (const type of ["pointerup", "pointercancel", "keyup"]) onButton(type, letGo);
// Browsers differ in which of these counts as a touch.
for (const type of ["pointerup", "touchend", "click", "keyup"]) addEventListener(type, wakeAudio, true);
document.addEventListener("click", async ({ target }) => {
  if (target.closest("[data-hush]")) hushed = callers;
  if (target.closest("#stop-calling") && (await ask("Stop trying? Nobody may know that you need help."))) {
    localStorage.removeItem(KEPT);
    localStorage.setItem(STOPPED, newKey());
    stopCalling();
  }
});
addEventListener("storage", ({ key }) => (key === STOPPED ? stopCalling() : takeUpCall()));
document.addEventListener("visibilitychange", takeUpCall);
takeUpCall();
setInterval(wail, 1000);
warnIfMuted();
