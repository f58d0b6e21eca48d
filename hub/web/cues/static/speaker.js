// Plays the sounds that the hub calls for. A sound that was missed stays missed.
import { newKey, pause, request } from "../request.js";
import { RATE } from "./synth.js";

// The hub answers every 3 s. A speaker that cannot hear it cannot hear of a call for help, so it stops.
const PATIENCE_MS = 5000;
const STALE_MS = 2000;
const RETRY_MS = 1000;
const CROWDED_MS = 300;
const MOST_AT_ONCE = 6;

const panel = document.getElementById("speaker");
const nameField = document.getElementById("name");
const pageId = newKey();
const audio = new AudioContext();
// Several sounds at once would clip.
const output = new DynamicsCompressorNode(audio, { threshold: -3, knee: 0, ratio: 20, attack: 0.002 });
const loaded = new Map();
const playing = new Set();
let cursor = "";
let stops = 0;
let isLost = false;

function showState() {
  const state = isLost ? "lost" : playing.size ? "playing" : "on";
  panel.dataset.state = audio.state === "running" ? state : "off";
}

// It takes a phone a second or so, in which this thread must be free to stop for a call for help.
function synthesise(sound) {
  const studio = new Worker("/static/cues/studio.js", { type: "module" });
  studio.postMessage(sound);
  return new Promise((resolve, reject) => {
    studio.onmessage = ({ data }) => resolve(data);
    studio.onerror = () => reject(new TypeError("The synthesiser could not be fetched."));
  }).finally(() => studio.terminate());
}

async function unpack(sound) {
  if (sound.startsWith("/")) return audio.decodeAudioData(await (await fetch(sound)).arrayBuffer());
  const samples = await synthesise(sound);
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: RATE });
  buffer.copyToChannel(samples, 0);
  return buffer;
}

function load(sound) {
  if (!loaded.has(sound)) {
    const failed = (error) => {
      // A fetch that fails is tried again. A file that this browser cannot read is not.
      if (error instanceof TypeError) loaded.delete(sound);
      else document.getElementById("unplayable").hidden = false;
    };
    loaded.set(sound, unpack(sound).catch(failed));
  }
  return loaded.get(sound);
}

async function play({ sound, volume }) {
  const [asked, stopsThen] = [performance.now(), stops];
  const buffer = await load(sound);
  // A suspended context would keep the sound, and play it at the next touch.
  if (!buffer || stops !== stopsThen || audio.state !== "running" || performance.now() - asked > STALE_MS) return;
  if (playing.size === MOST_AT_ONCE) end([...playing][0]);
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(new GainNode(audio, { gain: volume })).connect(output);
  source.onended = () => end(source);
  source.start();
  playing.add(source);
  showState();
}

function end(source) {
  source.stop();
  playing.delete(source);
  showState();
}

function stopAll() {
  stops += 1;
  playing.forEach(end);
}

async function hear() {
  const began = Date.now();
  const query = new URLSearchParams({ page: pageId, name: nameField.value, after: cursor });
  const headers = { Accept: "application/json" };
  const { status, text } = await request(`/speaker/next?${query}`, { headers }, PATIENCE_MS);
  if (status !== 200) throw new Error(`The hub answered ${status}.`);
  const news = JSON.parse(text);
  // By the wall clock, which runs on while a phone sleeps.
  const isFresh = Date.now() - began - news.waited_ms < STALE_MS;
  cursor = news.cursor;
  if (news.stop) stopAll();
  if (isFresh) news.play.forEach(play);
  news.sounds.forEach(load);
  if (news.crowded) await pause(CROWDED_MS);
}

async function listen() {
  for (;;) {
    // A page that can make no sound does not ask, so the hub counts only speakers that can be heard.
    if (audio.state !== "running") {
      cursor = "";
      await pause(CROWDED_MS);
      continue;
    }
    isLost = await hear().then(() => false, () => true);
    showState();
    if (isLost) {
      cursor = "";
      stopAll();
      await pause(RETRY_MS);
    }
  }
}

async function switchOn() {
  // Without this, an iPhone's mute switch silences the page.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  navigator.wakeLock?.request().catch(() => {});
  await audio.resume();
}

output.connect(audio.destination);
audio.onstatechange = () => {
  if (audio.state !== "running") stopAll();
  showState();
};
nameField.value = localStorage.getItem("speaker") ?? "";
if (nameField.selectedIndex < 0) nameField.value = "";
nameField.addEventListener("change", () => localStorage.setItem("speaker", nameField.value));
document.getElementById("switch-on").addEventListener("click", switchOn);
document.getElementById("test").addEventListener("click", async () => {
  await switchOn();
  play({ sound: "chime", volume: 1 });
});
showState();
listen();
