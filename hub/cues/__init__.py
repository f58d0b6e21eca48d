"""Sound, light and MQTT messages at the moments that the game file names. docs/cues.md describes them."""
