"""The nodes as devices in Home Assistant, by MQTT device discovery. docs/cues.md describes it."""
