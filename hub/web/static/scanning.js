// Reads a card from a photo or a typed code without leaving the page, so that it works out of reach too.
// The camera's own scanner opens a new tab, which needs the hub, and plain HTTP allows no live video.
import { areDeedsWaiting } from "./deeds.js";
import { isOutOfReach } from "./link.js";
import { pause, request } from "./request.js";
import { toast } from "./toasts.js";

// Each try is the share of the photo to look at, from its middle, and the pixels to bring that down to.
const TRIES = [
  [1, 800],
  [0.5, 800],
  [1, 400],
  [1, 1600],
  [0.3, 800],
];
const PATIENCE_MS = 2000;
const EARLIER_MS = 300_000;
const SCANS = `pfahler-scans ${document.body.dataset.viewer}`;

const codeIn = (address) => address.match(/\/c\/([a-z0-9]{1,20})$/i)?.[1].toUpperCase();
const scans = () => JSON.parse(localStorage.getItem(SCANS)) ?? [];

function remember(code) {
  const earlier = scans().find((scan) => scan.code !== code && Date.now() - scan.at < EARLIER_MS);
  localStorage.setItem(SCANS, JSON.stringify([{ code, at: Date.now() }, ...(earlier ? [earlier] : [])]));
  document.documentElement.toggleAttribute("data-earlier-scan", Boolean(earlier));
}

/** Puts the scanned codes into the fields that a template left open with `scanned()`. */
export function withScans(input) {
  const filled = (value) =>
    value?.of && "scan" in value ? { code: scans()[value.scan]?.code, of: value.of } : value;
  return Object.fromEntries(Object.entries(input).map(([name, value]) => [name, filled(value)]));
}

// It is fetched while there is a link, since it is needed most when there is none.
function fetchReader() {
  if (!document.getElementById("photo") || document.getElementById("qr-reader")) return;
  const script = document.createElement("script");
  Object.assign(script, { id: "qr-reader", src: "/static/vendor/jsQR.js", onerror: () => script.remove() });
  document.head.append(script);
}

async function readPhoto(file) {
  const photo = await createImageBitmap(file);
  const canvas = document.createElement("canvas");
  try {
    for (const [share, most] of TRIES) {
      const [wide, high] = [photo.width * share, photo.height * share];
      const scale = Math.min(1, most / Math.max(wide, high));
      const [width, height] = [Math.ceil(wide * scale), Math.ceil(high * scale)];
      const pen = Object.assign(canvas, { width, height }).getContext("2d", { willReadFrequently: true });
      pen.imageSmoothingQuality = "high";
      pen.drawImage(
        photo,
        (photo.width - wide) / 2,
        (photo.height - high) / 2,
        wide,
        high,
        0,
        0,
        width,
        height,
      );
      const pixels = pen.getImageData(0, 0, width, height).data;
      const found = jsQR(pixels, width, height, { inversionAttempts: "dontInvert" });
      if (found?.data) return found.data;
      // Help must answer a finger between the tries.
      await pause(0);
    }
    return null;
  } finally {
    photo.close();
  }
}

async function isInReach() {
  if (isOutOfReach() || areDeedsWaiting()) return false;
  return request("/static/favicon.svg", { method: "HEAD", cache: "no-store" }, PATIENCE_MS).then(
    () => true,
    () => false,
  );
}

async function openCard(code, form) {
  // Until the card's page has come, a second press would scan it again.
  if (form.hasAttribute("aria-busy")) return;
  form.setAttribute("aria-busy", "true");
  if (await isInReach()) return location.assign(`/c/${code}`);
  form.removeAttribute("aria-busy");
  const sheet = document.getElementById("offline-scan");
  if (!sheet) return toast("The hub is out of reach. Press Go when it is back.", false);
  remember(code);
  sheet.querySelector("code").textContent = code;
  document.querySelector(".toast")?.remove();
  document.getElementById("typing").reset();
  sheet.show();
}

async function scanPhoto(picker) {
  const [file] = picker.files;
  if (!file) return;
  if (!globalThis.jsQR) return toast("The photo reader has not loaded. Type the code instead.", false);
  toast("Reading the photo…", true);
  const text = await readPhoto(file).catch(() => null);
  picker.value = "";
  if (!text) return toast("No code was found. Fill the photo with one card, or type its code.", false);
  const code = codeIn(text);
  if (!code) return toast("That QR code is not one of the game’s cards.", false);
  picker.form.elements.code.value = code;
  openCard(code, picker.form);
}

document.addEventListener("change", ({ target }) => target.id === "photo" && scanPhoto(target));
document.addEventListener("submit", (event) => {
  if (!event.target.matches(".code-form")) return;
  event.preventDefault();
  const code = event.target.elements.code.value.replace(/[^a-z0-9]/gi, "").toUpperCase();
  if (code) openCard(code, event.target);
  else toast("Type the letters and digits that are printed under the QR code.", false);
});
document.addEventListener("pfahler:drawn", fetchReader);
if (codeIn(location.pathname)) remember(codeIn(location.pathname));
