// Whether the hub is in reach. While it is not, this page is all that the player has, so it is kept open.
import { toast } from "./toasts.js";

let isLost = false;

export const isOutOfReach = () => isLost || !navigator.onLine;

function askToStay(event) {
  event.preventDefault();
}

export function showLink(isUp) {
  isLost = !isUp;
  document.querySelector("#lost p").hidden = isUp;
  // A page that listens for this cannot be kept for the Back button, so it listens only while it must.
  if (isLost && document.getElementById("dock")) addEventListener("beforeunload", askToStay);
  else removeEventListener("beforeunload", askToStay);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!isLost || link?.origin !== location.origin || link.getAttribute("href").startsWith("#")) return;
  event.preventDefault();
  toast("That page needs the hub, which is out of reach. This one goes on working.", false);
});
