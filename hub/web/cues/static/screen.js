// Makes any page that is signed in as the public screen play the cues, with pictures and video over it.
import { curtain } from "./layers.js";
import { link, listen } from "./listening.js";
import { isOn, news, switchOn } from "./player.js";

const button = Object.assign(document.createElement("button"), {
  id: "sound-on",
  textContent: "Switch the sound on",
});
const showButton = () => {
  button.hidden = isOn();
};

curtain.after(button);
news.addEventListener("change", showButton);
// A TV's remote sends keys, and any touch will do.
for (const type of ["click", "keydown"]) document.addEventListener(type, () => isOn() || switchOn());
link.name = new URLSearchParams(location.search).get("name")?.toLowerCase() ?? link.name;
showButton();
listen(() => true);
