// What is plugged in, and how far a set-up or an update has got, are no part of the game's state, so this asks.
import { refresh } from "/static/live.js";

const EVERY_MS = 1000;

setInterval(refresh, EVERY_MS);
document.addEventListener("pfahler:answer", async ({ target, detail }) => {
  await refresh();
  if (detail.ok && target.id === "new-node")
    document.getElementById("progress").scrollIntoView({ block: "center" });
});
