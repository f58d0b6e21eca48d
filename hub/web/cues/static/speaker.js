// The speaker page's own controls.
import { curtain, isShowing } from "./layers.js";
import { link, listen, rename } from "./listening.js";
import { isOn, isSounding, news, play, switchOn } from "./player.js";

const byId = (id) => document.getElementById(id);
const nameField = byId("name");
const listed = () => [...nameField.options].slice(1).map((option) => option.value);

function showState() {
  const state = link.isLost ? "lost" : isSounding() || isShowing() ? "playing" : "on";
  byId("speaker").dataset.state = isOn() ? state : "off";
  const names = link.names ?? listed();
  if (names.join() !== listed().join()) {
    nameField.replaceChildren(nameField.options[0], ...names.map((name) => new Option(name)));
  }
  const isKnown = names.includes(link.name);
  nameField.value = isKnown ? link.name : "";
  byId("naming").hidden = !names.length;
  byId("unnamed").hidden = isKnown || !link.name || !names.length;
}

news.addEventListener("change", showState);
for (const fault of ["unplayable", "unshowable"]) news.addEventListener(fault, () => (byId(fault).hidden = false));
nameField.addEventListener("change", () => rename(nameField.value));
byId("switch-on").addEventListener("click", switchOn);
byId("fill").hidden = !curtain.requestFullscreen;
byId("fill").addEventListener("click", () => Promise.all([switchOn(), curtain.requestFullscreen()]));
byId("test").addEventListener("click", async () => {
  await switchOn();
  play({ sound: "chime", volume: 1 });
});
showState();
// A page that can make no sound does not ask, so the hub counts only speakers that can be heard.
listen(isOn);
