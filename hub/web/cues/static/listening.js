// Asks the hub what to play, again and again.
import { newKey, pause, request } from "../request.js";
import { follow, stopLayers } from "./layers.js";
import { audio, isOn, load, play, STALE_MS, stopSounds, tell } from "./player.js";

// The hub answers every 3 s. A page that cannot hear it cannot hear of a call for help, so it stops.
const PATIENCE_MS = 5000;
const RETRY_MS = 1000;
const CROWDED_MS = 300;

const pageId = newKey();
export const link = { name: localStorage.getItem("speaker") ?? "", names: null, isLost: false };
let cursor = "";
let interrupt = () => {};

// The request that waits was made in the old name, so it is given up.
export function rename(name) {
  link.name = name;
  localStorage.setItem("speaker", name);
  interrupt();
}

// If this page's name has gone from the game and one other has come, the speaker was renamed.
function learnNames(names) {
  const before = JSON.parse(localStorage.getItem("speakers")) ?? names;
  const [gone, come] = [
    before.filter((it) => !names.includes(it)),
    names.filter((it) => !before.includes(it)),
  ];
  localStorage.setItem("speakers", JSON.stringify(names));
  link.names = names;
  if (gone.length === 1 && come.length === 1 && gone[0] === link.name) rename(come[0]);
}

function stopAll() {
  stopSounds();
  stopLayers();
}

async function hear() {
  const [began, { name }] = [Date.now(), link];
  const query = new URLSearchParams({ page: pageId, name, after: cursor, ...(!isOn() && { mute: 1 }) });
  const asked = request(`/speaker/next?${query}`, { headers: { Accept: "application/json" } }, PATIENCE_MS);
  const interrupted = new Promise((resolve) => {
    interrupt = resolve;
  });
  const answer = await Promise.race([asked, interrupted]);
  if (!answer) return catchUp();
  if (answer.status !== 200) throw new Error(`The hub answered ${answer.status}.`);
  const news = JSON.parse(answer.text);
  learnNames(news.names);
  if (link.name !== name && !news.stop) return catchUp();
  // By the wall clock, which runs on while a phone sleeps.
  const isFresh = Date.now() - began - news.waited_ms < STALE_MS;
  cursor = news.cursor;
  if (news.stop) stopAll();
  if (isFresh) news.play.forEach(play);
  if (isFresh) follow(news.standing);
  news.sounds.forEach(load);
  if (news.crowded) await pause(CROWDED_MS);
}

// With no cursor, the hub says at once what is on. The page's own cursor is kept, so no sound is missed.
async function catchUp() {
  const query = new URLSearchParams({ page: pageId, name: link.name, ...(!isOn() && { mute: 1 }) });
  const { text } = await request(
    `/speaker/next?${query}`,
    { headers: { Accept: "application/json" } },
    STALE_MS,
  );
  follow(JSON.parse(text).standing);
}

// `isWanted` says whether to ask just now.
export async function listen(isWanted) {
  for (;;) {
    if (!isWanted()) {
      cursor = "";
      stopAll();
      await pause(CROWDED_MS);
      continue;
    }
    link.isLost = await hear().then(
      () => false,
      () => true,
    );
    tell("change");
    if (link.isLost) {
      cursor = "";
      stopAll();
      await pause(RETRY_MS);
    }
  }
}

audio.addEventListener("statechange", () => interrupt());
