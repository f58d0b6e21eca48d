// Music, a picture and a video: one of each at a time. A page that comes late joins each where it has got to.
import { audio, isOn, load, news, output, tell } from "./player.js";

export const curtain = Object.assign(document.createElement("div"), { id: "curtain" });
const current = new Map();
// These include what is still fading out.
const alive = new Set();

export const isShowing = () => alive.size > 0;
const elapsed = (item) => item.since_s + (performance.now() - item.heard) / 1000;

function ramp({ gain }, level, seconds) {
  const from = gain.value;
  gain.cancelScheduledValues(0);
  gain.setValueAtTime(from, audio.currentTime);
  gain.linearRampToValueAtTime(level, audio.currentTime + Math.max(seconds, 0.02));
}

function appear(item) {
  const seconds = Math.max(0, item.fade_s - item.since_s);
  ramp(item.fader, item.volume, seconds);
  if (!item.element || item.layer === "music") return;
  curtain.append(item.element);
  item.element.animate({ opacity: [0, 1] }, seconds * 1000);
}

function release(item) {
  alive.delete(item);
  item.node?.stop();
  item.fader.disconnect();
  item.element?.remove();
  // This also ends the download.
  item.element?.removeAttribute("src");
  item.element?.load?.();
  tell("change");
}

function fadeOut(item) {
  item.isOver = true;
  ramp(item.fader, 0, item.fade_s);
  item.element?.animate({ opacity: 0 }, { duration: item.fade_s * 1000, fill: "forwards" });
  setTimeout(() => release(item), item.fade_s * 1000);
}

const isWanted = (item) => alive.has(item) && !item.isOver;

async function loopWhole(item) {
  const buffer = await load(item.source);
  if (!buffer || !isWanted(item)) return;
  item.node = new AudioBufferSourceNode(audio, { buffer, loop: true });
  item.node.connect(item.fader);
  item.node.start(0, elapsed(item) % buffer.duration);
  appear(item);
}

function fetchInto(item, tag, readyEvent, onReady) {
  item.element = Object.assign(document.createElement(tag), { className: item.layer, alt: "" });
  item.element.addEventListener(readyEvent, () => isWanted(item) && onReady(item.element), { once: true });
  item.element.addEventListener("error", () => {
    if (!isWanted(item)) return;
    tell(item.layer === "music" ? "unplayable" : "unshowable");
    release(item);
  });
  item.element.src = item.source;
}

// A browser lets an untouched page play video only with no sound.
function unmute(item) {
  if (!isOn() || !item.element?.muted) return;
  audio.createMediaElementSource(item.element).connect(item.fader);
  item.element.muted = false;
}

function stream(item) {
  fetchInto(item, item.layer === "music" ? "audio" : "video", "loadedmetadata", (media) => {
    if (!item.loop && item.since_s >= media.duration) return release(item);
    // One that was called for just now plays from its first frame, however long it took to load.
    if (item.since_s > 1) media.currentTime = elapsed(item) % media.duration;
    Object.assign(media, { loop: item.loop, muted: true, playsInline: true, onended: () => fadeOut(item) });
    unmute(item);
    appear(item);
    media.play().catch(() => {});
  });
}

function begin(layer, wanted) {
  const item = { ...wanted, layer, heard: performance.now(), fader: new GainNode(audio, { gain: 0 }) };
  item.fader.connect(output);
  alive.add(item);
  current.set(layer, item);
  if (layer === "picture") fetchInto(item, "img", "load", () => appear(item));
  else if (layer === "music" && item.whole) loopWhole(item);
  else stream(item);
  tell("change");
}

// Bring the page into line with what the hub says is on.
export function follow(standing) {
  for (const layer of ["music", "picture", "video"]) {
    const [now, wanted] = [current.get(layer), layer === "music" && !isOn() ? undefined : standing[layer]];
    if (now?.id === wanted?.id) continue;
    current.delete(layer);
    // What gives way to another fades out as slowly as that one fades in.
    if (now && isWanted(now)) fadeOut(Object.assign(now, wanted && { fade_s: wanted.fade_s }));
    if (wanted) begin(layer, wanted);
  }
}

export function stopLayers() {
  current.clear();
  alive.forEach(release);
}

news.addEventListener("change", () => alive.forEach(unmute));
document.head.append(
  Object.assign(document.createElement("link"), { rel: "stylesheet", href: "/static/cues/curtain.css" }),
);
// A redraw of the page leaves these two alone.
(document.getElementById("overlays") ?? document.documentElement).append(curtain);
