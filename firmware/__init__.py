"""The hardware of a node: readers, LED, buzzer and switches. It knows no MQTT and no game."""
