// Brings a set-up's progress into view once it has begun.
import { refresh } from "/static/live.js";

document.addEventListener("pfahler:answer", async ({ target, detail }) => {
  if (!detail.ok || target.id !== "new-node") return;
  await refresh();
  scrollTo(0, 0);
});
