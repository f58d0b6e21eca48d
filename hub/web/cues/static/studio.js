// A worker that answers the name of a sound with its samples.
import { SOUNDS } from "./sounds.js";

onmessage = ({ data }) => postMessage(SOUNDS[data]());
