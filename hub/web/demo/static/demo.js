// Shows each simulated node's LED. A flash is no part of the game's state, so the stream does not bring it.
import { pause, request } from "/static/request.js";

const GLANCE_MS = 200;

async function showLights(desk) {
  const { status, text } = await request("/demo/lights");
  if (status !== 200) return;
  const glows = JSON.parse(text);
  for (const button of desk.querySelectorAll("[data-node]")) {
    const { name, colour, flashing } = glows[button.dataset.node];
    button.querySelector("svg").setAttribute("color", colour);
    button.querySelector("small").textContent = flashing ? `flashes ${name}` : name;
    button.classList.toggle("flashing", flashing);
  }
}

for (;;) {
  const desk = document.getElementById("demo-nodes");
  // The page has its own notice for a lost connection.
  if (desk && !document.hidden) await showLights(desk).catch(() => pause(10 * GLANCE_MS));
  await pause(GLANCE_MS);
}
