// The page's audio: its one output, and sounds that play once. A sound that was missed stays missed.
import { RATE } from "./synth.js";

export const STALE_MS = 2000;
const MOST_AT_ONCE = 6;

export const audio = new AudioContext();
// Several sounds at once would clip.
export const output = new DynamicsCompressorNode(audio, { threshold: -3, knee: 0, ratio: 20, attack: 0.002 });
// Tells the page of a "change" in what plays, and of an "unplayable" or "unshowable" file.
export const news = new EventTarget();
export const tell = (type) => news.dispatchEvent(new Event(type));

const loaded = new Map();
const playing = new Set();
let stops = 0;

export const isOn = () => audio.state === "running";
export const isSounding = () => playing.size > 0;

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

export function load(sound) {
  if (!loaded.has(sound)) {
    const failed = (error) => {
      // A fetch that fails is tried again. A file that this browser cannot read is not.
      if (error instanceof TypeError) loaded.delete(sound);
      else tell("unplayable");
    };
    loaded.set(sound, unpack(sound).catch(failed));
  }
  return loaded.get(sound);
}

export async function play({ sound, volume }) {
  const [asked, stopsThen] = [performance.now(), stops];
  const buffer = await load(sound);
  // A suspended context would keep the sound, and play it at the next touch.
  if (!buffer || stops !== stopsThen || !isOn() || performance.now() - asked > STALE_MS) return;
  if (playing.size === MOST_AT_ONCE) end([...playing][0]);
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(new GainNode(audio, { gain: volume })).connect(output);
  source.onended = () => end(source);
  source.start();
  playing.add(source);
  tell("change");
}

function end(source) {
  source.stop();
  playing.delete(source);
  tell("change");
}

export function stopSounds() {
  stops += 1;
  playing.forEach(end);
}

export async function switchOn() {
  // Without this, an iPhone's mute switch silences the page.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  navigator.wakeLock?.request().catch(() => {});
  await audio.resume();
}

output.connect(audio.destination);
audio.onstatechange = () => {
  if (!isOn()) stopSounds();
  tell("change");
};
